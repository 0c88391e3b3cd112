"""The transposition table, and the operations that free a search's memory."""

from cardproof.jit import layout as at
from cardproof.jit.runtime.instructions import (
    address_of,
    high_level,
    inline,
    load,
    read,
    store,
    store8,
    store16,
    tagged,
    untagged,
    write,
)
from cardproof.jit.runtime.keys import COUNT, MASK, PARTIAL, SLOTS, guard_capacity, look_up, write_key
from cardproof.jit.runtime.memory import class_of, header, item, kind_of, size, type_number
from cardproof.jit.words import Address, Tagged
from cardproof.native import shared


def _write_part(value: Tagged, shape: Tagged, end: Address[int]) -> Address[int]:
    """Writes a partial key. `shape` is from `shape_of`: True, None, or (length, first, last, fields)."""
    if shape == at.TRUE:
        return write_key(value, end)
    guard_capacity(end, 2)
    store8(end, PARTIAL)
    store16(end + 1, type_number(value))
    end += 3
    if shape == at.NONE:
        return end
    kind, fields = kind_of(value), item(shape, 3)
    for index in range(size(fields)):
        if item(item(fields, index), 0) == tagged(class_of(value)):
            shapes = item(item(fields, index), 1)
            first = address_of(value) + (at.ATOM_FIELDS if kind == at.INTERNED else at.FIELDS)
            for field in range(size(shapes)):
                end = _write_part(load(first + 8 * field), item(shapes, field), end)
            return end
    if kind > at.LIST or class_of(value) or header(value) & at.UNORDERED:
        return write_key(value, end)
    length = size(value)
    end = write_key(tagged(length if item(shape, 0) == at.TRUE else length > 0), end)
    if length:
        end = _write_part(item(value, 0), item(shape, 1), end)
        end = _write_part(item(value, length - 1), item(shape, 2), end)
    return end


def visited(state: Tagged) -> Tagged:
    """The address of the state's entry, as a tagged number. A new entry is added if necessary."""
    write(at.MUTABLES, 0)
    return tagged(look_up(shared.VISITED, _write_part(state, read(shared.SHAPE), at.KEY)))


@inline
def states_visited() -> int:
    return load(shared.VISITED + COUNT)


@inline
def label_of(entry: Tagged) -> Tagged:
    return Tagged(load(Address[int](untagged(entry))) | 1)


@high_level
@inline
def set_label(entry: Tagged, label: Tagged) -> None:
    store(Address[Tagged](untagged(entry)), label)


def forget() -> None:
    """Clears the transposition table, and frees the kept area."""
    store(shared.VISITED + SLOTS, Address[int](0))
    store(shared.VISITED + MASK, 0)
    store(shared.VISITED + COUNT, 0)
    write(at.KEPT, read(at.POOL_END))
    write(at.LIMIT, read(at.POOL_END) - at.SLACK)


@high_level
@inline
def mark() -> Tagged:
    return tagged(read(at.TOP))


@high_level
@inline
def release(marked: Tagged) -> None:
    write(at.TOP, Address[int](untagged(marked)))
    write(shared.CACHED_STATE, at.NULL)
