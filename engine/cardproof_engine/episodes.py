"""Helpers for each game's `episode.py`. An agent spells a move as actions, and observes small numbers.

The game's `encoding.py` in `cardproof` defines the order of both, and `verify` checks that they match.
"""

from typing import Annotated

import numba
import numpy as np
from numpy.typing import NDArray

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, inline_kernel

Numbers = Annotated[NDArray[np.int8], numba.int8[::1]]
Chosen = Annotated[bytearray, numba.types.ByteArray(numba.uint8, 1, "C")]  # the actions so far

SPELLING = 24  # words reserved at the end of a buffer for one move's actions


@inline_kernel
def spell_bits(actions: Words, length: int, bits: int) -> int:
    """Append the number of each bit, and return the new length."""
    while bits:
        actions[length] = trailing_zeros(bits)
        length += 1
        bits &= bits - 1
    return length


@inline_kernel
def goes_on(chosen: Chosen, actions: Words, length: int, mask: Numbers) -> bool:
    """Whether a move's actions begin with those chosen. If so, its next action is enabled in the mask."""
    depth = len(chosen)
    if depth > length:
        return False
    for place in range(depth):
        if chosen[place] != actions[place]:
            return False
    if depth < length:
        mask[actions[depth]] = 1
    return True


@inline_kernel
def clear(mask: Numbers) -> None:
    for action in range(len(mask)):
        mask[action] = 0


@inline_kernel
def show_bits(seen: Numbers, start: int, bits: int) -> None:
    while bits:
        seen[start + trailing_zeros(bits)] = 1
        bits &= bits - 1


@inline_kernel
def show_seat(seen: Numbers, start: int, seat: int, own: int, players: int) -> None:
    """One-hot encodes a seat, relative to the observer. A negative seat sets nothing."""
    if seat >= 0:
        seen[start + (seat - own + players) % players] = 1


@inline_kernel
def show_chosen(seen: Numbers, start: int, chosen: Chosen) -> None:
    for place in range(len(chosen)):
        seen[start + chosen[place]] = place + 1
