"""The transposition table, and the operations that free a search's memory.

The table outgrows the processor's caches, so unlike those of `jit.runtime.keys` it has a dense array of
one-byte tags, as a Swiss table does. That alone shows that most new states are new. A slot has the rest of
the hash and the entry's offset. An entry is a label followed by the key, and never moves.
"""

from collections.abc import Callable

from cardproof.jit import layout as at
from cardproof.jit.runtime.instructions import (
    Instruction,
    addresses,
    high_level,
    inline,
    load,
    read,
    shift_down,
    store,
    store8,
    tagged,
    trailing_zeros,
    untagged,
    write,
)
from cardproof.jit.runtime.keys import mixed_in
from cardproof.jit.runtime.memory import allocate_kept, begin_call
from cardproof.jit.runtime.recall import begin_epoch
from cardproof.jit.words import Address, Field, Tagged
from cardproof.native import shared
from cardproof.native.runtime.state_keys import write_state

_TAGS, _SIZE, _COUNT = Field[Address[int]](0), Field[int](8), Field[int](16)  # the slots follow the tags
_FIRST_SIZE = 256
_ONES = 0x0101010101010101  # a word holds a group of eight tags
_HIGH_BITS = (_ONES << 7) - (1 << 64)  # set in the tag of each slot that is taken


_prefetch: Callable[[Address[int]], None] = Instruction(
    "%p = inttoptr i64 $0 to ptr\ncall void @llvm.prefetch.p0(ptr %p, i32 1, i32 3, i32 1)"
)


@inline
def _tag_of(hashed: int) -> int:
    return hashed & 0x7F | 0x80


@inline
def _group_of(hashed: int, size: int) -> int:
    """The index of the first slot to try, from the high bits of a 32-bit hash."""
    return shift_down(hashed * size, 32) & -8


def visited(state: Tagged) -> Tagged:
    """The address of the state's entry, as a tagged number. A new entry is added if necessary."""
    end = write_state(state)
    store(end, 0)
    length, hashed = (end - at.KEY + 7) & -8, 0
    for offset in range(0, length, 8):
        hashed = mixed_in(hashed, load(at.KEY + offset))
    hashed = shift_down(mixed_in(hashed, 0), 32)
    if 4 * states_visited() >= 3 * load(shared.VISITED + _SIZE):
        _grow()
    tags, size = load(shared.VISITED + _TAGS), load(shared.VISITED + _SIZE)
    group = _group_of(hashed, size)
    _prefetch(tags + size + 8 * group)
    while True:
        unlike = load(tags + group) ^ (_tag_of(hashed) * _ONES)
        matches = (unlike - _ONES) & ~unlike & _HIGH_BITS
        while matches:
            slot = load(tags + size + 8 * (group + (trailing_zeros(matches) >> 3)))
            if shift_down(slot, 32) == hashed:
                entry, differs = at.KEY + 8 * (slot & 0xFFFFFFFF), 0
                for offset in range(0, length, 8):
                    differs |= load(entry + 8 + offset) ^ load(at.KEY + offset)
                if not differs:
                    return tagged(entry)
            matches &= matches - 1
        if ~load(tags + group) & _HIGH_BITS:
            break
        group = (group + 8) & (size - 1)
    entry = allocate_kept(8 + length)
    store(entry, 0)
    for offset in range(0, length, 8):
        store(entry + 8 + offset, load(at.KEY + offset))
    _place(tags, size, (hashed << 32) | ((entry - at.KEY) >> 3))
    store(shared.VISITED + _COUNT, states_visited() + 1)
    return tagged(entry)


@inline
def _place(tags: Address[int], size: int, slot: int) -> None:
    group = _group_of(shift_down(slot, 32), size)
    while not ~load(tags + group) & _HIGH_BITS:
        group = (group + 8) & (size - 1)
    index = group + (trailing_zeros(~load(tags + group) & _HIGH_BITS) >> 3)
    store8(tags + index, _tag_of(shift_down(slot, 32)))
    store(tags + size + 8 * index, slot)


def _grow() -> None:
    old, old_size = load(shared.VISITED + _TAGS), load(shared.VISITED + _SIZE)
    size = 2 * old_size if old_size else _FIRST_SIZE
    tags = Address[int]((allocate_kept(9 * size + 64) + 63) & -64)  # a group's slots fill one cache line
    for address in addresses(tags, tags + size, 8):
        store(address, 0)
    for group in range(0, old_size, 8):
        taken = load(old + group) & _HIGH_BITS
        while taken:
            _place(tags, size, load(old + old_size + 8 * (group + (trailing_zeros(taken) >> 3))))
            taken &= taken - 1
    store(shared.VISITED + _TAGS, tags)
    store(shared.VISITED + _SIZE, size)


@inline
def states_visited() -> int:
    return load(shared.VISITED + _COUNT)


@inline
def label_of(entry: Tagged) -> Tagged:
    return Tagged(load(Address[int](untagged(entry))) | 1)


@high_level
@inline
def set_label(entry: Tagged, label: Tagged) -> None:
    store(Address[Tagged](untagged(entry)), label)


def forget() -> None:
    """Clears the transposition table, and frees the kept area but for the pile pool, which states use."""
    store(shared.VISITED + _SIZE, 0)
    store(shared.VISITED + _COUNT, 0)
    write(at.KEPT, read(shared.PILES))
    write(at.LIMIT, read(shared.PILES) - at.SLACK)
    begin_epoch()


@high_level
@inline
def mark() -> Tagged:
    return tagged(read(at.TOP))


@high_level
@inline
def release(marked: Tagged) -> None:
    write(at.TOP, Address[int](untagged(marked)))
    begin_call()
    begin_epoch()
