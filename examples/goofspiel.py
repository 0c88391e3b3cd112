"""Goofspiel, a game of sealed bids, by Merrill Flood.

    cardproof check examples/goofspiel.py
    cardproof study examples/goofspiel.py --policy 0=search

The diamonds are turned up one by one. Both seats bid a card at once, and the higher takes the diamond, which
is worth its rank. After a tie it stays, and goes with the next.
"""

from dataclasses import dataclass, replace

from cardproof import Card, put, standard_deck, without


@dataclass(frozen=True)
class State:
    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    prizes: tuple[Card, ...]
    bids: tuple[tuple[Card, ...], ...] = ((), ())
    won: tuple[tuple[Card, ...], ...] = ((), ())
    spent: tuple[Card, ...] = ()
    turn: int = 0


ZONES = {
    "hands": "owner",
    "bids": "owner",
    "stock": "nobody",
    "prizes": "everyone",
    "won": "everyone",
    "spent": "everyone",
}


def is_bidding(state):
    return any(state.bids)


SEALED = is_bidding


def deck(rules):
    return standard_deck(suits="cds")


def start(deal, rules):
    clubs, diamonds, spades = (tuple(card for card in deal if card.suit == suit) for suit in "cds")
    return State((tuple(sorted(clubs)), tuple(sorted(spades))), stock=diamonds[1:], prizes=diamonds[:1])


def moves(state):
    return state.hands[state.turn]


def apply(state, card):
    seat = state.turn
    hands = put(state.hands, seat, without(state.hands[seat], card))
    state = replace(state, hands=hands, bids=put(state.bids, seat, (card,)), turn=1 - seat)
    return revealed(state) if all(state.bids) else state


def revealed(state):
    [first], [second] = state.bids
    prizes, won = state.prizes, state.won
    if first.rank != second.rank:
        taker = 0 if first.rank > second.rank else 1
        prizes, won = (), put(won, taker, won[taker] + prizes)
    spent = (*state.spent, first, second)
    return replace(
        state, bids=((), ()), spent=spent, won=won, prizes=prizes + state.stock[:1], stock=state.stock[1:]
    )


def scores(state):
    return [sum(card.rank for card in cards) for cards in state.won]


def winners(state):
    if any(state.hands):
        return None
    return [seat for seat, score in enumerate(scores(state)) if score == max(scores(state))]
