"""What the rules do between moves: drawing, laying, the guard, and passing the turn.

A reshuffle can interrupt any draw, so what is still to do is a list in the state.
"""

from dataclasses import replace

from cardproof_spec.cards import Card, put
from cardproof_spec.tower_siege.attacks import beats_guard
from cardproof_spec.tower_siege.rules import Duplicates, Guard, Refill, Strengthen
from cardproof_spec.tower_siege.state import Chore, State, Task


def settle(state: State) -> State:
    """Do the chores, until none is left or one has to wait."""
    while state.chores and not awaits_reshuffle(state) and not awaits_pick(state):
        state = do_chore(state)
    return state


def can_draw(state: State) -> bool:
    """A card can be drawn so long as the pile or the discards have one [reshuffle]."""
    return bool(state.pile or state.discards)


def needs_card(state: State) -> bool:
    """Does the next chore draw? Lines are dealt in full [setup], and a hand is filled up [turn.refill].

    A guard is turned up only if none shows [assault.guard].
    """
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
    """When a card is needed and the pile is empty, any discards are shuffled into a new one [reshuffle]."""
    return needs_card(state) and not state.pile and bool(state.discards)


def shortest_lines(state: State) -> list[int]:
    """The lines with the fewest cards."""
    fewest = min(map(len, state.lines))
    return [index for index, line in enumerate(state.lines) if len(line) == fewest]


def awaits_pick(state: State) -> bool:
    """The player breaks a tie for the shortest line, before seeing the card [strengthen]."""
    return state.chores[:1] == (Chore(Task.PICK_LINE),) and can_draw(state) and len(shortest_lines(state)) > 1


def first(state: State, *chores: Chore) -> State:
    """These chores go before those that are waiting."""
    return replace(state, chores=(*chores, *state.chores))


def do_chore(state: State) -> State:
    """The first chore, as far as it moves one card. A draw with no card to be had is skipped [reshuffle]."""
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
    """A drawn card joins the hand [turn.refill], is the guard [assault.guard], or goes on a line [setup].

    Under `duplicates`, a card of the head's rank is discarded. Another is drawn in its stead, or a gap is
    left; but where no other rank is left to draw, it is laid after all [duplicates].
    """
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
    """A player who holds the guard's rank wins [assault.win].

    Otherwise the line gets three new cards and the turn goes on, unless no card can be laid [assault.fail].
    """
    rules = state.rules
    assert state.guard
    if any(beats_guard(card, state.guard, state.rules) for card in state.hands[state.turn]):
        return replace(state, winner=state.turn)
    chores = [Chore(Task.LAY, assault.line)] * rules.line_length if can_draw(state) else []
    if rules.guard is Guard.FRESH:
        chores.append(Chore(Task.DROP_GUARD))
    if rules.assault_ends_turn or not can_draw(state):
        chores.append(Chore(Task.END_TURN))
    return first(state, *chores)


def ends_round(state: State) -> bool:
    """A round ends when everyone has had a turn [strengthen]."""
    return (state.turn + 1) % state.rules.players == state.starter


def end_turn(state: State) -> State:
    """After a round's last turn each line gets a card, and then the guard is discarded [strengthen].

    Switches move the refill here [turn.refill], or lay one card after every turn instead.
    """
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
    """Turns go round the seats. Under `rotate_start` each round starts one seat further on."""
    players = state.rules.players
    if not ends_round(state):
        return begin_turn(replace(state, turn=(state.turn + 1) % players, attacked=False))
    starter = (state.starter + state.rules.rotate_start) % players
    return begin_turn(replace(state, turn=starter, starter=starter, attacked=False, head_fell=False))


def begin_turn(state: State) -> State:
    """A turn starts by drawing up to a full hand [turn.refill].

    Under switches, the player's own guard goes first, and the shortest line gets a card [strengthen].
    """
    chores = [Chore(Task.DROP_GUARD)] if state.revealer == state.turn else []
    if state.rules.strengthen is Strengthen.TURN_START_SHORTEST:
        chores.append(Chore(Task.PICK_LINE))
    if state.rules.refill is Refill.START:
        chores.append(Chore(Task.REFILL))
    return first(state, *chores)
