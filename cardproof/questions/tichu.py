"""Words for a position in the play of a Tichu round. Seat 0 is on turn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cardproof.questions.checks import Texts, card_text, checked_cards, whole_number
from cardproof_proofs.conditions import Condition, spread
from cardproof_spec.cards import RANKS, Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose
from cardproof_spec.tichu.cards import FULL_HAND
from cardproof_spec.tichu.combinations import BOMBS, Kind
from cardproof_spec.tichu.notation import read_loose_cards, read_typed, read_wish

__all__ = ["hand", "may_pass", "must_grant", "table", "wish"]

KindName = Literal[
    "dog",
    "single",
    "pair",
    "triple",
    "stairs",
    "full-house",
    "straight",
    "four-bomb",
    "straight-bomb",
    "bomb",
]
Kinds = KindName | Iterable[KindName]
_KINDS: dict[str, tuple[Kind, ...]] = {**{kind.value: (kind,) for kind in Kind}, "bomb": BOMBS}


def _word(word: str, *arguments: object) -> Condition:
    return Condition("tichu", word, arguments)


def _kinds(given: tuple[Kinds, ...]) -> tuple[Kind, ...]:
    if not (names := spread(given)) and given:
        raise BadInput("name at least one kind, or pass nothing for any kind")
    return tuple(kind for name in names for kind in _KINDS[choose(str(name), _KINDS, "kind")]) or tuple(Kind)


def _cards(*texts: Texts) -> tuple[Card | int, ...]:
    return checked_cards(read_loose_cards(card_text(*texts)))


@dataclass(frozen=True)
class Hand:
    seat: int

    def holds(self, cards: Texts, *more: str) -> Condition:
        """At least these cards. A bare rank is any card of that rank."""
        return _word("holds", self.seat, _cards(cards, *more))

    def has_at_least(self, count: int) -> Condition:
        return _word("has_at_least", self.seat, whole_number(count, FULL_HAND, "a number of cards"))

    def has_at_most(self, count: int) -> Condition:
        return ~_word("has_at_least", self.seat, whole_number(count, FULL_HAND, "a number of cards") + 1)

    def holds_a(self, *kinds: Kinds) -> Condition:
        """Some of its cards make a play of one of these kinds, whatever lies on the table."""
        return _word("holds_a", self.seat, _kinds(kinds))

    def can_play(self, *kinds: Kinds) -> Condition:
        """It has a lead, or a cover for the table, of one of these kinds or of any. Turn and wish aside."""
        return _word("can_play", self.seat, _kinds(kinds))

    def can_grant(self, *kinds: Kinds) -> Condition:
        """As `can_play`, with a real card of the wished rank."""
        return _word("can_grant", self.seat, _kinds(kinds))

    def covers(self, play: Texts, *more: str) -> Condition:
        """It could cover a play of this kind, length and rank, if that lay on the table."""
        checked_cards(read_typed(text := card_text(play, *more)).cards)
        return _word("covers", self.seat, text)


class Table:
    is_empty = ~_word("table_is_a", tuple(Kind))

    def holds(self, cards: Texts, *more: str) -> Condition:
        """The play on top has at least these cards."""
        return _word("table_holds", _cards(cards, *more))

    def is_a(self, *kinds: Kinds) -> Condition:
        return _word("table_is_a", _kinds(kinds))

    def played_by(self, seat: int) -> Condition:
        return _word("played_by", whole_number(seat, 3, "a seat"))


class Wish:
    stands = _word("wish_is", RANKS)

    def is_for(self, rank: str | int) -> Condition:
        return _word("wish_is", (read_wish(str(rank)),))


def hand(seat: int) -> Hand:
    return Hand(whole_number(seat, 3, "a seat"))


table, wish = Table(), Wish()
may_pass, must_grant = _word("may_pass"), _word("must_grant")
