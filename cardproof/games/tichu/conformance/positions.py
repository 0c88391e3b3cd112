"""Hands that only just can or cannot answer the table."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from cardproof.games.tichu.conformance.offers import spelt, tempting_plays
from cardproof.games.tichu.positions import answer, full_hand, lead, off_turn
from cardproof.games.tichu.shapes import (
    LADDERS,
    Shape,
    cards_of,
    facing,
    with_phoenix,
)
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.protocol import Level
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import Kind, playable
from cardproof_spec.tichu.state import Move, Pass, State
from cardproof_spec.tichu.wish import grants

_LONGEST: list[Shape] = [
    (Kind.STRAIGHT, 14),
    (Kind.STAIRS, 14),
    (Kind.STRAIGHT_BOMB, 13),
    (Kind.STRAIGHT, 13),
]


def families(rules: Rules, level: Level) -> Sequence[Family[State, Move]]:
    sorts = {"answers": (answer, 3200), "leads": (lead, 600), "off turn": (off_turn, 250)}
    if level == "judge":
        return [
            Family(f"judge {name}", count * 3, repeatedly(partial(_offers, partial(make, rules))))
            for name, (make, count) in sorts.items()
        ] + [Family("bombs under a wish", 100, repeatedly(partial(_bombs_under_a_wish, rules)))]
    return [
        Family(f"list {name}", count, repeatedly(partial(_listing, partial(make, rules))))
        for name, (make, count) in (sorts | {"full hands": (full_hand, 16)}).items()
    ] + [Family("longest leads", 12, partial(_longest_leads, rules))]


def _bombs_under_a_wish(rules: Rules, rng: Random) -> Iterator[Case[State, Move]]:
    """A seat that is not on turn could grant the wish, and throws another bomb."""
    state = off_turn(rules, rng)
    if state.table and state.wish:
        plays = list(playable(state.hands[0], state.table, rules))
        others = [play for play in plays if play.is_bomb and not grants(play, state.wish)]
        if others and any(grants(play, state.wish) for play in plays):
            yield Case("judge", state, (spelt(state, 0, rng.choice(others).cards, rng),))


def _longest_leads(rules: Rules, rng: Random) -> Iterator[Case[State, Move]]:
    for shape in _LONGEST:
        cards = cards_of(rng, LADDERS[shape][-1], one_suit=shape[0] is Kind.STRAIGHT_BOMB)
        for hand in (cards, with_phoenix(rng, cards), cards - {max(cards)} | {PHOENIX}):
            yield Case("list", facing(rules, hand))


def _listing(make: Callable[[Random], State], rng: Random) -> Iterator[Case[State, Move]]:
    yield Case("list", make(rng))


def _offers(make: Callable[[Random], State], rng: Random) -> Iterator[Case[State, Move]]:
    state = make(rng)
    for move in dict.fromkeys([Pass(0), *tempting_plays(state, 0, rng)]):
        yield Case("judge", state, (move,))
