"""Hash indexes, which speed up the search of a large dict or set.

An index is a mask and an open-addressed array of 32-bit slots, each holding an item's position plus one.
"""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE, SIMPLE
from cardproof.jit.runtime.comparisons import as_simple, equal, find
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    addresses,
    inline,
    leading_zeros,
    likely,
    load,
    load32,
    read,
    shift_down,
    store,
    store32,
)
from cardproof.jit.runtime.keys import mixed_in
from cardproof.jit.runtime.memory import (
    allocate,
    allocate_cached,
    allocate_permanent,
    as_fields,
    header,
    is_cache_full,
    item,
    kind_of,
    size,
    use_fuel,
)
from cardproof.jit.words import Address, Tagged

_FEW_ATOMS, _FEW_OBJECTS = 16, 7  # a linear search of this many is as quick


@inline
def _hash(value: Tagged) -> int:
    return value.bits if likely(value & SIMPLE) else _hash_of_object(value)


def _hash_of_object(value: Tagged) -> int:
    kind, seq, found = kind_of(value), as_fields(value), 0
    if kind in (at.FLOAT, at.MIXED):
        value = as_simple(value)
        return value.bits if value & SIMPLE else 0
    if kind in (at.TUPLE, at.RECORD, at.FROZENSET) and not header(value) & at.BY_IDENTITY:
        for index in range(size(seq)):
            each = _hash(item(seq, index))
            found = found + mixed_in(each, 0) if kind == at.FROZENSET else mixed_in(found, each)
    return found


@inline
def _first_slot(value: Tagged) -> int:
    return shift_down(mixed_in(0, _hash(value)), 40)


@inline
def _is_short(table: Tagged, key: Tagged) -> bool:
    return size(table) <= (_FEW_ATOMS if key & SIMPLE else _FEW_OBJECTS)


@inline
def position_in(table: Tagged, key: Tagged) -> int:
    """Like `find`, for a hashable key in a dict, a set or a view."""
    if SPECIAL_METHODS and read(at.HAS_OWN_KEYS):  # which may equal anything
        return find(table, key)
    return find(table, key) if likely(_is_short(table, key)) else _position_in_long(table, key)


def _position_in_long(table: Tagged, key: Tagged) -> int:
    if kind_of(table) == at.VIEW:
        return find(table, key)
    index = load(table - SEQUENCE + at.INDEX)
    if not index:
        # An older object must not point to newer memory.
        if table.bits >= read(at.POOL_START) or (table.bits >= read(at.PERMANENT_END) and is_cache_full()):
            return find(table, key)
        index = _new_index(table)
    slot = _first_slot(key) & load(index)
    while load32(index + 8 + 4 * slot):
        use_fuel(1)
        if equal(item(table, load32(index + 8 + 4 * slot) - 1), key):
            return load32(index + 8 + 4 * slot) - 1
        slot = (slot + 1) & load(index)
    return -1


def _new_index(table: Tagged) -> Address[int]:
    length = 8 + (8 << (64 - leading_zeros(load(table - SEQUENCE + at.CAPACITY))))
    if table.bits >= read(at.POOL_START):
        index = allocate(length)
    else:
        index = (
            allocate_cached(length) if table.bits >= read(at.PERMANENT_END) else allocate_permanent(length)
        )
    for address in addresses(index, index + length, 8):
        store(address, 0)
    store(index, ((length - 8) >> 2) - 1)
    for pos in range(size(table)):
        _enter(index, item(table, pos), pos)
    store(table - SEQUENCE + at.INDEX, index)
    return index


def _enter(index: Address[int], key: Tagged, pos: int) -> None:
    slot = _first_slot(key) & load(index)
    while load32(index + 8 + 4 * slot):
        use_fuel(1)
        slot = (slot + 1) & load(index)
    store32(index + 8 + 4 * slot, pos + 1)


@inline
def drop_index(table: Tagged) -> None:
    store(table - SEQUENCE + at.INDEX, Address[int](0))


@inline
def index_last(table: Tagged, has_grown: int) -> None:
    """Called after a key is appended. An index is built only when the storage grows, to spread its cost."""
    key, index = item(table, size(table) - 1), load(table - SEQUENCE + at.INDEX)
    if has_grown and (index or not _is_short(table, key)):
        _new_index(table)
    elif index:
        _enter(index, key, size(table) - 1)
