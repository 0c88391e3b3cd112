"""Tuples and lists."""

from cardproof.native import layout as at
from cardproof.native.layout import ROW
from cardproof.native.runtime.comparing import equal, find, need_order, plain
from cardproof.native.runtime.instructions import call_with_one, inline, likely, load, seldom, store
from cardproof.native.runtime.keys import remembered
from cardproof.native.runtime.memory import (
    allocate,
    burn,
    flag,
    give_up,
    header,
    insist,
    item,
    items,
    kind_of,
    new_fields,
    note_effect,
    resize,
    size,
    spill,
    tagged,
)
from cardproof.native.setbacks import Reason

NOT_INDEXED = 0xFE | at.UNORDERED  # no bit of this is in the header of a tuple or a list in known order


@inline
def whole(value: int) -> int:
    """As a machine number."""
    return (value if likely(value & 1) else _plain_number(value)) >> 1


@seldom
def _plain_number(value: int) -> int:
    insist(plain(value) & 1)
    return plain(value)


@inline
def is_sequence(value: int) -> bool:
    return value & 7 == ROW and header(value) & NOT_INDEXED == 0


@inline
def new_row(head: int, length: int, capacity: int) -> int:
    """A list, or a tuple that is filled as one."""
    start = allocate(at.VIEWS + 8 * capacity)
    store(start, head | (length << 32))
    store(start + at.ITEMS, start + at.VIEWS)
    store(start + at.CAPACITY, capacity)
    return start + ROW


@inline
def new_list() -> int:
    return new_row(at.LIST, 0, 13)


@inline
def append(row: int, value: int) -> int:
    length = size(row)
    if length == load(row - ROW + at.CAPACITY):
        enlarge(row, at.ITEMS)
    store(items(row) + 8 * length, value)
    store(row - ROW, header(row) + at.ONE_MORE)
    return at.NONE


@seldom
def enlarge(row: int, array: int) -> None:
    need_room(size(row))
    capacity = 2 * size(row) + 8
    start = allocate(8 * capacity)
    spill(start, load(row - ROW + array), size(row))
    store(row - ROW + array, start)
    store(row - ROW + at.CAPACITY, capacity)


@inline
def need_room(length: int) -> None:
    if length > at.MOST_ITEMS:
        give_up(Reason.ROOM)


@inline
def sealed(fresh: int) -> int:
    """A list that nothing else refers to, as a tuple."""
    store(fresh - ROW, header(fresh) & ~0xFF)
    return fresh


@inline
def disorder_of(row: int) -> int:
    return header(row) & at.UNORDERED if size(row) > 1 else 0


def resume(generator: int) -> int:
    insist(kind_of(generator) == at.GENERATOR)
    return call_with_one(load(generator - ROW + at.CODE), generator - ROW)


@inline
def take_up(generator: int) -> None:
    """Before a consumer's first item. If another has had some, it matters which of them came first."""
    if load(generator - ROW + at.RESUME_AT):
        need_order(generator)
        note_effect()


@inline
def as_row(value: int) -> int:
    """The items of any iterable, perhaps in its own storage."""
    return value if likely(value & 7 == ROW and header(value) & 0xFF < at.STALE) else _drained(value)


def _drained(value: int) -> int:
    if value & 7 != ROW:
        return remembered(at.CHARACTERS, value)
    insist(kind_of(value) == at.GENERATOR)
    found = new_list()
    extend(found, value)
    return found


@inline
def as_ordered(value: int) -> int:
    row = as_row(value)
    need_order(row)
    return row


def copied_as(kind: int, row: int) -> int:
    length = size(row)
    found = new_row(kind | disorder_of(row), length, length + 1)
    spill(items(found), items(row), length)
    return found


@inline
def as_list(value: int) -> int:
    return copied_as(at.LIST, as_row(value))


@inline
def as_tuple(value: int) -> int:
    is_one = value & 7 == ROW and header(value) & 0xFF00FF == at.TUPLE
    return value if is_one else copied_as(at.TUPLE, as_row(value))


