"""The Mersenne Twister of `random.Random`, so that a seed gives the same numbers as in Python."""

from cardproof.jit import layout as at
from cardproof.jit.runtime.comparisons import guard_order
from cardproof.jit.runtime.instructions import (
    addresses,
    eight_halves_below,
    float_of,
    float_quotient,
    high_level,
    inline,
    leading_zeros,
    likely,
    load,
    load32,
    shift_down,
    store,
    store32,
    tagged,
    trailing_zeros,
    untagged,
)
from cardproof.jit.runtime.keys import ask_host
from cardproof.jit.runtime.memory import allocate, copy_blocks, guard, items, new_sequence, note_effect, size
from cardproof.jit.runtime.operators import new_float
from cardproof.jit.runtime.sequences import as_int
from cardproof.jit.words import Address, Tagged

WORDS, _REACH = 624, 397
_BATCH, _BOTH = 48, 1 + (1 << 32)
NEXT, MADE, STATE, _OUTPUTS, _SIZE = 8, 16, 24, 32 + 4 * WORDS, 64 + 8 * WORDS  # field offsets


def seeded(parts: Tagged) -> Tagged:
    """`Random(" ".join(map(str, parts)))`. The host writes the expanded seed into the key buffer."""
    length = ask_host(at.SEED, parts)
    rng = unseeded()
    state = rng + STATE
    copy_blocks(state, at.TWISTER_START, WORDS >> 1)
    index, part, last = 1, 0, load32(state)
    for step in range(2 * WORDS - 1):
        if step < WORDS:
            last = (load32(state + 4 * index) ^ ((last ^ (last >> 30)) * 1664525)) + load32(at.KEY + 4 * part)
            last, part = last + part, part + 1 if part + 1 < length else 0
        else:
            last = (load32(state + 4 * index) ^ ((last ^ (last >> 30)) * 1566083941)) - index
        last &= 0xFFFFFFFF
        store32(state + 4 * index, last)
        index = index + 1 if index + 1 < WORDS else 1
    store32(state, 0x80000000)
    return started(rng)


def unseeded() -> Address[int]:
    """The caller fills in its STATE, and passes it to `started`."""
    rng = allocate(_SIZE)
    store(rng, at.RANDOM | at.ALWAYS_TRUE)
    store(rng + MADE, 0)
    return rng


def started(rng: Address[int]) -> Tagged:
    _twist(rng)
    return rng + at.OBJECT


def _twist(rng: Address[int]) -> None:
    """Generates the next outputs, two per word. Batches are small, since most generators are short-lived."""
    first = load(rng + MADE) % WORDS
    store(rng + NEXT, first)
    store(rng + MADE, first + _BATCH)
    state = rng + STATE
    for index in range(first, first + _BATCH, 2):
        far = index + _REACH if index + _REACH < WORDS else index + _REACH - WORDS
        bits = (load(state + 4 * index) & _BOTH * 0x80000000) | (
            load(state + 4 * index + 4) & _BOTH * 0x7FFFFFFF
        )
        bits = (
            load(state + 4 * far) ^ (shift_down(bits, 1) & _BOTH * 0x7FFFFFFF) ^ ((bits & _BOTH) * 0x9908B0DF)
        )
        store(state + 4 * index, bits)
        store32(state + 4 * WORDS, load32(state))  # the state is a ring buffer
        bits ^= shift_down(bits, 11) & _BOTH * 0x1FFFFF
        bits ^= (bits << 7) & _BOTH * 0x9D2C5680
        bits ^= (bits << 15) & _BOTH * 0xEFC60000
        store(rng + _OUTPUTS + 4 * index, bits ^ (shift_down(bits, 18) & _BOTH * 0x3FFF))
    for address in addresses(
        rng + _OUTPUTS + 4 * (first + _BATCH), rng + _OUTPUTS + 4 * (first + _BATCH + 8), 8
    ):
        store(address, -1)  # padding that `_below` always rejects


def _draw(rng: Address[int]) -> int:
    if load(rng + NEXT) >= load(rng + MADE):
        _twist(rng)
    store(rng + NEXT, load(rng + NEXT) + 1)
    return load32(rng + _OUTPUTS + 4 * load(rng + NEXT) - 4)


@inline
def _below(rng: Address[int], limit: int) -> int:
    """Python's rejection sampling, testing eight draws at once to avoid branch mispredictions."""
    shift = leading_zeros(limit) - 32
    while True:
        index = load(rng + NEXT)
        fitting = eight_halves_below(rng + _OUTPUTS + 4 * index, limit << shift)
        if likely(fitting):
            index += trailing_zeros(fitting)
            store(rng + NEXT, index + 1)
            return load32(rng + _OUTPUTS + 4 * index) >> shift
        if index + 8 < load(rng + MADE):
            store(rng + NEXT, index + 8)
        else:
            _twist(rng)


@high_level
def below(generator: Tagged, number: Tagged) -> Tagged:
    guard(0 < as_int(number) <= 0xFFFFFFFF)
    note_effect()
    return tagged(_below(generator - at.OBJECT, as_int(number)))


def drawn_from(generator: Tagged, pool: Tagged, number: Tagged) -> Tagged:
    """`Random.sample`, in the case where Python draws from a copy of the population."""
    found, first, length = new_sequence(at.LIST, untagged(number), untagged(number)), items(pool), size(pool)
    rng = generator - at.OBJECT
    guard_order(pool)
    note_effect()
    positions, left, fewest = Address[int](items(found)), length, length - (untagged(number))
    while left > fewest:  # branch-free rejection: the next draw overwrites one that is too large
        if load(rng + NEXT) >= load(rng + MADE):
            _twist(rng)
        draw, made = load(rng + NEXT), load(rng + MADE)
        while (draw < made) & (left > fewest):
            pos = load32(rng + _OUTPUTS + 4 * draw) >> (leading_zeros(left) - 32)
            store(positions + 8 * (length - left), pos)
            draw, left = draw + 1, left - (pos < left)
        store(rng + NEXT, draw)
    for index in range(untagged(number)):
        source = first + 8 * load(positions + 8 * index)
        store(Address[Tagged](positions) + 8 * index, load(source))
        store(source, load(first + 8 * (length - index - 1)))
    return found


def fraction(generator: Tagged) -> Tagged:
    rng = generator - at.OBJECT
    note_effect()
    high = _draw(rng) >> 5
    return new_float(float_quotient(float_of((high << 26) | (_draw(rng) >> 6)), float_of(1 << 53)))
