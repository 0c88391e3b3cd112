"""Copies objects: for the `copy` module, into the cache, and into the kept area."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import OBJECT, SEQUENCE
from cardproof.jit.runtime.dicts import copied_table
from cardproof.jit.runtime.indexes import drop_index
from cardproof.jit.runtime.instructions import addresses, inline, load, read, store, write
from cardproof.jit.runtime.memory import (
    allocate_cached,
    allocate_kept,
    as_fields,
    bail_out,
    copied_as,
    copy_blocks,
    freeze,
    guard,
    header,
    is_cache_full,
    is_mutable,
    items,
    kind_of,
    lasting_factory,
    new_fields,
    size,
)
from cardproof.jit.words import Address, Tag, Tagged

_IN_POOL, _KEPT, _CACHED = range(3)  # destinations


def shallow_copy(value: Tagged) -> Tagged:
    kind = kind_of(value)
    if kind == at.INTERNED:
        write(at.HAS_COPIED, 1)
    if value & at.SIMPLE or kind in (at.FLOAT, at.MIXED):
        return value
    if kind == at.LIST:
        return copied_as(at.LIST, value)
    if at.SET <= kind <= at.DEQUE:
        return copied_table(value)
    guard(kind in (at.TUPLE, at.RANGE, at.RECORD))
    seq = as_fields(value)
    found = new_fields(header(value) & 0xFFFFFFFF & ~at.FROZEN, size(seq))
    copy_blocks(found + at.FIELDS, items(seq), size(seq))
    return found + Tag(value & 7)


def copy_of_set(value: Tagged) -> Tagged:
    return copied_table(value) if kind_of(value) == at.SET else value


@inline
def _room(size: int, where: int) -> Address[int]:
    return allocate_kept(size) if where == _KEPT else allocate_cached(size)


def _durable_copy(value: Tagged, where: int) -> Tagged:
    if kind_of(value) == at.FLOAT:
        found = _room(16, where)
        store(found, header(value))
        store(found + at.FLOAT_BITS, load(value - OBJECT + at.FLOAT_BITS))
        return found + OBJECT
    kind, seq = kind_of(value), as_fields(value)
    guard(kind <= at.RANGE or kind == at.RECORD)
    head = at.FIELDS if kind in (at.TUPLE, at.RECORD) else at.TABLE_ITEMS
    found = _room(head + (16 if kind == at.DICT else 8) * size(seq), where)
    store(found, header(value))
    store(found + at.ITEMS, found + head)
    _copy_words(found + head, items(seq), size(seq))
    if at.SET <= kind <= at.DEQUE:
        store(found + at.FACTORY, lasting_factory(seq))
        store(found + at.CAPACITY, size(seq))
        drop_index(found + SEQUENCE)
    if kind == at.DICT:
        store(found + at.VALUES, found + head + 8 * size(seq))
        _copy_words(load(found + at.VALUES), load(seq - SEQUENCE + at.VALUES), size(seq))
    return found + Tag(value & 7)


def _copy_words(target: Address[Tagged], source: Address[Tagged], words: int) -> None:
    for offset in range(0, 8 * words, 8):
        store(target + offset, load(source + offset))


def _copy(value: Tagged, where: int) -> Tagged:
    """A deep copy that preserves aliasing within the value."""
    if where and (value & at.SIMPLE or value.bits < read(at.POOL_START)):
        return value
    if where == _KEPT and value.bits >= read(at.KEPT):
        return value
    met = read(at.MUTABLES)
    for index in range(met if is_mutable(value) else 0):
        if load(at.MUTABLES_SEEN + 16 * index) == value:
            return load(at.MUTABLES_SEEN + 16 * index + 8)
    found = _durable_copy(value, where) if where else shallow_copy(value)
    if is_mutable(value):
        if met == at.MAX_MUTABLES:
            bail_out(Reason.TOO_LARGE)
        store(at.MUTABLES_SEEN + 16 * met, value)
        store(at.MUTABLES_SEEN + 16 * met + 8, found)
        write(at.MUTABLES, met + 1)
    if found & 7 == SEQUENCE or kind_of(found) == at.RECORD:
        seq = as_fields(found)
        _copy_each(items(seq), size(seq), where)
        if kind_of(found) == at.DICT:
            _copy_each(load(seq - SEQUENCE + at.VALUES), size(seq), where)
    return found


def _copy_each(first: Address[Tagged], length: int, where: int) -> None:
    for address in addresses(first, first + 8 * length, 8):
        if not load(address) & at.SIMPLE:
            store(address, _copy(load(address), where))


def deep_copy(value: Tagged) -> Tagged:
    write(at.MUTABLES, 0)
    write(at.HAS_COPIED, 1)
    return _copy(value, _IN_POOL)


def keep(value: Tagged) -> Tagged:
    write(at.MUTABLES, 0)
    return _copy(value, _KEPT)


@inline
def cached_result(entry: Address[Tagged]) -> Tagged:
    return load(entry) if entry else at.NULL


def cache_result(entry: Address[Tagged], result: Tagged) -> Tagged:
    freeze(result)
    if not entry or is_cache_full():
        return result
    write(at.MUTABLES, 0)
    store(entry, _copy(result, _CACHED))
    return load(entry)
