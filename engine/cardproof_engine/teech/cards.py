"""A group of cards is one word, with a count in each nibble: Fives lowest, then up to Aces, Twos and Jokers.

A rank is the index of its nibble. Groups are joined and split by adding and subtracting.
"""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel

TWO_RANK, JOKER_RANK = 10, 11
RANKS = 12
TWO, JOKER = 1 << 4 * TWO_RANK, 1 << 4 * JOKER_RANK

CARD_BITS = (1 << 4 * RANKS) - 1
PLAIN_BITS = TWO - 1
ONE_OF_EACH = CARD_BITS // 15
SPARE_BITS = 8 * ONE_OF_EACH  # no count reaches them

WILD_SHARE = 2 * TWO + JOKER
DECK = 3 * (ONE_OF_EACH & PLAIN_BITS) + 2 * WILD_SHARE
PLAIN_SHARE, PLAIN_CARDS, FULL_HAND = 12, 30, 15


@kernel
def size_of(cards: int) -> int:
    return popcount(cards) + popcount(cards & 6 * ONE_OF_EACH) + 2 * popcount(cards & 4 * ONE_OF_EACH)


@kernel
def ranks_held(cards: int) -> int:
    """One card of each rank that is there."""
    return (cards | cards >> 1 | cards >> 2) & ONE_OF_EACH


@kernel
def contains(cards: int, part: int) -> bool:
    """A rank that falls short borrows its nibble's spare bit."""
    return (cards | SPARE_BITS) - part & SPARE_BITS == SPARE_BITS


@kernel
def rank_span(low: int, length: int) -> int:
    """One card of each rank in a run of consecutive ranks."""
    return (ONE_OF_EACH & (1 << 4 * length) - 1) << 4 * low
