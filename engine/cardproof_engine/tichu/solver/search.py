"""Whether seats 0 and 2 can force a lead of at least some goal, by resumable depth-first search.

An answer is a bound on the lead: a lower bound if it is at least the goal, or else an upper bound.
"""

from typing import Annotated, Any, Protocol

import numba
import numpy as np

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, batch_kernel, inline_kernel, kernel
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.game import make_move
from cardproof_engine.tichu.legality import brings_wish
from cardproof_engine.tichu.solver.bounds import (
    card_range,
    cards_matter,
    lead_range,
    less_banked,
    with_banked,
)
from cardproof_engine.tichu.solver.choices import WAIT, decider, go_to_choice, list_choices, wishes_to_try
from cardproof_engine.tichu.solver.keys import (
    ANY_POINTS,
    POINTS_SHIFT,
    cards_key,
    is_plain,
    points_key,
    seats_key,
)
from cardproof_engine.tichu.solver.move_ordering import learn, promise
from cardproof_engine.tichu.solver.shortcuts import LEAD_BOUNDS, POINTLESS_KEYS, TRANSPOSITIONS
from cardproof_engine.tichu.solver.table import NO_BOUND, Table, look_up, remember
from cardproof_engine.tichu.state import ALL_SEATS, LAYOUT, SCORED_PHASE, State

OPEN = 1 << 20  # in place of an answer
DEEPEST = 4 * 5 * 56 + 8  # three seats may wait before each move, and a card brings at most five moves
MOST_OPTIONS = 1 << 18  # along one line of play; the most leads known of a hand are 1,857
_MOST_WISHES = 14


class FrameFields(Protocol):
    waited: int
    start: int  # of its options
    tried: int  # the options from here on have been tried
    end: int
    best: int
    first: int  # the three words of its key
    second: int
    third: int
    banked: int
    unplain: int  # a bit for each seat whose hand may not be plain
    entered: int  # the job's count of nodes at that time


class JobFields(Protocol):
    goal: int
    depth: int
    nodes: int
    counts_points: int  # if not, the cards' range is taken as `least` to `most`, as it was at the start
    least: int
    most: int
    off: int  # a mask of `SHORTCUTS`


FRAME_LAYOUT = np.dtype([(name, np.int64) for name in FrameFields.__annotations__])
JOB_LAYOUT = np.dtype([(name, np.int64) for name in JobFields.__annotations__])
OPTION_LAYOUT = np.dtype([("move", np.int64), ("wish", np.int32), ("promise", np.int32)])

Frame = Annotated[FrameFields, numba.from_dtype(FRAME_LAYOUT)]
Job = Annotated[JobFields, numba.from_dtype(JOB_LAYOUT)]
States = Annotated[Any, numba.from_dtype(LAYOUT)[::1]]
Frames = Annotated[Any, numba.from_dtype(FRAME_LAYOUT)[::1]]
Options = Annotated[Any, numba.from_dtype(OPTION_LAYOUT)[::1]]


@kernel
def begin(job: Job, frame: Frame, start: State, goal: int, waited: int) -> None:
    """If only the order of going out can decide, positions that differ only in points are merged."""
    job.goal, job.depth = goal, 0
    job.counts_points = cards_matter(start, goal) or job.off & POINTLESS_KEYS != 0
    job.least, job.most = card_range(start)
    frame.start, frame.waited, frame.unplain = 0, waited, ALL_SEATS


@inline_kernel
def foregone(job: Job, state: State) -> int:
    if not state.out_count or (job.off & LEAD_BOUNDS and state.phase < SCORED_PHASE):
        return OPEN
    if job.counts_points and state.phase >= SCORED_PHASE:
        return state.scores[0] - state.scores[1]
    least, most = card_range(state) if job.counts_points else (job.least, job.most)
    low, high = lead_range(state, least, most)
    return low if low >= job.goal else high if high < job.goal else OPEN


@inline_kernel
def recall(job: Job, state: State, frame: Frame, table: Table) -> int:
    points, frame.banked = points_key(state, job.off) if job.counts_points else (ANY_POINTS, 0)
    frame.first, frame.second, wish = cards_key(state, frame.unplain == 0, job.counts_points != 0, job.off)
    frame.third = seats_key(state, frame.waited, wish) | points << POINTS_SHIFT
    low, high = look_up(table, (frame.first, frame.second, frame.third))
    low, high = with_banked(state, low, frame.banked), with_banked(state, high, frame.banked)
    return low if low >= job.goal else high if high < job.goal else OPEN


