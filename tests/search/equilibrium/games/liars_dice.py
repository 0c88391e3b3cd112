"""Liar's dice with one die each. The highest face is wild."""

from dataclasses import dataclass, replace

from cardproof import Card


@dataclass(frozen=True)
class Rules:
    players: int = 2
    sides: int = 3


@dataclass(frozen=True)
class State:
    sides: int
    box: tuple
    dice: tuple = ()
    bids: tuple = ()
    is_called: bool = False
    turn: int = 0


ZONES = {"box": "nobody"}


def deck(rules):
    return [Card("blank")]


def start(deal, rules):
    return State(rules.sides, deal)


def to_roll(state):
    return range(1, state.sides + 1) if len(state.dice) < 2 else None


def rolled(state, face):
    return replace(state, dice=(*state.dice, face))


def view(state, seat):
    return {"die": state.dice[seat : seat + 1], "bids": state.bids}


def moves(state):
    bids = [(count, face) for count in (1, 2) for face in range(1, state.sides + 1)]
    return [bid for bid in bids if bid > state.bids[-1]] + ["liar"] if state.bids else bids


def apply(state, move):
    if move == "liar":
        return replace(state, is_called=True)
    return replace(state, bids=(*state.bids, move), turn=1 - state.turn)


def winners(state):
    if not state.is_called:
        return None
    count, face = state.bids[-1]
    is_true = sum(die in (face, state.sides) for die in state.dice) >= count
    return [1 - state.turn if is_true else state.turn]
