"""One hand of Hearts for four, with three cards passed to the left.

cardproof check examples/hearts.py
cardproof study examples/hearts.py --policy 0=search
"""

from dataclasses import dataclass, replace

from cardproof import Card, put, standard_deck, without

TWO_OF_CLUBS, QUEEN_OF_SPADES = Card("2c", rank=2, suit="c"), Card("Qs", rank=12, suit="s")
MOON = 26


@dataclass(frozen=True)
class Rules:
    players: int = 4
    passes: int = 3


@dataclass(frozen=True)
class State:
    hands: tuple[tuple[Card, ...], ...]
    passed: tuple[tuple[Card, ...], ...]
    to_pass: int
    trick: tuple[Card, ...] = ()
    played: tuple[Card, ...] = ()
    points: tuple[int, ...] = (0, 0, 0, 0)
    broken: bool = False
    turn: int = 0


ZONES = {"hands": "owner", "passed": "owner", "trick": "everyone", "played": "everyone"}
MEASURES = {"somebody shoots the moon": lambda state: MOON in state.points}
REVEALS = ["turn"]  # the first lead shows who has the two of clubs


def deck(rules):
    return standard_deck()


def start(deal, rules):
    state = State(tuple(deal[seat::4] for seat in range(4)), passed=((),) * 4, to_pass=rules.passes)
    return state if rules.passes else first_lead(state)


def first_lead(state):
    leader = next(seat for seat, hand in enumerate(state.hands) if TWO_OF_CLUBS in hand)
    return replace(state, turn=leader)


def points_of(card):
    return 13 if card == QUEEN_OF_SPADES else 1 if card.suit == "h" else 0


def moves(state):
    hand = state.hands[state.turn]
    if state.to_pass:
        return hand
    if not state.trick:
        if not state.played:
            return [TWO_OF_CLUBS]
        return hand if state.broken else [card for card in hand if card.suit != "h"] or hand
    led = state.trick[0].suit
    following = [card for card in hand if card.suit == led]
    if following or state.played:
        return following or hand
    return [card for card in hand if not points_of(card)] or hand  # no points on the first trick


def apply(state, card):
    seat = state.turn
    hands = put(state.hands, seat, without(state.hands[seat], card))
    if state.to_pass:
        return after_pass(state, hands, put(state.passed, seat, (*state.passed[seat], card)))
    trick, broken = (*state.trick, card), state.broken or card.suit == "h"
    if len(trick) < 4:
        return replace(state, hands=hands, trick=trick, broken=broken, turn=(seat + 1) % 4)
    best = max((card for card in trick if card.suit == trick[0].suit), key=lambda card: card.rank)
    taker = (seat + 1 + trick.index(best)) % 4
    points = put(state.points, taker, state.points[taker] + sum(points_of(card) for card in trick))
    return replace(
        state, hands=hands, trick=(), played=state.played + trick, points=points, broken=broken, turn=taker
    )


def after_pass(state, hands, passed):
    """Each seat lays its cards aside one at a time, and none is taken up until all have."""
    if len(passed[3]) < state.to_pass:
        turn = state.turn + (len(passed[state.turn]) == state.to_pass)
        return replace(state, hands=hands, passed=passed, turn=turn)
    hands = tuple(hand + passed[seat - 1] for seat, hand in enumerate(hands))
    return first_lead(replace(state, hands=hands, passed=((),) * 4, to_pass=0))


def scores(state):
    """Whoever takes all the points gives them to each of the others instead."""
    return [MOON - points for points in state.points] if MOON in state.points else state.points


def winners(state):
    if len(state.played) < 52:
        return None
    final = scores(state)
    return [seat for seat, score in enumerate(final) if score == min(final)]
