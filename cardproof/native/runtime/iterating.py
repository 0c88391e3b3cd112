"""Going through any iterable, and what a loop over a set leaves in doubt."""

from cardproof.native import layout as at
from cardproof.native.layout import ROW
from cardproof.native.runtime.comparing import need_order, value_at
from cardproof.native.runtime.dicts import keys_of
from cardproof.native.runtime.instructions import inline, likely, load, read, store
from cardproof.native.runtime.memory import (
    allocate,
    allocate_zeros,
    burn,
    flag,
    give_up,
    header,
    insist,
    item,
    items,
    kind_of,
    new_fields,
    size,
    tagged,
)
from cardproof.native.runtime.rows import (
    append,
    as_ordered,
    as_row,
    disorder_of,
    is_sequence,
    new_list,
    resume,
    take_up,
    whole,
)
from cardproof.native.setbacks import Reason


@inline
def cursor(value: int) -> int:
    """A row that shows each change to the iterable, or a generator."""
    return value if likely(value & 7 == ROW and header(value) & 0xFE == 0) else _other_cursor(value)


def _other_cursor(value: int) -> int:
    if kind_of(value) in (at.SET, at.DICT):
        return keys_of(value)
    if kind_of(value) == at.GENERATOR:
        take_up(value)
    return value if value & 7 == ROW else as_row(value)


@inline
def has_ended(source: int) -> bool:
    """Of a cursor that has no items left. Any other is to be resumed."""
    return header(source) & 0xFF < at.STALE


@inline
def fetch(source: int, index: int) -> int:
    return (
        _in_order(source, item(source, index >> 1)) if index >> 1 < size(source) else _fetch_on(source, index)
    )


def _fetch_on(source: int, index: int) -> int:
    if has_ended(source):
        return at.ABSENT
    return _in_order(source, resume(source)) if index >> 1 else advance(source)


@inline
def _in_order(source: int, found: int) -> int:
    need_order(source)
    return found


def advance(generator: int) -> int:
    """`next`."""
    insist(kind_of(generator) == at.GENERATOR)
    take_up(generator)
    return _in_order(generator, resume(generator))


@inline
def new_frame(length: int, code: int, parent: int) -> int:
    """A generator's."""
    start = allocate_zeros(length)
    store(start, at.GENERATOR | at.ALWAYS_TRUE)
    store(start + at.CODE, code)
    store(start + at.PARENT, parent)
    return start


@inline
def is_short_of(number: int, stop: int, step: int) -> bool:
    return number < stop if step > 0 else number > stop


@inline
def burn_range(start: int, stop: int, step: int) -> None:
    steps = (stop - start) // step
    burn(steps if steps > 0 else 0)


@inline
def as_index(number: int) -> int:
    insist(whole(number) < 1 << 60)
    return tagged(whole(number))


@inline
def successor(number: int) -> int:
    """Of an index, which cannot overflow."""
    return number + 2


@inline
def slot(row: int, index: int) -> object:
    """Of a list of the library's own, which needs no checks."""
    return item(row, index >> 1)


@inline
def set_slot(row: int, index: int, value: object) -> None:
    store(items(row) + 8 * (index >> 1), value)  # type: ignore[arg-type]


def is_generator(value: int) -> bool:
    return kind_of(value) == at.GENERATOR


@inline
def is_matched_as_sequence(value: int) -> bool:
    return is_sequence(value) or _is_unusual_sequence(value)


def _is_unusual_sequence(value: int) -> bool:
    if kind_of(value) <= at.LIST:
        need_order(value)
    return kind_of(value) <= at.LIST or kind_of(value) == at.RANGE


def reversible(value: int) -> int:
    insist(kind_of(value) not in (at.SET, at.FROZENSET, at.GENERATOR))
    return as_ordered(value)


@inline
def effects() -> int:
    return read(at.EFFECTS)


def need_no_effects(since: int) -> None:
    if effects() != since:
        give_up(Reason.ORDER)


@inline
def need_order_if_lazy(source: int) -> None:
    """After a container has taken in its items, while it may have been reading that container."""
    if source & 7 == ROW and kind_of(source) == at.GENERATOR:
        need_order(source)


def unsettle(gathered: int) -> None:
    """What a loop added to in an unknown order. A sum of whole numbers is none the worse."""
    if kind_of(gathered) in (at.LIST, at.DICT):
        flag(gathered, at.UNORDERED)
    elif kind_of(gathered) not in (at.INT, at.MIXED, at.SET, at.FROZENSET):
        give_up(Reason.ORDER)


def unsettle_counts(counts: int) -> None:
    """Likewise, where it added to entries."""
    for index in range(size(counts)):
        if not (value_at(counts, index) if kind_of(counts) == at.DICT else item(counts, index)) & 1:
            give_up(Reason.ORDER)
    if kind_of(counts) == at.DICT:
        flag(counts, at.UNORDERED)


def choices(values: int, number: int, stride: int) -> int:
    """Combinations; with a `stride` of 0, with replacement."""
    pool, wanted, gap = as_row(values), whole(number), stride >> 1
    insist(0 <= wanted < at.MOST_ITEMS)
    if not wanted:
        return at.ONE_EMPTY
    found, places = new_list(), allocate(8 * wanted + 8)
    flag(found, disorder_of(pool))
    if size(pool) == 0 or wanted * gap > size(pool):
        return found
    for index in range(wanted):
        store(places + 8 * index, index * gap)
    while True:
        chosen = new_fields(at.TUPLE | (disorder_of(pool) if wanted > 1 else 0), wanted)
        for index in range(wanted):
            store(chosen + at.FIELDS + 8 * index, item(pool, load(places + 8 * index)))
        append(found, chosen + ROW)
        last = wanted - 1
        while last >= 0 and load(places + 8 * last) == size(pool) - 1 - (wanted - 1 - last) * gap:
            last -= 1
        if last < 0:
            return found
        first = load(places + 8 * last) + 1
        for index in range(last, wanted):
            store(places + 8 * index, first + (index - last) * gap)
