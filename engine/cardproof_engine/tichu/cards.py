"""A set of cards is 56 bits. Rank r is nibble r - 1, a bit for each suit; special cards share nibble 0."""

from cardproof_engine.bits import leading_zeros, popcount, trailing_zeros
from cardproof_engine.jit import kernel

CARD_NAMES = ("MAH", "DOG", "PHX", "DRG", *(rank + suit for rank in "23456789TJQKA" for suit in "jspt"))

MAH_JONG, DOG, PHOENIX, DRAGON = 1, 2, 4, 8
DECK = (1 << 56) - 1
SUITED = DECK & ~15
FIRST_SUIT = DECK // 15  # the lowest bit of each nibble; a set of ranks is a subset of these
FULL_HAND = 14

_FIVES = 15 << 16
_TENS_AND_KINGS = 15 << 36 | 15 << 48


@kernel
def of_rank(rank: int) -> int:
    """The four cards of a rank from 2 to 14."""
    return 15 << 4 * (rank - 1)


@kernel
def above(rank: int) -> int:
    """The suited cards that outrank a rank from 0 to 15."""
    return SUITED >> 4 * rank << 4 * rank


@kernel
def low_rank(cards: int) -> int:
    return (trailing_zeros(cards) >> 2) + 1


@kernel
def high_rank(cards: int) -> int:
    return (63 - leading_zeros(cards) >> 2) + 1


@kernel
def ranks_held(cards: int) -> int:
    """The ranks that these cards could give a straight, the Mah Jong's among them."""
    cards &= SUITED | MAH_JONG
    cards |= cards >> 2
    return (cards | cards >> 1) & FIRST_SUIT


@kernel
def ranks_held_twice(cards: int) -> int:
    cards &= SUITED
    both, either = cards & cards >> 2, cards | cards >> 2
    return (both | both >> 1 | either & either >> 1) & FIRST_SUIT


@kernel
def ranks_held_thrice(cards: int) -> int:
    cards &= SUITED
    both, either = cards & cards >> 2, cards | cards >> 2
    return (both & either >> 1 | either & both >> 1) & FIRST_SUIT


@kernel
def higher_suits(cards: int) -> int:
    """The cards that come after one of these within its rank."""
    return cards << 1 & 14 * FIRST_SUIT | cards << 2 & 12 * FIRST_SUIT | cards << 3 & 8 * FIRST_SUIT


@kernel
def is_hand(cards: int) -> bool:
    return cards & ~DECK == 0 and popcount(cards) <= FULL_HAND


@kernel
def rank_span(low: int, length: int) -> int:
    """Every card of `length` ranks in a row."""
    return ((1 << 4 * length) - 1) << 4 * (low - 1) & (SUITED | MAH_JONG)


@kernel
def points(cards: int) -> int:
    suited = 5 * popcount(cards & _FIVES) + 10 * popcount(cards & _TENS_AND_KINGS)
    return suited + 25 * (popcount(cards & DRAGON) - popcount(cards & PHOENIX))
