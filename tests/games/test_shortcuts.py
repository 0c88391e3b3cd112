"""The comparison of each solver with its shortcuts off reaches them all, and blames the right one."""

from functools import cache
from random import Random

import numpy as np
import pytest

from cardproof.core.shortcuts import Answers, Shortcuts
from cardproof.core.violations import Violation
from cardproof.games.teech.checks import shortcuts as teech
from cardproof.games.teech.conversion import word_of
from cardproof.games.tichu.checks import shortcuts as tichu
from cardproof.games.tichu.checks.endgames import random_endgames
from cardproof.games.tower_siege.checks import shortcuts as tower_siege
from cardproof_engine.teech.solver import Solver, layout
from cardproof_engine.teech.solver.shortcuts import WILD_PRUNING
from cardproof_engine.tichu.oracle.leads import leads_of
from cardproof_engine.tichu.oracle.search import PlainSearch
from cardproof_engine.tichu.position import unpack
from cardproof_engine.tichu.solver.search import OPEN

NO_SHORTCUT = 1 << 30  # makes a sample solve as it does with a shortcut off, but changes nothing


@pytest.mark.parametrize("game", [teech, tichu, tower_siege], ids=["teech", "tichu", "tower-siege"])
def test_each_shortcut_fires_in_a_sample_that_switches_it_off(game):
    idle = set(game.SHORTCUTS.names)
    for sample in game.SHORTCUTS.samples(Random(1)):
        sample.solve(0)
        work = cache(lambda off, sample=sample: sample.solve(off | NO_SHORTCUT).work)
        for group in sample.groups:
            held = [bit for bit in idle if bit & group]
            idle -= {bit for bit in held if work(bit) != work(0) or work(group) != work(group ^ bit)}
        assert sample.solve(NO_SHORTCUT).work == work(0)
    assert [game.SHORTCUTS.names[bit] for bit in idle] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", [teech, tichu, tower_siege], ids=["teech", "tichu", "tower-siege"])
def test_a_default_run_decides_enough_positions_for_one_fault_in_3000(game):
    decided = game.CHECK.jobs * game.CHECK.run(0, Random(1))
    assert (1 - 1 / 3000) ** decided < 0.01


def test_tichu_endgames_are_playable_and_get_the_leads_of_plain_search():
    states, search = random_endgames(Random(1), 200, range(4, 7)), PlainSearch()
    leads = leads_of(states, np.zeros(len(states), dtype=np.int64), 0, 1000)[0].tolist()
    pairs = [(lead, search.lead(unpack(state), 0, 20_000)) for lead, state in zip(leads, states, strict=True)]
    alike = [lead == due for lead, due in pairs if lead != OPEN and due is not None]
    assert (all(alike), len(alike) > 100) == (True, True)


def test_a_failure_gives_an_endgame_that_the_shortcut_gets_wrong(monkeypatch):
    monkeypatch.setattr(layout, "mark_loose", lambda loose, *_: loose.fill(-2))
    with pytest.raises(Violation, match="without pruning sets that waste a wild card") as caught:
        teech.CHECK.run(0, Random(1))
    state = caught.value.history.start
    hands, multiples = tuple(map(word_of, state.hands)), (state.rules.multiple_sequences,) * 2
    leader_wins = Solver(off=WILD_PRUNING).leaders_win(*hands, multiples)[state.turn]
    assert caught.value.problem.endswith(f", a win for seat {state.turn if leader_wins else 1 - state.turn}")


class Faulty:
    """One position, whose answer is wrong under the given masks."""

    groups = (1 | 2, 4)

    def __init__(self, wrong):
        self.wrong = wrong

    def solve(self, off):
        return Answers(np.array([int(off in self.wrong)]), np.array([1]), work=0)

    def describe(self, index, bit, word):
        return None, "a loss" if word else "a win"


@pytest.mark.parametrize(
    ("wrong", "blamed"),
    [({0, 1, 4, 5}, "b"), ({0, 2, 3}, "c"), ({4, 5}, "b"), ({0, 1, 2, 4, 5, 6}, "a and b")],
    ids=["always", "hidden by another", "exposed by another", "two at once"],
)
def test_the_shortcut_at_fault_is_named(wrong, blamed):
    check = Shortcuts({1: "a", 2: "b", 4: "c"}, lambda rng: [Faulty(wrong)]).check(jobs=1)
    with pytest.raises(Violation, match=f"it finds a loss, but without {blamed}, a win"):
        check.run(0, Random(1))
