"""Predicates on a Tower Siege position. Seats and lines count from 0."""

from dataclasses import dataclass

from cardproof.questions.checks import Texts, card_text, checked_cards, whole_number
from cardproof_proofs.conditions import Condition
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.tower_siege.notation import SPELLINGS
from cardproof_spec.tower_siege.rules import MOST_LINES

__all__ = ["hand", "line", "locked"]


def _predicate(name: str, *arguments: object) -> Condition:
    return Condition("tower-siege", name, arguments)


def _cards(*texts: Texts) -> tuple[Card | int, ...]:
    return checked_cards(SPELLINGS.read(card_text(*texts)))


@dataclass(frozen=True)
class Line:
    number: int

    @property
    def is_empty(self) -> Condition:
        return _predicate("line_is_empty", self.number)

    def holds(self, cards: Texts, *more: str) -> Condition:
        """At least these cards, in any order. A bare rank is any card of that rank."""
        return _predicate("line_holds", self.number, _cards(cards, *more))

    def head_is(self, card: str) -> Condition:
        if len(typed := _cards(card)) != 1:
            raise BadInput(f"a head is one card, not {len(typed)}")
        return _predicate("head_is", self.number, typed)


@dataclass(frozen=True)
class Hand:
    seat: int

    def holds(self, cards: Texts, *more: str) -> Condition:
        return _predicate("holds", self.seat, _cards(cards, *more))

    def can_attack(self, number: int | None = None) -> Condition:
        """The hand can remove the head of this line, or by default of any line. Ignores whose turn it is."""
        return _predicate("can_attack", self.seat, None if number is None else line(number).number)


def hand(seat: int) -> Hand:
    return Hand(whole_number(seat, 3, "a seat"))


def line(number: int) -> Line:
    return Line(whole_number(number, MOST_LINES - 1, "a line"))


locked = _predicate("locked")
