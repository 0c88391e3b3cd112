"""Listing a hand's plays. Each kernel appends to `out` from `end`, and returns the new end."""

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import (
    JOKER,
    JOKER_RANK,
    PLAIN_BITS,
    TWO,
    TWO_RANK,
    rank_span,
    ranks_held,
    size_of,
)
from cardproof_engine.teech.combinations import LARGEST_SET, as_run, covers, play_of
from cardproof_engine.teech.moves import KIND_SHIFT, LENGTH_SHIFT, PASS, RANK_SHIFT, SEQUENCE, SET

MOST_PARTS = 2**9 * 3**3  # 15 cards have the most distinct parts when spread over all twelve ranks
MOST_MOVES = 2 * MOST_PARTS + 1  # no part has more than two readings


@kernel
def list_sets(out: Words, end: int, hand: int, table: int) -> int:
    fewest, most, held = 1, LARGEST_SET, ranks_held(hand)
    if table:
        fewest = most = table >> LENGTH_SHIFT & 63
        held &= -16 << 4 * (table >> RANK_SHIFT & 15)
    while held:
        card = held & -held
        held -= card
        rank = trailing_zeros(card) >> 2
        all_twos = hand >> 4 * TWO_RANK & 7 if rank < TWO_RANK else 0
        all_jokers = hand >> 4 * JOKER_RANK if rank < JOKER_RANK else 0
        for jokers in range(all_jokers + 1):
            for twos in range(all_twos + 1):
                wild = twos + jokers
                for own in range(max(1, fewest - wild), min(hand >> 4 * rank & 7, most - wild) + 1):
                    out[end] = play_of(SET, own + wild, rank, own * card + twos * TWO + jokers * JOKER)
                    end += 1
    return end


@kernel
def list_sequences(out: Words, end: int, hand: int, table: int) -> int:
    """`tops` has the top card of each run of the current length, and shrinks as the length grows."""
    held = ranks_held(hand)
    tops, length = held & held << 4 & held << 8, 3
    while tops:
        left = tops
        while left:
            rank = trailing_zeros(left) >> 2
            left &= left - 1
            out[end] = play = play_of(SEQUENCE, length, rank, rank_span(rank - length + 1, length))
            end += not table or covers(play, table)
        tops &= tops << 4
        length += 1
    return end


@kernel
def list_multiples(out: Words, end: int, hand: int, table: int, width: int) -> int:
    """For each run, the plain cards count up like an odometer, and wild cards make up the number."""
    held = ranks_held(hand)
    all_twos, all_jokers = hand >> 4 * TWO_RANK & 7, hand >> 4 * JOKER_RANK
    tops, length = held & held << 4 & held << 8, 3
    while tops:
        left = tops
        while left:
            run = rank_span((trailing_zeros(left) >> 2) - length + 1, length) & PLAIN_BITS
            left &= left - 1
            most = run + (run & (hand >> 1 | hand >> 2)) + (run & hand & hand >> 1 if width == 3 else 0)
            plain = run if width * length - size_of(most) <= all_twos + all_jokers else 0
            while plain:
                wild = width * length - size_of(plain)
                for jokers in range(max(0, wild - all_twos), min(wild, all_jokers) + 1):
                    out[end] = play = as_run(plain + (wild - jokers) * TWO + jokers * JOKER, width)
                    end += play != 0 and (not table or covers(play, table))
                room = ranks_held(most - plain)
                card = room & -room
                plain = (plain & -card) + card + (run & card - 1) if room else 0
        tops &= tops << 4
        length += 1
    return end


@kernel
def list_moves(out: Words, end: int, hand: int, table: int, multiples: bool) -> int:
    """Every lead, or every play that covers the table and then the pass."""
    kind = table >> KIND_SHIFT
    if kind <= SET:
        end = list_sets(out, end, hand, table)
    if not table or kind == SEQUENCE:
        end = list_sequences(out, end, hand, table)
    for width in range(2, 4 if multiples else 2):
        if not table or kind == SEQUENCE + width - 1:
            end = list_multiples(out, end, hand, table, width)
    out[end] = PASS
    return end + (table != 0)
