"""Black Hole, a patience by David Parlett.

    cardproof solve examples/black_hole.py --seed 1
    cardproof study examples/black_hole.py --solve --deals 100

The Ace of Spades is the hole, and the other cards lie open in 17 fans of three. Play the top card of any fan
into the hole if it is one rank above or below the hole's top card. King and Ace are neighbours.
"""

from dataclasses import dataclass, replace

from cardproof import Card, put, standard_deck, without

ACE_OF_SPADES = Card("As", rank=14, suit="s")


@dataclass(frozen=True)
class Rules:
    players: int = 1


@dataclass(frozen=True)
class State:
    fans: tuple[tuple[Card, ...], ...]
    hole: tuple[Card, ...]


ZONES = {"fans": "everyone", "hole": "everyone"}


def deck(rules):
    return standard_deck()


def start(deal, rules):
    cards = without(deal, ACE_OF_SPADES)
    return State(tuple(cards[first : first + 3] for first in range(0, 51, 3)), (ACE_OF_SPADES,))


def moves(state):
    """Each is the number of a fan."""
    rank = state.hole[-1].rank
    return [number for number, fan in enumerate(state.fans) if fan and abs(fan[-1].rank - rank) in (1, 12)]


def apply(state, number):
    fan = state.fans[number]
    return replace(state, fans=put(state.fans, number, fan[:-1]), hole=(*state.hole, fan[-1]))


def winners(state):
    if len(state.hole) == 52:
        return [0]
    return None if moves(state) else []
