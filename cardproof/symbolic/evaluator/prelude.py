"""Library functions that are simplest in Python. They are evaluated like the user's own code.

Each must refuse the keyword arguments that the real one refuses.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def map_(function: Callable[..., T], first: Iterable[object], /, *others: Iterable[object]) -> Iterator[T]:
    if others:
        return (function(*each) for each in zip(first, *others, strict=False))
    return (function(each) for each in first)


def filter_(function: Callable[[T], object] | None, items: Iterable[T], /) -> Iterator[T]:
    return (each for each in items if (each if function is None else function(each)))


def chain(*iterables: Iterable[T]) -> Iterator[T]:
    return flattened(iterables)


def flattened(iterables: Iterable[Iterable[T]], /) -> Iterator[T]:
    return (each for items in iterables for each in items)


def product(*iterables: Iterable[T], repeat: int = 1) -> Iterator[tuple[T, ...]]:
    if repeat < 0:
        raise ValueError
    found: list[tuple[T, ...]] = [()]
    for pool in [tuple(each) for each in iterables if repeat] * repeat:
        found = [(*chosen, item) for chosen in found for item in pool]
    return iter(found)


def pairwise(items: Iterable[T], /) -> Iterator[tuple[T, T]]:
    return _pairs(iter(items))


def _pairs(items: Iterator[T]) -> Iterator[tuple[T, T]]:
    previous: tuple[T, ...] = ()
    for item in items:
        if previous:
            yield previous[0], item
        previous = (item,)


def accumulate(
    iterable: Iterable[T], func: Callable[[T, T], T] | None = None, *, initial: T | None = None
) -> Iterator[T]:
    return _totals(
        iter(iterable), operator.add if func is None else func, () if initial is None else (initial,)
    )


def _totals(items: Iterator[T], function: Callable[[T, T], T], so_far: tuple[T, ...]) -> Iterator[T]:
    yield from so_far
    for item in items:
        so_far = (function(so_far[0], item) if so_far else item,)
        yield so_far[0]


def reduce(function: Callable[[T, T], T], items: Iterable[T], /, *so_far: T) -> T:
    if len(so_far) > 1:
        raise TypeError
    for item in items:
        so_far = (function(so_far[0], item) if so_far else item,)
    if not so_far:
        raise TypeError
    return so_far[0]


def runs(row: Sequence[T], key: Callable[[T], object] | None) -> list[tuple[object, list[T]]]:
    """The groups of `groupby`."""
    keys = [each if key is None else key(each) for each in row]
    starts = [place == 0 or keys[place] != keys[place - 1] for place in range(len(row))]
    return [
        (
            keys[start],
            [row[place] for place in range(start, len(row)) if not any(starts[start + 1 : place + 1])],
        )
        for start in range(len(row))
        if starts[start]
    ]


def divmod_(one: int, other: int, /) -> tuple[int, int]:
    return one // other, one % other


def elements(counts: Counter[K]) -> Iterator[K]:
    return (key for key, count in counts.items() for _ in range(count))


def most_common(counts: Counter[K], n: int | None = None) -> list[tuple[K, int]]:
    ranked = sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def total(counts: Counter[K]) -> int:
    return sum(counts.values())


def combined_counts(function: Callable[[int, int], int], one: Counter[K], other: Counter[K]) -> Counter[K]:
    """The operators +, -, & and |."""
    counts = [(key, function(count, other[key])) for key, count in one.items()]
    counts += [(key, function(0, count)) for key, count in other.items() if key not in one]
    return Counter({key: count for key, count in counts if count > 0})


def fromkeys(keys: Iterable[K], value: T | None = None, /) -> dict[K, T | None]:
    return {key: value for key in keys}  # noqa: C420


def setdefault(found: dict[K, T | None], key: K, default: T | None = None, /) -> T | None:
    if key not in found:
        found[key] = default
    return found[key]


def get(found: dict[K, T], key: K, default: T | None = None, /) -> T | None:
    return found[key] if key in found else default  # noqa: SIM401


def pop_key(found: dict[K, T], key: K, /, *default: T) -> T:
    if len(default) > 1:
        raise TypeError
    if key not in found:
        if not default:
            raise KeyError
        return default[0]
    value = found[key]
    del found[key]
    return value


def pop_item(items: list[T], index: int = -1, /) -> T:
    item = items[index]
    del items[index]
    return item


def union(items: set[T], /, *others: Iterable[T]) -> set[T]:
    found = items | set()
    for other in others:
        found = found | set(other)
    return found


def intersection(items: set[T], /, *others: Iterable[T]) -> set[T]:
    found = items | set()
    for other in others:
        found = found & set(other)
    return found


def difference(items: set[T], /, *others: Iterable[T]) -> set[T]:
    found = items | set()
    for other in others:
        found = found - set(other)
    return found


def issubset(items: set[T], other: Iterable[T], /) -> bool:
    return items <= set(other)


def issuperset(items: set[T], other: Iterable[T], /) -> bool:
    return all(each in items for each in other)


def isdisjoint(items: set[T], other: Iterable[T], /) -> bool:
    return not any(each in items for each in other)


def discard(items: set[T], item: T, /) -> None:
    items -= {item}


def remove_member(items: set[T], item: T, /) -> None:
    if item not in items:
        raise KeyError
    items -= {item}
