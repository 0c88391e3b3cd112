"""Winnable (play c1 last): solve must not say dead. `rank` is set in __post_init__ and is no field."""

from dataclasses import dataclass, replace

from cardproof import Card, without


@dataclass(frozen=True)
class Rules:
    players: int = 1


@dataclass
class Combo:
    cards: tuple

    def __post_init__(self):
        self.rank = max((card.rank for card in self.cards), default=0)


@dataclass(frozen=True)
class State:
    hand: tuple
    played: tuple
    table: Combo


ZONES = {"hand": "everyone", "played": "everyone"}


def deck(rules):
    return [Card(f"c{rank}", rank=rank) for rank in (1, 2, 3)]


def start(deal, rules):
    return State(tuple(sorted(deal)), (), Combo(()))


def moves(state):
    return list(state.hand)


def apply(state, card):
    return replace(state, hand=without(state.hand, card), played=(*state.played, card), table=Combo((card,)))


def winners(state):
    if state.hand:
        return None
    return [0] if state.table.rank == 1 else []
