"""A set of cards as 56 Booleans, and the switches as a few more."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, fields
from functools import cached_property
from typing import Any

import z3

from cardproof_proofs.logic import (
    Number,
    UnaryCount,
    both,
    choice,
    either,
    every,
    implies,
    no,
    number_if,
    same,
    some,
    value,
)
from cardproof_proofs.solver import Formula
from cardproof_spec.cards import Card, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND, PHOENIX

# The Dog, the Mah Jong and the Dragon are the only cards of ranks 0, 1 and 15. The Phoenix has none.
OF_RANK = {rank: [card for card in DECK if card.rank == rank] for rank in range(16)}
SUITS = range(4)
COUNT_BITS, SCORE_BITS = 8, 12
_WORTH = {card: worth for rank, worth in ((5, 5), (10, 10), (13, 10), (15, 25)) for card in OF_RANK[rank]} | {
    PHOENIX: -25
}

Switches = Mapping[str, Formula]  # two are numbers: see `setting`


def any_switches() -> Switches:
    """Exactly the rules values that the spec accepts."""
    switches = {field.name: _any_setting(field) for field in fields(Rules)}
    return switches | {"no_grand": both(switches["no_grand"], no(switches["chaos"]))}


def _any_setting(field: Field[Any]) -> Formula:
    if "range" not in field.metadata:
        return z3.Bool(field.name)
    least, most = field.metadata["range"]
    number = z3.BitVec(field.name, most.bit_length() + 1)
    return z3.If(both(number >= least, number <= most), number, field.default)


def setting(switches: Switches, name: str, bits: int) -> Number:
    number = switches[name]
    return number if isinstance(number, int) else z3.ZeroExt(bits - number.size(), number)


def read_rules(model: Any, switches: Switches) -> Rules:
    return Rules(**{name: value(model, on) for name, on in switches.items()})


class CardSet:
    def __init__(self, has: Callable[[Card], Formula]) -> None:
        self.has = {card: has(card) for card in DECK}

    @classmethod
    def unknown(cls, name: str) -> "CardSet":
        return cls(lambda card: z3.Bool(f"{name} {card}"))

    @classmethod
    def known(cls, cards: Collection[Card]) -> "CardSet":
        return cls(lambda card: card in cards)

    def read(self, model: Any) -> Cards:
        return frozenset(card for card in DECK if value(model, self[card]))

    def __getitem__(self, card: Card) -> Formula:
        return self.has[card]

    def __or__(self, other: "CardSet") -> "CardSet":
        return CardSet(lambda card: either(self[card], other[card]))

    def __sub__(self, other: "CardSet") -> "CardSet":
        return CardSet(lambda card: both(self[card], no(other[card])))

    def only_if(self, condition: Formula) -> "CardSet":
        return CardSet(lambda card: both(condition, self[card]))

    def replaced_if(self, condition: Formula, other: "CardSet") -> "CardSet":
        return CardSet(lambda card: choice(condition, other[card], self[card]))

    def within(self, other: "CardSet") -> Formula:
        return every(implies(self[card], other[card]) for card in DECK)

    def equals(self, other: "CardSet") -> Formula:
        return every(same(self[card], other[card]) for card in DECK)

    def apart_from(self, other: "CardSet") -> Formula:
        return no(some(both(self[card], other[card]) for card in DECK))

    def is_only(self, card: Card) -> Formula:
        return self.equals(CardSet.known([card]))

    @cached_property
    def any(self) -> Formula:
        return some(self.has.values())

    @cached_property
    def copies(self) -> dict[int, UnaryCount]:
        """How many real cards there are of each rank."""
        return {rank: UnaryCount.of((self[card] for card in cards), 6) for rank, cards in OF_RANK.items()}

    @cached_property
    def size(self) -> UnaryCount:
        """It counts to one more than a full hand."""
        return UnaryCount.total([*self.copies.values(), UnaryCount.of([self[PHOENIX]], 1)], FULL_HAND + 1)

    @cached_property
    def count(self) -> Number:
        """The size as a sum. Z3 can rearrange sums, which it needs to follow cards from set to set."""
        return sum(number_if(flag, 1, 0, COUNT_BITS) for flag in self.has.values())

    @cached_property
    def is_one_suit(self) -> Formula:
        return some(no(some(self[card] for card in DECK if card.suit != suit)) for suit in SUITS)


def points_by_card(cards: CardSet, bits: int) -> list[Number]:
    return [number_if(cards[card], worth, 0, bits) for card, worth in _WORTH.items()]


def card_points(cards: CardSet, bits: int = SCORE_BITS) -> Number:
    return sum(points_by_card(cards, bits))
