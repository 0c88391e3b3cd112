"""`itertools.groupby`."""

from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import iteration
from cardproof.jit.runtime.instructions import inline
from cardproof.jit.stdlib.intrinsics import Source, Value, Values, is_fresh, is_lazy, is_pure, takes_keywords

_slot: Value = iteration.slot
_slot_of: Value = iteration.item_at
_SOURCE, _READ, _ITEM, _KEY, _GROUP = range(5)  # indexes into the list that `groupby` shares


@takes_keywords("iterable", "key")
def groupby(iterable: Value, key: Value = None) -> Value:
    if is_pure(key) and not is_lazy(iterable):
        return _groups(tuple(iterable) if is_fresh(iterable) else iterable, key)
    return _lazy_groups(iterable, key)


@inline
def _groups(items: Source, key: Value) -> Values:
    """Nothing can tell when the keys of a tuple of atoms are worked out, so all are worked out first."""
    if not iteration.is_tuple_of_atoms(items):
        yield from _lazy_groups(items, key)
        return
    keys: Value = [item if key is None else key(item) for item in items]
    ends: Value = iteration.ends_of_runs(keys)
    present: Value = [0]  # where the present group starts
    start = 0
    while ends:
        end: Value = iteration.lowest_end(ends)
        yield _slot_of(keys, start), _run(items, start, end, present)
        iteration.set_slot(present, 0, start := end)
        ends &= ends - 1


def _run(items: Value, start: Value, end: Value, present: Value) -> Values:
    index = start
    while index < end and _slot(present, 0) == start:
        yield _slot_of(items, index)
        index = iteration.next_index(index)


def _lazy_groups(iterable: Source, key: Value) -> Values:
    """As in Python, the source is read lazily, and starting a group ends the previous one."""
    shared: Value = [iterable, 0, ABSENT, ABSENT, 0]
    last: Value = ABSENT
    number = 0
    while True:
        iteration.set_slot(shared, _GROUP, number := iteration.next_index(number))
        while (ahead := _slot(shared, _KEY)) is ABSENT or (last is not ABSENT and last == ahead):
            if not _read_next(shared, key):
                return
        last = ahead
        yield last, _group(shared, key, last, number)


def _group(shared: Value, key: Value, own: Value, number: Value) -> Values:
    while _slot(shared, _GROUP) == number:
        if _slot(shared, _KEY) is ABSENT and not _read_next(shared, key):
            return
        if own != _slot(shared, _KEY):
            return
        iteration.set_slot(shared, _KEY, ABSENT)
        yield _slot(shared, _ITEM)


def _read_next(shared: Value, key: Value) -> bool:
    source: Value = _slot(shared, _SOURCE)
    read: Value = _slot(shared, _READ)
    item: Value = iteration.fetch(source, read)
    if item is ABSENT:
        iteration.set_slot(shared, _SOURCE, ())
        return False
    iteration.set_slot(shared, _READ, iteration.next_index(read))
    iteration.set_slot(shared, _ITEM, item)
    iteration.set_slot(shared, _KEY, item if key is None else key(item))
    return True
