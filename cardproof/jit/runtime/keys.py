"""Serialises values to keys, and looks keys up in hash tables.

Two keys are equal only if no program can tell their values apart.
"""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import OBJECT, SEQUENCE
from cardproof.jit.runtime.instructions import (
    address_of,
    addresses,
    call_with_two,
    inline,
    is_below,
    likely,
    load,
    load8,
    read,
    shift_down,
    store,
    store8,
    store16,
    untagged,
    write,
)
from cardproof.jit.runtime.memory import (
    allocate,
    allocate_cached,
    allocate_kept,
    allocate_permanent,
    as_fields,
    bail_out,
    check_signals,
    class_of,
    guard,
    header,
    is_cache_full,
    is_mutable,
    item,
    items,
    kind_of,
    lasting_factory,
    size,
)
from cardproof.jit.words import Address, Field, Tagged

# Marker bytes. A byte below 64 is that number. A short plain tuple starts with _SHORT_TUPLE + its length.
_WORD, _SHORT, _FLOAT, _HEADER, _CLASS, _AGAIN, PARTIAL, _SHORT_TUPLE = range(64, 72)
SLOTS, MASK, COUNT = Field[Address[int]](0), Field[int](8), Field[int](16)  # the fields of a hash table
_MIX = 0x9E3779B97F4A7C15 - (1 << 64)


@inline
def write_key(value: Tagged, end: Address[int]) -> Address[int]:
    """Appends the value to the key that ends at `end`, and returns the new end."""
    if likely(value & 3 == 2):
        byte = load8(address_of(value) + at.KEY_BYTE)
        if likely(byte):
            store8(end, byte)
            return end + 1
    elif value & 1 and is_below(value.bits, 128):
        store8(end, untagged(value))
        return end + 1
    return _write_other(value, end)


@inline
def _is_short_tuple(value: Tagged) -> bool:
    return (
        value & 7 == SEQUENCE
        and header(value) & 0xFFFFFFFF == 0
        and size(value) < at.FIRST_ATOM_BYTE - _SHORT_TUPLE
    )


def _write_other(value: Tagged, end: Address[int]) -> Address[int]:
    if _is_short_tuple(value):
        guard_capacity(end, 0)
        store8(end, _SHORT_TUPLE + size(value))
        end += 1
        for index in range(size(value)):
            each = item(value, index)
            if not _is_short_tuple(each):
                end = write_key(each, end)
                continue
            store8(end, _SHORT_TUPLE + size(each))  # nested tuples are common, so avoid the call
            end += 1
            for address in addresses(items(each), items(each) + 8 * size(each), 8):
                end = write_key(load(address), end)
        guard_capacity(end, 0)
        return end
    if value & 1 and -0x8000 <= value.bits < 0x8000:
        store8(end, _SHORT)
        store16(end + 1, value.bits)
        return end + 3
    return _write_rare(value, end)


@inline
def _write_each(first: Address[Tagged], length: int, end: Address[int]) -> Address[int]:
    guard_capacity(end, length)
    for address in addresses(first, first + 8 * length, 8):
        end = write_key(load(address), end)
    guard_capacity(end, 0)
    return end


@inline
def guard_capacity(end: Address[int], values: int) -> None:
    """Half the buffer is spare, for what an enclosing sequence writes before its next check."""
    if end + 9 * values > at.KEY + at.KEY_CAPACITY // 2:
        bail_out(Reason.TOO_LARGE)


def _write_word(mark: int, word: int, end: Address[int]) -> Address[int]:
    guard_capacity(end, 1)
    store8(end, mark)
    store(end + 1, word)
    return end + 9


def _write_rare(value: Tagged, end: Address[int]) -> Address[int]:
    kind = kind_of(value)
    if kind == at.MIXED and load8(value - OBJECT + at.KEY_BYTE):
        store8(end, load8(value - OBJECT + at.KEY_BYTE))
        return end + 1
    if value & at.SIMPLE or kind == at.MIXED:
        return _write_word(_WORD, value.bits, end)
    if kind == at.FLOAT:
        return _write_word(_FLOAT, load(value - OBJECT + at.FLOAT_BITS), end)
    guard(kind <= at.RANGE or kind == at.RECORD)
    if is_mutable(value):
        if value.bits < read(at.PERMANENT_END):  # `is` can tell a constant from a copy of it
            return _write_word(_WORD, value.bits, end)
        met = read(at.MUTABLES)
        for index in range(met):
            if load(at.MUTABLES_SEEN + 8 * index) == value:
                return _write_word(_AGAIN, index, end)
        if met == at.MAX_MUTABLES:
            bail_out(Reason.TOO_LARGE)
        store(at.MUTABLES_SEEN + 8 * met, value)
        write(at.MUTABLES, met + 1)
    seq = as_fields(value)
    if class_of(value) and kind != at.DICT:
        store16(end, _CLASS | (class_of(value) << 8))
        end += 2
    else:
        end = _write_word(_HEADER, header(value) & ~at.FROZEN, end)
    end = _write_each(_in_fixed_order(seq) if kind in (at.SET, at.FROZENSET) else items(seq), size(seq), end)
    if kind in (at.DICT, at.DEQUE):
        end = _write_word(_WORD, lasting_factory(seq).bits, end)
    if kind == at.DICT:
        end = _write_each(load(seq - SEQUENCE + at.VALUES), size(seq), end)
    return end


