"""A shuffled deck as Booleans, on which a game defines its predicates at the deal."""

from collections.abc import Sequence
from typing import Protocol

import z3

from cardproof_proofs.conditions import Condition
from cardproof_proofs.solver import Formula
from cardproof_spec.cards import Card


class Shuffle:
    """Cards are identified by their index in `cards`, since some decks have identical cards."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        self.unknowns: dict[str, tuple[int, range]] = {}

    def among(self, first: int, count: int) -> list[Formula]:
        """For each card, whether it lies in the given range of places in the deal."""
        named = {f"card {n} among {count} from {first}": n for n in range(len(self.cards))}
        self.unknowns |= {name: (number, range(first, first + count)) for name, number in named.items()}
        return [z3.Bool(name) for name in named]


class Dealing(Protocol):
    @property
    def shuffle(self) -> Shuffle:
        """Its cards are in the order that keeps a decision diagram small."""

    def in_model(self, condition: Condition) -> Formula | None:
        """Uses only `and`, `or` and `not`. None if dealing involves more than distributing the cards."""

    def on_spec(self, condition: Condition, order: Sequence[Card]) -> bool: ...
