"""Lengths, membership, items and slices of any container."""

from cardproof.native import layout as at
from cardproof.native.layout import ROW
from cardproof.native.runtime.comparing import find, need_order
from cardproof.native.runtime.dicts import discard, place_of, set_value, value_of
from cardproof.native.runtime.instructions import inline, is_below, likely, load8, load16, store
from cardproof.native.runtime.keys import remembered
from cardproof.native.runtime.memory import (
    class_of,
    header,
    insist,
    item,
    items,
    kind_of,
    new_fields,
    size,
    tagged,
    truth,
)
from cardproof.native.runtime.operators import pair_by_host
from cardproof.native.runtime.rows import (
    NOT_INDEXED,
    as_row,
    become,
    joined,
    part_of,
    part_of_list,
    place_in,
    pop_at,
    sliced,
)


@inline
def length(value: int) -> int:
    return (
        tagged(size(value))
        if likely(value & 7 == ROW and load8(value - ROW) < at.STALE)
        else _other_length(value)
    )


def _other_length(value: int) -> int:
    return tagged(header(value) >> 32) if kind_of(value) == at.STRING else remembered(at.LENGTH, value)


def contains(container: int, value: int) -> bool:
    if container & 7 != ROW:
        return truth(pair_by_host(at.CONTAINS, container, value))
    kind = kind_of(container)
    if kind <= at.LIST or kind == at.RANGE or header(container) & (at.PAIRS | at.OF_VALUES):
        return find(container, value) >= 0
    insist(kind < at.STALE)
    return place_of(container, value) >= 0


@inline
def get_item(container: int, key: int) -> int:
    if likely(key & 1 and container & 7 == ROW and load16(container - ROW) & NOT_INDEXED == 0):
        place = (key >> 1) + (size(container) if key < 0 else 0)
        if likely(is_below(place, size(container))):
            return item(container, place)
    return _other_item(container, key)


def _other_item(container: int, key: int) -> int:
    kind = kind_of(container)
    if kind == at.DICT:
        return value_of(container, key)
    if container & 7 != ROW:
        return pair_by_host(at.GET_ITEM, container, key)
    insist(kind <= at.LIST or kind == at.RANGE)
    return item(container, place_in(container, key))


@inline
def get_slice(container: int, start: int, stop: int, step: int) -> int:
    if likely(step == at.NONE and container & 7 == ROW and load16(container - ROW) == at.TUPLE):
        return part_of(container, start, stop)
    return _other_slice(container, start, stop, step)


def _other_slice(container: int, start: int, stop: int, step: int) -> int:
    if step == at.NONE and container & 7 == ROW and load16(container - ROW) == at.LIST:
        return part_of_list(container, start, stop)
    if container & 7 == ROW:
        insist(kind_of(container) <= at.LIST or kind_of(container) == at.RANGE)
        return sliced(container, start, stop, step)
    bounds = new_fields(at.TUPLE, 3)
    store(bounds + at.FIELDS, start)
    store(bounds + at.FIELDS + 8, stop)
    store(bounds + at.FIELDS + 16, step)
    return pair_by_host(at.SLICE, container, bounds + ROW)


def set_item(container: int, key: int, value: int) -> None:
    if kind_of(container) == at.DICT:
        set_value(container, key, value)
    else:
        insist(kind_of(container) == at.LIST)
        store(items(container) + 8 * place_in(container, key), value)


def set_slice(container: int, start: int, stop: int, values: int) -> None:
    insist(kind_of(container) == at.LIST)
    need_order(container)
    before = sliced(container, at.NONE, 1 if start == at.NONE else start, at.NONE)
    gone = size(before) + size(sliced(container, start, stop, at.NONE))
    after = sliced(container, tagged(gone), at.NONE, at.NONE)
    become(container, joined(at.LIST, joined(at.LIST, before, as_row(values)), after))


def delete_item(container: int, key: int) -> None:
    if kind_of(container) == at.DICT:
        insist(discard(container, key) or class_of(container) == at.COUNTER_CLASS)
    else:
        insist(kind_of(container) == at.LIST)
        pop_at(container, key)
