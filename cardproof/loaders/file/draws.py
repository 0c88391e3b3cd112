"""The deal and the shuffles of one line of play, as far as their cards have been drawn."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import reduce
from random import Random
from typing import NamedTuple

from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.imports import nodes_in
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.undrawn import Undrawn, undrawn

_REFLECTION = {"id", "is_", "is_not", "type", "__class__"}


class Draw(NamedTuple):
    """A deal or a shuffle."""

    order: tuple[Card, ...]  # with a stand-in for each card that is not drawn yet
    left: tuple[Card, ...]  # the cards that those stand for, lowest first

    @classmethod
    def of(cls, source: int, cards: Sequence[Card]) -> "Draw":
        return cls(undrawn(source, len(cards)), tuple(sorted(cards)))

    def outcomes(self) -> list[tuple[Card, float]]:
        return [(card, copies / len(self.left)) for card, copies in Counter(self.left).items()]

    def with_card(self, place: int, card: Card) -> "Draw":
        at = self.left.index(card)
        order, left = (
            (*self.order[:place], card, *self.order[place + 1 :]),
            self.left[:at] + self.left[at + 1 :],
        )
        found = Draw(order, left)
        return Draw(found.completed(iter(left)), ()) if left and left[0] == left[-1] else found

    def completed(self, cards: Iterator[Card]) -> tuple[Card, ...]:
        return tuple(next(cards) if type(card) is Undrawn else card for card in self.order)

    def any_order(self, rng: Random) -> tuple[Card, ...]:
        return self.completed(iter(rng.sample(self.left, len(self.left))))


def cards_to_shuffle(cards: Sequence[Card], draws: Sequence[Draw]) -> list[Card]:
    """If all the undrawn cards of a deal are shuffled again, their order in the deal never matters."""
    found = [card for card in cards if type(card) is not Undrawn]
    stand_ins = [card for card in cards if isinstance(card, Undrawn)]
    for source in sorted({card.source for card in stand_ins}):
        own = [card for card in stand_ins if card.source == source]
        if not len(own) == len({card.place for card in own}) == len(draws[source].left):
            own[0].look()
        found += draws[source].left
    return found


def why_no_stand_ins(definition: Definition, deck: Sequence[Card]) -> str | None:
    """How the game could tell a stand-in from a card without reading it, if it could."""
    if any(type(card) is not Card for card in deck):
        return "its cards are of a subclass of Card"
    for file, text in definition.call.texts().items():
        for node in nodes_in(text):
            match node:
                case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) if name in _REFLECTION:
                    is_field = isinstance(node, ast.Attribute) and name in ("id", "type")
                    if not is_field and not isinstance(getattr(node, "ctx", None), ast.Store):
                        return f"{file}, line {node.lineno} uses `{name}`"
                case ast.Compare(left=left, ops=operators, comparators=others):
                    for operator, *pair in zip(operators, [left, *others], others, strict=False):
                        is_identity = isinstance(operator, ast.Is | ast.IsNot)
                        if is_identity and not any(_is_no_card(each, definition.module) for each in pair):
                            return f"{file}, line {node.lineno} compares with `is`"
    return None


def _is_no_card(node: ast.expr, module: object) -> bool:
    """Whether it is a literal or a member of an enum."""
    if not isinstance(node, ast.Attribute):
        return isinstance(node, ast.Constant)
    named = reduce(lambda space, name: getattr(space, name, None), ast.unparse(node).split("."), module)
    return isinstance(named, Enum)
