"""A moment of the game, and the moves that lead from one to the next."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from cardproof_spec.cards import NO_CARDS, Card, Cards
from cardproof_spec.tower_siege.rules import Rules


class Task(StrEnum):
    REFILL = "refill"
    LAY = "lay"
    TURN_GUARD = "turn-guard"
    FACE_GUARD = "face-guard"
    DROP_GUARD = "drop-guard"


class Chore(NamedTuple):
    """Something that happens with no choice to make."""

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
    chores: tuple[Chore, ...] = ()  # those that wait for a reshuffle
    winner: int | None = None


@dataclass(frozen=True)
class Attack:
    seat: int
    line: int
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Assault:
    seat: int
    line: int


@dataclass(frozen=True)
class EndTurn:
    seat: int


@dataclass(frozen=True)
class Reshuffle:
    cards: tuple[Card, ...]  # the new pile, from the top


Move = Attack | Assault | EndTurn | Reshuffle