@inline
def joined_tuples(one: int, other: int) -> int:
    """`joined` for plain tuples in known order, which are common enough to be worth a shorter way."""
    if not size(one) or not size(other):
        return one if size(one) else other
    need_room(size(one) + size(other))
    found = new_fields(at.TUPLE, size(one) + size(other))
    spill(found + at.FIELDS, items(one), size(one))
    spill(found + at.FIELDS + 8 * size(one), items(other), size(other))
    return found + ROW


def joined(kind: int, one: int, other: int) -> int:
    length = size(one) + size(other)
    need_room(length)
    found = new_row(kind | disorder_of(one) | disorder_of(other), length, length)
    spill(items(found), items(one), size(one))
    spill(items(found) + 8 * size(one), items(other), size(other))
    return found


@inline
def copies_of(value: int, times: int) -> int:
    """`(value,) * times`."""
    length = whole(times) if whole(times) > 0 else 0
    need_room(length)
    found = new_fields(at.TUPLE, length)
    for offset in range(0, 8 * length, 32):  # what is written past its end is free
        store(found + at.FIELDS + offset, value)
        store(found + at.FIELDS + offset + 8, value)
        store(found + at.FIELDS + offset + 16, value)
        store(found + at.FIELDS + offset + 24, value)
    return found + ROW


def repeated(row: int, times: int) -> int:
    need_room(times)
    length = size(row) * times if times > 0 else 0
    need_room(length)
    found = new_row(kind_of(row) | disorder_of(row), length, length)
    for offset in range(0, 8 * length, 8 * size(row)):
        spill(items(found) + offset, items(row), size(row))
    return found


@inline
def put_down(row: int, values: int) -> None:
    """Into the newest row, which has room."""
    spill(items(row) + 8 * size(row), items(values), size(values))
    store(row - ROW, (header(row) | disorder_of(values)) + (size(values) << 32))


@inline
def put_one_down(row: int, value: int) -> None:
    store(items(row) + 8 * size(row), value)
    store(row - ROW, header(row) + at.ONE_MORE)


@inline
def room_at(row: int, length: int) -> int:
    """The address after so many items of a list whose length is not yet stored."""
    if length == load(row - ROW + at.CAPACITY):
        resize(row, length)
        enlarge(row, at.ITEMS)
    return items(row) + 8 * length


def extend(row: int, values: int) -> int:
    if kind_of(values) == at.GENERATOR:  # it may read the list as that grows
        take_up(values)
        each = resume(values)
        while each != at.ABSENT:
            append(row, each)
            each = resume(values)
        flag(row, header(values) & at.UNORDERED)
        return at.NONE
    more = as_row(values)
    flag(row, disorder_of(more))
    for index in range(size(more)):
        append(row, item(more, index))
    return at.NONE


def place_in(row: int, index: int) -> int:
    """Of an item that must be there."""
    need_order(row)
    place = whole(index)
    place += size(row) if place < 0 else 0
    insist(0 <= place < size(row))
    return place


@inline
def unpacked(value: int, length: int) -> int:
    """The address of just so many items."""
    row = value if likely(is_sequence(value)) else _unusual_row(value)
    insist(size(row) == length)
    return items(row)


def padded(given: int, required: int, defaults: int) -> int:
    """Starred arguments, and the defaults of the parameters that they leave out."""
    insist(size(given) >= required)
    return joined(at.TUPLE, given, sliced(defaults, tagged(size(given) - required), at.NONE, at.NONE))


def _unusual_row(value: int) -> int:
    return as_ordered(value)


@inline
def _bound(given: int, length: int, default: int, lowest: int) -> int:
    if given == at.NONE:
        return default
    place = whole(given)
    place += length if place < 0 else 0
    return lowest if place < 0 else length + lowest if place >= length else place


@inline
def part_of(row: int, start: int, stop: int) -> int:
    """A tuple that shares the row's items."""
    first, last = _bound(start, size(row), 0, 0), _bound(stop, size(row), size(row), 0)
    part = allocate(at.FIELDS)
    store(part, at.TUPLE | ((last - first if last > first else 0) << 32))
    store(part + at.ITEMS, items(row) + 8 * first)
    return part + ROW


