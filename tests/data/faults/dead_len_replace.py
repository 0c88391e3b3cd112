"""Winnable by 'two' and 'bank'. The pile's class has __len__, and is changed by replace()."""

from dataclasses import dataclass, replace

from cardproof import Card


@dataclass(frozen=True)
class Rules:
    players: int = 1


@dataclass(frozen=True)
class Pile:
    cards: tuple = ()

    def __len__(self):
        return len(self.cards)


@dataclass(frozen=True)
class State:
    stock: tuple
    drawn: tuple = ()
    won: Pile = Pile()
    step: int = 0


ZONES = {"stock": "everyone", "drawn": "everyone", "won": "everyone"}


def deck(rules):
    return [Card(f"c{rank}", rank=rank) for rank in (1, 2, 3)]


def start(deal, rules):
    return State(deal)


def moves(state):
    return ["bank"] if state.step else ["one", "two"]


def apply(state, move):
    if move == "bank":
        return replace(state, won=replace(state.won, cards=state.won.cards + state.drawn), drawn=(), step=2)
    a, b, c = Card("c1", rank=1), Card("c2", rank=2), Card("c3", rank=3)
    if move == "one":
        return replace(state, drawn=(a,), stock=(b, c), step=1)
    return replace(state, drawn=(a, b), stock=(c,), step=1)


def winners(state):
    if state.step < 2:
        return None
    return [0] if len(state.won) == 2 else []
