"""Cards and moves as text."""

import re

from cardproof_spec.cards import Card, check_deal, names
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.teech.cards import DECK, Pile, pile
from cardproof_spec.teech.combinations import Combination, Kind
from cardproof_spec.teech.reading import combination_of, spell
from cardproof_spec.teech.rules import Rules
from cardproof_spec.teech.spellings import spelt_cards
from cardproof_spec.teech.state import Move, Play, State
from cardproof_spec.text import choose, quote, read_number, tidy

_MOVE = re.compile(
    r"(?:(?:seat )?(?P<seat>[01]|\d+(?=:? p)):? )?(?:(?P<verb>pass|play|deal)\b:?)?(?P<rest>.*)"
)


def read_cards(text: str) -> tuple[Card, ...]:
    """Cards in the order typed. Suits are ignored, and spaces are optional: `55TJ2X`."""
    cards = spelt_cards(text)
    if len(cards) > 2 * len(DECK):
        raise BadInput(f"{len(cards)} cards are more than the deck has")
    return tuple(cards)


def read_pile(text: str) -> Pile:
    return pile(read_cards(text))


def read_seat(text: str) -> int:
    return read_number(text, 0, 1, "a seat")


def read_play(text: str, seat: int) -> Play:
    prefix, colon, rest = tidy(text).rpartition(":")
    kind = Kind(choose(prefix, list(Kind), "kind")) if colon else None
    if not (cards := read_pile(rest)):
        raise BadInput("a play needs cards")
    return Play(seat, cards, kind)


def read_table(text: str, rules: Rules) -> Combination:
    try:
        return combination_of(read_play(text, 0), rules)
    except IllegalMove as refusal:
        raise BadInput(f"the table must be a combination, but {refusal.reason}") from None


def read_move(text: str, state: State, seat: int | None = None) -> Move:
    parts = _MOVE.fullmatch(tidy(text))
    assert parts, "the pattern takes any text"
    if parts["seat"]:
        seat = read_seat(parts["seat"])
    elif seat is None:
        seat = state.turn
    if parts["verb"] == "deal":
        check_deal(cards := read_cards(parts["rest"]), DECK)
        return Deal(cards)
    if parts["verb"] != "pass":
        return read_play(parts["rest"], seat)
    if parts["rest"]:
        raise BadInput(f"nothing follows pass, but here is {quote(parts['rest'].strip())}")
    return Pass(seat)


def write_move(move: Move) -> str:
    match move:
        case Deal():
            return f"deal {names(move.cards)}"
        case Pass():
            return f"{move.seat} pass"
        case Play():
            return f"{move.seat} {spell(move)}" if move.kind else f"{move.seat} play {spell(move)}"
