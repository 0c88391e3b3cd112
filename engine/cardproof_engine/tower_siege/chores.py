"""The automatic steps (chores) between moves. They go on a stack, so each list is written backwards."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel
from cardproof_engine.tower_siege.cards import same_rank
from cardproof_engine.tower_siege.state import (
    AT_START,
    CLOCKWISE,
    DROP_GUARD,
    EACH_ROUND,
    END_SHORTEST,
    END_TURN,
    FACE_GUARD,
    FOR_THE_ROUND,
    FRESH,
    GAP,
    KEEP,
    LAY,
    NEXT_TURN,
    NONE,
    PICK_LINE,
    REFILL,
    SET_UP,
    START_SHORTEST,
    TURN_GUARD,
    UNTIL_REVEALER,
    Game,
    State,
)

# What the game waits for once no automatic step is left.
A_MOVE, A_PICK, A_SHUFFLE, A_DRAW = range(4)


@kernel
def push(state: State, chore: int) -> None:
    state.chores[state.chore_count] = chore
    state.chore_count += 1


@kernel
def shortest_lines(game: Game, state: State) -> int:
    fewest, found = 99, 0
    for line in range(game.lines):
        if state.lengths[line] <= fewest:
            found = (found if state.lengths[line] == fewest else 0) | 1 << line
            fewest = state.lengths[line]
    return found


@kernel
def begin_turn(game: Game, state: State) -> None:
    if game.refill == AT_START:
        push(state, REFILL)
    if game.strengthen == START_SHORTEST:
        push(state, PICK_LINE)
    if state.revealer == state.turn:
        push(state, DROP_GUARD)


@kernel
def seat_after(game: Game, seat: int) -> int:
    return seat + 1 if seat + 1 < game.players else 0


@kernel
def end_turn(game: Game, state: State) -> None:
    push(state, NEXT_TURN)
    if seat_after(game, state.turn) == state.starter:
        if game.guard == FOR_THE_ROUND:
            push(state, DROP_GUARD)
        if game.strengthen == EACH_ROUND or state.head_fell:
            for line in range(game.lines - 1, -1, -1):
                push(state, LAY + line)
    if game.strengthen == END_SHORTEST:
        push(state, PICK_LINE)
    elif game.strengthen == CLOCKWISE:
        push(state, LAY + state.next_line)
        state.next_line = (state.next_line + 1) % game.lines
    if game.refill != AT_START:
        push(state, REFILL)


@kernel
def face_guard(game: Game, state: State, line: int) -> None:
    if state.hands[state.turn] & same_rank(state.guard):
        state.winner = state.turn
        return
    can_lay = (state.pile | state.discards) != 0
    if game.assault_ends_turn or not can_lay:
        push(state, END_TURN)
    if game.guard == FRESH:
        push(state, DROP_GUARD)
    for _ in range(game.line_length if can_lay else 0):
        push(state, LAY + line)


@kernel
def place(game: Game, state: State, card: int) -> None:
    """Take a card from the pile for the next chore, which stays if it may need another."""
    chore = state.chores[state.chore_count - 1]
    state.pile ^= 1 << card
    if chore == REFILL:
        state.hands[state.turn] |= 1 << card
        return
    if chore == TURN_GUARD:
        state.guard = card
        state.revealer = state.turn if game.guard == UNTIL_REVEALER else NONE
        return
    line = chore & 7
    while chore == SET_UP and state.lengths[line] >= game.line_length:
        line += 1
    head = state.heads[line]
    if game.duplicates != KEEP and head >> 2 == card >> 2:
        gap = game.duplicates == GAP and chore != SET_UP
        if gap or (state.pile | state.discards) & ~same_rank(card):
            state.discards |= 1 << card
            state.chore_count -= gap
            return
    state.beneath[card] = head
    state.heads[line] = card
    state.lengths[line] += 1
    state.chore_count -= chore != SET_UP


@kernel
def needs_card(game: Game, state: State, chore: int) -> bool:
    if chore == REFILL:
        return popcount(state.hands[state.turn]) < game.hand_size
    if chore == TURN_GUARD:
        return state.guard == NONE
    return state.lengths[game.lines - 1] < game.line_length if chore == SET_UP else chore < TURN_GUARD


@kernel
def settle(game: Game, state: State) -> int:
    """Do all the chores that can be done, and say what play waits for."""
    while state.chore_count:
        chore = state.chores[state.chore_count - 1]
        can_draw = (state.pile | state.discards) != 0
        if can_draw and needs_card(game, state, chore):
            if not state.pile:
                return A_SHUFFLE
            if state.unordered:
                return A_DRAW
            state.drawn += 1
            place(game, state, game.order[state.drawn - 1])
            continue
        if chore == PICK_LINE and can_draw:
            lines = shortest_lines(game, state)
            if lines & lines - 1:
                return A_PICK
            state.chores[state.chore_count - 1] = LAY + popcount(lines - 1)
            continue
        state.chore_count -= 1
        if chore == NEXT_TURN:
            state.turn = seat_after(game, state.turn)
            state.attacked = 0
            if state.turn == state.starter:
                state.turn = state.starter = seat_after(game, state.turn) if game.rotate_start else state.turn
                state.head_fell = 0
            begin_turn(game, state)
        elif chore == DROP_GUARD and state.guard != NONE:
            state.discards |= 1 << state.guard
            state.guard = state.revealer = NONE
        elif chore == END_TURN:
            end_turn(game, state)
        elif chore & ~7 == FACE_GUARD:
            face_guard(game, state, chore & 7)
    return A_MOVE
