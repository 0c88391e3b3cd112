"""`len`, `in`, subscripts and slices, for any container."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import find, guard_order
from cardproof.jit.runtime.dicts import discard, key_index, set_value, value_of
from cardproof.jit.runtime.instructions import (
    inline,
    is_below,
    likely,
    load8,
    load16,
    store,
    tagged,
    untagged,
)
from cardproof.jit.runtime.keys import ask_host_once
from cardproof.jit.runtime.memory import (
    class_of,
    guard,
    header,
    item,
    items,
    kind_of,
    new_fields,
    size,
    truth,
)
from cardproof.jit.runtime.operators import pair_by_host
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


@inline
def length(value: Tagged) -> Tagged:
    return (
        tagged(size(value))
        if likely(value & 7 == SEQUENCE and load8(value - SEQUENCE) < at.STALE)
        else _other_length(value)
    )


def _other_length(value: Tagged) -> Tagged:
    return tagged(header(value) >> 32) if kind_of(value) == at.STRING else ask_host_once(at.LENGTH, value)


def contains(container: Tagged, value: Tagged) -> bool:
    if container & 7 != SEQUENCE:
        return truth(pair_by_host(at.CONTAINS, container, value))
    kind = kind_of(container)
    if kind <= at.LIST or kind == at.RANGE or header(container) & (at.PAIRS | at.OF_VALUES):
        return find(container, value) >= 0
    guard(kind < at.STALE)
    return key_index(container, value) >= 0


@inline
def get_item(container: Tagged, key: Tagged) -> Tagged:
    if likely(key & 1 and container & 7 == SEQUENCE and load16(container - SEQUENCE) & NOT_INDEXED == 0):
        pos = untagged(key) + (size(container) if key.bits < 0 else 0)
        if likely(is_below(pos, size(container))):
            return item(container, pos)
    return _other_item(container, key)


def _other_item(container: Tagged, key: Tagged) -> Tagged:
    kind = kind_of(container)
    if kind == at.DICT:
        return value_of(container, key)
    if container & 7 != SEQUENCE:
        return pair_by_host(at.GET_ITEM, container, key)
    guard(kind <= at.LIST or kind == at.RANGE)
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
    bounds = new_fields(at.TUPLE, 3)
    store(bounds + at.FIELDS, start)
    store(bounds + at.FIELDS + 8, stop)
    store(bounds + at.FIELDS + 16, step)
    return pair_by_host(at.SLICE, container, bounds + SEQUENCE)


def set_item(container: Tagged, key: Tagged, value: Tagged) -> None:
    if kind_of(container) == at.DICT:
        set_value(container, key, value)
    else:
        guard(kind_of(container) == at.LIST)
        store(items(container) + 8 * checked_index(container, key), value)


def set_slice(container: Tagged, start: Tagged, stop: Tagged, values: Tagged) -> None:
    guard(kind_of(container) == at.LIST)
    guard_order(container)
    before = sliced(container, at.NONE, at.ZERO if start == at.NONE else start, at.NONE)
    gone = size(before) + size(sliced(container, start, stop, at.NONE))
    after = sliced(container, tagged(gone), at.NONE, at.NONE)
    take_storage(container, joined(at.LIST, joined(at.LIST, before, as_sequence(values)), after))


def delete_item(container: Tagged, key: Tagged) -> None:
    if kind_of(container) == at.DICT:
        guard(discard(container, key) or class_of(container) == at.COUNTER_CLASS)
    else:
        guard(kind_of(container) == at.LIST)
        pop_at(container, key)
