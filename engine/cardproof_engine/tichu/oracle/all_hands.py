"""Checks too many hands to try all subsets: each lead is judged alone, and their number by formula."""

import numpy as np

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.oracle.list_comparison import NONE_WRONG, drop_repeats, is_same
from cardproof_engine.tichu.cards import DECK, FULL_HAND, MAH_JONG, PHOENIX
from cardproof_engine.tichu.combinations import covers, readings
from cardproof_engine.tichu.moves import BOMB, FULL_HOUSE, KIND_BITS, STAIRS, STRAIGHT
from cardproof_engine.tichu.oracle.draws import is_counted
from cardproof_engine.tichu.oracle.formula import flushes, lead_count
from cardproof_engine.tichu.plays import list_covers, list_leads
from cardproof_engine.tichu.rules import FIVE_AS_FULL_HOUSE, FLUSH_AS_STRAIGHT, PHOENIX_AS_ONE

SUITED_PATTERNS = 0x4444444444444  # the most of each rank, Twos lowest
_MORE_PLAYS = FLUSH_AS_STRAIGHT | PHOENIX_AS_ONE | FIVE_AS_FULL_HOUSE


@kernel
def with_suits(pattern: int, makes_bombs: bool, suit: int) -> int:
    """To make straight bombs, every rank starts from the same suit.

    To break them, the suits are left out in turn. Five ranks lack six cards or more, so they lack every suit.
    """
    hand = 0
    for shift in range(0, 52, 4):
        count = pattern >> shift & 15
        suit = suit if makes_bombs else suit - count & 3
        cards = (1 << count) - 1 << suit
        hand |= ((cards | cards >> 4) & 15) << shift + 4
    return hand


@kernel
def are_the_leads(listed: Words, hand: int, switches: int, slots: Words) -> bool:
    for play in listed:
        first, second = readings(play & DECK, 0, switches)
        if not play or play & DECK & ~hand or (play != first and play != second):
            return False
    return len(listed) == lead_count(hand, switches) and len(listed) == drop_repeats(listed, slots)


@kernel
def _shape(play: int) -> int:
    """A number below 64 for a kind and a length. Bombs all have 0."""
    kind = play & KIND_BITS
    family = (kind == STAIRS) + 2 * (kind == FULL_HOUSE) + 3 * (kind == STRAIGHT)
    return 0 if kind == BOMB else 16 * family + popcount(play & DECK)


def _lowest_tables() -> Words:
    """The lowest play of each shape, on which a hand has the most to list."""
    straights = [(0x11111111111121 & (1 << 4 * length) - 1) for length in range(5, 15)]
    stairs = [(0x33333330 & (16 << 4 * length) - 1) for length in range(1, 8)]
    tables = np.zeros(64, dtype=np.int64)
    for cards in (MAH_JONG, 0x70, 0xF0, 0x370, *stairs, *straights):
        play, _ = readings(cards, 0, 0)
        tables[_shape(play)] = play
    return tables


_TABLES = _lowest_tables()


@kernel
def _wrong_table(hand: int, switches: int, leads: Words, expected: Words, out: Words, slots: Words) -> int:
    """A table on which the hand's list is wrong, 0 for the empty one, or NONE_WRONG."""
    leads, shapes = leads[: list_leads(leads, hand, switches)], 0
    if not (are_the_leads(leads, hand, switches, slots) and is_counted(hand, switches, len(leads))):
        return 0
    for lead in leads:
        shapes |= 1 << _shape(lead)
    while shapes:
        table, count = int(_TABLES[trailing_zeros(shapes)]), 0
        shapes &= shapes - 1
        for lead in leads:  # the Phoenix is the same word as a lead and on the Mah Jong
            expected[count] = lead
            count += covers(lead, table)
        if not is_same(out[: list_covers(out, hand, table, switches)], expected[:count], slots):
            return table
    return NONE_WRONG


@kernel
def try_patterns(
    patterns: Words, leads: Words, expected: Words, out: Words, slots: Words
) -> tuple[int, int, int, int]:
    """Each with any special cards. Returns their number, and a wrong hand or 0, its table and switches."""
    tried = 0
    for index in range(len(patterns)):
        made = with_suits(patterns[index], True, index & 3)
        broken = with_suits(patterns[index], False, index & 3)
        for specials in range(16):
            if not 0 < popcount(broken | specials) <= FULL_HAND:
                continue
            tried += 1
            for has_flush in range(2 if flushes(made) else 1):
                hand = (made if has_flush else broken) | specials
                for more in range(2 if has_flush or hand & PHOENIX else 1):
                    table = _wrong_table(hand, more * _MORE_PLAYS, leads, expected, out, slots)
                    if table != NONE_WRONG:
                        return tried, hand, table, more * _MORE_PLAYS
    return tried, 0, 0, 0
