"""The lazy built-in functions, and `itertools`."""

from cardproof.native.heap import ABSENT
from cardproof.native.library.marks import (
    Source,
    Value,
    Values,
    fresh,
    give_up,
    in_any_order,
    insist,
    is_lazy,
    met_a_set,
    takes_keywords,
)
from cardproof.native.runtime import iterating, rows
from cardproof.native.setbacks import Reason


def each_of(items: Source) -> Values:
    yield from items


def iter_(items: Value) -> Value:
    return items if iterating.is_generator(items) else each_of(items)


def next_(items: Value, default: Value = ABSENT) -> Value:
    found = ABSENT
    if is_lazy(items):
        for item in in_any_order(items):
            if found is not ABSENT:
                give_up(Reason.ORDER)
            found = item
            if not met_a_set():
                break
    else:
        found = iterating.advance(items)  # type: ignore[assignment]
    if found is ABSENT:
        insist(default is not ABSENT)
        return default
    return found


@takes_keywords("iterable", "start")
def enumerate_(iterable: Value, start: Value = 0) -> Value:
    return _numbered(iterable, iterating.as_index(start))


def _numbered(iterable: Source, index: Value) -> Values:
    for item in iterable:
        yield index, item
        index = iterating.successor(index)


def reversed_(items: Value) -> Value:
    row: Value = iterating.reversible(items)
    return _downwards(row, len(row))


def _downwards(row: Value, index: Value) -> Values:
    while 0 < index <= len(row):
        index -= 1
        yield iterating.fetch(row, index)


def zip_two(first: Source, second: Source, *, strict: Value = False) -> Values:
    other, index = iterating.cursor(second), 0
    for item in first:
        partner: Value = iterating.fetch(other, index)
        if partner is ABSENT:
            insist(not strict)
            return
        yield item, partner
        index += 1
    if strict:
        partner = iterating.fetch(other, index)
        insist(partner is ABSENT)


def zip_many(*iterables: Value, strict: Value = False) -> Value:
    return _zipped([iterating.cursor(each) for each in iterables], strict)


def _zipped(sources: Value, strict: Value) -> Values:
    index = 0
    while sources:
        found: list[Value] = []
        for source in sources:
            item: Value = iterating.fetch(source, index)
            if item is ABSENT:
                if strict:
                    insist(not found and all(_has_ended(each, index) for each in sources))
                return
            found.append(item)
        yield tuple(fresh(found))
        index += 1


def _has_ended(source: Value, index: Value) -> bool:
    item: Value = iterating.fetch(source, index)
    return item is ABSENT


def map_one(function: Value, items: Source) -> Values:
    for item in items:
        yield function(item)


def map_two(function: Value, first: Source, second: Source) -> Values:
    for one, other in zip(first, second, strict=False):
        yield function(one, other)


def filter_(function: Value, items: Source) -> Values:
    for item in items:
        if item if function is None else function(item):
            yield item


def chain(*iterables: Value) -> Value:
    return flattened(iterables)


def flattened(iterables: Source) -> Values:
    for items in iterables:
        yield from items


@takes_keywords("iterable", "r")
def combinations(iterable: Value, r: Value) -> Value:
    return each_of(iterating.choices(iterable, r, 1))


@takes_keywords("iterable", "r")
def combinations_with_replacement(iterable: Value, r: Value) -> Value:
    return each_of(iterating.choices(iterable, r, 0))


def product_of_two(first: Value, second: Value) -> Value:
    return _pairs(tuple(first), tuple(second))


def _pairs(first: Value, second: Value) -> Values:
    for one in first:
        for other in second:
            yield one, other


def product(*iterables: Value, repeat: Value = 1) -> Value:
    found: list[Value] = [()]
    insist(repeat >= 0)
    for pool in [tuple(each) for each in rows.as_ordered(iterables)] * repeat:  # type: ignore[arg-type, attr-defined]
        found = [(*start, item) for start in found for item in pool]
    return each_of(found)


