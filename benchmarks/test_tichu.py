"""Tichu on one thread. Each benchmark checks the work that it times, and none has a time limit."""

import pytest

from cardproof.tichu import Board
from cardproof_engine import tichu as engine
from cardproof_spec import tichu as spec

HANDS, ROUNDS = 400_000, 100_000  # as many as the yardstick does
MOST_LEADS = (
    "hand 0: Tj Ts Jj Js Jp Jt Qj Qs Qp Qt Kj Ks Kp PHX; call 0: tichu; hand 1: 2; hand 2: 3; hand 3: 4"
)


@pytest.fixture(scope="module")
def hands():
    return engine.random_hands(HANDS, seed=0)


def test_leads_of_400_000_hands(benchmark, hands):
    assert round(benchmark(engine.count_leads, hands) / HANDS) == 61


def test_100_000_random_rounds(benchmark):
    assert set(benchmark(engine.random_rounds, ROUNDS, 0)[:, :2].sum(axis=1).tolist()) == {100, 200}


def test_the_worst_hand_as_move_objects(benchmark):
    board = Board.from_position(MOST_LEADS)
    assert len(benchmark(lambda: list(board.legal_moves))) == 1857


def test_the_worst_hand_on_the_spec(benchmark):
    assert len(benchmark(spec.legal_moves, spec.read_state(MOST_LEADS), 0)) == 1857
