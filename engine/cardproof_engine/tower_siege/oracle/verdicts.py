"""Runs the solver's search on many small deals in one call, with some of its shortcuts switched off."""

from typing import Annotated

import numba
import numpy as np
from numpy.typing import NDArray

from cardproof_engine.jit import Words, batch_kernel
from cardproof_engine.tower_siege.game import MOST_MOVES, deal
from cardproof_engine.tower_siege.search import (
    BEST,
    BUCKETS,
    COUNT,
    LINK_SIZE,
    OFF,
    PROGRESS_SIZE,
    REACHED,
    VISITS,
    States,
    admit,
    expand,
    to_fork,
)
from cardproof_engine.tower_siege.state import GAME_LAYOUT, NONE, STATE_LAYOUT

Games = Annotated[NDArray[np.void], numba.from_dtype(GAME_LAYOUT)[::1]]


@batch_kernel
def _search_each(
    found: Words,
    games: Games,
    goals: Words,
    states: States,
    links: Words,
    table: Words,
    progress: Words,
    out: Words,
) -> int:
    nodes = 0
    for index in range(len(games)):
        game, goal = games[index], goals[index]
        deal(game, states[0])
        to_fork(game, states[0])
        progress[COUNT] = progress[BEST] = 0
        progress[BUCKETS:VISITS] = NONE
        progress[VISITS:] = table[:] = 0
        if admit(game, states, links, table, progress, goal):
            found[index] = REACHED
        else:
            found[index] = expand(game, states, links, table, progress, goal, len(states) - 1, out)
        nodes += progress[COUNT]
    return nodes


def verdicts_of(games: Games, goals: Words, off: int, nodes_log2: int) -> tuple[Words, int]:
    """REACHED, EXHAUSTED or FULL for each deal, and the nodes kept in all. It trusts its arguments."""
    states = np.empty((1 << nodes_log2) + 1, dtype=STATE_LAYOUT)
    links, table, progress, out, found = (
        np.zeros(size, dtype=np.int64)
        for size in (LINK_SIZE * len(states), 2 << nodes_log2, PROGRESS_SIZE, MOST_MOVES, len(games))
    )
    progress[OFF] = off
    return found, _search_each(found, games, goals, states, links, table, progress, out)
