"""Tuples and lists."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import equal, find, guard_interchangeable, guard_order, unwrap
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    Upcall,
    addresses,
    call_with_one,
    cold,
    inline,
    likely,
    load,
    raising,
    store,
    tagged,
    untagged,
)
from cardproof.jit.runtime.memo import ask_about
from cardproof.jit.runtime.memory import (
    allocate,
    bail_out,
    copied_as,
    copy_blocks,
    guard,
    header,
    item,
    items,
    kind_of,
    new_fields,
    new_sequence,
    note_effect,
    resize,
    set_flags,
    size,
    unordered_flag,
    use_fuel,
)
from cardproof.jit.words import Address, Field, Tagged

NOT_INDEXED = 0xFE | at.UNORDERED  # these header bits are clear in an ordered tuple or list
own_iterator = Upcall("iterator")


@inline
def as_int(value: Tagged) -> int:
    """Untags an integer, a bool or an IntEnum member, and bails out on anything else."""
    return untagged(value if likely(value & 1) else _unwrapped_int(value))


@cold
def _unwrapped_int(value: Tagged) -> Tagged:
    guard(unwrap(value) & 1)
    return unwrap(value)


@inline
def is_indexable(value: Tagged) -> bool:
    return value & 7 == SEQUENCE and header(value) & NOT_INDEXED == 0


@inline
def new_list() -> Tagged:
    return new_sequence(at.LIST, 0, 13)


@inline
def append(seq: Tagged, value: Tagged) -> Tagged:
    length = size(seq)
    if length == load(seq - SEQUENCE + at.CAPACITY):
        enlarge(seq, at.ITEMS)
    store(items(seq) + 8 * length, value)
    store(seq - SEQUENCE, header(seq) + at.ONE_MORE)
    return at.NONE


@cold
def enlarge(seq: Tagged, array: Field[Address[Tagged]]) -> None:
    guard_length(size(seq))
    capacity = 2 * size(seq) + 8
    start = Address[Tagged](allocate(8 * capacity))
    copy_blocks(start, load(seq - SEQUENCE + array), size(seq))
    store(seq - SEQUENCE + array, start)
    store(seq - SEQUENCE + at.CAPACITY, capacity)


@inline
def guard_length(length: int) -> None:
    if length > at.MAX_ITEMS:
        bail_out(Reason.TOO_LARGE)


@inline
def retag_as_tuple(fresh: Tagged) -> Tagged:
    """Turns a list into a tuple in place. Nothing else may refer to it."""
    store(fresh - SEQUENCE, header(fresh) & ~0xFF)
    return fresh


def resume(generator: Tagged) -> Tagged:
    guard(kind_of(generator) == at.GENERATOR)
    return Tagged(call_with_one(load(generator - SEQUENCE + at.CODE), generator - SEQUENCE))


@inline
def begin_consuming(generator: Tagged) -> None:
    """Called before a consumer's first item. If the generator has started, the order of its items matters."""
    if load(generator - SEQUENCE + at.RESUME_POINT):
        guard_order(generator)
        note_effect()


@inline
def as_sequence(value: Tagged) -> Tagged:
    """The items of any iterable. The result may be the iterable itself."""
    return value if likely(value & 7 == SEQUENCE and header(value) & 0xFF < at.STALE) else _drained(value)


def _drained(value: Tagged) -> Tagged:
    if SPECIAL_METHODS and kind_of(value) == at.RECORD:
        value = own_iterator(value)
    if value & 7 != SEQUENCE:
        return ask_about(at.CHARACTERS, value, at.NULL, at.NULL)
    guard(kind_of(value) == at.GENERATOR)
    found = new_list()
    extend(found, value)
    return found


@inline
def as_ordered(value: Tagged) -> Tagged:
    seq = as_sequence(value)
    guard_order(seq)
    return seq


@inline
def as_list(value: Tagged) -> Tagged:
    return copied_as(at.LIST, as_sequence(value))


@inline
def as_tuple(value: Tagged) -> Tagged:
    is_one = value & 7 == SEQUENCE and header(value) & 0xFF00FF == at.TUPLE
    return value if is_one else copied_as(at.TUPLE, as_sequence(value))


@inline
def joined_tuples(one: Tagged, other: Tagged) -> Tagged:
    """A fast path of `joined`, for plain ordered tuples."""
    if not size(one) or not size(other):
        return one if size(one) else other
    guard_length(size(one) + size(other))
    found = new_fields(at.TUPLE, size(one) + size(other))
    copy_blocks(found + at.FIELDS, items(one), size(one))
    copy_blocks(found + at.FIELDS + 8 * size(one), items(other), size(other))
    return found + SEQUENCE


