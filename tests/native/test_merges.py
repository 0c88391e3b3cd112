"""The cross-check of two states that the transposition table has merged."""

from cardproof.games import find_game
from cardproof.native.relevance import Part
from cardproof.native.space import NativeSpace
from cardproof.search.searcher import Limits
from cardproof.search.solver import solve, solver_for

# The two moves lead to states that are equal under `==`, but have different moves.
GAME = """
from typing import NamedTuple
from cardproof import Card

class State(NamedTuple):
    pile: tuple
    flag: object = None
    turn: int = 0

ZONES = {"pile": "everyone"}
def deck(rules): return [Card("a")]
def start(deal, rules): return State(deal)
def moves(state): return ["a", "b"] if state.flag is None else ["yes" if state.flag[0][0] is True else "no"]
def apply(state, move): return State(state.pile, {"a": ((1,),), "b": ((True,),)}.get(move) or state.flag * 2)
def winners(state): return None if len(state.flag or ()) < 2 else []
"""


def test_one_is_told_from_true(tmp_path, monkeypatch):
    only_lengths = Part(fields=(("flag", Part(has_length=True)),))
    monkeypatch.setattr("cardproof.native.program.need_of_states", lambda *_: only_lengths)
    monkeypatch.setattr("cardproof.search.solver._CONFIRMED_STATES", 1)
    (file := tmp_path / "game.py").write_text(GAME)
    game = find_game(str(file))
    solver = solver_for(NativeSpace(game), game.rules(), Limits(True, None, 200))
    assert solve(solver, [game.definition.deck(game.rules())]).verdict == "dead"
    assert "whether two states are the same" in solver.runner.remark
