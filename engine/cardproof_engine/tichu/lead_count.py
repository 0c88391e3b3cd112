"""Counts the leads of a hand without listing them. The hand must hold no bomb.

Runs are counted as products of the ways to fill each rank. A number of ways is `plain + _WILD *
with_phoenix`, and a product drops its term for two Phoenixes.
"""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import inline_kernel, kernel
from cardproof_engine.tichu.cards import (
    FIRST_SUIT,
    MAH_JONG,
    PHOENIX,
    SUITED,
    ranks_held,
    ranks_held_thrice,
    ranks_held_twice,
)
from cardproof_engine.tichu.plays import stairs_feet
from cardproof_engine.tichu.rules import PHOENIX_AS_ONE

_WILD = 1 << 16


@kernel
def _times(ways: int, other_ways: int) -> int:
    return ways * other_ways & _WILD * _WILD - 1


@kernel
def _copies(cards: int) -> int:
    """The number of cards of each rank, in its nibble."""
    halves = cards - (cards >> 1 & 5 * FIRST_SUIT)
    return (halves & 3 * FIRST_SUIT) + (halves >> 2 & 3 * FIRST_SUIT)


@inline_kernel
def count_groups(hand: int) -> int:
    """Pairs, triples and full houses."""
    thrice = popcount(ranks_held_thrice(hand))
    twice, cards = popcount(ranks_held_twice(hand)) - thrice, popcount(hand & SUITED)
    pairs = twice + 3 * thrice
    full_houses = thrice * (pairs - 3)
    wild_houses = thrice * (cards - 3) + twice * (pairs - 1) + 3 * full_houses
    return pairs + thrice + full_houses + (cards + pairs + wild_houses if hand & PHOENIX else 0)


@inline_kernel
def count_stairs(hand: int) -> int:
    wild, feet = _WILD if hand & PHOENIX else 0, stairs_feet(hand)
    if not (wild or (feet | feet << 4) & ranks_held_thrice(hand) or feet & feet >> 8):
        return popcount(feet) + popcount(feet & feet >> 4)  # one way for each run of two or three pairs
    copies = _copies(hand & SUITED)
    total = one = more = 0
    for rank in range(1, 14):
        held = copies >> 4 * rank & 15
        ways = (held * (held - 1) >> 1) + held * wild
        one, more = ways, _times(one + more, ways)
        total += more
    return total % _WILD + total // _WILD


@inline_kernel
def count_straights(hand: int, switches: int) -> int:
    wild, ranks = _WILD if hand & PHOENIX else 0, ranks_held(hand)
    twos = ranks & ranks >> 4
    if not (twos & twos >> 8 & ranks >> 16 or (wild and popcount(ranks) >= 4)):
        return 0
    copies = _copies(hand & SUITED)
    one = (hand & MAH_JONG) + (wild if switches & PHOENIX_AS_ONE else 0)
    total = two = three = four = more = 0
    for rank in range(1, 14):
        ways = (copies >> 4 * rank & 15) + wild
        more, four, three = _times(four + more, ways), _times(three, ways), _times(two, ways)
        two, one = _times(one, ways), ways
        total += more
    return total % _WILD + total // _WILD