@inline_kernel
def lay_out(state: State, frame: Frame, out: Words, options: Options, hints: Words, off: int) -> None:
    seat, end, count = decider(state, frame.waited), frame.start, list_choices(state, frame.waited, out, off)
    if end + _MOST_WISHES * count > len(options):
        raise MemoryError
    for index in range(count):
        move = out[index]
        hope = promise(state, seat, move, hints) if count > 1 else 0
        wishes = wishes_to_try(state, move, off) if move > WAIT and brings_wish(move, state.switches) else 1
        while wishes:
            option = options[end]
            option.move, option.wish, option.promise = move, trailing_zeros(wishes), hope - (wishes & 1)
            wishes &= wishes - 1
            end += 1
    frame.tried = frame.end = end
    frame.best = NO_BOUND if seat & 1 else -NO_BOUND


@inline_kernel
def enter(
    job: Job, state: State, frame: Frame, out: Words, options: Options, table: Table, hints: Words
) -> int:
    """Advances to the next choice. If its answer is not already known, generates its options."""
    bombers = 0
    for seat in range(4 if frame.unplain else 0):
        bombers |= has_bomb(state.hands[seat]) << seat
        frame.unplain &= ~(is_plain(state.hands[seat]) << seat)
    frame.waited, frame.entered = go_to_choice(state, frame.waited, bombers, job.off), job.nodes
    answer = foregone(job, state)
    if answer == OPEN and not job.off & TRANSPOSITIONS:
        answer = recall(job, state, frame, table)
    if answer == OPEN:
        lay_out(state, frame, out, options, hints, job.off)
    return answer


@inline_kernel
def back_up(
    job: Job, state: State, frame: Frame, answer: int, options: Options, table: Table, hints: Words
) -> int:
    """Merges in the answer for the option just tried, which is at `frame.tried`."""
    seat = decider(state, frame.waited)
    wants_less = seat & 1 != 0
    frame.best = min(frame.best, answer) if wants_less else max(frame.best, answer)
    is_reached, work = frame.best >= job.goal, job.nodes - frame.entered
    if is_reached != wants_less:
        for index in range(frame.tried, frame.end):
            learn(state, seat, options[index].move, hints, index == frame.tried, work)
    elif frame.tried > frame.start:
        return OPEN
    key = frame.first, frame.second, frame.third
    remember(table, key, less_banked(state, frame.best, frame.banked), is_reached, work)
    return frame.best


@inline_kernel
def pick_next(frame: Frame, options: Options) -> tuple[int, int]:
    """Picks the most promising untried option, and marks it as tried."""
    chosen = frame.start
    for index in range(frame.start + 1, frame.tried):
        chosen = index if options[index].promise > options[chosen].promise else chosen
    move, wish = options[chosen].move, options[chosen].wish
    frame.tried -= 1
    options[chosen] = options[frame.tried]
    options[frame.tried].move = move
    return move, wish


@batch_kernel
def search(
    job: Job,
    states: States,
    frames: Frames,
    out: Words,
    options: Options,
    table: Table,
    hints: Words,
    stop: int,
) -> int:
    """The answer for `states[0]`, or OPEN once `job.nodes` has reached `stop`."""
    depth = job.depth
    while job.nodes < stop:
        job.nodes += 1
        answer = enter(job, states[depth], frames[depth], out, options, table, hints)
        while answer != OPEN:
            if depth == 0:
                return answer
            depth -= 1
            answer = back_up(job, states[depth], frames[depth], answer, options, table, hints)
        frame, child = frames[depth], frames[depth + 1]
        move, wish = pick_next(frame, options)
        depth += 1
        states[depth] = states[depth - 1]
        child.start, child.waited = frame.end, frame.waited + 1 if move == WAIT else 0
        child.unplain = frame.unplain
        if move != WAIT:
            make_move(states[depth], decider(states[depth], frame.waited), move, wish)
    job.depth = depth
    return OPEN
