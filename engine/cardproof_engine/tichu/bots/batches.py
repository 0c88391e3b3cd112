"""The kernels of `rows.py` over many rows, with the GIL released.

Seats, moves and wishes come as an item for each row, or as one for all.
"""

from cardproof_engine.jit import Rows, Words, batch_kernel, kernel
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.bots.memory import make_and_remember, memory_in
from cardproof_engine.tichu.game import judge
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import NOBODY, state_in

# The columns of a summary.
TO_ACT, TABLE, SCORES, HANDS, SUMMARY_SIZE = 0, 1, 2, 4, 8


@kernel
def _item(column: Words, index: int) -> int:
    return int(column[index if len(column) > 1 else 0])


@kernel
def _seat(states: Rows, seats: Words, index: int) -> int:
    """The seat asked for, or else the one to act; NOBODY if the round is over."""
    actor, asked = rows.to_act(states[index]), _item(seats, index)
    return actor if NOBODY in (actor, asked) else asked


@batch_kernel
def deal_finished(states: Rows, rng: Words, out: Words) -> None:
    for index in range(len(states)):
        if rows.to_act(states[index]) == NOBODY:
            rows.deal(states[index], rng, out)


@batch_kernel
def summarise(states: Rows, summary: Rows) -> None:
    for index in range(len(states)):
        state, row = states[index], summary[index]
        row[TO_ACT], row[TABLE] = rows.to_act(state), state_in(state).table
        for seat in range(4):
            row[SCORES + (seat & 1)], row[HANDS + seat] = rows.score(state, seat), rows.hand(state, seat)


@batch_kernel
def list_all(
    states: Rows, first: int, seats: Words, merged: bool, out: Words, moves: Words, starts: Words
) -> int:
    """Append the moves of each row from the first on. Returns the row for which there was no more room."""
    for index in range(first, len(states)):
        start, count = starts[index], rows.legal_moves(states[index], _item(seats, index), merged, out)
        if start + count > len(moves):
            return index
        target = moves[start:]
        for place in range(count):
            target[place] = out[place]
        starts[index + 1] = start + count
    return len(states)


@batch_kernel
def step_all(states: Rows, seats: Words, moves: Words, wishes: Words) -> tuple[int, int]:
    """A verdict and its row. Unless all the moves are legal, none is made. Finished rows are skipped."""
    for is_judged in (False, True):
        for index in range(len(states)):
            row, seat = states[index], _seat(states, seats, index)
            move, wish = _item(moves, index), _item(wishes, index)
            if seat == NOBODY:
                continue
            if is_judged:
                make_and_remember(state_in(row), memory_in(row), seat, move, wish)
                continue
            verdict = judge(state_in(row), seat, move, wish)
            if verdict != LEGAL:
                return verdict, index
    return LEGAL, 0


@batch_kernel
def draw_moves(states: Rows, rng: Words, out: Words, moves: Words) -> None:
    for index in range(len(states)):
        moves[index] = rows.random_move(states[index], rng, out)


@batch_kernel
def redeal_all(states: Rows, seats: Words, rng: Words) -> None:
    for index in range(len(states)):
        seat = _seat(states, seats, index)
        if seat != NOBODY:
            rows.redeal(states[index], seat, rng)


@batch_kernel
def play_out_all(states: Rows, spare: Words, rng: Words, out: Words, scores: Rows) -> None:
    for index in range(len(states)):
        rows.copy_state(spare, states[index])
        rows.finish(spare, rng, out)
        scores[index, 0], scores[index, 1] = rows.score(spare, 0), rows.score(spare, 1)
