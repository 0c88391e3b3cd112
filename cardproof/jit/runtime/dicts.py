"""Dicts and sets, stored as arrays in the order of insertion. A set is a dict without values."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import (
    are_few_atoms,
    guard_hashable,
    guard_interchangeable,
    matches_in,
    value_at,
)
from cardproof.jit.runtime.indexes import drop_index, index_last, position_in
from cardproof.jit.runtime.instructions import (
    FACTORIES,
    Upcall,
    inline,
    likely,
    load,
    raising,
    read,
    store,
    successor,
    trailing_zeros,
)
from cardproof.jit.runtime.memory import (
    allocate,
    bail_out,
    class_of,
    copy_blocks,
    guard,
    guard_mutation,
    header,
    item,
    items,
    kind_of,
    new_fields,
    resize,
    set_flags,
    size,
    unordered_flag,
)
from cardproof.jit.runtime.sequences import (
    append,
    close_gap,
    enlarge,
    new_list,
)
from cardproof.jit.words import Address, Tagged

COUNTER = at.DICT | at.COUNTER_CLASS << at.CLASS_SHIFT
_DEFAULTDICT = at.DICT | at.DEFAULTDICT_CLASS << at.CLASS_SHIFT
_call_factory = Upcall("result_of")


@inline
def new_table(head: int, capacity: int) -> Tagged:
    start = allocate(at.TABLE_ITEMS + (16 if head & 0xFF == at.DICT else 8) * capacity)
    store(start, head)
    store(start + at.ITEMS, start + at.TABLE_ITEMS)
    store(start + at.CAPACITY, capacity)
    store(start + at.VIEWS, Address[int](0))
    store(start + at.VALUES, start + at.TABLE_ITEMS + 8 * capacity)
    store(start + at.FACTORY, at.NULL)
    drop_index(start + SEQUENCE)
    return start + SEQUENCE


@inline
def new_set() -> Tagged:
    return new_table(at.SET | at.UNORDERED, 8)


@inline
def new_dict() -> Tagged:
    return new_table(at.DICT, 8)


@inline
def new_counter() -> Tagged:
    return new_table(COUNTER, 13)


def new_defaultdict(factory: Tagged) -> Tagged:
    guard(kind_of(factory) == at.FUNCTION)
    table = new_table(_DEFAULTDICT, 8)
    store(table - SEQUENCE + at.FACTORY, factory)
    return table


@inline
def _type(kind: int) -> Tagged:
    return load(at.TYPES + 8 * kind)


@inline
def as_frozen(fresh: Tagged) -> Tagged:
    set_flags(fresh, at.FROZENSET)
    return fresh


def copied_table(table: Tagged) -> Tagged:
    found = new_table(header(table) & ~at.FROZEN, size(table) + 2)
    copy_blocks(items(found), items(table), size(table))
    if kind_of(table) == at.DICT:
        copy_blocks(load(found - SEQUENCE + at.VALUES), load(table - SEQUENCE + at.VALUES), size(table))
    store(found - SEQUENCE + at.FACTORY, load(table - SEQUENCE + at.FACTORY))
    return found


def view_of(table: Tagged, flags: int) -> Tagged:
    """A mutable table keeps a linked list of its views, to update them or mark them stale."""
    first = load(table - SEQUENCE + (at.VALUES if flags == at.OF_VALUES else at.ITEMS))
    if flags == at.PAIRS:
        first = Address[Tagged](allocate(8 * size(table)))
        for index in range(size(table)):
            store(first + 8 * index, _pair_at(table, index))
    view = allocate(at.VALUES)
    store(view, at.VIEW | flags | unordered_flag(table) | (size(table) << 32))
    store(view + at.ITEMS, first)
    if read(at.FLOOR) <= table.bits < view:
        store(view + at.VIEWS, load(table - SEQUENCE + at.VIEWS))
        store(table - SEQUENCE + at.VIEWS, view)
    return view + SEQUENCE


@inline
def keys_of(table: Tagged) -> Tagged:
    return view_of(table, 0)


@inline
def values_of(table: Tagged) -> Tagged:
    return view_of(table, at.OF_VALUES)


@inline
def pairs_of(table: Tagged) -> Tagged:
    return view_of(table, at.PAIRS)


@inline
def _pair_at(table: Tagged, index: int) -> Tagged:
    pair = new_fields(at.TUPLE, 2)
    store(pair + at.FIELDS, item(table, index))
    store(pair + at.FIELDS + 8, value_at(table, index))
    return pair + SEQUENCE


@inline
def note_resize(table: Tagged) -> None:
    view = load(table - SEQUENCE + at.VIEWS)
    while view:
        store(view, at.STALE | (at.ALWAYS_TRUE if size(table) else 0))
        view = load(view + at.VIEWS)


def _add_key(table: Tagged, key: Tagged) -> None:
    is_full = size(table) == load(table - SEQUENCE + at.CAPACITY)
    if is_full:
        if kind_of(table) == at.DICT:
            enlarge(table, at.VALUES)
        enlarge(table, at.ITEMS)
    append(table, key)
    index_last(table, is_full)
    note_resize(table)


@inline
def key_index(table: Tagged, key: Tagged) -> int:
    guard_hashable(key)
    return position_in(table, key)


def add_member(members: Tagged, value: Tagged) -> Tagged:
    pos = key_index(members, value)
    if pos < 0:
        _add_key(members, value)
    else:
        guard_interchangeable(item(members, pos), value)
    return at.NONE


def guard_same_key(table: Tagged, key: Tagged) -> None:
    """For building a dict from a set: which of two equal keys is kept depends on the order."""
    pos = key_index(table, key)
    if pos >= 0:
        guard_interchangeable(item(table, pos), key)


def set_value(table: Tagged, key: Tagged, value: Tagged) -> None:
    pos = key_index(table, key)
    if pos < 0:
        pos = size(table)
        _add_key(table, key)
    store(load(table - SEQUENCE + at.VALUES) + 8 * pos, value)
    view = load(table - SEQUENCE + at.VIEWS)
    while view:
        if load(view) & at.PAIRS:
            store(load(view + at.ITEMS) + 8 * pos, _pair_at(table, pos))
        view = load(view + at.VIEWS)


def count_in(counter: Tagged, key: Tagged) -> None:
    """Adds one to a count. The Counter is still being built, so it has no views."""
    guard_hashable(key)
    pos = size(counter) - 1
    if pos >= 0 and item(counter, pos) != key:  # the input is often sorted
        pos = position_in(counter, key)
    if pos < 0:
        _add_key(counter, key)
        store(load(counter - SEQUENCE + at.VALUES) + 8 * (size(counter) - 1), at.ONE)
    else:
        store(load(counter - SEQUENCE + at.VALUES) + 8 * pos, successor(value_at(counter, pos)))


def as_keywords(table: Tagged) -> Tagged:
    """Checks the operand of `**` in a call."""
    guard(kind_of(table) == at.DICT)
    for index in range(size(table)):
        guard(kind_of(item(table, index)) == at.STRING)
    return table


def joined_keywords(one: Tagged, other: Tagged) -> Tagged:
    found = merged(merged(new_dict(), one), other)
    guard(size(found) == size(one) + size(other))
    return found


def guard_lacks(table: Tagged, key: Tagged) -> None:
    guard(key_index(table, key) < 0)


def taken(table: Tagged, key: Tagged) -> Tagged:
    """Removes the entry, and returns its value or NULL."""
    found = value_or(table, key, at.NULL)
    if found:
        discard(table, key)
    return found


def value_or(table: Tagged, key: Tagged, default: Tagged) -> Tagged:
    pos = key_index(table, key)
    return default if pos < 0 else value_at(table, pos)


@raising
def value_of(table: Tagged, key: Tagged) -> Tagged:
    """The usual case makes no call, and has no branch that depends on the key."""
    if likely(key & at.SIMPLE and are_few_atoms(table)):
        hits = matches_in(table, key)
        if likely((hits != 0) | (class_of(table) == at.COUNTER_CLASS)):
            found = value_at(table, trailing_zeros(hits | 1 << 16))  # reading past an object is harmless
            return found if hits else at.ZERO
    return _other_value(table, key)


@raising
def _other_value(table: Tagged, key: Tagged) -> Tagged:
    pos = key_index(table, key)
    if pos >= 0:
        return value_at(table, pos)
    return at.ZERO if class_of(table) == at.COUNTER_CLASS else _made_by_factory(table, key)


@raising
def _made_by_factory(table: Tagged, key: Tagged) -> Tagged:
    factory = load(table - SEQUENCE + at.FACTORY)
    if not factory:
        raise KeyError
    guard_mutation(table)
    found = new_list() if factory == _type(at.LIST) else new_set() if factory == _type(at.SET) else at.ZERO
    if found == at.ZERO and factory != _type(at.INT):
        if FACTORIES:
            found = _call_factory(factory)
        else:
            bail_out(Reason.EXCEPTION)
    set_value(table, key, found)
    return found


def discard(table: Tagged, key: Tagged) -> bool:
    pos = key_index(table, key)
    if pos >= 0:
        close_gap(items(table), pos, size(table))
        if kind_of(table) == at.DICT:
            close_gap(load(table - SEQUENCE + at.VALUES), pos, size(table))
        resize(table, size(table) - 1)
        drop_index(table)
        note_resize(table)
    return pos >= 0


def refill(table: Tagged, fresh: Tagged) -> Tagged:
    """Gives a set or a dict the storage of a new one."""
    store(table - SEQUENCE + at.ITEMS, items(fresh))
    store(table - SEQUENCE + at.CAPACITY, load(fresh - SEQUENCE + at.CAPACITY))
    store(table - SEQUENCE + at.VALUES, load(fresh - SEQUENCE + at.VALUES))
    store(table - SEQUENCE + at.INDEX, load(fresh - SEQUENCE + at.INDEX))
    resize(table, size(fresh))
    set_flags(table, unordered_flag(fresh))
    note_resize(table)
    return at.NONE


def merged(one: Tagged, other: Tagged) -> Tagged:
    guard(kind_of(other) == at.DICT)
    found = copied_table(one)
    set_flags(found, unordered_flag(other))
    for index in range(size(other)):
        set_value(found, item(other, index), value_at(other, index))
    return found


def new_deque(max_length: Tagged) -> Tagged:
    """It is laid out like a set, so that it can mark its iterators as stale."""
    guard(max_length == at.NONE or (max_length & 1 and max_length.bits > 0))
    found = new_table(at.DEQUE, 13)
    store(found - SEQUENCE + at.MAX_LENGTH, max_length)
    return found


@inline
def max_length_of(deque: Tagged) -> Tagged:
    return load(deque - SEQUENCE + at.MAX_LENGTH)
