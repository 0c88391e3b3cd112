"""A moment of the game, and the moves that lead from one to the next."""

from dataclasses import dataclass
from enum import StrEnum

from cardproof_spec.cards import NO_CARDS, Card, Cards, names, repeated
from cardproof_spec.climbing import Deal as Deal
from cardproof_spec.climbing import Pass as Pass
from cardproof_spec.errors import GAME_IS_OVER, IllegalMove
from cardproof_spec.tichu.combinations import Combination, Kind
from cardproof_spec.tichu.rules import Rule, Rules

SEATS = (0, 1, 2, 3)
TEAMS = (0, 1)


def after(seat: int, steps: int = 1) -> int:
    """The seat so many places further on in the order of play [turn.order]."""
    return (seat + steps) % 4


def partner(seat: int) -> int:
    """Partners sit opposite each other."""
    return after(seat, 2)


def team(seat: int) -> int:
    """Seats 0 and 2 are team 0, and seats 1 and 3 team 1."""
    return seat % 2


class Phase(StrEnum):
    GRAND = "grand"  # deciding on eight cards
    EXCHANGE = "exchange"
    PLAY = "play"
    LAST_GIFT = "last-gift"  # the third player went out on the Dragon, and has a trick to give
    SCORED = "scored"  # waiting for the next deal
    OVER = "over"


class Call(StrEnum):
    UNDECIDED = "undecided"
    NONE = "none"
    TICHU = "tichu"
    GRAND = "grand"


@dataclass(frozen=True)
class State:
    rules: Rules
    hands: tuple[Cards, ...]
    phase: Phase = Phase.PLAY
    scores: tuple[int, int] = (0, 0)  # seats 0 and 2, then 1 and 3
    undealt: tuple[Cards, ...] = (NO_CARDS,) * 4  # each seat's last six cards
    calls: tuple[Call, ...] = (Call.NONE,) * 4
    gifts: tuple[tuple[Card, ...], ...] = ((),) * 4  # to the next seat, the partner, the seat before
    turn: int = 0
    table: Combination | None = None
    played_by: int | None = None  # whose play is on the table
    beneath: Cards = NO_CARDS  # the rest of the open trick
    wish: int | None = None
    tricks: tuple[Cards, ...] = (NO_CARDS,) * 4
    out: tuple[int, ...] = ()  # in the order of going out


@dataclass(frozen=True)
class Grand:
    seat: int
    called: bool


@dataclass(frozen=True)
class Tichu:
    seat: int


@dataclass(frozen=True)
class Exchange:
    seat: int
    cards: tuple[Card, ...]  # to the next seat, the partner, the seat before


@dataclass(frozen=True)
class Play:
    """`kind` and `phoenix` may be left out where the cards have one reading."""

    seat: int
    cards: tuple[Card, ...]  # lowest first
    kind: Kind | None = None
    phoenix: float | None = None
    wish: int | None = None


@dataclass(frozen=True)
class Take:
    seat: int
    give_to: int | None = None  # the Dragon's trick is taken and given in one move


Move = Grand | Tichu | Exchange | Play | Pass | Take | Deal


def is_on_turn(state: State, seat: int) -> bool:
    """The seat is to lead, cover or pass. Taking a trick is no turn [wish.must-grant]."""
    return seat == state.turn and seat != state.played_by


def require_phase(state: State, *phases: Phase) -> None:
    """Each move belongs to its own stage of the round [move.wrong-phase]."""
    if state.phase is Phase.OVER:
        raise IllegalMove(Rule.WRONG_PHASE, GAME_IS_OVER)
    if state.phase is Phase.SCORED and Phase.SCORED not in phases:
        raise IllegalMove(Rule.WRONG_PHASE, "the round is over, and a deal is due")
    if state.phase not in phases:
        raise IllegalMove(Rule.WRONG_PHASE, f"this is no move for the {state.phase} phase")


def require_held(state: State, seat: int, cards: tuple[Card, ...]) -> None:
    """Players use only their own cards, and each of them once [play.not-held]."""
    if missing := set(cards) - state.hands[seat]:
        raise IllegalMove(Rule.NOT_HELD, f"seat {seat} does not hold {names(sorted(missing))}")
    if len(set(cards)) < len(cards):
        raise IllegalMove(Rule.NOT_HELD, f"{names(repeated(cards))} is used twice")


def rules_of(state: State) -> Rules:
    """The switches in force."""
    return state.rules


def seat_of(move: Move) -> int | None:
    """Who makes the move. Chance has no seat."""
    return None if isinstance(move, Deal) else move.seat


def cards_of(move: Move) -> tuple[Card, ...]:
    """The cards that the move names."""
    return move.cards if isinstance(move, Play | Exchange | Deal) else ()
