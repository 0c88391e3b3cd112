"""Replays a logged round that has nothing unusual in it.

A step is one word: cards or a number in bits 0-55, a seat in 56-57, and then the type of the log line. Where
a log is ambiguous, only the likeliest reading is tried, so a failure proves nothing.
"""

from array import array
from collections.abc import Sequence

import numpy as np

from cardproof_engine.bits import popcount
from cardproof_engine.jit import Words, kernel, unchecked
from cardproof_engine.tichu.cards import DECK, DRAGON, FULL_HAND
from cardproof_engine.tichu.combinations import readings
from cardproof_engine.tichu.game import try_move
from cardproof_engine.tichu.moves import DECLINE, EXCHANGE, GIVE, GRAND, PASS, TAKE, TICHU
from cardproof_engine.tichu.opening import clear_round
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import PLAY_PHASE, SCORED_PHASE, STATE_WORDS, State, state_in

SEAT_SHIFT = 56
PLAYS, PASSES, WISHES, CALLS, GIVES, GETS_DRAGON = (what << 58 for what in range(1, 7))
_WHAT_BITS = 7 << 58
_HEAD = 11  # words before the steps: the first eights, the hands, who calls Grand Tichu, and the scores


@kernel
def _deal(state: State, log: Words) -> bool:
    clear_round(state)
    dealt = 0
    for seat in range(4):
        eight, hand = log[seat], log[4 + seat]
        if popcount(eight) != 8 or popcount(hand) != FULL_HAND or eight & ~hand:
            return False
        state.hands[seat] = hand
        dealt |= hand
    return dealt == DECK


@kernel
def _makes(state: State, seat: int, move: int, wish: int) -> bool:
    return try_move(state, seat, move, wish) == LEGAL


@kernel
def _plays(state: State, seat: int, cards: int, wish: int) -> bool:
    """A take is not logged for an empty hand. The lower of two readings leaves more plays to follow."""
    if state.phase == PLAY_PHASE and not state.hands[state.turn]:
        _makes(state, state.turn, TAKE, 0)
    higher, lower = readings(cards, state.table, state.switches)
    return (lower != 0 and _makes(state, seat, lower, wish)) or (
        higher != 0 and _makes(state, seat, higher, wish)
    )


@kernel
def _passes(state: State, seat: int) -> bool:
    """A trick's winner passes to take it, but the Dragon's trick is given by a line of its own."""
    if state.phase > PLAY_PHASE:
        return True
    if seat == state.turn == state.owner:
        return state.table & DRAGON != 0 or _makes(state, seat, TAKE, 0)
    return _makes(state, seat, PASS, 0)


@kernel
def _takes_step(state: State, step: int, wish: int) -> bool:
    what, seat, cards = step & _WHAT_BITS, step >> SEAT_SHIFT & 3, step & DECK
    if what == PLAYS:
        return _plays(state, seat, cards, wish)
    if what == PASSES:
        return _passes(state, seat)
    if what == GETS_DRAGON:
        return _makes(state, state.turn, GIVE | seat, 0)
    if what == GIVES:
        return _makes(state, seat, EXCHANGE | cards, 0)
    return what == CALLS and _makes(state, seat, TICHU, 0)


@unchecked
@kernel
def _follow(words: Words, log: Words) -> bool:
    state = state_in(words)
    if not _deal(state, log):
        return False
    for seat in range(4):
        if not _makes(state, seat, GRAND if log[8] >> seat & 1 else DECLINE, 0):
            return False
    place = _HEAD
    while place < len(log):
        step, wish = log[place], 0
        place += 1
        if step & _WHAT_BITS == PLAYS and place < len(log) and log[place] & _WHAT_BITS == WISHES:
            wish = log[place] & DECK
            place += 1
        if not _takes_step(state, step, wish):
            return False
    return bool(state.phase >= SCORED_PHASE and state.scores[0] == log[9] and state.scores[1] == log[10])


def reaches_score(
    eights: Sequence[int], hands: Sequence[int], grands: int, steps: Sequence[int], scores: Sequence[int]
) -> bool:
    """Under the standard rules. `grands` has a bit for each seat that calls Grand Tichu."""
    if (len(eights), len(hands), len(scores)) != (4, 4, 2):
        raise ValueError("a round has four hands and two scores")
    log = np.frombuffer(array("q", [*eights, *hands, grands, *scores, *steps]), dtype=np.int64)
    return _follow(np.zeros(STATE_WORDS, dtype=np.int64), log)
