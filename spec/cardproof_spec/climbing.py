"""What climbing games share: each play must outrank the last, and a player who will not, passes."""

from dataclasses import dataclass
from typing import Protocol

from cardproof_spec.cards import Card


class Ranked(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def cards(self) -> tuple[Card, ...]: ...

    @property
    def rank(self) -> float: ...


def outranks(play: Ranked, table: Ranked) -> bool:
    """A play covers one of the same kind and length, and of a lower rank [beat.same-shape]."""
    return play.kind == table.kind and len(play.cards) == len(table.cards) and play.rank > table.rank


@dataclass(frozen=True)
class Pass:
    seat: int


@dataclass(frozen=True)
class Deal:
    cards: tuple[Card, ...]
