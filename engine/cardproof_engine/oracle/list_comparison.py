"""Compares move lists regardless of order. `slots` is scratch space from `new_slots`."""

import numpy as np

from cardproof_engine.bits import leading_zeros
from cardproof_engine.jit import Words, inline_kernel, kernel

NONE_WRONG = -1

_EMPTY = -1
_MET = -(1 << 63)  # no move has this bit
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def new_slots(longest_list: int) -> Words:
    return np.empty(8 * longest_list, dtype=np.int64)


@inline_kernel
def _clear(slots: Words, count: int) -> int:
    """Makes an empty hash table for the given number of moves, and returns its index mask."""
    size = 1 << 65 - leading_zeros(count)
    for place in range(size):
        slots[place] = _EMPTY
    return size - 1


@inline_kernel
def _place(slots: Words, mask: int, move: int) -> int:
    """Where the move is, or would go."""
    place = int(np.int64(np.uint64(move ^ move >> 29) * _SCATTER >> np.uint64(44))) & mask
    while slots[place] != _EMPTY and slots[place] != move:
        place = place + 1 & mask
    return place


@kernel
def drop_repeats(moves: Words, slots: Words) -> int:
    """Keep the first of each move, and return how many are left."""
    mask, kept = _clear(slots, len(moves)), 0
    for move in moves:
        place = _place(slots, mask, move)
        if slots[place] == _EMPTY:
            slots[place] = moves[kept] = move
            kept += 1
    return kept


@inline_kernel
def is_same(listed: Words, expected: Words, slots: Words) -> bool:
    """Whether the list has each expected move once, and no other. The expected moves must be distinct."""
    if len(listed) != len(expected):
        return False
    mask = _clear(slots, len(expected))
    for move in expected:
        slots[_place(slots, mask, move)] = move
    for move in listed:
        place = _place(slots, mask, move)
        if move < 0 or slots[place] != move:
            return False
        slots[place] |= _MET
    return True


@kernel
def first_wrong(listed: Words, starts: Words, expected: Words, expected_starts: Words, slots: Words) -> int:
    """The first of several concatenated lists that is not as expected."""
    for index in range(len(starts) - 1):
        wanted = expected[expected_starts[index] : expected_starts[index + 1]]
        if not is_same(listed[starts[index] : starts[index + 1]], wanted, slots):
            return index
    return NONE_WRONG
