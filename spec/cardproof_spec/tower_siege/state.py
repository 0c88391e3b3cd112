"""A moment of the game, and the moves that lead from one to the next."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from cardproof_spec.cards import NO_CARDS, Card, Cards
from cardproof_spec.tower_siege.rules import Rules


class Task(StrEnum):
    SET_UP = "set-up"
    REFILL = "refill"
    LAY = "lay"
    PICK_LINE = "pick-line"  # find the shortest, for a card to be laid in
    TURN_GUARD = "turn-guard"
    FACE_GUARD = "face-guard"
    DROP_GUARD = "drop-guard"
    END_TURN = "end-turn"
    NEXT_TURN = "next-turn"


class Chore(NamedTuple):
    """Something that the rules do by themselves."""

    task: Task
    line: int | None = None


@dataclass(frozen=True)
class State:
    rules: Rules
    hands: tuple[Cards, ...]
    lines: tuple[tuple[Card, ...], ...]  # each from foot to head
    pile: tuple[Card, ...] = ()  # from the top
    discards: Cards = NO_CARDS
    guard: Card | None = None
    turn: int = 0
    chores: tuple[Chore, ...] = ()  # those that wait for a reshuffle, or for a tie to be broken
    winner: int | None = None

    # These change only under the switch that needs them.
    starter: int = 0  # who began this round
    next_line: int = 0  # where clockwise strengthening has got to
    revealer: int | None = None  # who turned up the guard
    attacked: bool = False  # in this turn
    head_fell: bool = False  # in this round


@dataclass(frozen=True)
class Attack:
    seat: int
    line: int
    cards: tuple[Card, ...]  # lowest first


@dataclass(frozen=True)
class Assault:
    seat: int
    line: int


@dataclass(frozen=True)
class Discard:
    seat: int
    cards: tuple[Card, ...]  # lowest first


@dataclass(frozen=True)
class PickLine:
    seat: int
    line: int


@dataclass(frozen=True)
class EndTurn:
    seat: int


@dataclass(frozen=True)
class Reshuffle:
    cards: tuple[Card, ...]  # the new pile, from the top


Move = Attack | Assault | Discard | PickLine | EndTurn | Reshuffle


def rules_of(state: State) -> Rules:
    """The switches in force."""
    return state.rules


def seat_of(move: Move) -> int | None:
    """Who makes the move. Chance has no seat."""
    return None if isinstance(move, Reshuffle) else move.seat


def cards_of(move: Move) -> tuple[Card, ...]:
    """The cards that the move names."""
    return move.cards if isinstance(move, Attack | Discard | Reshuffle) else ()
