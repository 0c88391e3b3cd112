"""Predicates on a Teech position with seat 0 on turn, and on the moves of a hand that seat 0 leads."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cardproof.questions.checks import Texts, card_text, chosen_kinds, whole_number
from cardproof_proofs.conditions import Condition, Subject
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.teech.cards import FULL_HAND
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.consistency import check_within_deck
from cardproof_spec.teech.notation import read_pile, read_play
from cardproof_spec.teech.state import SEATS, other

__all__ = ["anyone", "hand", "seat", "table"]

KindName = Literal["set", "sequence", "double-sequence", "triple-sequence"]
Kinds = KindName | Iterable[KindName]


def _predicate(name: str, *arguments: object, subject: Subject = "position") -> Condition:
    return Condition("teech", name, arguments, subject)


def _shape(given: tuple[Kinds, ...], length: int) -> tuple[tuple[Kind, ...], int]:
    kinds = chosen_kinds(given, {kind.value: (kind,) for kind in Kind})
    return kinds, whole_number(length, FULL_HAND, "a length", least=1)


def _cards(*texts: Texts) -> tuple[Card, ...]:
    if not (cards := read_pile(card_text(*texts))):
        raise BadInput("name at least one card")
    check_within_deck(cards)
    return cards


def _seat(number: int) -> int:
    return whole_number(number, 1, "a seat")


@dataclass(frozen=True)
class Hand:
    seat: int

    def holds(self, cards: Texts, *more: str) -> Condition:
        """At least these cards. A wild card counts only as itself."""
        return _predicate("holds", self.seat, _cards(cards, *more))

    def has_at_least(self, count: int) -> Condition:
        return _predicate("has_at_least", self.seat, whole_number(count, FULL_HAND, "a number of cards"))

    def has_at_most(self, count: int) -> Condition:
        return ~_predicate("has_at_least", self.seat, whole_number(count, FULL_HAND, "a number of cards") + 1)

    def holds_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        """The hand contains such a play, of at least the given length, regardless of the table."""
        return _predicate("holds_a", self.seat, *_shape(kinds, at_least))

    def can_play(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        """The hand has such a lead, or such a cover for the table, regardless of whose turn it is."""
        return _predicate("can_play", self.seat, *_shape(kinds, at_least))

    def covers(self, play: Texts, *more: str) -> Condition:
        """The hand could cover a play of this kind, length and rank, if that were on the table."""
        check_within_deck(read_play(text := card_text(play, *more), self.seat).cards)
        return _predicate("covers", self.seat, text)


class Table:
    is_empty = ~_predicate("table_is_a", tuple(Kind), 1)

    def holds(self, cards: Texts, *more: str) -> Condition:
        return _predicate("table_holds", _cards(cards, *more))

    def is_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        return _predicate("table_is_a", *_shape(kinds, at_least))

    def played_by(self, seat: int) -> Condition:
        return _predicate("played_by", _seat(seat))


@dataclass(frozen=True)
class Players:
    """Each predicate is an event in which one of these seats does something."""

    seats: tuple[int, ...]

    def _does(self, name: str, *arguments: object) -> Condition:
        return _predicate("by", self.seats, subject="move") & _predicate(name, *arguments, subject="move")

    def plays(self, *cards: Texts) -> Condition:
        """A play with at least these cards, or any play."""
        return self._does("lays", _cards(*cards)) if cards else self.plays_a()

    def plays_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        return self._does("lays_a", *_shape(kinds, at_least))

    @property
    def passes(self) -> Condition:
        return self._does("passes")

    @property
    def takes_trick(self) -> Condition:
        """The opponent passes."""
        return Players(tuple(map(other, self.seats))).passes

    def goes_out(self) -> Condition:
        """It plays its last card, and so wins the hand."""
        return self._does("ends_round")


def hand(seat: int) -> Hand:
    return Hand(_seat(seat))


def seat(number: int) -> Players:
    return Players((_seat(number),))


table, anyone = Table(), Players(SEATS)
