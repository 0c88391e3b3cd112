"""What follows a move by itself: drawing, laying, and the guard. A reshuffle can interrupt any draw."""

from dataclasses import replace

from cardproof_spec.cards import put
from cardproof_spec.tower_siege.state import Chore, State, Task


def settle(state: State) -> State:
    """Do the chores, until none is left or one has to wait for a reshuffle."""
    while state.chores and not awaits_reshuffle(state):
        state = do_chore(state)
    return state


def awaits_reshuffle(state: State) -> bool:
    return (
        bool(state.chores) and needs_card(state, state.chores[0]) and not state.pile and bool(state.discards)
    )


def needs_card(state: State, chore: Chore) -> bool:
    if chore.task is Task.REFILL:
        return len(state.hands[state.turn]) < state.rules.hand_size
    return chore.task is Task.LAY or (chore.task is Task.TURN_GUARD and not state.guard)


def can_draw(state: State) -> bool:
    return bool(state.pile or state.discards)


def do_chore(state: State) -> State:
    """The first chore, as far as it moves one card."""
    chore, state = state.chores[0], replace(state, chores=state.chores[1:])
    if chore.task is Task.FACE_GUARD:
        return face_guard(state, chore)
    if chore.task is Task.DROP_GUARD and state.guard:
        return replace(state, guard=None, discards=state.discards | {state.guard})
    if not needs_card(state, chore) or not state.pile:
        return state

    card, state = state.pile[0], replace(state, pile=state.pile[1:])
    if chore.task is Task.REFILL:
        hands = put(state.hands, state.turn, state.hands[state.turn] | {card})
        return replace(state, hands=hands, chores=(chore, *state.chores))
    if chore.task is Task.TURN_GUARD:
        return replace(state, guard=card)
    assert chore.line is not None
    return replace(state, lines=put(state.lines, chore.line, (*state.lines[chore.line], card)))


def face_guard(state: State, assault: Chore) -> State:
    assert state.guard
    if any(card.rank == state.guard.rank for card in state.hands[state.turn]):
        return replace(state, winner=state.turn)
    if not can_draw(state):
        return end_turn(state)
    return replace(state, chores=(Chore(Task.LAY, assault.line),) * state.rules.line_length)


def end_turn(state: State) -> State:
    turn = (state.turn + 1) % state.rules.players
    strengthen = (*(Chore(Task.LAY, line) for line in range(state.rules.lines)), Chore(Task.DROP_GUARD))
    return replace(state, turn=turn, chores=(*(strengthen if turn == 0 else ()), Chore(Task.REFILL)))
