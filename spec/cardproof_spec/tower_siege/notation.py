"""Cards and moves as text."""

import re

from cardproof_spec.cards import Card, names
from cardproof_spec.errors import BadInput
from cardproof_spec.text import card_spellings, quote, read_number, tidy, words
from cardproof_spec.tower_siege.rules import DECK
from cardproof_spec.tower_siege.state import (
    Assault,
    Attack,
    Discard,
    EndTurn,
    Move,
    PickLine,
    Reshuffle,
    State,
)

_SPELLINGS = card_spellings(DECK, {0: "c♣♧", 1: "d♦♢", 2: "h♥♡", 3: "s♠♤"})
_MOVE = re.compile(r"(?:(?:seat )?(?P<seat>\d+):? )?(?P<verb>[a-z]+)(?: (?P<rest>.*))?")


def read_cards(text: str) -> tuple[Card, ...]:
    for word in words(text):
        if word not in _SPELLINGS:
            raise BadInput(f"{quote(word)} is not a card; write a rank (2-9 T J Q K A) and a suit (c d h s)")
    return tuple(_SPELLINGS[word] for word in words(text))


def read_move(text: str, state: State, seat: int | None = None) -> Move:
    if parts := _MOVE.fullmatch(tidy(text)):
        if parts["seat"]:
            seat = read_number(parts["seat"], 0, state.rules.players - 1, "a seat")
        elif seat is None:
            seat = state.turn
        verb, rest = parts["verb"], parts["rest"] or ""
        if verb == "reshuffle":
            return Reshuffle(read_cards(rest))
        if verb in ("end", "pass") and not rest:
            return EndTurn(seat)
        if verb == "discard" and rest:
            return Discard(seat, tuple(sorted(read_cards(rest))))
        number, _, cards = rest.removeprefix("line ").partition(" ")
        if verb in (["attack"] if cards else ["assault", "strengthen"]):
            line = read_number(number, 0, state.rules.lines - 1, "a line")
            if verb == "attack":
                return Attack(seat, line, tuple(sorted(read_cards(cards.removeprefix("with ")))))
            return Assault(seat, line) if verb == "assault" else PickLine(seat, line)
    forms = "'attack LINE CARDS', 'assault LINE', 'strengthen LINE', 'discard CARDS' or 'end'"
    raise BadInput(f"{quote(text)} is not a move; write {forms}")


def write_move(move: Move) -> str:
    match move:
        case Attack():
            return f"{move.seat} attack {move.line} {names(move.cards)}"
        case Assault():
            return f"{move.seat} assault {move.line}"
        case Discard():
            return f"{move.seat} discard {names(move.cards)}"
        case PickLine():
            return f"{move.seat} strengthen {move.line}"
        case EndTurn():
            return f"{move.seat} end"
        case Reshuffle():
            return f"reshuffle {names(move.cards)}"
