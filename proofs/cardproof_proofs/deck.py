"""A shuffled deck as Booleans, in which a game says what its words mean at the deal."""

from collections.abc import Sequence
from typing import Protocol

import z3

from cardproof_proofs.conditions import Condition
from cardproof_proofs.solver import Formula
from cardproof_spec.cards import Card


class Shuffle:
    """Cards are known by their number in `cards`, since some decks have several that are alike."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        self.unknowns: dict[str, tuple[int, range]] = {}

    def among(self, first: int, count: int) -> list[Formula]:
        """For each card, whether it is one of so many in the deal from this place on."""
        named = {f"card {n} among {count} from {first}": n for n in range(len(self.cards))}
        self.unknowns |= {name: (number, range(first, first + count)) for name, number in named.items()}
        return [z3.Bool(name) for name in named]


class Dealing(Protocol):
    @property
    def shuffle(self) -> Shuffle:
        """Its cards are in the order that keeps a decision diagram small."""

    def in_model(self, condition: Condition) -> Formula | None:
        """Made of `and`, `or` and `not` alone. None if the deal is more than a sharing out of the cards."""

    def on_spec(self, condition: Condition, order: Sequence[Card]) -> bool: ...
