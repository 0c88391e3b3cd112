"""The winner of every game is named in another module."""

from dataclasses import dataclass, replace

from scoring import WINNER

from cardproof import standard_deck


@dataclass(frozen=True)
class State:
    stock: tuple
    gone: tuple = ()
    turn: int = 0


ZONES = {"stock": "nobody", "gone": "everyone"}


def deck(rules):
    return standard_deck()


def start(deal, rules):
    return State(deal)


def moves(state):
    return ["take"]


def apply(state, move):
    return replace(state, stock=state.stock[1:], gone=(*state.gone, state.stock[0]))


def winners(state):
    return None if state.stock else [WINNER]
