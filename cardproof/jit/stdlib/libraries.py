"""`functools`, `bisect` and `heapq`."""

from cardproof.jit.errors import Reason
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import comparisons, dicts, memory, ordering
from cardproof.jit.runtime.instructions import outlined
from cardproof.jit.stdlib.intrinsics import Value, bail_out, guard, takes_keywords


def reduce(function: Value, items: Value, initial: Value = ABSENT) -> Value:
    found = initial
    for item in items:
        found = item if found is ABSENT else function(found, item)
    guard(found is not ABSENT)
    return found


@outlined
def partial(function: Value, /, *first: Value, **named: Value) -> Value:
    guard(memory.is_function(function))
    return lambda *rest, **more: function(*first, *rest, **(named | more))


def bisect_left(items: Value, value: Value) -> Value:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if items[middle] < value else (low, middle)
    return low


def bisect_right(items: Value, value: Value) -> Value:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if value < items[middle] else (middle + 1, high)
    return low


def insort(items: Value, value: Value) -> None:
    memory.guard_mutation(items)
    items.insert(bisect_right(items, value), value)


@outlined
def cached(function: Value, size: Value = None) -> Value:
    """For an inner function."""
    known: Value = {}

    def wrapper(*given: Value) -> Value:
        # Python stores a lone int or str apart from the equal values of other types.
        key: Value = given, len(given) == 1 and type(given[0]) in (int, str)
        comparisons.guard_immutable(key)
        dicts.guard_same_key(known, key)  # which came first may depend on the order of a set
        if key not in known:
            found = function(*given)
            if size is not None and len(known) >= size:  # Python would evict an entry
                bail_out(Reason.TOO_LARGE)
            known[key] = found
        return known[key]

    return wrapper


@takes_keywords("maxsize")
@outlined
def lru_cache(maxsize: Value = 128) -> Value:
    if maxsize is None or type(maxsize) is int:
        return lambda function: cached(function, maxsize)
    guard(memory.is_function(maxsize))
    return cached(maxsize, 128)


def _first(n: Value, items: Value, key: Value, reverse: Value) -> Value:
    """`heapq` agrees with `sorted` unless a class has its own comparisons."""
    orderings, found = ordering.own_orderings(), sorted(items, key=key, reverse=reverse)
    guard(type(n) is int and n > 0 and ordering.own_orderings() == orderings)
    return found[:n]


@takes_keywords("key")
def smallest(n: Value, items: Value, key: Value = None) -> Value:
    return _first(n, items, key, False)


@takes_keywords("key")
def largest(n: Value, items: Value, key: Value = None) -> Value:
    return _first(n, items, key, True)
