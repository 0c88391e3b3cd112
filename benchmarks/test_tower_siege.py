"""Deciding random deals of the original game, on one thread."""

from collections import Counter
from random import Random

import pytest

from cardproof.games.tower_siege.conversion import switches_of
from cardproof_engine.tower_siege import Solver
from cardproof_spec.tower_siege import Rules

DEALS, NODES = 4000, 300_000


@pytest.mark.parametrize("players", [2, 3, 4])
def test_4000_deals(benchmark, players):
    rng, solver = Random(0), Solver(switches_of(Rules(players)), NODES)
    deals = [rng.sample(range(52), 52) for _ in range(DEALS)]
    verdicts = benchmark.pedantic(lambda: Counter(map(solver.search, deals)), rounds=3)
    benchmark.extra_info.update(verdicts)
    assert verdicts["limit"] < 0.002 * DEALS