@takes_keywords("iterable", "r")
def permutations(iterable: Value, r: Value = None) -> Value:
    pool = tuple(iterable)
    orders: list[Value] = [()]
    insist(r is None or r >= 0)
    for _ in range(len(pool) if r is None else r):
        orders = [(*start, index) for start in orders for index in range(len(pool)) if index not in start]
    return each_of([tuple([pool[index] for index in order]) for order in orders])


def islice_to(items: Value, stop: Value) -> Value:
    return islice(items, 0, stop)


def islice(items: Value, start: Value, stop: Value) -> Value:
    insist(
        isinstance(start, int) and start >= 0 and (stop is None or (isinstance(stop, int) and stop >= start))
    )
    return _between(items, start, stop)


def _between(items: Source, start: Value, stop: Value) -> Values:
    index = 0
    if stop != 0:
        for item in items:
            if index >= start:
                yield item
            index += 1
            if index == stop:
                return


@takes_keywords("start", "step")
def count(start: Value = 0, step: Value = 1) -> Value:
    insist(type(start) in (int, float) and type(step) in (int, float))
    return _counting(start, step)


def _counting(start: Value, step: Value) -> Values:
    number = start
    while True:
        yield number
        number = number + step


def cycle(items: Value) -> Value:
    insist(isinstance(items, tuple | str | range))
    return _round_and_round(items)


def _round_and_round(items: Value) -> Values:
    while items:
        yield from items


@takes_keywords("times")
def repeat(item: Value, times: Value = ABSENT) -> Value:
    return _repeating(item, None if times is ABSENT else iterating.as_index(times))


def _repeating(item: Value, times: Value) -> Values:
    made = 0
    while times is None or made < times:
        yield item
        made += 1


@takes_keywords("iterable", "func")
def accumulate(iterable: Source, func: Value = None) -> Values:
    total: Value = ABSENT
    for item in iterable:
        total = item if total is ABSENT else total + item if func is None else func(total, item)
        yield total


def pairwise(items: Source) -> Values:
    last = ABSENT
    for item in items:
        if last is not ABSENT:
            yield last, item
        last = item


def takewhile(test: Value, items: Source) -> Values:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile(test: Value, items: Source) -> Values:
    has_begun = False
    for item in items:
        has_begun = has_begun or not test(item)
        if has_begun:
            yield item


_SOURCE, _READ, _ITEM, _KEY, _GROUP = range(5)  # in what `groupby` shares with its groups


@takes_keywords("iterable", "key")
def groupby(iterable: Source, key: Value = None) -> Values:
    """As in Python, the source is read no further than need be, and the next group ends the last."""
    shared: Value = [iterable, 0, ABSENT, ABSENT, 0]
    last: Value = ABSENT
    number = 0
    while True:
        iterating.set_slot(shared, _GROUP, number := iterating.successor(number))
        while (ahead := iterating.slot(shared, _KEY)) is ABSENT or (last is not ABSENT and last == ahead):
            if not _has_read_on(shared, key):
                return
        last = ahead
        yield last, _group(shared, key, last, number)


def _group(shared: Value, key: Value, own: Value, number: Value) -> Values:
    while iterating.slot(shared, _GROUP) == number:
        if iterating.slot(shared, _KEY) is ABSENT and not _has_read_on(shared, key):
            return
        if own != iterating.slot(shared, _KEY):
            return
        iterating.set_slot(shared, _KEY, ABSENT)
        yield iterating.slot(shared, _ITEM)


def _has_read_on(shared: Value, key: Value) -> bool:
    source: Value = iterating.slot(shared, _SOURCE)
    read: Value = iterating.slot(shared, _READ)
    item: Value = iterating.fetch(source, read)
    if item is ABSENT:
        iterating.set_slot(shared, _SOURCE, ())
        return False
    iterating.set_slot(shared, _READ, iterating.successor(read))
    iterating.set_slot(shared, _ITEM, item)
    iterating.set_slot(shared, _KEY, item if key is None else key(item))
    return True
