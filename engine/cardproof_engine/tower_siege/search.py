"""Best-first search over every choice and every shuffle.

After a reshuffle the pile is left unordered, and each draw from it is a fork. Locked tables are cut off, and
positions that differ only in what can no longer matter are merged by a 64-bit hash.
"""

from typing import Annotated, Any

import numba
import numpy as np

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.compiling import Words, kernel
from cardproof_engine.tower_siege.cards import same_rank, two_can_remove, whole_ranks
from cardproof_engine.tower_siege.chores import A_DRAW, A_SHUFFLE, place, settle
from cardproof_engine.tower_siege.game import CARDS, DRAW, SORT_BITS, add_each, is_over, list_moves, make_move
from cardproof_engine.tower_siege.state import (
    END_SHORTEST,
    FIRST_SUIT,
    NONE,
    PAIRS_ONLY,
    STATE_LAYOUT,
    SUM_SAME_SUIT,
    Game,
    State,
)

States = Annotated[Any, numba.from_dtype(STATE_LAYOUT)[::1]]

# Each node has three words in `links`: its parent, the move from there, and the next node in its bucket.
PARENT, MOVE, NEXT, LINK_SIZE = range(4)
# `progress` has the number of nodes, the best bucket that may hold any, and the node found; then the buckets.
COUNT, BEST, FOUND, BUCKETS = range(4)
BUCKET_COUNT = 1024
GOING, REACHED, EXHAUSTED, FULL = range(4)
A_STALL = 0  # as a goal; any other is a mask of the seats that may win

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)


@kernel
def mix(seed: int, word: int) -> int:
    mixed = np.uint64(seed ^ word) * _MULTIPLIER
    mixed = (mixed ^ mixed >> np.uint64(32)) * _MULTIPLIER
    return int(np.int64(mixed ^ mixed >> np.uint64(29)))


@kernel
def faces(game: Game, cards: int) -> int:
    """Where no attack reads suits, only how many there are of each rank."""
    if game.two_card_attack >= SUM_SAME_SUIT:
        return cards
    cards -= cards >> 1 & 5 * FIRST_SUIT
    return (cards & 3 * FIRST_SUIT) + (cards >> 2 & 3 * FIRST_SUIT)


@kernel
def frozen_cards(game: Game, state: State) -> int:
    """The ranks with no card outside the lines, less those that two cards of other ranks could free."""
    outside = state.pile | state.discards | state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    deck = (1 << 4 * game.ranks) - 1
    frozen = deck & ~whole_ranks(outside if state.guard == NONE else outside | 1 << state.guard)
    untried = frozen if game.two_card_attack != PAIRS_ONLY else 0
    while untried:
        head = trailing_zeros(untried)
        untried ^= same_rank(head)
        if two_can_remove(deck ^ frozen, head, game.two_card_attack):
            untried = frozen = frozen ^ same_rank(head)
    return frozen


@kernel
def appraise(game: Game, state: State, goal: int) -> tuple[int, int]:
    """A hash of all that still matters, and a guess at the distance to the goal: NONE if the table is locked."""
    frozen = frozen_cards(game, state)
    suit_bits = 0 if game.two_card_attack >= SUM_SAME_SUIT else 2
    held = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    pairable, on_turn = whole_ranks(held), whole_ranks(state.hands[state.turn])
    key, nearest, open_lines = 0, 999, 0
    for line in range(game.lines):
        card, word, cost = state.heads[line], 1, 0
        while card != NONE and not frozen >> card & 1:
            if word >> 56:
                key, word = mix(key, word), 1
            word = word << 6 | card >> suit_bits
            cost += 8 - 2 * (pairable >> card & 1) - (on_turn >> card & 1)
            card = state.beneath[card]
        if card == NONE:
            nearest = min(nearest, cost)
            open_lines += 1
        key = mix(key, ~word if card == NONE else word)
        if game.strengthen >= END_SHORTEST:
            key = mix(key, state.lengths[line])
    if goal == A_STALL:
        nearest = 4 * popcount(held | state.pile | state.discards) + popcount(held)
    elif not open_lines:
        return 0, NONE
    else:
        nearest += popcount(frozen) // 2

    for seat in range(game.players):
        key = mix(key, faces(game, state.hands[seat]))
    key = mix(key, faces(game, state.discards))
    key = mix(key, faces(game, state.pile) if state.unordered or not state.pile else -state.drawn - 1)
    for index in range(state.chore_count):
        key = mix(key, state.chores[index] + 1)
    flags = ((state.guard >> suit_bits) + 1) | state.turn << 8 | state.starter << 10 | state.next_line << 12
    flags |= state.revealer + 1 << 16 | state.attacked << 20 | state.head_fell << 21 | state.winner + 1 << 22
    return mix(key, flags) | 1, min(nearest, BUCKET_COUNT - 1)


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
def list_branches(game: Game, state: State, out: Words) -> int:
    if to_fork(game, state) != A_DRAW:
        return 0 if is_over(game, state) else list_moves(game, state, out)
    cards = state.pile
    if game.two_card_attack < SUM_SAME_SUIT:  # the lowest card stands for its rank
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
    key, distance = appraise(game, state, goal)
    if distance != NONE and is_new(table, key):
        links[LINK_SIZE * node + NEXT] = progress[BUCKETS + distance]
        progress[BUCKETS + distance] = node
        progress[BEST] = min(progress[BEST], distance)
        progress[COUNT] += 1
    return False


@kernel
def expand(
    game: Game, states: States, links: Words, table: Words, progress: Words, goal: int, room: int, out: Words
) -> int:
    """Search on until the goal is reached, nothing is left, or the next node's branches might pass `room`."""
    while True:
        while progress[BEST] < BUCKET_COUNT and progress[BUCKETS + progress[BEST]] == NONE:
            progress[BEST] += 1
        if progress[BEST] == BUCKET_COUNT:
            return EXHAUSTED
        parent = progress[BUCKETS + progress[BEST]]
        count = list_branches(game, states[parent], out)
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
