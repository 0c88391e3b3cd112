"""What the rules do between moves: drawing, laying, the guard, and passing the turn.

A reshuffle can interrupt any draw, so what is still to do is a list in the state.
"""

from dataclasses import replace

from cardproof_spec.cards import Card, put
from cardproof_spec.tower_siege.rules import Duplicates, Guard, Refill, Strengthen
from cardproof_spec.tower_siege.state import Chore, State, Task


def settle(state: State) -> State:
    """Do the chores, until none is left or one has to wait."""
    while state.chores and not awaits_reshuffle(state) and not awaits_pick(state):
        state = do_chore(state)
    return state


def can_draw(state: State) -> bool:
    return bool(state.pile or state.discards)


def needs_card(state: State) -> bool:
    match state.chores[0].task if state.chores else None:
        case Task.SET_UP:
            return len(state.lines[-1]) < state.rules.line_length
        case Task.REFILL:
            return len(state.hands[state.turn]) < state.rules.hand_size
        case Task.TURN_GUARD:
            return not state.guard
        case task:
            return task is Task.LAY


def awaits_reshuffle(state: State) -> bool:
    return needs_card(state) and not state.pile and bool(state.discards)


def shortest_lines(state: State) -> list[int]:
    fewest = min(map(len, state.lines))
    return [index for index, line in enumerate(state.lines) if len(line) == fewest]


def awaits_pick(state: State) -> bool:
    return state.chores[:1] == (Chore(Task.PICK_LINE),) and can_draw(state) and len(shortest_lines(state)) > 1


def first(state: State, *chores: Chore) -> State:
    return replace(state, chores=(*chores, *state.chores))


def do_chore(state: State) -> State:
    """The first chore, as far as it moves one card."""
    chore, rest = state.chores[0], state.chores[1:]
    if needs_card(state) and state.pile:
        return place(replace(state, pile=state.pile[1:], chores=rest), chore, state.pile[0])
    state = replace(state, chores=rest)
    match chore.task:
        case Task.PICK_LINE:
            return first(state, Chore(Task.LAY, shortest_lines(state)[0]))
        case Task.DROP_GUARD if state.guard:
            return replace(state, guard=None, revealer=None, discards=state.discards | {state.guard})
        case Task.FACE_GUARD:
            return face_guard(state, chore)
        case Task.END_TURN:
            return end_turn(state)
        case Task.NEXT_TURN:
            return next_turn(state)
    return state  # a draw that is not needed, or cannot be made


def place(state: State, chore: Chore, card: Card) -> State:
    rules = state.rules
    if chore.task is Task.REFILL:
        return first(
            replace(state, hands=put(state.hands, state.turn, state.hands[state.turn] | {card})), chore
        )
    if chore.task is Task.TURN_GUARD:
        return replace(
            state, guard=card, revealer=state.turn if rules.guard is Guard.UNTIL_REVEALER else None
        )

    setting_up = chore.line is None
    unfinished = (index for index, line in enumerate(state.lines) if len(line) < rules.line_length)
    index = next(unfinished) if chore.line is None else chore.line
    line = state.lines[index]
    if rules.duplicates is not Duplicates.KEEP and line and line[-1].rank == card.rank:
        discarded = replace(state, discards=state.discards | {card})
        if rules.duplicates is Duplicates.GAP and not setting_up:
            return discarded
        if any(other.rank != card.rank for other in (*state.pile, *state.discards)):
            return first(discarded, chore)
    state = replace(state, lines=put(state.lines, index, (*line, card)))
    return first(state, chore) if setting_up else state


def face_guard(state: State, assault: Chore) -> State:
    rules = state.rules
    assert state.guard
    if any(card.rank == state.guard.rank for card in state.hands[state.turn]):
        return replace(state, winner=state.turn)
    chores = [Chore(Task.LAY, assault.line)] * rules.line_length if can_draw(state) else []
    if rules.guard is Guard.FRESH:
        chores.append(Chore(Task.DROP_GUARD))
    if rules.assault_ends_turn or not can_draw(state):
        chores.append(Chore(Task.END_TURN))
    return first(state, *chores)


def ends_round(state: State) -> bool:
    return (state.turn + 1) % state.rules.players == state.starter


def end_turn(state: State) -> State:
    rules = state.rules
    chores = [Chore(Task.REFILL)] if rules.refill is Refill.END else []
    if rules.strengthen is Strengthen.TURN_END_SHORTEST:
        chores.append(Chore(Task.PICK_LINE))
    if rules.strengthen is Strengthen.TURN_END_CLOCKWISE:
        chores.append(Chore(Task.LAY, state.next_line))
        state = replace(state, next_line=(state.next_line + 1) % rules.lines)
    if ends_round(state) and (rules.strengthen is Strengthen.ROUND or state.head_fell):
        chores += [Chore(Task.LAY, line) for line in range(rules.lines)]
    if ends_round(state) and rules.guard is Guard.ROUND:
        chores.append(Chore(Task.DROP_GUARD))
    return first(state, *chores, Chore(Task.NEXT_TURN))


def next_turn(state: State) -> State:
    players = state.rules.players
    if not ends_round(state):
        return begin_turn(replace(state, turn=(state.turn + 1) % players, attacked=False))
    starter = (state.starter + state.rules.rotate_start) % players
    return begin_turn(replace(state, turn=starter, starter=starter, attacked=False, head_fell=False))


def begin_turn(state: State) -> State:
    chores = [Chore(Task.DROP_GUARD)] if state.revealer == state.turn else []
    if state.rules.strengthen is Strengthen.TURN_START_SHORTEST:
        chores.append(Chore(Task.PICK_LINE))
    if state.rules.refill is Refill.START:
        chores.append(Chore(Task.REFILL))
    return first(state, *chores)
