"""Generated games, against a search in bare Python that neither compiles nor merges."""

import runpy
import sys
from itertools import permutations

import pytest

from cardproof.games import find_game
from cardproof.jit import special_methods
from cardproof.native import crosscheck, relevance
from cardproof.native.space import NativeSpace
from cardproof.search.searcher import Limits
from cardproof.search.solver import solve, solver_for
from cardproof.tools.search.questions import Search
from tests.native.whole_games import PILES, generated

pytestmark = pytest.mark.usefixtures("no_second_search")


@pytest.fixture
def no_second_search(monkeypatch):
    monkeypatch.setattr("cardproof.search.solver._CONFIRMED_STATES", 1)


def compared(file, monkeypatch):
    """The verdicts on a deal for each target, the true ones, and the solver."""
    monkeypatch.syspath_prepend(file.parent)
    bare = runpy.run_path(file)
    del sys.modules["helper"]

    def wins(state):
        found = bare["winners"](state)
        return (
            any(wins(bare["apply"](state, move)) for move in bare["moves"](state))
            if found is None
            else bool(found)
        )

    game = find_game(str(file))
    deals = list({deal[:2]: deal for deal in permutations(game.definition.deck(game.rules()))}.values())
    solver = solver_for(NativeSpace(game), game.rules(), Limits(True, None, 200))
    truth = ["winnable" if wins(bare["start"](deal, None)) else "dead" for deal in deals]
    return [solve(solver, [deal]).verdict for deal in deals], truth, solver


@pytest.mark.parametrize(
    "seed",
    [
        *range(0, len(PILES), 9),
        *(pytest.param(n, marks=pytest.mark.slow) for n in range(len(PILES), 4 * len(PILES))),
    ],
)
def test_no_verdict_is_false(seed, tmp_path, monkeypatch):
    found, truth, solver = compared(file := generated(seed, tmp_path), monkeypatch)
    assert (found, solver.runner.is_discredited) == (truth, False)
    game = find_game(str(file))
    reached = Search(NativeSpace(game), game.rules(), None, Limits()).reach("is_won")
    assert reached.answer == ("yes" if "winnable" in truth else "no")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pile", "plant"),
    [
        ("property", lambda patch: patch.setattr(relevance, "_is_computed", lambda *_: False)),
        (
            "derived field",
            lambda patch: patch.setattr(relevance._Rules, "may_replace_plainly", lambda *_: True),
        ),
        ("truth", lambda patch: patch.setattr(special_methods, "own_methods", lambda *_: frozenset())),
    ],
    ids=["a property for a field", "no __post_init__", "any class"],
)
def test_a_planted_fault_shows_and_the_cross_check_notices(pile, plant, tmp_path, monkeypatch):
    plant(monkeypatch)
    for seed in range(list(PILES).index(pile), 6 * len(PILES), len(PILES)):
        with monkeypatch.context() as blind:
            blind.setattr(crosscheck, "_passes", lambda *_: True)
            blind.setattr("cardproof.search.solver.confirmed_win", lambda *_: None)
            blind.setattr("cardproof.native.program._TRIAL_GAMES", 0)
            found, truth, _ = compared(file := generated(seed, tmp_path), blind)
        if found != truth:
            assert compared(file, monkeypatch)[2].runner.is_discredited
            return
    pytest.fail("no game shows the fault")
