"""Shut the Hand, our card version of the dice game Shut the Box.

    cardproof check examples/shut_the_hand.py
    cardproof study examples/shut_the_hand.py --against sides=8

On your turn, roll two dice. Discard one or two cards whose ranks add up to the total, or else pass.
The game ends when a hand is empty, or after five turns each. The lowest total left in hand wins.
"""

from dataclasses import dataclass, replace
from itertools import combinations

from cardproof import Card, put, standard_deck, without


@dataclass(frozen=True)
class Rules:
    players: int = 2
    sides: int = 6


@dataclass(frozen=True)
class State:
    rules: Rules
    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    turns_left: int
    discards: tuple[Card, ...] = ()
    total: int = 0  # 0 until the dice are rolled
    turn: int = 0


ZONES = {"hands": "owner", "stock": "nobody", "discards": "everyone"}


def deck(rules):
    return standard_deck(ranks="23456789", suits="hs")


def start(deal, rules):
    hands = tuple(deal[4 * seat : 4 * seat + 4] for seat in range(rules.players))
    return State(rules, hands, stock=deal[4 * rules.players :], turns_left=5 * rules.players)


def to_roll(state):
    if state.total:
        return None
    die = range(1, state.rules.sides + 1)
    return [one + other for one in die for other in die]  # 7 is listed six times, and 12 once


def rolled(state, total):
    return replace(state, total=total)


def moves(state):
    hand = state.hands[state.turn]
    singles = [(card,) for card in hand if card.rank == state.total]
    pairs = [pair for pair in combinations(sorted(hand), 2) if pair[0].rank + pair[1].rank == state.total]
    return [*singles, *pairs, "pass"]


def apply(state, move):
    seat, cards = state.turn, () if move == "pass" else move
    return replace(
        state,
        hands=put(state.hands, seat, without(state.hands[seat], *cards)),
        discards=state.discards + cards,
        turns_left=state.turns_left - 1,
        total=0,
        turn=(seat + 1) % state.rules.players,
    )


def scores(state):
    return [sum(card.rank for card in hand) for hand in state.hands]


def winners(state):
    if state.turns_left > 0 and all(state.hands):
        return None
    return [seat for seat, score in enumerate(scores(state)) if score == min(scores(state))]
