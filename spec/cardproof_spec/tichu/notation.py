"""Cards and moves as text."""

import re
from dataclasses import dataclass, replace

from cardproof_spec.cards import RANK_NAMES, RANKS, Card, check_deal, names
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.spellings import RANK_WORDS, Typed
from cardproof_spec.text import choose, quote, read_number, tidy, words
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import Combination, Kind, readings
from cardproof_spec.tichu.game import to_act
from cardproof_spec.tichu.reading import combination_of, spell
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.spellings import GERMAN_RANKS, SPELLINGS
from cardproof_spec.tichu.state import Deal, Exchange, Grand, Move, Pass, Play, State, Take, Tichu
from cardproof_spec.tichu.suits import pick_from

_VERBS = "pass|take|give|grand|decline|tichu|exchange|play"
_MOVE = re.compile(
    rf"(?:(?:seat )?(?P<seat>\d+):? (?=(?:{_VERBS})\b|[a-z][a-z_ -]*:))?"
    rf"(?:(?P<verb>{_VERBS}|deal)\b:?)?(?P<rest>.*)"
)


@dataclass(frozen=True)
class TypedCards:
    """Cards as they were typed, before bare ranks get suits."""

    cards: tuple[Typed, ...]
    kind: Kind | None = None
    phoenix: float | None = None


def read_typed(text: str) -> TypedCards:
    prefix, colon, rest = tidy(text).rpartition(":")
    kind = Kind(choose(prefix, list(Kind), "kind")) if colon else None
    rest = re.sub(r"\bmah[ _-]?jongg?\b", "mah", re.sub(" ?= ?", "=", rest))
    phoenix = None
    for word in words(rest):
        name, equals, value = word.partition("=")
        if equals and SPELLINGS.read(name)[-1:] != (PHOENIX,):
            raise BadInput(f"only the Phoenix can stand for a rank, so {quote(word)} is not a card")
        if equals:
            phoenix = read_rank(value.removesuffix(".5")) + (0.5 if value.endswith(".5") else 0)
    cards = SPELLINGS.read(re.sub(r"=[\w.]*", "", rest))
    if len(cards) > len(DECK):
        raise BadInput(f"{len(cards)} cards are more than the deck has")
    return TypedCards(cards, kind, phoenix)


def read_loose_cards(text: str) -> tuple[Typed, ...]:
    """Cards that are not being played, and so have no reading."""
    typed = read_typed(text)
    if typed.kind or typed.phoenix:
        raise BadInput("only a play or the table has a kind, or a rank for the Phoenix")
    return typed.cards


def read_cards(text: str) -> tuple[Card, ...]:
    """Cards in the order typed, each with its suit."""
    typed = read_loose_cards(text)
    if bare := [rank for rank in typed if isinstance(rank, int)]:
        raise BadInput(f"the {RANK_NAMES[bare[0]]} needs a suit (j s p t) here")
    return tuple(card for card in typed if isinstance(card, Card))


def read_rank(text: str) -> int:
    """A rank by name or number, from the Mah Jong's 1 to the Dragon's 15."""
    numbers = {str(rank): rank for rank in range(MAH_JONG.rank, DRAGON.rank + 1)}
    if rank := (RANK_WORDS | GERMAN_RANKS | numbers).get(tidy(text)):
        return rank
    raise BadInput(f"{quote(text)} is not a rank; write one of 2-9 T J Q K A")


def read_wish(text: str) -> int:
    if (rank := read_rank(text)) not in RANKS:
        raise BadInput(f"a wish is for a rank from 2 to Ace, not {quote(text)}")
    return rank


def read_seat(text: str) -> int:
    return read_number(text, 0, 3, "a seat")


def table_of(cards: tuple[Card, ...], typed: TypedCards, rules: Rules) -> Combination:
    """The combination that lies on the table."""
    if cards == (DOG,):
        raise BadInput("the Dog never stays on the table; leave the table empty for the lead after it")
    if cards == (PHOENIX,) and typed.kind in (None, Kind.SINGLE):
        if typed.phoenix is None:
            raise Ambiguous("a Phoenix alone on the table", ["PHX=1.5", "PHX=8.5"])
        if typed.phoenix - 0.5 not in (1, *RANKS):
            raise BadInput("a Phoenix alone on the table has a rank from 1.5 to 14.5, such as PHX=8.5")
        return replace(readings(cards, rules)[0], rank=typed.phoenix, phoenix=typed.phoenix)
    try:
        return combination_of(Play(0, cards, typed.kind, typed.phoenix), rules, None)
    except IllegalMove as refusal:
        raise BadInput(f"the table must be a combination, but {refusal.reason}") from None


def split_wish(text: str) -> tuple[str, int | None]:
    cards, found, rank = tidy(text).partition("wish")
    return cards, read_rank(rank.strip(" :=").removeprefix("for ")) if found else None


def read_play(text: str, seat: int, state: State) -> Play:
    cards, wish = split_wish(text)
    typed = read_typed(cards)
    if not typed.cards:
        raise BadInput("a move needs cards, or a word such as pass")
    chosen = pick_from(state.hands[seat], typed.cards, state.rules, one_suit=typed.kind is Kind.STRAIGHT_BOMB)
    return Play(seat, chosen, typed.kind, typed.phoenix, wish)


def read_exchange(text: str, seat: int, state: State) -> Exchange:
    typed = read_loose_cards(text)
    if len(typed) != 3:
        raise BadInput("an exchange is three cards: for the next seat, the partner and the seat before")
    picked = [card for card in pick_from(state.hands[seat], typed, state.rules) if card not in typed]
    gifts = []
    for card in typed:
        if isinstance(card, int):
            card = next((c for c in picked if c.rank == card and c not in gifts), SUITED[4 * (card - 2)])
        gifts.append(card)
    return Exchange(seat, tuple(gifts))


def read_move(text: str, state: State, seat: int | None = None) -> Move:
    parts = _MOVE.fullmatch(tidy(text))
    assert parts, "the pattern takes any text"
    if parts["seat"]:
        seat = read_seat(parts["seat"])
    elif seat is None:
        seat = to_act(state) or 0
    verb, rest = parts["verb"], parts["rest"].strip()
    bare: dict[str, Move] = {
        "pass": Pass(seat),
        "take": Take(seat),
        "grand": Grand(seat, called=True),
        "decline": Grand(seat, called=False),
        "tichu": Tichu(seat),
    }
    if verb in bare:
        if rest and (verb, rest) != ("grand", "tichu"):
            raise BadInput(f"nothing follows {verb}, but here is {quote(rest)}")
        return bare[verb]
    if verb == "give":
        return Take(seat, read_seat(rest.removeprefix("to ")))
    if verb == "exchange":
        return read_exchange(rest, seat, state)
    if verb == "deal":
        check_deal(cards := read_cards(rest), DECK)
        return Deal(cards)
    return read_play(rest, seat, state)


def write_move(move: Move) -> str:
    match move:
        case Deal():
            return f"deal {names(move.cards)}"
        case Play():
            action = spell(move) if move.kind else f"play {spell(move)}"
            if move.wish is not None:
                action += f" wish {RANK_NAMES.get(move.wish, move.wish)}"
        case Pass():
            action = "pass"
        case Take():
            action = "take" if move.give_to is None else f"give {move.give_to}"
        case Grand():
            action = "grand" if move.called else "decline"
        case Tichu():
            action = "tichu"
        case Exchange():
            action = f"exchange {names(move.cards)}"
    return f"{move.seat} {action}"
