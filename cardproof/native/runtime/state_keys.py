"""Writes the key under which the transposition table stores a state."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import (
    address_of,
    addresses,
    inline,
    likely,
    load,
    read,
    store,
    store8,
    store16,
    tagged,
    untagged,
    write,
)
from cardproof.jit.runtime.keys import guard_capacity, mixed_in, write_key
from cardproof.jit.runtime.memory import (
    as_fields,
    class_of,
    guard,
    header,
    is_mutable,
    item,
    items,
    kind_of,
    size,
    type_number,
)
from cardproof.jit.words import Address, Tagged
from cardproof.native import shared
from cardproof.native.runtime.piles import is_pooled, number_of, pooled

# The first byte of a whole value. It is odd for a pooled pile, and _TUPLE + 2 * length for another tuple.
_OTHER, _RECORD, _TUPLE = 0, 2, 4
_LONGEST_TUPLE = (255 - _TUPLE) // 2


@inline
def _write_whole(place: Address[Tagged], end: Address[int]) -> Address[int]:
    """Writes the value that is stored at `place`."""
    value = load(place)
    if likely(is_pooled(value)):
        store16(end, 2 * number_of(value) + 1)
        return end + 2
    if value & at.SIMPLE:
        store8(end, _OTHER)
        return write_key(value, end + 1)
    return _write_object(place, end)


def _write_object(place: Address[Tagged], end: Address[int]) -> Address[int]:
    value = load(place)
    if header(value) & 0xFFFFFFFF == at.TUPLE and size(value) <= _LONGEST_TUPLE:
        pile = pooled(value)
        if is_pooled(pile):
            if place >= read(at.POOL_START):  # constants outlive the pool
                store(place, pile)
            store16(end, 2 * number_of(pile) + 1)
            return end + 2
        if not pile:
            store8(end, _TUPLE + 2 * size(value))
            return _write_items(value, end + 1)
    elif class_of(value) and kind_of(value) in (at.TUPLE, at.RECORD) and not is_mutable(value):
        store16(end, _RECORD | class_of(value) << 8)
        return _write_items(as_fields(value), end + 2)
    store8(end, _OTHER)
    return write_key(value, end + 1)


@inline
def _write_items(seq: Tagged, end: Address[int]) -> Address[int]:
    guard_capacity(end, 2 * size(seq))
    for place in addresses(items(seq), items(seq) + 8 * size(seq), 8):
        end = _write_whole(place, end)
    guard_capacity(end, 0)
    return end


@inline
def _write_part(place: Address[Tagged], shape: Tagged, end: Address[int]) -> Address[int]:
    """`shape` is from `shape_of`: True, None, or (length, first, last, the shapes of fields by class)."""
    if shape == at.TRUE:
        return _write_whole(place, end)
    number = type_number(load(place))
    store16(end, number if number < 0xFF else 0xFF | (number - 0xFF) << 8)
    end += 1 if number < 0xFF else 2
    return end if shape == at.NONE else _write_parts(place, shape, end)


def _write_parts(place: Address[Tagged], shape: Tagged, end: Address[int]) -> Address[int]:
    value, by_class = load(place), item(shape, 3)
    shapes = item(by_class, class_of(value)) if class_of(value) < size(by_class) else at.NONE
    if shapes != at.NONE:
        guard_capacity(end, 2 * size(shapes))
        first = address_of(value) + (at.ATOM_FIELDS if value & 7 == at.INTERNED_TAG else at.FIELDS)
        for field in range(size(shapes)):
            end = _write_part(first + 8 * field, item(shapes, field), end)
        return end
    guard_capacity(end, 2)
    if kind_of(value) > at.LIST or class_of(value) or header(value) & at.UNORDERED:
        return _write_whole(place, end)
    length = size(value)
    end = write_key(tagged(length if item(shape, 0) == at.TRUE else length > 0), end)
    if length:
        end = _write_part(items(value), item(shape, 1), end)
        end = _write_part(items(value) + 8 * (length - 1), item(shape, 2), end)
    return end


def _hash_in_any_order(state: Tagged, fields: Tagged, spare: Address[int]) -> int:
    """Of interchangeable piles. `fields` has the indexes of the state's fields that are reordered together.

    A hash is enough, since no verdict rests on these merges.
    """
    total, first = 0, item(as_fields(state), untagged(item(fields, 0)))
    guard(first & 7 == SEQUENCE and kind_of(first) <= at.LIST)
    for index in range(size(first)):
        end, hashed = spare, 1
        for number in range(size(fields)):
            piles = item(as_fields(state), untagged(item(fields, number)))
            guard(piles & 7 == SEQUENCE and kind_of(piles) <= at.LIST and size(piles) == size(first))
            write(at.MUTABLES, 0)
            end = _write_whole(items(piles) + 8 * index, end)
        store(end, 0)
        for address in addresses(spare, end, 8):
            hashed = mixed_in(mixed_in(hashed, load(address)), 0)
        total += mixed_in(hashed, 0)
    return total


@inline
def write_state(state: Tagged) -> Address[int]:
    """Returns the end of the key."""
    write(at.MUTABLES, 0)
    store(shared.KEYED_STATE, state)
    end = _write_part(shared.KEYED_STATE, read(shared.SHAPE), at.KEY)
    by_class = read(shared.INTERCHANGEABLE)
    if class_of(state) < size(by_class):
        groups = item(by_class, class_of(state))
        for index in range(size(groups)):
            store(end, _hash_in_any_order(state, item(groups, index), end))
            end += 8
    return end