def _in_fixed_order(members: Tagged) -> Address[Tagged]:
    """Sorts a set's members by word. Equal sets of objects may still get two keys, which is safe."""
    guard_capacity(at.KEY, size(members))
    start = Address[Tagged](allocate(8 * size(members)))
    for index in range(size(members)):
        word, pos = item(members, index), start + 8 * index
        while pos > start and word & at.SIMPLE and load(pos - 8).bits > word.bits:
            store(pos, load(pos - 8))
            pos -= 8
        store(pos, word)
    return start


@inline
def mixed_in(hashed: int, word: int) -> int:
    return (hashed ^ shift_down(hashed, 32) ^ word) * _MIX


@inline
def look_up(table: Address[int], end: Address[int]) -> Address[Tagged]:
    """The address of the table's value for the key that ends at `end`. A new entry's value is NULL.

    If the table is the cache and has no room for a new entry, the address is 0.
    """
    store(end, 0)
    length, hashed = (end - at.KEY + 7) & -8, 0
    for offset in range(0, length, 8):
        hashed = mixed_in(hashed, load(at.KEY + offset))
    hashed = shift_down(mixed_in(hashed, 0), 32)
    slots, mask = load(table + SLOTS), load(table + MASK)
    index = hashed & mask
    while slots:
        slot = load(slots + 8 * index)
        if not slot:
            break
        if shift_down(slot, 32) == hashed:
            entry, differs = at.KEY + 8 * (slot & 0xFFFFFFFF), 0
            for offset in range(0, length, 8):
                differs |= load(entry + 8 + offset) ^ load(at.KEY + offset)
            if not differs:
                return Address[Tagged](entry)
        index = (index + 1) & mask
    return _add(table, hashed, length)


def _add(table: Address[int], hashed: int, length: int) -> Address[Tagged]:
    is_due = 2 * load(table + COUNT) >= load(table + MASK)
    wanted = 64 * load(table + MASK) if is_due else 0  # four times the size of the grown table
    if table == at.CACHE and (is_cache_full() or wanted > read(at.POOL_START) - read(at.CACHE_TOP)):
        return Address[Tagged](0)
    if is_due:
        _grow(table)
    entry = _room_in(table, 8 + length)
    store(entry, 0)
    for offset in range(0, length, 8):
        store(entry + 8 + offset, load(at.KEY + offset))
    _place(table, (hashed << 32) | ((entry - at.KEY) >> 3))
    store(table + COUNT, load(table + COUNT) + 1)
    return Address[Tagged](entry)


@inline
def _room_in(table: Address[int], length: int) -> Address[int]:
    if table == at.CACHE:
        return allocate_cached(length)
    return allocate_permanent(length) if table == at.MEMO else allocate_kept(length)


@inline
def _place(table: Address[int], slot: int) -> None:
    slots, mask = load(table + SLOTS), load(table + MASK)
    index = shift_down(slot, 32) & mask
    while load(slots + 8 * index):
        index = (index + 1) & mask
    store(slots + 8 * index, slot)


def _grow(table: Address[int]) -> None:
    old, length = load(table + SLOTS), 8 * (load(table + MASK) + 1)
    longer = 2 * length if old else 1024
    slots = _room_in(table, longer)
    for address in addresses(slots, slots + longer, 8):
        store(address, 0)
    store(table + SLOTS, slots)
    store(table + MASK, (longer >> 3) - 1)
    for address in addresses(old, old + length if old else 0, 8):
        if load(address):
            _place(table, load(address))


def ask_host(operation: int, value: Tagged) -> int:
    check_signals()
    answer = call_with_two(read(at.CALL_HOST), operation, value.bits)
    if not answer:
        bail_out(read(at.REASON))
    return answer


def cache_entry(function: int, arguments: Tagged) -> Address[Tagged]:
    write(at.MUTABLES, 0)
    store16(at.KEY, function)
    return look_up(at.CACHE, write_key(arguments, at.KEY + 2))


def ask_host_once(operation: int, value: Tagged) -> Tagged:
    """Memoised `ask_host`."""
    write(at.MUTABLES, 0)
    store16(at.KEY, operation)
    entry = look_up(at.MEMO, write_key(value, at.KEY + 2))
    if not load(entry):
        store(entry, Tagged(ask_host(operation, value)))
    return load(entry)
