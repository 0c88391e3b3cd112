"""`len`, `in`, subscripts and slices, for any container."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import equal, find, guard_order
from cardproof.jit.runtime.dicts import discard, key_index, note_resize, set_value, value_of
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    Upcall,
    inline,
    is_below,
    likely,
    load8,
    load16,
    raising,
    store,
    tagged,
    untagged,
)
from cardproof.jit.runtime.iteration import advance
from cardproof.jit.runtime.memo import ask_about, ask_about_all
from cardproof.jit.runtime.memory import (
    class_of,
    guard,
    header,
    item,
    items,
    kind_of,
    new_fields,
    size,
)
from cardproof.jit.runtime.sequences import (
    NOT_INDEXED,
    as_sequence,
    checked_index,
    joined,
    part_of,
    part_of_list,
    pop_at,
    sliced,
    take_storage,
)
from cardproof.jit.words import Tagged

_own_length, _own_contains, _own_item, _own_set_item = map(Upcall, ("length", "contains", "item", "set_item"))


@inline
def length(value: Tagged) -> Tagged:
    return (
        tagged(size(value))
        if likely(value & 7 == SEQUENCE and load8(value - SEQUENCE) < at.STALE)
        else _other_length(value)
    )


def _other_length(value: Tagged) -> Tagged:
    if SPECIAL_METHODS and kind_of(value) == at.RECORD:
        return _own_length(value)
    if kind_of(value) == at.STRING:
        return tagged(header(value) >> 32)
    return ask_about(at.LENGTH, value, at.NULL, at.NULL)


@inline
def contains(container: Tagged, value: Tagged) -> bool:
    if container & 7 == at.ATOM:
        return ask_about(at.CONTAINS, container, value, at.NULL) == at.TRUE
    return _other_contains(container, value)


def _other_contains(container: Tagged, value: Tagged) -> bool:
    if SPECIAL_METHODS and kind_of(container) == at.RECORD:
        return _own_contains(container, value) == at.TRUE
    if container & 7 != SEQUENCE:
        return ask_about(at.CONTAINS, container, value, at.NULL) == at.TRUE
    kind = kind_of(container)
    if kind <= at.LIST or kind in (at.DEQUE, at.RANGE) or header(container) & (at.PAIRS | at.OF_VALUES):
        return find(container, value) >= 0
    if kind == at.GENERATOR:
        each = advance(container)
        while each != at.ABSENT and not equal(each, value):
            each = advance(container)
        return each != at.ABSENT
    guard(kind < at.STALE)
    return key_index(container, value) >= 0


@raising
@inline
def get_item(container: Tagged, key: Tagged) -> Tagged:
    if likely(key & 1 and container & 7 == SEQUENCE and load16(container - SEQUENCE) & NOT_INDEXED == 0):
        pos = untagged(key) + (size(container) if key.bits < 0 else 0)
        if likely(is_below(pos, size(container))):
            return item(container, pos)
    if container & 7 == SEQUENCE and load8(container - SEQUENCE) == at.DICT:
        return value_of(container, key)
    return _other_item(container, key)


@raising
def _other_item(container: Tagged, key: Tagged) -> Tagged:
    kind = kind_of(container)
    if SPECIAL_METHODS and kind == at.RECORD:
        return _own_item(container, key)
    if container & 7 != SEQUENCE:
        return ask_about(at.GET_ITEM, container, key, at.NULL)
    guard(kind <= at.LIST or kind in (at.DEQUE, at.RANGE))
    return item(container, checked_index(container, key))


@inline
def get_slice(container: Tagged, start: Tagged, stop: Tagged, step: Tagged) -> Tagged:
    if likely(step == at.NONE and container & 7 == SEQUENCE and load16(container - SEQUENCE) == at.TUPLE):
        return part_of(container, start, stop)
    return _other_slice(container, start, stop, step)


def _other_slice(container: Tagged, start: Tagged, stop: Tagged, step: Tagged) -> Tagged:
    if step == at.NONE and container & 7 == SEQUENCE and load16(container - SEQUENCE) == at.LIST:
        return part_of_list(container, start, stop)
    if container & 7 == SEQUENCE:
        guard(kind_of(container) <= at.LIST or kind_of(container) == at.RANGE)
        return sliced(container, start, stop, step)
    guard(kind_of(container) != at.RECORD)
    if step == at.NONE:
        return ask_about(at.SLICE, container, start, stop)
    bounds = new_fields(at.TUPLE, 4)
    store(bounds + at.FIELDS, container)
    store(bounds + at.FIELDS + 8, start)
    store(bounds + at.FIELDS + 16, stop)
    store(bounds + at.FIELDS + 24, step)
    return ask_about_all(at.SLICE, bounds + SEQUENCE)


@raising
def set_item(container: Tagged, key: Tagged, value: Tagged) -> None:
    if kind_of(container) == at.DICT:
        set_value(container, key, value)
    elif SPECIAL_METHODS and kind_of(container) == at.RECORD:
        _own_set_item(container, key, value)
    else:
        guard(kind_of(container) in (at.LIST, at.DEQUE))
        store(items(container) + 8 * checked_index(container, key), value)


def set_slice(container: Tagged, start: Tagged, stop: Tagged, values: Tagged) -> None:
    guard(kind_of(container) == at.LIST)
    guard_order(container)
    before = sliced(container, at.NONE, at.ZERO if start == at.NONE else start, at.NONE)
    gone = size(before) + size(sliced(container, start, stop, at.NONE))
    after = sliced(container, tagged(gone), at.NONE, at.NONE)
    take_storage(container, joined(at.LIST, joined(at.LIST, before, as_sequence(values)), after))


@raising
def delete_item(container: Tagged, key: Tagged) -> None:
    kind = kind_of(container)
    if kind != at.DICT:
        guard(kind in (at.LIST, at.DEQUE))
        pop_at(container, key)
        if kind == at.DEQUE:
            note_resize(container)
    elif not discard(container, key) and class_of(container) != at.COUNTER_CLASS:
        raise KeyError
