"""The limit is 4, so taking c1 makes is_low true: search --reach is_low must say yes."""

from dataclasses import dataclass, replace

from cardproof import Card, without


@dataclass(frozen=True)
class Rules:
    players: int = 1
    ranks: int = 8
    limit = 0  # worked out below

    def __post_init__(self):
        object.__setattr__(self, "limit", self.ranks // 2)


@dataclass(frozen=True)
class State:
    rules: Rules
    stock: tuple
    taken: tuple = ()


ZONES = {"stock": "everyone", "taken": "everyone"}


def deck(rules):
    return [Card(f"c{rank}", rank=rank) for rank in range(1, rules.ranks + 1)]


def start(deal, rules):
    return State(rules, deal)


def moves(state):
    return list(state.stock)


def apply(state, card):
    return replace(state, stock=without(state.stock, card), taken=(card,))


def winners(state):
    return ([0] if is_low(state) else []) if state.taken else None


def is_low(state):
    return any(card.rank <= state.rules.limit for card in state.taken)
