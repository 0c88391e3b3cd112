"""Lookup tables that replace the shortest loops in `plays.py`."""

from itertools import product

import numpy as np

from cardproof_engine.simd import LANES
from cardproof_engine.tichu.cards import PHOENIX, rank_span
from cardproof_engine.tichu.moves import RANK_SHIFT, STRAIGHT

# By a set of suits and a card: those suits from that card up, with its rank. Card 64 stands for none.
SPREADS = np.array(
    [[suits << card | card // 4 + 1 << RANK_SHIFT for card in range(56)] + [0] * 9 for suits in range(16)]
)

# By a set of suits: its pairs, a nibble each.
_PAIRS = [[pair for pair in (3, 6, 12, 5, 10, 9) if pair & suits == pair] for suits in range(16)]
PAIRS_IN = np.array([sum(pair << 4 * place for place, pair in enumerate(pairs)) for pairs in _PAIRS])


def _two_steps(low: int, high: int, has_phoenix: int) -> list[int]:
    lows, highs = (
        _PAIRS[suits] + [card | PHOENIX << 8 for card in (1, 2, 4, 8) if has_phoenix and card & suits]
        for suits in (low, high)
    )
    return [one | (other & 15) << 4 | other & ~15 for other in highs for one in lows if not one & other & ~15]


# By the eight cards of two ranks, and a ninth bit for the Phoenix: where their stairs start in `TWO_STEPS`.
# There each has its suited cards in the low byte, and the Phoenix in the next.
_TWO_STEPS = [_two_steps(held & 15, held >> 4 & 15, held >> 8) for held in range(512)]
TWO_STEPS_AT = np.cumsum([0, *map(len, _TWO_STEPS)])
TWO_STEPS = np.array([play for plays in _TWO_STEPS for play in plays] + [0] * 4, dtype=np.int16)

# The cards, kind and rank of every stretch that a straight can have: shortest first, and then lowest.
STRETCHES = np.array(
    [
        rank_span(low, length) | STRAIGHT | low + length - 1 << RANK_SHIFT
        for length in range(5, 15)
        for low in range(1, 16 - length)
    ]
)


def _swaps(pattern: int) -> list[list[bool]]:
    ranks: list[list[int | None]] = []
    for card in range(pattern.bit_length() - 1):
        if not (ranks and pattern >> card & 1):
            ranks.append([None])
        ranks[-1].append(card)
    return [[card in choice for card in range(4)] for choice in product(*reversed(ranks))]


# Up to four cards may each be swapped for the lowest of its rank. Their pattern has a bit for each, set if it
# shares its rank with the one before, and then a bit that marks the end. By pattern: the number of choices,
# and for two vectors of them, each card's mask of the lanes in which it is swapped in.
_SWAPS = [_swaps(pattern) for pattern in range(32)]
SWAP_COUNTS = np.array([len(choices) for choices in _SWAPS])
SWAP_MASKS = -1 * np.array([np.resize(choices, (2, LANES, 4)).swapaxes(1, 2) for choices in _SWAPS]).ravel()
