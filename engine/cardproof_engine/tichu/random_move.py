"""Draws a random move for the seat on turn, the same one that the number would pick from the full list. It
counts the plays, and lists only those of the kind drawn.
"""

import numpy as np

from cardproof_engine.bits import nth_bit, popcount
from cardproof_engine.chance import below
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.tichu.cards import DECK, DOG, DRAGON, PHOENIX, above, low_rank, of_rank
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.game import list_turn
from cardproof_engine.tichu.lead_count import count_groups, count_stairs, count_straights
from cardproof_engine.tichu.legality import brings_wish
from cardproof_engine.tichu.moves import PAIR, PASS, RANK_SHIFT, SINGLE, TAKE, TRIPLE, rank_of
from cardproof_engine.tichu.plays import (
    add_all_stairs,
    add_groups,
    add_straights,
    add_wild_pairs,
    list_covers,
)
from cardproof_engine.tichu.state import State
from cardproof_engine.tichu.trick import gift_to

# Lists put some singles last. Moved above the deck, their bits are in that order too.
LATE = 56


@kernel
def _longer_lead(
    out: Words, hand: int, switches: int, index: int, singles: int, groups: int, stairs: int
) -> int:
    """The lead at this index, given where each sort of play ends in the list."""
    if index < groups:
        add_groups(out, singles, hand, switches)
    elif index < stairs:
        add_all_stairs(out, groups, hand, 0)
    else:
        add_straights(out, stairs, hand, 0, switches)
    return int(out[index])


@inline_kernel
def draw_lead(hand: int, switches: int, rng: Words, out: Words) -> int:
    singles = popcount(hand)
    groups = singles + count_groups(hand)
    stairs = groups + count_stairs(hand)
    index = below(rng, stairs + count_straights(hand, switches))
    if index < singles:
        late = hand & (DOG | DRAGON)
        bit = nth_bit(hand ^ late | late << LATE, index)
        rank = low_rank(bit) if bit <= DECK else 15 * (bit >> LATE == DRAGON)
        return SINGLE | rank << RANK_SHIFT | (bit | bit >> LATE) & DECK
    return _longer_lead(out, hand, switches, index, singles, groups, stairs)


@inline_kernel
def draw_on_single(hand: int, table: int, rng: Words) -> int:
    """The index past the last option selects no bit, which masks the play down to a pass."""
    rank = rank_of(table)
    late = hand & (PHOENIX | DRAGON) if rank < 15 else 0
    options = hand & above(rank) | late << LATE
    bit = nth_bit(options, below(rng, popcount(options) + 1))
    rank = rank if bit == PHOENIX << LATE else low_rank(bit)
    return (SINGLE | rank << RANK_SHIFT | (bit | bit >> LATE) & DECK) & (-bit >> 63)


@inline_kernel
def draw_cover(hand: int, table: int, switches: int, rng: Words, out: Words) -> int:
    """Draws a cover for a play other than a single, from a hand with no bomb."""
    if table < TRIPLE:
        count = add_wild_pairs(out, 0, hand & above(rank_of(table)), hand & PHOENIX)
    else:
        count = list_covers(out, hand, table, switches) if popcount(hand) >= popcount(table & DECK) else 0
    out[np.uint64(count)] = PASS
    return int(out[np.uint64(below(rng, count + 1))])


@kernel
def draw_turn(state: State, rng: Words, out: Words) -> int:
    hand, table = state.hands[state.turn], state.table
    if not (has_bomb(hand) or (state.wish and hand & of_rank(state.wish))):
        if not table:
            return draw_lead(hand, state.switches, rng, out)
        if table < PAIR:
            return draw_on_single(hand, table, rng)
    return int(out[below(rng, list_turn(state, out))])


@inline_kernel
def draw_take(state: State, rng: Words) -> int:
    return gift_to(state, state.turn ^ 1 + 2 * below(rng, 2)) if state.table & DRAGON else TAKE


@inline_kernel
def draw_wish(move: int, switches: int, rng: Words) -> int:
    if move < SINGLE or not brings_wish(move, switches):
        return 0
    wish = below(rng, 14)
    return wish + (wish != 0)


@inline_kernel
def note(trace: Words, step: int, seat: int, move: int, wish: int) -> None:
    if 3 * step + 2 < len(trace):
        trace[3 * step], trace[3 * step + 1], trace[3 * step + 2] = seat, move, wish
