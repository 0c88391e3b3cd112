"""Which parts of a hand a winner is likely to keep. This only orders the work, and changes no result.

Each play has a burden (a cost), which is lower for long and high plays. A part is promising if both it and
the cards spent to reach it split into cheap plays. The figures were fitted to 1,000 random deals.
"""

import numpy as np

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import JOKER_RANK, RANKS, TWO, contains, size_of
from cardproof_engine.teech.moves import KIND_SHIFT, LENGTH_SHIFT, RANK_SHIFT, SET
from cardproof_engine.teech.solver.layout import Leads, Rows

# For sets of 1, 2, 3 and more cards, and sequences of 3, 4 and more.
_BURDENS = np.array([370, 310, 290, 160, 190, 150, 60])
_RELIEF_AT_THE_TOP = np.array([440, 270, 320, 320, 350, 350, 350])
_STEEPNESS = np.array([3, 2, 2.5, 2.5, 2, 2, 2])
_UNCOVERED, _COVERED_ONLY_WITH_WILDS = 110, 90
_FOR_EACH_CARD_KEPT = 5
LEAD = 320  # what having the lead is worth


@kernel
def lightest_splits(burdens: Words, parts: Words, plays: Words, starts: Words) -> None:
    """Some play must spend a part's lowest card. `plays` has cards, offset and burden, by lowest rank."""
    for row in range(1, len(parts)):
        part, least = parts[row], 1 << 30
        lowest = trailing_zeros(part) >> 2
        for play in range(starts[lowest], starts[lowest + 1], 3):
            cards, offset, burden = (
                plays[np.uint64(play)],
                plays[np.uint64(play + 1)],
                plays[np.uint64(play + 2)],
            )
            held = contains(part, cards)
            least = min(least, burdens[np.uint64((row - offset) * held)] + burden + (not held) * (1 << 30))
        burdens[row] = least


@kernel
def weigh_parts(keys: Words, burdens: Words, parts: Words, for_each_card: int) -> None:
    """The row is in the low bits, so that in a tie a part sorts before its supersets."""
    last = len(parts) - 1
    for row in range(len(parts)):
        keys[row] = burdens[row] + burdens[last - row] - for_each_card * size_of(parts[row]) << 16 | row


def _burdens_of(mine: Leads, theirs: Leads) -> Words:
    lengths, is_set = mine.moves >> LENGTH_SHIFT & 63, mine.moves >> KIND_SHIFT == SET
    shapes = np.where(is_set, np.minimum(lengths, 4) - 1, np.minimum(lengths, 5) + 1)
    height = (mine.moves >> RANK_SHIFT & 15) / JOKER_RANK
    burdens = _BURDENS[shapes] - _RELIEF_AT_THE_TOP[shapes] * height ** _STEEPNESS[shapes]
    for relief, covers, counts in (
        (_UNCOVERED, theirs.tables, True),
        (_COVERED_ONLY_WITH_WILDS, theirs.tables[theirs.cards < TWO], is_set & (lengths > 1)),
    ):
        highest = np.zeros(1 << 9, dtype=np.int64)
        highest[covers[::-1] >> 4] = covers[::-1]
        burdens -= relief * ((highest[mine.tables >> 4] <= mine.tables) & counts)
    return np.asarray(burdens, dtype=np.int64)


class MoveOrdering:
    def __init__(self, rows: Rows, mine: Leads, theirs: Leads) -> None:
        lowest = np.argmax(mine.counts > 0, axis=1)
        order = np.argsort(lowest)
        plays = np.stack([mine.cards, rows.offsets, _burdens_of(mine, theirs)], axis=1)[order].ravel()
        burdens, self._keys = np.zeros_like(rows.parts), np.empty_like(rows.parts)
        lightest_splits(burdens, rows.parts, plays, 3 * np.searchsorted(lowest[order], np.arange(RANKS + 1)))
        weigh_parts(self._keys, burdens, rows.parts, _FOR_EACH_CARD_KEPT)
        self.burden = int(burdens[-1])  # of the whole hand

    def best(self, count: int) -> Words:
        return np.partition(self._keys, count)[:count] & 0xFFFF
