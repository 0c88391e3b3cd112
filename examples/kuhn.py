"""Kuhn poker, the smallest game in which it pays to bluff.

    cardproof solve examples/kuhn.py --equilibrium

Each seat antes a chip and gets one card. Either may bet a second chip, which the other calls or folds to.
"""

from dataclasses import dataclass, replace

from cardproof import Card, standard_deck


@dataclass(frozen=True)
class Rules:
    players: int = 2
    ranks: str = "JQK"
    bet: int = 1


@dataclass(frozen=True)
class State:
    rules: Rules
    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    betting: tuple[str, ...] = ()
    turn: int = 0


ZONES = {"hands": "owner", "stock": "nobody"}


def deck(rules):
    return standard_deck(rules.ranks, suits="s")


def start(deal, rules):
    return State(rules, (deal[:1], deal[1:2]), deal[2:])


def moves(state):
    return ["call", "fold"] if "bet" in state.betting else ["check", "bet"]


def apply(state, move):
    return replace(state, betting=(*state.betting, move), turn=1 - state.turn)


def winners(state):
    if "fold" in state.betting:
        return [state.turn]
    if "call" in state.betting or state.betting == ("check", "check"):
        return [0 if state.hands[0] > state.hands[1] else 1]
    return None


def scores(state):
    stake = 1 + state.rules.bet * ("call" in state.betting)
    return [stake if seat in winners(state) else -stake for seat in (0, 1)]
