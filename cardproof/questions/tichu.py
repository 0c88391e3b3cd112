"""Predicates on a Tichu position after the exchange, with seat 0 on turn, and on the moves of a round."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cardproof.questions.checks import Texts, card_text, checked_cards, chosen_kinds, whole_number
from cardproof.questions.order import ever
from cardproof_proofs.conditions import Condition, Subject, any_of, spread
from cardproof_spec.cards import RANKS, Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND, points
from cardproof_spec.tichu.combinations import BOMBS, Kind
from cardproof_spec.tichu.notation import read_loose_cards, read_typed, read_wish
from cardproof_spec.tichu.state import SEATS, Call

__all__ = ["anyone", "first_eight", "hand", "may_pass", "must_grant", "seat", "table", "team", "wish"]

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
_PLACES = ["first", "second", "third"]
_MOST_POINTS = 2000  # well past what a round can bring, and within the model's numbers


def _predicate(name: str, *arguments: object, subject: Subject = "position") -> Condition:
    return Condition("tichu", name, arguments, subject)


def _event(name: str, *arguments: object) -> Condition:
    return _predicate(name, *arguments, subject="move")


def _kinds(given: tuple[Kinds, ...]) -> tuple[Kind, ...]:
    return chosen_kinds(given, _KINDS)


def _length(cards: int) -> int:
    return whole_number(cards, FULL_HAND, "a length", least=1)


def _cards(*texts: Texts) -> tuple[Card | int, ...]:
    return checked_cards(read_loose_cards(card_text(*texts)))


@dataclass(frozen=True)
class Hand:
    seat: int

    def _predicate(self, name: str, *arguments: object) -> Condition:
        return _predicate(name, self.seat, *arguments)

    def holds(self, cards: Texts, *more: str) -> Condition:
        """At least these cards. A bare rank is any card of that rank."""
        return self._predicate("holds", _cards(cards, *more))

    def has_at_least(self, count: int) -> Condition:
        return self._predicate("has_at_least", whole_number(count, FULL_HAND, "a number of cards"))

    def has_at_most(self, count: int) -> Condition:
        return ~self._predicate("has_at_least", whole_number(count, FULL_HAND, "a number of cards") + 1)

    def holds_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        """The hand contains such a play, of at least the given length, regardless of the table."""
        return self._predicate("holds_a", _kinds(kinds), _length(at_least))

    def can_play(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        """The hand has a lead or cover of one of these kinds (by default any). Ignores the turn and wish."""
        return self._predicate("can_play", _kinds(kinds), _length(at_least))

    def can_grant(self, *kinds: Kinds) -> Condition:
        """As `can_play`, with a real card of the wished rank."""
        return self._predicate("can_grant", _kinds(kinds))

    def covers(self, play: Texts, *more: str) -> Condition:
        """The hand could cover a play of this kind, length and rank, if that were on the table."""
        checked_cards(read_typed(text := card_text(play, *more)).cards)
        return self._predicate("covers", text)


class FirstEight(Hand):
    def _predicate(self, name: str, *arguments: object) -> Condition:
        if name == "can_grant":
            raise BadInput("at the deal there is no wish to grant")
        return _predicate("in_first_eight", super()._predicate(name, *arguments), subject="deal")


class Table:
    is_empty = ~_predicate("table_is_a", tuple(Kind), 1)

    def holds(self, cards: Texts, *more: str) -> Condition:
        """The play on top has at least these cards."""
        return _predicate("table_holds", _cards(cards, *more))

    def is_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        return _predicate("table_is_a", _kinds(kinds), _length(at_least))

    def played_by(self, seat: int) -> Condition:
        return _predicate("played_by", whole_number(seat, 3, "a seat"))


class Wish:
    stands = _predicate("wish_is", RANKS)

    def is_for(self, rank: str | int) -> Condition:
        return _predicate("wish_is", (read_wish(str(rank)),))


@dataclass(frozen=True)
class Players:
    """Each predicate except `calls` is an event in which one of these seats does something."""

    seats: tuple[int, ...]

    def _does(self, name: str, *arguments: object) -> Condition:
        return _event("by", self.seats) & _event(name, *arguments)

    def plays(self, *cards: Texts) -> Condition:
        """A play with at least these cards, or any play."""
        return self._does("lays", _cards(*cards)) if cards else self.plays_a()

    def plays_a(self, *kinds: Kinds, at_least: int = 1) -> Condition:
        return self._does("lays_a", _kinds(kinds)) & _event("lays_at_least", _length(at_least))

    @property
    def passes(self) -> Condition:
        return self._does("passes")

    @property
    def bombs(self) -> Condition:
        return self._does("lays_a", BOMBS)

    @property
    def bombs_out_of_turn(self) -> Condition:
        return self.bombs & ~_event("is_on_turn")

    def wishes(self, rank: str | int | None = None) -> Condition:
        return self._does("wishes", RANKS if rank is None else (read_wish(str(rank)),))

    @property
    def grants_wish(self) -> Condition:
        return self._does("grants_wish")

    @property
    def takes_trick(self) -> Condition:
        """Includes the Dragon's trick, which is then given away, and the open trick at the round's end."""
        return self._does("takes_trick")

    def collects(self, cards: Texts, *more: str) -> Condition:
        """A trick with at least these cards joins its pile, whoever won it."""
        return _event("collects", self.seats, _cards(cards, *more))

    @property
    def collects_points(self) -> Condition:
        """Like `collects`, for a trick with any card that scores."""
        return any_of(
            _event("collects", self.seats, (n,))
            for n in sorted({c.rank for c in DECK if points([c], Rules())})
        )

    def goes_out(self, *places: str | Iterable[str]) -> Condition:
        """Goes out "first", "second" or "third", or by default in any place."""
        named = [_PLACES.index(choose(str(place), _PLACES, "place")) for place in spread(places) or _PLACES]
        return self._does("goes_out", tuple(named))

    def calls(self, call: Literal["tichu", "grand"] | None = None) -> Condition:
        """A predicate on the whole round. With no argument, either call matches."""
        calls = [Call.TICHU, Call.GRAND]
        calls = calls if call is None else [Call(choose(str(call), calls, "call"))]
        return any_of(
            _predicate("calls", seat, each, subject="round") for seat in self.seats for each in calls
        )


class Team(Players):
    """These predicates apply to the whole round."""

    @property
    def wins_double(self) -> Condition:
        return ever(self.goes_out("second") & _event("ends_round"))

    def _reaches(self, score: int, more: int) -> Condition:
        least = whole_number(score, _MOST_POINTS, "a score", least=-_MOST_POINTS) + more
        return _event("scores_at_least", self.seats[0], least)

    def scores_at_least(self, score: int) -> Condition:
        """In this round, calls included."""
        return ever(self._reaches(score, 0))

    def scores_at_most(self, score: int) -> Condition:
        return ever(_event("ends_round") & ~self._reaches(score, 1))


def seat(number: int) -> Players:
    return Players((whole_number(number, 3, "a seat"),))


def team(number: int) -> Team:
    """Team 0 is seats 0 and 2."""
    return Team(SEATS[whole_number(number, 1, "a team") :: 2])


def first_eight(seat: int) -> Hand:
    """The cards on which a seat decides about Grand Tichu. Only a `Chance` can use them."""
    return FirstEight(whole_number(seat, 3, "a seat"))


def hand(seat: int) -> Hand:
    return Hand(whole_number(seat, 3, "a seat"))


table, wish, anyone = Table(), Wish(), Players(SEATS)
may_pass, must_grant = _predicate("may_pass"), _predicate("must_grant")
