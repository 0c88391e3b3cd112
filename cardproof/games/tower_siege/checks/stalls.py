"""Checks stall detection in positions with almost nothing to draw, which playouts seldom reach."""

from dataclasses import replace
from random import Random

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tower_siege import generators
from cardproof.games.tower_siege.adapter import Adapter
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import NO_CARDS
from cardproof_spec.tower_siege.rules import Discarding
from cardproof_spec.tower_siege.state import Move, State

_POSITIONS = 1200


def _near_a_stall(rng: Random) -> State:
    """Each way out is usually blocked, so that the remaining one decides."""
    state = generators.late_position(rng)
    if rng.random() < 0.7:
        state = replace(state, pile=(), discards=NO_CARDS)
    if rng.random() < 0.7:
        state = replace(state, rules=replace(state.rules, discard=Discarding.NONE))
    if rng.random() < 0.5:
        kept = (rng.sample(sorted(hand), min(len(hand), rng.randrange(2))) for hand in state.hands)
        state = replace(state, hands=tuple(map(frozenset, kept)))
    return state


def _run(number: int, rng: Random) -> int:
    for _ in range(_POSITIONS):
        state = _near_a_stall(rng)
        Expect("stall", History[State, Move](state)).equal(
            "the seat to act", Adapter(state).to_act(), spec.to_act(state)
        )
    return _POSITIONS


STALLS = Check("stalls", "a game is over exactly when no card can move again", "position", _run, jobs=3)
