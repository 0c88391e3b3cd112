"""Copies of objects: for `copy`, and to keep a state beyond the search's next step back."""

from cardproof.compiler import layout as at
from cardproof.compiler.layout import ROW
from cardproof.compiler.runtime.dicts import copied_table
from cardproof.compiler.runtime.instructions import load, read, store, write
from cardproof.compiler.runtime.memory import (
    allocate_kept,
    as_fields,
    give_up,
    header,
    insist,
    is_mutable,
    items,
    kind_of,
    new_fields,
    size,
    spill,
)
from cardproof.compiler.runtime.rows import copied_as
from cardproof.compiler.setbacks import Reason


def shallow_copy(value: int) -> int:
    kind = kind_of(value)
    if kind == at.CARD:
        write(at.HAS_COPIED, 1)
    if value & at.SIMPLE or kind in (at.FLOAT, at.MIXED):
        return value
    if kind == at.LIST:
        return copied_as(at.LIST, value)
    if kind in (at.SET, at.FROZENSET, at.DICT):
        return copied_table(value)
    insist(kind in (at.TUPLE, at.RANGE, at.RECORD))
    row = as_fields(value)
    found = new_fields(header(value) & 0xFFFFFFFF & ~at.FROZEN, size(row))
    spill(found + at.FIELDS, items(row), size(row))
    return found + (value & 7)


def copy_of_set(value: int) -> int:
    return copied_table(value) if kind_of(value) == at.SET else value


def _kept_copy(value: int) -> int:
    if kind_of(value) == at.FLOAT:
        found = allocate_kept(16)
        store(found, header(value))
        store(found + at.PLAIN, load(value + at.PLAIN))
        return found
    kind, row = kind_of(value), as_fields(value)
    insist(kind <= at.RANGE or kind == at.RECORD)
    head = at.FIELDS if kind in (at.TUPLE, at.RECORD) else at.TABLE_SIZE
    found = allocate_kept(head + (16 if kind == at.DICT else 8) * size(row))
    store(found, header(value))
    store(found + at.ITEMS, found + head)
    _copy_words(found + head, items(row), size(row))
    if kind == at.DICT:
        store(found + at.FACTORY, load(row - ROW + at.FACTORY))
        store(found + at.VALUES, found + head + 8 * size(row))
        _copy_words(load(found + at.VALUES), load(row - ROW + at.VALUES), size(row))
    return found + (value & 7)


def _copy_words(target: int, source: int, words: int) -> None:
    for offset in range(0, 8 * words, 8):
        store(target + offset, load(source + offset))


def _copy(value: int, is_to_keep: int) -> int:
    """What the value shares within itself, the copy shares too."""
    if is_to_keep and (value & 1 or not read(at.LASTING_END) <= value < read(at.KEPT)):
        return value
    met = read(at.MUTABLES)
    for index in range(met if is_mutable(value) else 0):
        if load(at.MUTABLES_MET + 16 * index) == value:
            return load(at.MUTABLES_MET + 16 * index + 8)
    found = _kept_copy(value) if is_to_keep else shallow_copy(value)
    if is_mutable(value):
        if met == at.MOST_MUTABLES:
            give_up(Reason.ROOM)
        store(at.MUTABLES_MET + 16 * met, value)
        store(at.MUTABLES_MET + 16 * met + 8, found)
        write(at.MUTABLES, met + 1)
    if found & 7 == ROW or kind_of(found) == at.RECORD:
        row = as_fields(found)
        _copy_each(items(row), size(row), is_to_keep)
        if kind_of(found) == at.DICT:
            _copy_each(load(row - ROW + at.VALUES), size(row), is_to_keep)
    return found


def _copy_each(first: int, length: int, is_to_keep: int) -> None:
    for address in range(first, first + 8 * length, 8):
        if not load(address) & at.SIMPLE:
            store(address, _copy(load(address), is_to_keep))


def deep_copy(value: int) -> int:
    write(at.MUTABLES, 0)
    write(at.HAS_COPIED, 1)
    return _copy(value, 0)


def keep(value: int) -> int:
    write(at.MUTABLES, 0)
    return _copy(value, 1)
