"""`collections.deque`. Each change but setting an item makes its iterators stale."""

from collections.abc import Callable

from cardproof.jit.runtime import dicts, sequences
from cardproof.jit.stdlib.intrinsics import Value, guard, takes_keywords


@takes_keywords("iterable", "maxlen")
def new(iterable: Value = (), maxlen: Value = None) -> Value:
    found = dicts.new_deque(maxlen)
    sequences.extend(found, list(iterable))  # type: ignore[arg-type]
    _trim(found, 0)
    return found


def _trim(queue: Value, end: Value) -> None:
    longest: Value = dicts.max_length_of(queue)
    while longest is not None and len(queue) > longest:
        sequences.pop_at(queue, end)
    dicts.note_resize(queue)


def append(queue: Value, item: Value) -> None:
    sequences.append(queue, item)
    _trim(queue, 0)


def append_left(queue: Value, item: Value) -> None:
    sequences.insert(queue, 0, item)  # type: ignore[arg-type]
    _trim(queue, -1)


def extend(queue: Value, items: Value) -> None:
    for item in items:
        append(queue, item)


def extend_left(queue: Value, items: Value) -> None:
    for item in items:
        append_left(queue, item)


def insert(queue: Value, index: Value, item: Value) -> None:
    if len(queue) == dicts.max_length_of(queue):  # type: ignore[comparison-overlap]
        raise IndexError
    sequences.insert(queue, index, item)
    dicts.note_resize(queue)


def _pop(queue: Value, end: Value) -> Value:
    found = sequences.pop_at(queue, end)
    dicts.note_resize(queue)
    return found


def remove(queue: Value, item: Value) -> None:
    sequences.remove(queue, item)
    dicts.note_resize(queue)


def _refill(queue: Value, items: Value) -> None:
    dicts.refill(queue, new(items))


def rotate(queue: Value, steps: Value = 1) -> None:
    guard(isinstance(steps, int))
    if len(queue) > 1:
        items = tuple(queue)
        cut = -steps % len(items)
        _refill(queue, items[cut:] + items[:cut])


METHODS: dict[str, Callable[..., object]] = {
    "append": append,
    "extend": extend,
    "extendleft": extend_left,
    "insert": insert,
    "remove": remove,
    "rotate": rotate,
    "copy": dicts.copied_table,
    "index": sequences.index_of,
    "count": sequences.count_of,
    "appendleft": append_left,
    "pop": lambda queue: _pop(queue, -1),
    "popleft": lambda queue: _pop(queue, 0),
    "clear": lambda queue: _refill(queue, ()),
    "reverse": lambda queue: _refill(queue, tuple(queue)[::-1]),
}