@inline
def part_of_list(row: int, start: int, stop: int) -> int:
    """A copy of `part_of`, without the cost of making that first."""
    first, last = _bound(start, size(row), 0, 0), _bound(stop, size(row), size(row), 0)
    length = last - first if last > first else 0
    found = new_row(at.LIST, length, length)
    spill(items(found), items(row) + 8 * first, length)
    return found


def sliced(row: int, start: int, stop: int, step: int) -> int:
    kind, length = kind_of(row), size(row)
    need_order(row)
    stride = 1 if step == at.NONE else whole(step)
    insist(stride)
    if stride > 0:
        first, last = _bound(start, length, 0, 0), _bound(stop, length, length, 0)
    else:
        first, last = _bound(start, length, length - 1, -1), _bound(stop, length, -1, -1)
    if stride == 1:
        return copied_as(kind, part_of(row, start, stop))
    found, length = new_row(kind, 0, length // (stride if stride > 0 else -stride) + 1), 0
    while first < last if stride > 0 else first > last:
        store(items(found) + 8 * length, item(row, first))
        first, length = first + stride, length + 1
    resize(found, length)
    return found


def new_range(number: int, last: int, stride: int) -> int:
    """From machine numbers."""
    found = new_list()
    while number < last if stride > 0 else number > last:
        append(found, tagged(number))
        number += stride
    flag(sealed(found), at.RANGE)
    return found


def index_of(row: int, value: int) -> int:
    need_order(row)
    place = find(row, value)
    insist(place >= 0)
    return tagged(place)


def field_at(record: int, first: int, index: int) -> int:
    return load((record & -8) + first + 8 * whole(index))


def count_of(row: int, value: int) -> int:
    burn(size(row))
    found = 0
    for index in range(size(row)):
        found += equal(item(row, index), value)
    return tagged(found)


def close_gap(array: int, place: int, length: int) -> None:
    burn(length)
    for address in range(array + 8 * place, array + 8 * (length - 1), 8):
        store(address, load(address + 8))


def pop_at(row: int, index: int) -> int:
    place = place_in(row, index)
    found = item(row, place)
    close_gap(items(row), place, size(row))
    resize(row, size(row) - 1)
    return found


def remove(row: int, value: int) -> int:
    place = find(row, value)
    insist(place >= 0)
    close_gap(items(row), place, size(row))
    resize(row, size(row) - 1)
    return at.NONE


def insert(row: int, index: int, value: int) -> int:
    place = _bound(tagged(whole(index)), size(row), 0, 0)
    burn(size(row))
    append(row, value)
    address = items(row) + 8 * (size(row) - 1)
    while address > items(row) + 8 * place:
        store(address, load(address - 8))
        address -= 8
    store(address, value)
    return at.NONE


def become(row: int, fresh: int) -> int:
    """A list takes over the storage of a new one."""
    store(row - ROW, header(fresh))
    store(row - ROW + at.ITEMS, items(fresh))
    store(row - ROW + at.CAPACITY, load(fresh - ROW + at.CAPACITY))
    return at.NONE


def with_item(values: int, index: int, value: int) -> int:
    """`put`."""
    row = as_row(values)
    place = index >> 1
    if not (index & 1 and is_sequence(row) and 0 <= place < size(row)):
        place = place_in(row, index)
    found = new_fields(at.TUPLE, size(row))
    spill(found + at.FIELDS, items(row), size(row))
    store(found + at.FIELDS + 8 * place, value)
    return found + ROW


def without_item(values: int, value: int) -> int:
    row = as_row(values)
    place = find(row, value)
    insist(place >= 0)
    found = new_fields(at.TUPLE | disorder_of(row), size(row) - 1)
    spill(found + at.FIELDS, items(row), place)
    spill(found + at.FIELDS + 8 * place, items(row) + 8 * (place + 1), size(row) - 1 - place)
    return found + ROW
