"""Positions that say `?` for cards that their writer has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput

S = TypeVar("S")

NEEDS_ALL = "every card must be known here; only {} takes unseen cards"

Places = Mapping[str, tuple[Card, ...]]  # some cards of each place, by its name as a field and a zone


@dataclass(frozen=True)
class Sketch(Generic[S]):
    """A state in which each `?` is some card that the text does not name."""

    state: S
    stand_ins: Places = field(default_factory=dict)
    spare: tuple[Card, ...] = ()  # what else a `?` may be


def stand_in(gaps: Mapping[str, int], unnamed: Sequence[Card]) -> tuple[Places, tuple[Card, ...]]:
    """So many cards for each place, and those left over."""
    if (wanted := sum(gaps.values())) > len(unnamed):
        raise BadInput(
            f"? stands for {wanted} of the cards, but the position names all except {len(unnamed)}"
        )
    cards = iter(unnamed)
    return {place: tuple(islice(cards, count)) for place, count in gaps.items()}, tuple(cards)
