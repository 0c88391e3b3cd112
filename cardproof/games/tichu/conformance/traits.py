"""Traits of a move and its position, worded for the report. They distinguish causes of failure."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from cardproof.games.tichu.conformance.offers import spelt, tempting_plays
from cardproof.games.tichu.house_plays import likely_bombs
from cardproof_spec import tichu as spec
from cardproof_spec.cards import ACE, Card, Cards
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import Combination, Kind, playable, readings
from cardproof_spec.tichu.scoring import STAKES, is_double_win
from cardproof_spec.tichu.state import (
    Exchange,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    after,
    partner,
)
from cardproof_spec.tichu.wish import grants

_NAMES = {DOG: "the Dog", MAH_JONG: "the Mah Jong", DRAGON: "the Dragon", PHOENIX: "the Phoenix"}


def traits(state: State, move: Move, then: State | IllegalMove, previous: Move | None) -> Iterator[str]:
    seat, cards = spec.seat_of(move) or 0, spec.cards_of(move)
    yield f"the phase {state.phase}"
    yield from () if isinstance(then, IllegalMove) else _outcome(then, seat)
    yield from _seat(state, seat)
    if (
        previous
        and (special := set(spec.cards_of(previous)) & {DOG, MAH_JONG})
        and isinstance(previous, Play)
    ):
        yield f"straight after {_NAMES[min(special)]}"
    if len(set(cards)) < len(cards):
        yield "a card is named twice"
    if cards and not state.hands[seat].issuperset(cards):
        yield "a card is not held"
    if isinstance(move, Take) and move.give_to in state.out:
        yield "it gives to a seat that is out"
    if state.phase is not Phase.PLAY or isinstance(move, Exchange):
        return
    yield from _table(state)
    yield from _wish(state, seat)
    if isinstance(move, Play):
        yield "it makes a wish" if move.wish else "it makes no wish"
        yield from _cards(cards)
        found = readings(cards, state.rules, state.table)
        meant = [
            each for each in found if move.kind in (None, each.kind) and move.phoenix in (None, each.phoenix)
        ]
        yield from _play(meant[-1], state.table, state.wish) if meant else ["no such combination"]


def _seat(state: State, seat: int) -> Iterator[str]:
    hand = state.hands[seat]
    yield "on turn" if seat == spec.to_act(state) else "out of turn"
    yield f"{len(state.out)} out" if state.out else "nobody is out"
    yield "the seat has the Phoenix" if PHOENIX in hand else "the seat lacks the Phoenix"
    facts = {
        "somebody is out": state.out,
        "the seat is out": not hand,
        "its partner is out": partner(seat) in state.out,
        "an opponent is out": after(seat) in state.out or after(seat, 3) in state.out,
        "the seat played last": seat == state.played_by,
        "the seat has 14 cards": len(hand) == FULL_HAND,
        "the seat has 13 cards": len(hand) == FULL_HAND - 1,
        "the seat has a straight-bomb": any(bomb.length > 4 for bomb in likely_bombs(hand, state.rules)),
        "the seat has called": state.calls[seat] in STAKES,
        "its partner has called": state.calls[partner(seat)] in STAKES,
        "the seat has given its cards": state.phase is Phase.EXCHANGE and state.gifts[seat],
    }
    yield from (words for words, holds in facts.items() if holds)


def _outcome(then: State, seat: int) -> Iterator[str]:
    if not then.hands[seat]:
        yield "the seat is left with no cards"
    if then.phase is Phase.PLAY and then.played_by is not None:
        yield "the trick is won" if then.turn == then.played_by else "the trick goes on"
    if then.phase in (Phase.SCORED, Phase.OVER, Phase.LAST_GIFT):
        yield "the round ends"
    if then.phase in (Phase.SCORED, Phase.OVER):
        yield "a double win" if is_double_win(then) else "no double win"
        yield "the game ends" if then.phase is Phase.OVER else "the game goes on"
        yield "the scores are level" if then.scores[0] == then.scores[1] else "the scores differ"
        yield (
            "the target is reached" if max(then.scores) >= then.rules.target else "the target is not reached"
        )
        yield f"seat {then.out[0]} was first out"
        for caller, call in enumerate(then.calls):
            if call in STAKES:
                result = "made" if caller == then.out[0] else "lost"
                yield from ("there is a call", f"a call is {result}", f"a call of {call} is {result}")


def _table(state: State) -> Iterator[str]:
    if not (table := state.table):
        yield "an empty table"
        return
    yield from ("a play on the table", f"{table.kind} on the table", f"{table.length} on the table")
    yield "a bomb on the table" if table.is_bomb else "no bomb on the table"
    yield from (f"{_NAMES[card]} on the table" for card in table.cards if card in _NAMES)
    if state.played_by in state.out:
        yield "the table's player is out"


@lru_cache(maxsize=1 << 12)
def granting_plays(hand: Cards, table: Combination, wish: int, rules: spec.Rules) -> list[Combination]:
    return [play for play in playable(hand, table, rules) if grants(play, wish)]


def _wish(state: State, seat: int) -> Iterator[str]:
    yield "a wish stands" if state.wish else "no wish stands"
    if not state.wish:
        return
    holds = any(card.rank == state.wish for card in state.hands[seat])
    yield "the seat has the wished rank" if holds else "the seat lacks the wished rank"
    if holds and state.table:
        plays = granting_plays(state.hands[seat], state.table, state.wish, state.rules)
        yield "it can grant the wish" if plays else "it cannot grant the wish"
        if plays:
            each = ({*_cards(play.cards), *_play(play, state.table, state.wish)} for play in plays)
            yield from (f"to grant it: {trait}" for trait in set.intersection(*each))


def _cards(cards: tuple[Card, ...]) -> Iterator[str]:
    yield from (f"with {name}" for card, name in _NAMES.items() if card in cards)
    yield from ["without the Phoenix"] * (PHOENIX not in cards)
    yield "one card" if len(cards) == 1 else f"{len(cards)} cards"
    yield from (f"over {length} cards" for length in (4, 5, 8) if len(cards) > length)
    copies = Counter(card.rank for card in cards if card != PHOENIX)
    if len(cards) > 1 and copies:
        yield ("no rank twice", "at most two of a rank", "three of a rank", "four of a rank")[
            min(4, max(copies.values())) - 1
        ]
        yield ("no gap", "a gap of one rank", "a gap of several ranks")[
            min(2, max(copies) - min(copies) + 1 - len(copies))
        ]


def _play(play: Combination, table: Combination | None, wish: int | None) -> Iterator[str]:
    yield from (f"the kind {play.kind}", "a bomb" if play.is_bomb else "no bomb")
    ranks = [play.phoenix or 0 if card == PHOENIX else card.rank for card in play.cards]
    facts = {
        "up to the Ace": max(ranks) == ACE,
        "the Phoenix as its highest rank": play.length > 1 and play.phoenix == max(ranks),
        "the Phoenix as its lowest rank": play.length > 1 and play.phoenix == min(ranks),
        "the Phoenix as the wished rank": wish and play.phoenix == wish,
        "the Phoenix in the pair": play.kind is Kind.FULL_HOUSE and play.phoenix not in (None, play.rank),
        "the pair below the triple": play.kind is Kind.FULL_HOUSE and min(ranks) < play.rank,
        "it has the wished rank": grants(play, wish),
        "it lacks the wished rank": wish and not grants(play, wish),
    }
    yield from (words for words, holds in facts.items() if holds)
    if table:
        yield "of the table's kind" if play.kind == table.kind else "not of the table's kind"
        yield ("shorter than", "as long as", "longer than")[_order(play.length, table.length)] + " the table"
        yield ("ranks below", "ranks level with", "ranks above")[_order(play.rank, table.rank)] + " the table"
        if min(ranks) <= table.rank:
            yield "its lowest card is not above the table"


def _order(one: float, other: float) -> int:
    return (one >= other) + (one > other)


def decoys(state: State, seat: int) -> Iterator[Move]:
    yield Pass(seat)
    if hand := state.hands[seat]:
        rng = Random(str(sorted(hand)))
        yield from tempting_plays(state, seat, rng)
        for cards in (hand, hand.intersection(_NAMES), rng.sample(sorted(hand), rng.randint(1, len(hand)))):
            yield from [spelt(state, seat, cards, rng)] if cards else []
