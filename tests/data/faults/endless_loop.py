"""An endless loop in q(), which takes memory when it is compiled."""

from dataclasses import dataclass, replace

from cardproof import Card, without


@dataclass(frozen=True)
class Rules:
    players: int = 1


@dataclass(frozen=True)
class State:
    hand: tuple
    pile: tuple = ()


ZONES = {"hand": "everyone", "pile": "everyone"}


def deck(rules):
    return [Card(f"c{rank}", rank=rank) for rank in range(1, 7)]


def start(deal, rules):
    return State(deal)


def moves(state):
    return list(state.hand)


def apply(state, card):
    return replace(state, hand=without(state.hand, card), pile=(*state.pile, card))


def winners(state):
    return None if state.hand else [0]


def rare(s):
    return [c.rank for c in s.pile] == [6, 5, 4]


def q(s):
    while rare(s):
        pass
    return False
