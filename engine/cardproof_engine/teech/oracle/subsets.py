"""Finds a hand's plays by trying every subset, and compares the generated lists with them."""

from cardproof_engine.jit import Words, kernel
from cardproof_engine.oracle.list_comparison import NONE_WRONG, is_same
from cardproof_engine.teech.cards import ranks_held
from cardproof_engine.teech.combinations import covers, reading
from cardproof_engine.teech.moves import PASS, SET, TRIPLE_SEQUENCE
from cardproof_engine.teech.plays import list_moves


@kernel
def add_readings(out: Words, end: int, cards: int, multiples: bool) -> int:
    for kind in range(SET, TRIPLE_SEQUENCE + 1):
        out[end] = play = reading(cards, kind, multiples)
        end += play != 0
    return end


@kernel
def plays_among(groups: Words, multiples: bool, out: Words) -> int:
    end = 0
    for cards in groups:
        end = add_readings(out, end, cards, multiples)
    return end


@kernel
def every_lead(hand: int, multiples: bool, out: Words) -> int:
    """The subsets count down: the lowest rank loses a card, and the ranks below it are refilled."""
    end, cards = 0, hand
    while cards:
        end = add_readings(out, end, cards, multiples)
        lowest = ranks_held(cards) & -ranks_held(cards)
        cards += (hand & lowest - 1) - lowest
    return end


@kernel
def expect(leads: Words, table: int, out: Words) -> int:
    end = 0
    for play in leads:
        out[end] = play
        end += not table or covers(play, table)
    out[end] = PASS
    return end + (table != 0)


@kernel
def first_wrong_list(
    hands: Words, tables: Words, multiples: bool, leads: Words, expected: Words, out: Words, slots: Words
) -> tuple[int, int]:
    """The first hand and table whose list is wrong, or NONE_WRONG for both."""
    for hand in hands:
        plays = leads[: every_lead(hand, multiples, leads)]
        for table in tables:
            listed = out[: list_moves(out, 0, hand, table, multiples)]
            if not is_same(listed, expected[: expect(plays, table, expected)], slots):
                return hand, table
    return NONE_WRONG, NONE_WRONG
