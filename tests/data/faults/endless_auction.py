"""Everyone may pass for ever while the list of bids grows: check must report it."""

from dataclasses import dataclass, replace

from cardproof import standard_deck


@dataclass(frozen=True)
class State:
    stock: tuple
    bids: tuple = ()
    turn: int = 0


ZONES = {"stock": "nobody"}


def deck(rules):
    return standard_deck("23", suits="s")


def start(deal, rules):
    return State(deal)


def moves(s):
    return ["pass", 1, 2, 3]


def apply(s, m):
    return replace(s, bids=(*s.bids, m), turn=1 - s.turn)


def winners(s):
    return [1 - s.turn] if s.bids and s.bids[-1] != "pass" else None  # all pass: never ends
