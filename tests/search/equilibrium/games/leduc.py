"""Leduc hold'em. With best play the first seat's value is about -0.0856."""

from typing import NamedTuple

from cardproof import put, standard_deck


class State(NamedTuple):
    hands: tuple
    stock: tuple
    board: tuple = ()
    stakes: tuple = (1, 1)
    rounds: tuple = ((),)
    folded: int = -1
    shown: bool = False
    turn: int = 0


ZONES = {"hands": "owner", "stock": "nobody", "board": "everyone"}


def deck(rules):
    return standard_deck("JQK", suits="hs")


def start(deal, rules):
    return State((deal[:1], deal[1:2]), deal[2:])


def moves(state):
    raises = state.rounds[-1].count("raise")
    return ["call"] + ["raise"] * (raises < 2) + ["fold"] * (raises > 0)


def apply(state, move):
    me = state.turn
    betting = state.rounds[-1] + (move,)
    state = state._replace(rounds=(*state.rounds[:-1], betting), turn=1 - me)
    if move == "fold":
        return state._replace(folded=me)
    extra = 2 * len(state.rounds) if move == "raise" else 0
    state = state._replace(stakes=put(state.stakes, me, max(state.stakes) + extra))
    if move == "raise" or len(betting) == 1:
        return state
    if state.board:
        return state._replace(shown=True)
    return state._replace(board=state.stock[:1], stock=state.stock[1:], rounds=(*state.rounds, ()), turn=0)


def winners(state):
    if state.folded >= 0:
        return [1 - state.folded]
    if not state.shown:
        return None
    strength = [(hand[0].rank == state.board[0].rank, hand[0].rank) for hand in state.hands]
    return [seat for seat in (0, 1) if strength[seat] == max(strength)]


def scores(state):
    won = winners(state)
    if len(won) == 2:
        return [0, 0]
    return [min(state.stakes) * (1 if seat in won else -1) for seat in (0, 1)]