def joined(kind: int, one: Tagged, other: Tagged) -> Tagged:
    length = size(one) + size(other)
    guard_length(length)
    found = new_sequence(kind | unordered_flag(one) | unordered_flag(other), length, length)
    copy_blocks(items(found), items(one), size(one))
    copy_blocks(items(found) + 8 * size(one), items(other), size(other))
    return found


@inline
def copies_of(value: Tagged, times: Tagged) -> Tagged:
    """`(value,) * times`."""
    length = as_int(times) if as_int(times) > 0 else 0
    guard_length(length)
    found = new_fields(at.TUPLE, length)
    for offset in range(0, 8 * length, 32):  # writing past the newest object is harmless
        store(found + at.FIELDS + offset, value)
        store(found + at.FIELDS + offset + 8, value)
        store(found + at.FIELDS + offset + 16, value)
        store(found + at.FIELDS + offset + 24, value)
    return found + SEQUENCE


def repeated(seq: Tagged, times: int) -> Tagged:
    guard_length(times)
    length = size(seq) * times if times > 0 else 0
    guard_length(length)
    found = new_sequence(kind_of(seq) | unordered_flag(seq), length, length)
    for offset in range(0, 8 * length, 8 * size(seq)):
        copy_blocks(items(found) + offset, items(seq), size(seq))
    return found


@inline
def append_all_unchecked(seq: Tagged, values: Tagged) -> None:
    """`seq` must be the newest object, and have enough capacity."""
    copy_blocks(items(seq) + 8 * size(seq), items(values), size(values))
    store(seq - SEQUENCE, (header(seq) | unordered_flag(values)) + (size(values) << 32))


@inline
def append_unchecked(seq: Tagged, value: Tagged) -> None:
    store(items(seq) + 8 * size(seq), value)
    store(seq - SEQUENCE, header(seq) + at.ONE_MORE)


@inline
def next_slot(seq: Tagged, length: int) -> Address[Tagged]:
    """The address of the item at `length`, in a list whose stored length is not up to date."""
    if length == load(seq - SEQUENCE + at.CAPACITY):
        resize(seq, length)
        enlarge(seq, at.ITEMS)
    return items(seq) + 8 * length


def extend(seq: Tagged, values: Tagged) -> Tagged:
    if kind_of(values) == at.GENERATOR:  # it may read the list while that grows
        begin_consuming(values)
        each = resume(values)
        while each != at.ABSENT:
            append(seq, each)
            each = resume(values)
        set_flags(seq, header(values) & at.UNORDERED)
        return at.NONE
    more = as_sequence(values)
    set_flags(seq, unordered_flag(more))
    for index in range(size(more)):
        append(seq, item(more, index))
    return at.NONE


@raising
def checked_index(seq: Tagged, index: Tagged) -> int:
    """Resolves a negative index."""
    guard_order(seq)
    pos = as_int(index)
    pos += size(seq) if pos < 0 else 0
    if not 0 <= pos < size(seq):
        raise IndexError
    return pos


@raising
@inline
def unpacked(value: Tagged, length: int) -> Address[Tagged]:
    """The address of the items, of which there must be exactly `length`."""
    seq = value if likely(is_indexable(value)) else _as_ordered_slow(value)
    if size(seq) != length:
        guard(seq == value)  # Python would have read less of an iterator
        raise ValueError
    return items(seq)


def _as_ordered_slow(value: Tagged) -> Tagged:
    return as_ordered(value)


@inline
def _bound(given: Tagged, length: int, default: int, lowest: int) -> int:
    if given == at.NONE:
        return default
    pos = as_int(given)
    pos += length if pos < 0 else 0
    return lowest if pos < 0 else length + lowest if pos >= length else pos


@inline
def part_of(seq: Tagged, start: Tagged, stop: Tagged) -> Tagged:
    """A slice, as a tuple that shares the sequence's storage."""
    first, last = _bound(start, size(seq), 0, 0), _bound(stop, size(seq), size(seq), 0)
    part = allocate(at.FIELDS)
    store(part, at.TUPLE | ((last - first if last > first else 0) << 32))
    store(part + at.ITEMS, items(seq) + 8 * first)
    return part + SEQUENCE


@inline
def part_of_list(seq: Tagged, start: Tagged, stop: Tagged) -> Tagged:
    """A slice as a new list, without the cost of `part_of` and a copy."""
    first, last = _bound(start, size(seq), 0, 0), _bound(stop, size(seq), size(seq), 0)
    length = last - first if last > first else 0
    found = new_sequence(at.LIST, length, length)
    copy_blocks(items(found), items(seq) + 8 * first, length)
    return found


