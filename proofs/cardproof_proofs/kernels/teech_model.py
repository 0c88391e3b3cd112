"""Teech's combinations in logic. A group of cards is a count for each rank, from the Five to the Joker."""

from collections.abc import Sequence
from typing import Any

from cardproof_proofs.logic import both, every
from cardproof_proofs.solving import Formula
from cardproof_spec.teech.cards import LADDER
from cardproof_spec.teech.combinations import Kind

Counts = Sequence[Any]  # ints or bit-vectors
PLACES = range(len(LADDER))
TWO, JOKER = PLACES[-2:]
WIDTHS = {Kind.SEQUENCE: 1, Kind.DOUBLE_SEQUENCE: 2, Kind.TRIPLE_SEQUENCE: 3}


def ranked_as(counts: Counts, kind: Kind, multiples: Formula) -> list[tuple[int, Formula]]:
    """Each rank, as a place in the ladder, with a condition on which the cards are this kind of that rank."""
    size = sum(counts)

    def has_no_plain_card_outside(run: range) -> Formula:
        return every(counts[place] == 0 for place in PLACES[:TWO] if place not in run)

    def is_set(place: int) -> Formula:
        nothing_lower = every(count == 0 for count in counts[:place])
        return both(counts[place] > 0, nothing_lower, has_no_plain_card_outside(range(place + 1)), size <= 6)

    def is_run(run: range, width: int) -> Formula:
        """Wild cards make up what each rank lacks, but a Two is no Joker."""
        return both(
            width == 1 or multiples,
            size == width * len(run),
            has_no_plain_card_outside(run),
            *(counts[place] > 0 for place in run),
            *(counts[place] <= width for place in run if place < TWO),
            JOKER not in run or counts[JOKER] >= width,
        )

    if kind is Kind.SET:
        return [(place, is_set(place)) for place in PLACES]
    return [(top, is_run(range(foot, top + 1), WIDTHS[kind])) for top in PLACES for foot in range(top - 1)]
