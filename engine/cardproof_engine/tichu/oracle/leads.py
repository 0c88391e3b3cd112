"""Runs the solver's search on many small endgames in one call, with some of its shortcuts switched off."""

import numpy as np

from cardproof_engine.jit import Words, batch_kernel
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.solver.bounds import first_bounds
from cardproof_engine.tichu.solver.move_ordering import HINTS
from cardproof_engine.tichu.solver.search import (
    DEEPEST,
    FRAME_LAYOUT,
    JOB_LAYOUT,
    MOST_OPTIONS,
    OPEN,
    OPTION_LAYOUT,
    Frames,
    Job,
    Options,
    States,
    begin,
    search,
)
from cardproof_engine.tichu.solver.shortcuts import LEAD_BOUNDS
from cardproof_engine.tichu.solver.table import ENTRY_LAYOUT, NO_BOUND, Table
from cardproof_engine.tichu.state import LAYOUT

_ENTRIES = 1 << 9


@batch_kernel
def _settle_each(
    leads: Words,
    starts: States,
    job: Job,
    states: States,
    frames: Frames,
    out: Words,
    options: Options,
    table: Table,
    hints: Words,
    most_nodes: int,
) -> None:
    """`leads` starts with a guess for each. One that is right takes only two searches."""
    for index in range(len(starts)):
        start, guess, stop = starts[index], leads[index], job.nodes + most_nodes
        for slot in range(len(table)):
            table[slot].work = 0
        low, high = (-NO_BOUND, NO_BOUND) if job.off & LEAD_BOUNDS else first_bounds(start)
        while low < high:
            goal = max(guess, low + 1) if low <= guess <= high else low + high + 1 >> 1
            states[0] = start
            begin(job, frames[0], start, goal, 0)
            bound = search(job, states, frames, out, options, table, hints, stop)
            if bound == OPEN:
                break
            low, high = (bound, high) if bound >= goal else (low, bound)
        leads[index] = OPEN if low < high else low + high >> 1  # a fault may make the bounds cross


def leads_of(starts: States, guesses: Words, off: int, most_nodes: int) -> tuple[Words, int]:
    """Each endgame's lead, or OPEN past `most_nodes`; and the nodes in all. It trusts its arguments."""
    leads, job = guesses.copy(), np.zeros(1, dtype=JOB_LAYOUT)[0]
    job["off"] = off
    states, frames = np.empty(DEEPEST, dtype=LAYOUT), np.empty(DEEPEST, dtype=FRAME_LAYOUT)
    options, table = np.empty(MOST_OPTIONS, dtype=OPTION_LAYOUT), np.zeros(_ENTRIES, dtype=ENTRY_LAYOUT)
    hints = np.zeros(HINTS, dtype=np.int64)
    _settle_each(leads, starts, job, states, frames, buffers.moves, options, table, hints, most_nodes)
    return leads, int(job["nodes"])