def sliced(seq: Tagged, start: Tagged, stop: Tagged, step: Tagged) -> Tagged:
    kind, length = kind_of(seq), size(seq)
    guard_order(seq)
    stride = 1 if step == at.NONE else as_int(step)
    guard(stride)
    if stride > 0:
        first, last = _bound(start, length, 0, 0), _bound(stop, length, length, 0)
    else:
        first, last = _bound(start, length, length - 1, -1), _bound(stop, length, -1, -1)
    if stride == 1:
        return copied_as(kind, part_of(seq, start, stop))
    found, length = new_sequence(kind, 0, length // (stride if stride > 0 else -stride) + 1), 0
    while first < last if stride > 0 else first > last:
        store(items(found) + 8 * length, item(seq, first))
        first, length = first + stride, length + 1
    resize(found, length)
    return found


def new_range(number: int, last: int, stride: int) -> Tagged:
    """Materialises a range."""
    found = new_list()
    while number < last if stride > 0 else number > last:
        append(found, tagged(number))
        number += stride
    set_flags(retag_as_tuple(found), at.RANGE)
    return found


@raising
@inline
def _position(seq: Tagged, value: Tagged) -> int:
    pos = find(seq, value)
    if pos < 0:
        raise ValueError
    return pos


@raising
def index_of(seq: Tagged, value: Tagged) -> Tagged:
    guard_order(seq)
    return tagged(_position(seq, value))


def count_of(seq: Tagged, value: Tagged) -> Tagged:
    use_fuel(size(seq))
    found = 0
    for index in range(size(seq)):
        found += equal(item(seq, index), value)
    return tagged(found)


def close_gap(array: Address[Tagged], pos: int, length: int) -> None:
    use_fuel(length)
    for address in addresses(array + 8 * pos, array + 8 * (length - 1), 8):
        store(address, load(address + 8))


@raising
def pop_at(seq: Tagged, index: Tagged) -> Tagged:
    pos = checked_index(seq, index)
    found = item(seq, pos)
    if pos:
        close_gap(items(seq), pos, size(seq))
    else:
        store(seq - SEQUENCE + at.ITEMS, items(seq) + 8)
        store(seq - SEQUENCE + at.CAPACITY, load(seq - SEQUENCE + at.CAPACITY) - 1)
    resize(seq, size(seq) - 1)
    return found


@inline
def guard_removable(seq: Tagged, pos: int, value: Tagged) -> None:
    """In a list of unknown order, any equal item may be the first."""
    if header(seq) & at.UNORDERED and kind_of(seq) not in (at.SET, at.FROZENSET):
        _guard_equals_alike(seq, pos, value)


def _guard_equals_alike(seq: Tagged, pos: int, value: Tagged) -> None:
    for index in range(pos + 1, size(seq)):
        if equal(item(seq, index), value):
            guard_interchangeable(item(seq, index), item(seq, pos))


@raising
def remove(seq: Tagged, value: Tagged) -> Tagged:
    pos = _position(seq, value)
    guard_removable(seq, pos, value)
    close_gap(items(seq), pos, size(seq))
    resize(seq, size(seq) - 1)
    return at.NONE


def insert(seq: Tagged, index: Tagged, value: Tagged) -> Tagged:
    pos = _bound(tagged(as_int(index)), size(seq), 0, 0)
    use_fuel(size(seq))
    append(seq, value)
    address = items(seq) + 8 * (size(seq) - 1)
    while address > items(seq) + 8 * pos:
        store(address, load(address - 8))
        address -= 8
    store(address, value)
    return at.NONE


def take_storage(seq: Tagged, fresh: Tagged) -> Tagged:
    """Gives a list the storage of a new one."""
    store(seq - SEQUENCE, header(fresh))
    store(seq - SEQUENCE + at.ITEMS, items(fresh))
    store(seq - SEQUENCE + at.CAPACITY, load(fresh - SEQUENCE + at.CAPACITY))
    return at.NONE


@raising
def with_item(values: Tagged, index: Tagged, value: Tagged) -> Tagged:
    """A tuple of the values, with the one at `index` replaced."""
    seq = as_sequence(values)
    pos = untagged(index)
    if not (index & 1 and is_indexable(seq) and 0 <= pos < size(seq)):
        pos = checked_index(seq, index)
    found = new_fields(at.TUPLE, size(seq))
    copy_blocks(found + at.FIELDS, items(seq), size(seq))
    store(found + at.FIELDS + 8 * pos, value)
    return found + SEQUENCE


@raising
def without_item(values: Tagged, value: Tagged) -> Tagged:
    seq = as_sequence(values)
    pos = _position(seq, value)
    guard_removable(seq, pos, value)
    found = new_fields(at.TUPLE | unordered_flag(seq), size(seq) - 1)
    copy_blocks(found + at.FIELDS, items(seq), pos)
    copy_blocks(found + at.FIELDS + 8 * pos, items(seq) + 8 * (pos + 1), size(seq) - 1 - pos)
    return found + SEQUENCE
