"""Random numbers for kernels: SplitMix64, with its state in a one-word array."""

import numpy as np

from cardproof_engine.bits import nth_bit, popcount
from cardproof_engine.jit import Words, inline_kernel, kernel

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


def generator(seed: int) -> Words:
    return np.array([seed % 2**64], dtype=np.uint64).view(np.int64)


@kernel
def _scaled(state: int, limit: int) -> int:
    """Unsigned, since signed overflow is undefined in Numba."""
    word = np.uint64(state)
    word = (word ^ word >> np.uint64(30)) * _FIRST_MIX
    word = (word ^ word >> np.uint64(27)) * _SECOND_MIX
    return int(np.int64(word >> np.uint64(24))) * limit >> 40


@kernel
def below(rng: Words, limit: int) -> int:
    """A random number from 0 up to, but excluding, a small `limit`."""
    rng[0] = state = np.int64(np.uint64(rng[0]) + _STEP)
    return _scaled(int(state), limit)


@inline_kernel
def shuffle_draws(rng: Words, out: Words, count: int) -> None:
    """The results of `below` for the limits 1 to `count` in turn, computed with SIMD."""
    start = np.uint64(rng[0])
    for place in range(count):
        out[place] = _scaled(int(np.int64(start + np.uint64(place + 1) * _STEP)), place + 1)
    rng[0] = np.int64(start + np.uint64(count) * _STEP)


@kernel
def some_bits(rng: Words, word: int, count: int) -> int:
    """A uniformly random subset of a word's set bits, of the given size."""
    size, left = popcount(word), word
    if count >= size:
        return word
    for drawn in range(count):
        left ^= nth_bit(left, below(rng, size - drawn))
    return word ^ left
