"""`itertools.groupby`."""

from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import iteration
from cardproof.jit.stdlib.intrinsics import Source, Value, Values, takes_keywords

_slot: Value = iteration.slot
_SOURCE, _READ, _ITEM, _KEY, _GROUP = range(5)  # indexes into the list that `groupby` shares


@takes_keywords("iterable", "key")
def groupby(iterable: Source, key: Value = None) -> Values:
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
