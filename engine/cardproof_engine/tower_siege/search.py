"""Best-first search over every choice and every shuffle.

After a reshuffle the pile is left unordered, and each draw from it is a fork. Locked tables are cut off, and
positions that differ only in what can no longer matter are merged by a 64-bit hash.
"""

from typing import Annotated, Any

import numba

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tower_siege.chores import A_DRAW, A_SHUFFLE, place, settle
from cardproof_engine.tower_siege.game import CARDS, DRAW, SORT_BITS, add_each, is_over, list_moves, make_move
from cardproof_engine.tower_siege.heuristic import A_STALL, SKETCHES, guess
from cardproof_engine.tower_siege.shortcuts import EQUAL_DRAWS, LOCKED_TABLES
from cardproof_engine.tower_siege.state import (
    FIRST_SUIT,
    NONE,
    STATE_LAYOUT,
    SUM_SAME_SUIT,
    Game,
    State,
)
from cardproof_engine.tower_siege.symmetry import frozen_cards, identify

States = Annotated[Any, numba.from_dtype(STATE_LAYOUT)[::1]]

# Each node has three words in `links`: its parent, the move from there, and the next node in its bucket.
PARENT, MOVE, NEXT, LINK_SIZE = range(4)
# `progress` has the number of nodes, the best bucket that may be non-empty, the node found, and a mask of the
# `SHORTCUTS` that are off. Then come the buckets, one for each heuristic value, and its visit counts.
COUNT, BEST, FOUND, OFF, BUCKETS = range(5)
BUCKET_COUNT = 1024
GOING, REACHED, EXHAUSTED, FULL = range(4)
VISITS = BUCKETS + BUCKET_COUNT
PROGRESS_SIZE = VISITS + SKETCHES


@kernel
def to_fork(game: Game, state: State) -> int:
    """Go on to the next choice, through any reshuffle."""
    waiting = settle(game, state)
    if waiting == A_SHUFFLE:
        state.pile, state.discards, state.unordered = state.discards, 0, 1
        return A_DRAW
    return waiting


@kernel
def follow(game: Game, state: State, move: int) -> None:
    if move & SORT_BITS == DRAW:
        place(game, state, trailing_zeros(move))
    else:
        make_move(game, state, move)
    to_fork(game, state)


@kernel
def list_branches(game: Game, state: State, out: Words, off: int) -> int:
    if to_fork(game, state) != A_DRAW:
        return 0 if is_over(game, state) else list_moves(game, state, out)
    cards = state.pile
    if game.two_card_attack < SUM_SAME_SUIT and not off & EQUAL_DRAWS:  # the lowest card stands for its rank
        cards &= ~(cards << 1 & 14 * FIRST_SUIT | cards << 2 & 12 * FIRST_SUIT | cards << 3 & 8 * FIRST_SUIT)
    return add_each(out, 0, cards & CARDS, DRAW)


@kernel
def is_new(table: Words, key: int) -> bool:
    """Open addressing in a table whose size is a power of two, and which is never over half full."""
    slot = key >> 1 & len(table) - 1
    while table[slot]:
        if table[slot] == key:
            return False
        slot = slot + 1 & len(table) - 1
    table[slot] = key
    return True


@kernel
def rehash(old: Words, new: Words) -> None:
    for index in range(len(old)):
        if old[index]:
            is_new(new, old[index])


@kernel
def admit(game: Game, states: States, links: Words, table: Words, progress: Words, goal: int) -> bool:
    """Queue the node just written, unless it is locked or known. True if it is the goal."""
    node = progress[COUNT]
    state = states[node]
    if is_over(game, state) and (goal == A_STALL if state.winner == NONE else goal >> state.winner & 1):
        progress[FOUND] = node
        return True
    frozen = frozen_cards(game, state)
    key, locked = identify(game, state, frozen, progress[OFF])
    if progress[OFF] & LOCKED_TABLES:
        frozen, locked = 0, False  # or the heuristic would still put such positions last
    if (goal == A_STALL or not locked) and is_new(table, key):
        distance = min(guess(game, state, frozen, goal, progress[VISITS:]), BUCKET_COUNT - 1)
        links[LINK_SIZE * node + NEXT] = progress[BUCKETS + distance]
        progress[BUCKETS + distance] = node
        progress[BEST] = min(progress[BEST], distance)
        progress[COUNT] += 1
    return False


@kernel
def expand(
    game: Game, states: States, links: Words, table: Words, progress: Words, goal: int, room: int, out: Words
) -> int:
    """Searches until the goal is reached, nothing is left, or the next expansion might exceed `room`."""
    while True:
        while progress[BEST] < BUCKET_COUNT and progress[BUCKETS + progress[BEST]] == NONE:
            progress[BEST] += 1
        if progress[BEST] == BUCKET_COUNT:
            return EXHAUSTED
        parent = progress[BUCKETS + progress[BEST]]
        count = list_branches(game, states[parent], out, progress[OFF])
        if progress[COUNT] + count > room:
            return FULL
        progress[BUCKETS + progress[BEST]] = links[LINK_SIZE * parent + NEXT]
        for index in range(count - 1, -1, -1):
            node = progress[COUNT]
            states[node] = states[parent]
            follow(game, states[node], out[index])
            links[LINK_SIZE * node + PARENT], links[LINK_SIZE * node + MOVE] = parent, out[index]
            if admit(game, states, links, table, progress, goal):
                return REACHED
