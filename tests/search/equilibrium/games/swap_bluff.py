"""A small game with all kinds of chance and secrecy: duplicate cards, a reshuffle, a coin and sealed bets.

Each seat gets a card. Seat 0 may shuffle its own back and draw again, and a bent coin sets the stakes. Then
both choose at once whether to stay. A seat that stays alone wins a chip, and if both do, the higher card wins
the stakes. `salt` varies the payoffs.
"""

from dataclasses import dataclass, replace
from random import Random

from cardproof import Card


@dataclass(frozen=True)
class Rules:
    players: int = 2
    ranks: tuple[int, ...] = (1, 1, 2, 3)
    salt: int = 0


@dataclass(frozen=True)
class State:
    salt: int
    hands: tuple
    stock: tuple
    has_swapped: bool | None = None
    stakes: int = 0
    bets: tuple = ()
    turn: int = 0


ZONES = {"hands": "owner", "stock": "nobody"}


def SEALED(state):
    return len(state.bets) == 1


def deck(rules):
    return [Card(f"c{rank}", rank) for rank in rules.ranks]


def start(deal, rules):
    return State(rules.salt, (deal[:1], deal[1:2]), deal[2:])


def view(state, seat):
    return {"swapped": state.has_swapped, "stakes": state.stakes, "bet": state.bets[seat : seat + 1]}


def to_shuffle(state):
    return () if state.hands[0] else state.stock


def shuffled(state, order):
    return replace(state, hands=(order[:1], state.hands[1]), stock=order[1:])


def to_roll(state):
    return {2: 3, 5: 1} if state.has_swapped is not None and not state.stakes else None


def rolled(state, stakes):
    return replace(state, stakes=stakes)


def moves(state):
    return ["keep", "swap"] if state.has_swapped is None else ["stay", "quit"]


def apply(state, move):
    if move == "keep":
        return replace(state, has_swapped=False)
    if move == "swap":
        return replace(
            state, has_swapped=True, hands=((), state.hands[1]), stock=state.stock + state.hands[0]
        )
    return replace(state, bets=(*state.bets, move), turn=1)


def gain(state):
    """Seat 0's. The top card of the stock breaks a tie."""
    ours, theirs = (hand[0].rank for hand in state.hands)
    if state.salt:
        top = ours == theirs and state.stock[0].rank
        return Random(repr((state.salt, ours, theirs, top, state.stakes, state.bets))).randint(-5, 5)
    if "quit" in state.bets:
        return (state.bets[1] == "quit") - (state.bets[0] == "quit")
    return state.stakes * (1 if ours > theirs or (ours == theirs and state.stock[0].rank % 2) else -1)


def scores(state):
    return [gain(state), -gain(state)]


def winners(state):
    if len(state.bets) < 2:
        return None
    return [seat for seat, score in enumerate(scores(state)) if score >= 0]
