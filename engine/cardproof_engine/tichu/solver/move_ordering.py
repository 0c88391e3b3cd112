"""Move ordering. It affects only speed, never an answer.

A static estimate from the cards is added to the move's history score for the same hand and a similar table.
"""

import numpy as np

from cardproof_engine.bits import leading_zeros, popcount
from cardproof_engine.jit import Words, inline_kernel
from cardproof_engine.tichu.cards import DECK, DRAGON, MAH_JONG, PHOENIX, SUITED, above, ranks_held
from cardproof_engine.tichu.moves import BOMB, SINGLE, rank_of
from cardproof_engine.tichu.solver.choices import may_cover
from cardproof_engine.tichu.solver.table import scatter
from cardproof_engine.tichu.state import State

HINTS = 1 << 13

# For a lead and for a cover, in the order of the terms in `guess`. They were fitted on random endgames.
_WEIGHTS = np.array(
    [
        [24, -4, 15, 0, 0, 28, 158, 26, -34, 24, -44, -6, -53, 22, 3],
        [16, -3, 69, -51, -56, 0, 95, 49, -54, 4, 11, 26, -20, -55, 8],
    ]
)


@inline_kernel
def ranks_in(hand: int) -> int:
    return popcount(ranks_held(hand & SUITED) | hand & 15)


@inline_kernel
def guess(state: State, seat: int, move: int) -> int:
    hand, size, rank = state.hands[seat], popcount(move & DECK), rank_of(move)
    if move < SINGLE:
        return -84 + 22 * (state.owner == seat ^ 2) - 66 * (state.hands[state.owner & 3] == 0)
    rest = hand & ~move
    if not rest:
        return 1000
    following, partner, before = state.hands[seat + 1 & 3], state.hands[seat ^ 2], state.hands[seat + 3 & 3]
    next_beats, last_beats = may_cover(following, move), may_cover(before, move)
    holds, is_nearly_out = not next_beats | last_beats, ranks_in(rest) == 1
    lets_one_out = next_beats & (popcount(following) == size) | last_beats & (popcount(before) == size)
    weight = _WEIGHTS[int(state.table != 0)]
    return int(
        weight[0] * size
        + weight[1] * rank
        + weight[2] * (ranks_in(hand) - ranks_in(rest))
        + weight[3] * (move >= BOMB)
        + weight[4] * (move & PHOENIX != 0)
        + weight[5] * holds
        + weight[6] * (holds & is_nearly_out)
        + weight[7] * is_nearly_out
        + weight[8] * lets_one_out
        + weight[9] * (may_cover(partner, move) & (popcount(partner) == size))
        + weight[10] * next_beats
        + weight[11] * last_beats
        + weight[12] * (rest & (above(rank) | DRAGON | PHOENIX) == 0)
        + weight[13] * (rest & (SUITED | MAH_JONG) & ~above(rank) == 0)
        + weight[14] * (popcount(hand) - popcount(partner))
    )


@inline_kernel
def hint_slot(state: State, seat: int, move: int) -> int:
    return scatter(move, scatter(state.hands[seat], state.table & ~DECK | state.owner & 3)) & HINTS - 1


@inline_kernel
def promise(state: State, seat: int, move: int, hints: Words) -> int:
    return guess(state, seat, move) + (int(hints[hint_slot(state, seat, move)]) >> 5)


@inline_kernel
def learn(state: State, seat: int, move: int, hints: Words, succeeded: bool, work: int) -> None:
    """Longer searches weigh more. Each history score decays as it grows, and so stays within 4096."""
    change, slot = 200 + 100 * min(64 - leading_zeros(work), 24), hint_slot(state, seat, move)
    change = change if succeeded else -change - change // 2
    hints[slot] += change - (hints[slot] * abs(change) >> 12)
