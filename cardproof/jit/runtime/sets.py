"""Operations on whole sets, and building a set or a Counter of atoms at once."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import (
    guard_interchangeable,
    is_set,
)
from cardproof.jit.runtime.dicts import COUNTER, add_member, copied_table, new_set, new_table
from cardproof.jit.runtime.indexes import position_in
from cardproof.jit.runtime.instructions import (
    address_of,
    inline,
    is_below,
    likely,
    load,
    load8,
    store,
    store8,
    successor,
    untagged,
)
from cardproof.jit.runtime.memory import (
    copy_blocks,
    item,
    items,
    kind_of,
    resize,
    size,
    use_fuel,
)
from cardproof.jit.runtime.sequences import (
    as_sequence,
    is_indexable,
)
from cardproof.jit.words import Tagged


def _members(values: Tagged) -> Tagged:
    return values if is_set(values) else union(new_set(), values)


@inline
def _bit_of(value: Tagged) -> int:
    return 1 << load(value - at.INTERNED_TAG + at.SORT_KEY)


def _as_bits(seq: Tagged) -> int:
    """A bit mask of the items, or -1 unless all are among the first 63 interned values."""
    bits = 0
    for index in range(size(seq)):
        value = item(seq, index)
        if value & 7 != at.INTERNED_TAG or load(value - at.INTERNED_TAG + at.SORT_KEY) > 62:
            return -1
        bits |= _bit_of(value)
    return bits


@inline
def _tally(values: Tagged, head: int) -> Tagged:
    """Builds a set or a Counter with no data-dependent branches. NULL unless each item has a one-byte key."""
    if not is_indexable(values):
        return at.NULL
    first, number, length = items(values), size(values), 0
    found = new_table(head, number + 1)
    members, counts = items(found), load(found - SEQUENCE + at.VALUES)
    for index in range(number):
        value = load(first + 8 * index)
        if likely(value & 1 and is_below(value.bits, 128)):
            byte = untagged(value)
        elif value & 3 != 2 or not load8(address_of(value) + at.KEY_BYTE):
            return at.NULL
        else:
            byte = load8(address_of(value) + at.KEY_BYTE)
        store(members + 8 * length, value)
        pos = load8(
            at.POSITIONS + byte
        )  # it is left over from an earlier call, unless it points to the value
        pos = pos if pos < length else length
        pos = pos if load(members + 8 * pos) == value else length
        store8(at.POSITIONS + byte, pos)
        if head == COUNTER:
            store(counts + 8 * length, at.ZERO)
            store(counts + 8 * pos, successor(load(counts + 8 * pos)))
        length += pos == length
    resize(found, length)
    return found


def set_of_atoms(values: Tagged) -> Tagged:
    found = _tally(values, at.SET | at.UNORDERED)
    return found if found else at.NONE


def counter_of_atoms(values: Tagged) -> Tagged:
    found = _tally(values, COUNTER)
    return found if found else at.NONE


@inline
def _add_if(members: Tagged, length: int, value: Tagged, is_wanted: int) -> int:
    """A branch-free conditional append. Returns the new length."""
    store(items(members) + 8 * length, value)
    return length + is_wanted


def union(members: Tagged, values: Tagged) -> Tagged:
    more = as_sequence(values)
    use_fuel(size(more))
    bits, length = _as_bits(members), size(members)
    if bits < 0 or _as_bits(more) < 0:
        found = copied_table(members)
        for index in range(size(more)):
            add_member(found, item(more, index))
        return found
    found = new_table(kind_of(members) | at.UNORDERED, length + size(more))
    copy_blocks(items(found), items(members), length)
    for index in range(size(more)):
        length = _add_if(found, length, item(more, index), bits & _bit_of(item(more, index)) == 0)
        bits |= _bit_of(item(more, index))
    resize(found, length)
    return found


def _filter_members(members: Tagged, others: Tagged, if_shared: int) -> Tagged:
    found, bits, length = new_table(kind_of(members) | at.UNORDERED, size(members) + 1), _as_bits(others), 0
    for index in range(size(members)):
        each = item(members, index)
        if likely(
            bits >= 0 and each & 7 == at.INTERNED_TAG and load(each - at.INTERNED_TAG + at.SORT_KEY) <= 62
        ):
            length = _add_if(found, length, each, (bits & _bit_of(each) != 0) == if_shared)
        else:
            pos = position_in(others, each)
            if if_shared and pos >= 0:  # which one Python keeps depends on the sizes of the sets
                guard_interchangeable(each, item(others, pos))
            length = _add_if(found, length, each, (pos >= 0) == if_shared)
    resize(found, length)
    return found


def intersection(members: Tagged, values: Tagged) -> Tagged:
    return _filter_members(members, _members(values), 1)


def difference(members: Tagged, values: Tagged) -> Tagged:
    return _filter_members(members, _members(values), 0)


def symmetric_difference(members: Tagged, values: Tagged) -> Tagged:
    others = _members(values)
    return union(_filter_members(members, others, 0), _filter_members(others, members, 0))
