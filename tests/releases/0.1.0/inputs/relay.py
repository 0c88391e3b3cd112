"""Seats lay a card in turn, and the last to lay a red one wins. With `leaky` on, a Four vanishes."""

from dataclasses import dataclass, replace

from cardproof import put, require, standard_deck, without


@dataclass(frozen=True)
class Rules:
    players: int = 2
    leaky: bool = False


@dataclass(frozen=True)
class State:
    hands: tuple
    leaky: bool
    pile: tuple = ()
    leading: int = 0
    turn: int = 0


ZONES = {"hands": "owner", "pile": "everyone"}


def deck(rules):
    return standard_deck("34", suits="cd")


def start(deal, rules):
    return State((deal[:2], deal[2:]), rules.leaky)


def moves(state):
    return state.hands[state.turn]


def apply(state, move):
    require(move in moves(state), "lay a card of your own")
    return replace(
        state,
        hands=put(state.hands, state.turn, without(state.hands[state.turn], move)),
        pile=state.pile if state.leaky and move.rank == 4 else (*state.pile, move),
        leading=state.turn if move.suit == "d" else state.leading,
        turn=1 - state.turn,
    )


def winners(state):
    return None if any(state.hands) else [state.leading]


def second_leads(state):
    return state.leading == 1


def first_card(state, moves, rng):
    return moves[0]
