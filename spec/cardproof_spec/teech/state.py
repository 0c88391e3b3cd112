"""A moment of the game, and the moves that lead from one to the next."""

from dataclasses import dataclass

from cardproof_spec.cards import Card
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.teech.cards import Pile
from cardproof_spec.teech.combinations import Combination, Kind
from cardproof_spec.teech.rules import Rules

SEATS = (0, 1)


def other(seat: int) -> int:
    """The opponent."""
    return 1 - seat


@dataclass(frozen=True)
class State:
    """Once a hand is won, `dealer` and `turn` are those of the next."""

    rules: Rules
    hands: tuple[Pile, ...]
    scores: tuple[int, ...] = (0, 0)
    dealer: int = 1
    turn: int = 0
    table: Combination | None = None
    played: Pile = ()  # earlier in this hand
    aside: Pile = ()  # not dealt

    @property
    def hand_is_over(self) -> bool:
        """A player has no cards left."""
        return not all(self.hands)

    @property
    def game_is_over(self) -> bool:
        """A player has the points to win."""
        return max(self.scores) >= self.rules.points_to_win


@dataclass(frozen=True)
class Play:
    """`kind` may be left out where the cards have one reading."""

    seat: int
    cards: Pile
    kind: Kind | None = None


Move = Play | Pass | Deal


def rules_of(state: State) -> Rules:
    """The switches in force."""
    return state.rules


def seat_of(move: Move) -> int | None:
    """Who makes the move. Chance has no seat."""
    return None if isinstance(move, Deal) else move.seat


def cards_of(move: Move) -> tuple[Card, ...]:
    """The cards that the move names."""
    return move.cards if isinstance(move, Play | Deal) else ()
