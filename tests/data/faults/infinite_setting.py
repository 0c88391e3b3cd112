"""A float setting whose default is infinity: check and search take it, so study should too."""

from dataclasses import dataclass, replace

from cardproof import Card


@dataclass(frozen=True)
class Rules:
    players: int = 2
    wild: float = float("inf")


@dataclass(frozen=True)
class State:
    rules: Rules
    stock: tuple
    gone: tuple = ()
    turn: int = 0


ZONES = {"stock": "nobody", "gone": "everyone"}


def deck(rules):
    return [Card(f"c{rank}", rank=rank) for rank in (6, 7, 8)]


def start(deal, rules):
    return State(rules, deal)


def moves(state):
    return ["take"]


def apply(state, move):
    return replace(state, stock=state.stock[1:], gone=state.stock[:1])


def winners(state):
    return ([0] if is_wild(state) else [1]) if state.gone else None


def is_wild(state):
    return any(card.rank == state.rules.wild for card in state.gone)
