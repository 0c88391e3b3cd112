"""Transposition keys: equivalent positions of one deal share a key, which is three words and not a hash.

Hands only shrink. Once none holds a bomb, a straight or stairs, suits and gaps between ranks never matter
again. The key then renumbers the remaining ranks, and holds each seat's count of each.
"""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.jit import inline_kernel
from cardproof_engine.tichu.cards import (
    DECK,
    DRAGON,
    FIRST_SUIT,
    PHOENIX,
    SUITED,
    above,
    of_rank,
    points,
    ranks_held,
)
from cardproof_engine.tichu.combinations import four_bombs
from cardproof_engine.tichu.moves import KIND_BITS, RANK_SHIFT, rank_of
from cardproof_engine.tichu.plays import stairs_feet
from cardproof_engine.tichu.rules import double_win_of
from cardproof_engine.tichu.solver.bounds import BEYOND_CARDS, may_change_teams, sign
from cardproof_engine.tichu.solver.choices import cards_held
from cardproof_engine.tichu.solver.shortcuts import BANKED_POINTS, RANK_KEYS, SPENT_WISHES
from cardproof_engine.tichu.state import State

POINTS_SHIFT = 16  # in the third word, above the seats
ANY_POINTS = 31  # in place of the points, none of which is over 30 in a key

_AS_DEALT = -1  # as the second word: the first holds the exact cards
_FIVES, _TENS, _KINGS = 5, 10, 13


@inline_kernel
def is_plain(hand: int) -> bool:
    """No bomb, stairs or straight. A nibble counts five ranks in a row, from 3 so that all five make 8."""
    ranks = ranks_held(hand)
    in_a_row = ranks + (ranks >> 4) + (ranks >> 8) + (ranks >> 12) + (ranks >> 16)
    straights = in_a_row + (4 if hand & PHOENIX else 3) * FIRST_SUIT & 8 * FIRST_SUIT
    return straights | four_bombs(hand) | stairs_feet(hand) == 0


@inline_kernel
def counts(hand: int) -> int:
    """How many cards of each rank, in its nibble."""
    hand &= SUITED
    hand -= hand >> 1 & 5 * FIRST_SUIT
    return (hand & 3 * FIRST_SUIT) + (hand >> 2 & 3 * FIRST_SUIT)


@inline_kernel
def place(ranks: int, rank: int) -> int:
    """The number of a rank among these, from 1; or 0 if it is not among them."""
    return popcount(ranks & ~above(rank)) if ranks & of_rank(rank) else 0


@inline_kernel
def cards_key(state: State, all_plain: bool, counts_points: bool, off: int) -> tuple[int, int, int]:
    """Two words for the hands and the table's kind and rank, and the wish in the same numbering."""
    held = cards_held(state)
    if not all_plain or off & RANK_KEYS:
        is_live = state.wish != 0 and held & of_rank(state.wish) != 0
        return state.table & ~DECK | held, _AS_DEALT, state.wish if is_live or off & SPENT_WISHES else 0
    ranks = left = ranks_held(held & SUITED)
    ours = counts(state.hands[0]) | counts(state.hands[2]) << 2
    theirs = counts(state.hands[1]) | counts(state.hands[3]) << 2
    first = second = 0
    while left:
        shift = trailing_zeros(left)
        first, second = first << 4 | ours >> shift & 15, second << 4 | theirs >> shift & 15
        left &= left - 1
    beaten = 15 if state.table & DRAGON else popcount(ranks & ~above(rank_of(state.table)))
    first = state.table & KIND_BITS | beaten << RANK_SHIFT | first << 4 | held & 15
    if counts_points:
        tens, kings = place(ranks, _TENS), place(ranks, _KINGS)
        second = second << 12 | place(ranks, _FIVES) << 8 | min(tens, kings) << 4 | max(tens, kings)
    return first, second, place(ranks, state.wish) if state.wish else 0


@inline_kernel
def seats_key(state: State, waited: int, wish: int) -> int:
    first = state.out[0] if state.out_count else 0
    seats = first | (state.owner & 3) << 2 | state.turn << 4 | waited << 6
    return seats << 8 | wish << 4 | popcount(state.table & DECK)


@inline_kernel
def points_key(state: State, off: int) -> tuple[int, int]:
    """The points in the open trick and each seat's tricks, and the lead from those left out of the key.

    Once a seat is out, tricks that cannot change teams add the same to every ending but a double win.
    So they stay in the key while there may be one that is worth no more than some cards.
    """
    key, banked = points(state.trick) // 5 + 5, 0
    may_bank = (
        state.out_count > 1 or double_win_of(state.switches) >= BEYOND_CARDS
    ) and not off & BANKED_POINTS
    for seat in range(4):
        pile = points(state.tricks[seat])
        if may_bank and not may_change_teams(state, seat):
            banked, pile = banked + sign(seat) * pile, 0
        key = key << 5 | pile // 5 + 5
    return key, banked
