"""Cards and moves as text."""

import re

from cardproof_spec.cards import RANK_NAMES, Card, names
from cardproof_spec.errors import BadInput
from cardproof_spec.spellings import FRENCH_MARKS, FRENCH_NAMES, Spellings, card_spellings, suit_names
from cardproof_spec.text import quote, read_number, tidy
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

SPELLINGS = Spellings(
    suited=card_spellings(DECK, FRENCH_MARKS, before="cdhs"),
    suits=suit_names(FRENCH_NAMES),
    advice="a rank (2-9 T J Q K A) and a suit (c d h s)",
)
_MOVE = re.compile(r"(?:(?:seat )?(?P<seat>\d+):? )?(?P<verb>[a-z]+)(?: (?P<rest>.*))?")


def read_cards(text: str) -> tuple[Card, ...]:
    typed = SPELLINGS.read(text)
    if bare := [rank for rank in typed if isinstance(rank, int)]:
        raise SPELLINGS.refusal(RANK_NAMES[bare[0]])
    return tuple(card for card in typed if isinstance(card, Card))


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
