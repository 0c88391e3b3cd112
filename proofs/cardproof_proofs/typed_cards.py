"""Whether a pile has the cards that a user typed, of which some may be bare ranks."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cardproof_proofs.logic import UnaryCount, every
from cardproof_proofs.solver import Formula
from cardproof_spec.cards import Card


def includes(pile: Mapping[Card, Formula], typed: Sequence[Card | int]) -> Formula:
    """`pile` may leave out cards that it does not have."""
    ranks = Counter(item.rank if isinstance(item, Card) else item for item in typed)
    enough = (
        UnaryCount.of((pile[c] for c in pile if c.rank == rank), n).at_least(n) for rank, n in ranks.items()
    )
    return every([*(pile.get(item, False) for item in typed if isinstance(item, Card)), *enough])
