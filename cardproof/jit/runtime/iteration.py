"""Iteration."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import guard_order
from cardproof.jit.runtime.dicts import keys_of
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    high_level,
    inline,
    likely,
    load,
    store,
    successor,
    tagged,
    untagged,
)
from cardproof.jit.runtime.memory import (
    allocate,
    allocate_zeros,
    guard,
    header,
    item,
    kind_of,
    new_fields,
    set_flags,
    size,
    unordered_flag,
    use_fuel,
)
from cardproof.jit.runtime.sequences import (
    append,
    as_int,
    as_ordered,
    as_sequence,
    begin_consuming,
    is_indexable,
    new_list,
    own_iterator,
    resume,
)
from cardproof.jit.words import Address, Tagged


@inline
def cursor(value: Tagged) -> Tagged:
    """Returns a generator, or a sequence that reflects later changes to the iterable."""
    return value if likely(value & 7 == SEQUENCE and header(value) & 0xFE == 0) else _other_cursor(value)


def _other_cursor(value: Tagged) -> Tagged:
    if SPECIAL_METHODS and kind_of(value) == at.RECORD:
        value = own_iterator(value)
    if kind_of(value) in (at.SET, at.DICT, at.DEQUE):
        return keys_of(value)
    if kind_of(value) == at.GENERATOR:
        begin_consuming(value)
    return value if value & 7 == SEQUENCE else as_sequence(value)


@inline
def has_ended(source: Tagged) -> bool:
    """For a cursor with no stored items left: True if it is exhausted, False if it must be resumed."""
    return header(source) & 0xFF < at.STALE


@high_level
@inline
def fetch(source: Tagged, index: Tagged) -> Tagged:
    return (
        _in_order(source, item(source, untagged(index)))
        if untagged(index) < size(source)
        else _fetch_on(source, index)
    )


def _fetch_on(source: Tagged, index: Tagged) -> Tagged:
    if has_ended(source):
        return at.ABSENT
    return _in_order(source, resume(source)) if untagged(index) else advance(source)


@inline
def _in_order(source: Tagged, found: Tagged) -> Tagged:
    guard_order(source)
    return found


def advance(generator: Tagged) -> Tagged:
    """`next`, which returns ABSENT at the end."""
    guard(kind_of(generator) == at.GENERATOR)
    begin_consuming(generator)
    return _in_order(generator, resume(generator))


@inline
def new_frame(length: int, code: int, parent: Address[int]) -> Address[int]:
    """Allocates a generator's frame."""
    start = allocate_zeros(length)
    store(start, at.GENERATOR | at.ALWAYS_TRUE)
    store(start + at.CODE, code)
    store(start + at.PARENT, parent)
    return start


@inline
def is_before_stop(number: int, stop: int, step: int) -> bool:
    return number < stop if step > 0 else number > stop


@inline
def use_fuel_for_range(start: int, stop: int, step: int) -> None:
    steps = (stop - start) // step
    use_fuel(steps if steps > 0 else 0)


@inline
def as_index(number: Tagged) -> Tagged:
    guard(as_int(number) < 1 << 60)
    return tagged(as_int(number))


@inline
def slot(seq: Tagged, index: Tagged) -> Tagged:
    """An unchecked subscript, for lists of a fixed length that are private to the stdlib."""
    return load(seq - SEQUENCE + at.LIST_ITEMS + 8 * untagged(index))


@high_level
@inline
def set_slot(seq: Tagged, index: Tagged, value: Tagged) -> None:
    store(seq - SEQUENCE + at.LIST_ITEMS + 8 * untagged(index), value)


@inline
def is_generator(value: Tagged) -> bool:
    return kind_of(value) == at.GENERATOR


@inline
def is_matched_as_sequence(value: Tagged) -> bool:
    return is_indexable(value) or _is_unusual_sequence(value)


def _is_unusual_sequence(value: Tagged) -> bool:
    is_sequence = kind_of(value) <= at.LIST or kind_of(value) in (at.DEQUE, at.RANGE)
    if is_sequence:
        guard_order(value)
    return is_sequence


def reversible(value: Tagged) -> Tagged:
    guard(kind_of(value) not in (at.SET, at.FROZENSET, at.GENERATOR, at.RECORD))
    return as_ordered(cursor(value))


@high_level
def choices(values: Tagged, number: Tagged, stride: Tagged) -> Tagged:
    """A list of all combinations: without replacement if `stride` is 1, and with it if `stride` is 0."""
    pool, wanted, gap = as_sequence(values), as_int(number), untagged(stride)
    guard(0 <= wanted < at.MAX_ITEMS)
    if not wanted:
        return at.ONE_EMPTY
    found, positions = new_list(), allocate(8 * wanted + 8)
    set_flags(found, unordered_flag(pool))
    if size(pool) == 0 or wanted * gap > size(pool):
        return found
    for index in range(wanted):
        store(positions + 8 * index, index * gap)
    while True:
        chosen = new_fields(at.TUPLE | (unordered_flag(pool) if wanted > 1 else 0), wanted)
        for index in range(wanted):
            store(chosen + at.FIELDS + 8 * index, item(pool, load(positions + 8 * index)))
        append(found, chosen + SEQUENCE)
        last = wanted - 1
        while last >= 0 and load(positions + 8 * last) == size(pool) - 1 - (wanted - 1 - last) * gap:
            last -= 1
        if last < 0:
            return found
        first = load(positions + 8 * last) + 1
        for index in range(last, wanted):
            store(positions + 8 * index, first + (index - last) * gap)


@high_level
@inline
def next_index(index: Tagged) -> Tagged:
    return successor(index)
