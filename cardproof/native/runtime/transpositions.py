"""The transposition table, and the operations that free a search's memory."""

from cardproof.jit import layout as at
from cardproof.jit.runtime.instructions import inline, load, read, store, store8, store16, write
from cardproof.jit.runtime.keys import COUNT, MASK, PARTIAL, SLOTS, guard_capacity, look_up, write_key
from cardproof.jit.runtime.memory import class_of, header, item, kind_of, size, tagged, type_number
from cardproof.native import shared


def _write_part(value: int, shape: int, end: int) -> int:
    """`shape` is what `projecting.py` makes: True, or (length, first, last, fields)."""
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
            first = (value & -8) + (at.ATOM_FIELDS if kind == at.INTERNED else at.FIELDS)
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


def visited(state: int) -> int:
    """The state's entry, as a number."""
    write(at.MUTABLES, 0)
    return tagged(look_up(shared.VISITED, _write_part(state, read(shared.SHAPE), at.KEY)))


@inline
def states_visited() -> int:
    return load(shared.VISITED + COUNT)


@inline
def label_of(entry: int) -> int:
    return load(entry >> 1) | 1


@inline
def set_label(entry: int, label: int) -> None:
    store(entry >> 1, label)


def forget() -> None:
    """The table of states, and all else that was kept."""
    store(shared.VISITED + SLOTS, 0)
    store(shared.VISITED + MASK, 0)
    store(shared.VISITED + COUNT, 0)
    write(at.KEPT, read(at.POOL_END))
    write(at.LIMIT, read(at.POOL_END) - at.SLACK)


@inline
def mark() -> int:
    return tagged(read(at.TOP))


@inline
def release(marked: int) -> None:
    write(at.TOP, marked >> 1)
    write(shared.CACHED_STATE, 0)
