"""Tower Siege by David McD, under its published rules, as a plain Python game.

    cardproof search examples/tower_siege.py --dead
    cardproof prove examples/tower_siege.py

Four lines of cards stand before the tower. Remove the last card of a line with a card of the same rank.
Once a line is empty you may assault the tower, and you win if you hold the rank of its guard. Each card that
is due is drawn by a forced move of its own, so that a shuffle can come between two draws.
"""

from dataclasses import dataclass, replace

from cardproof import Card, put, standard_deck, without

MAY_REPEAT = True
HAND = 5


@dataclass(frozen=True)
class Rules:
    players: int = 2


@dataclass(frozen=True)
class State:
    hands: tuple[tuple[Card, ...], ...]
    lines: tuple[tuple[Card, ...], ...]
    pile: tuple[Card, ...]
    discards: tuple[Card, ...] = ()
    guard: tuple[Card, ...] = ()
    owed: tuple[int, ...] = (0, 0, 0, 0)  # cards that each line is to get
    assault: int | None = None  # its line, while the guard is still to be drawn
    new_round: bool = False
    refilling: bool = False
    winner: int | None = None
    turn: int = 0


ZONES = {"hands": "owner", "lines": "everyone", "pile": "nobody", "discards": "everyone", "guard": "everyone"}


def deck(rules):
    return standard_deck()


def start(deal, rules):
    dealt = HAND * rules.players
    hands = tuple(deal[first : first + HAND] for first in range(0, dealt, HAND))
    lines = tuple(deal[first : first + 3] for first in range(dealt, dealt + 12, 3))
    return State(hands, lines, deal[dealt + 12 :])


def is_draw_due(state):
    return any(state.owed) or state.refilling or state.new_round or state.assault is not None


def to_shuffle(state):
    return state.discards if is_draw_due(state) and not state.pile else ()


def shuffled(state, order):
    return replace(state, pile=tuple(order), discards=())


def moves(state):
    if is_draw_due(state):
        yield ("draw",)
        return
    for number, line in enumerate(state.lines):
        if line:
            yield from (
                ("attack", number, card) for card in state.hands[state.turn] if card.rank == line[-1].rank
            )
        elif state.guard or state.pile or state.discards:
            yield ("assault", number)
    yield ("end",)


def apply(state, move):
    match move:
        case ("draw",):
            return drawn(state)
        case ("attack", number, card):
            line, seat = state.lines[number], state.turn
            return replace(
                state,
                hands=put(state.hands, seat, without(state.hands[seat], card)),
                lines=put(state.lines, number, line[:-1]),
                discards=(*state.discards, card, line[-1]),
            )
        case ("assault", number):
            return facing_guard(state, number) if state.guard else replace(state, assault=number)
    after = (state.turn + 1) % len(state.hands)
    state = replace(state, turn=after, refilling=len(state.hands[after]) < HAND)
    return state if after else replace(state, owed=(1, 1, 1, 1), new_round=True)


def facing_guard(state, line):
    """A failed assault adds three cards to its line."""
    if any(card.rank == state.guard[0].rank for card in state.hands[state.turn]):
        return replace(state, winner=state.turn)
    return replace(state, owed=put(state.owed, line, 3))


def drawn(state):
    """Where no card is left to draw, none is drawn."""
    card, rest = state.pile[:1], state.pile[1:]
    if state.assault is not None:
        return facing_guard(replace(state, guard=card, pile=rest, assault=None), state.assault)
    for number, owed in enumerate(state.owed):
        if owed:
            lines = put(state.lines, number, state.lines[number] + card)
            return replace(state, lines=lines, pile=rest, owed=put(state.owed, number, owed - 1))
    if state.new_round:
        return replace(state, discards=state.discards + state.guard, guard=(), new_round=False)
    hand = state.hands[state.turn] + card
    hands = put(state.hands, state.turn, hand)
    return replace(state, hands=hands, pile=rest, refilling=bool(card) and len(hand) < HAND)


def winners(state):
    return None if state.winner is None else [state.winner]
