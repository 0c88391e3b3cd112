"""The lazy built-in functions, and `itertools`."""

from cardproof.jit.errors import Reason
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import iteration, sequences
from cardproof.jit.stdlib.intrinsics import (
    Source,
    Value,
    Values,
    bail_out,
    fresh,
    guard,
    in_any_order,
    is_lazy,
    iterated_set,
    takes_keywords,
)


def each_of(items: Source) -> Values:
    yield from items


def iter_(items: Value) -> Value:
    return items if iteration.is_generator(items) else each_of(items)


def next_(items: Value, default: Value = ABSENT) -> Value:
    found = ABSENT
    if is_lazy(items):
        for item in in_any_order(items):
            if found is not ABSENT:
                bail_out(Reason.SET_ORDER)
            found = item
            if not iterated_set():
                break
    else:
        found = iteration.advance(items)  # type: ignore[assignment]
    if found is ABSENT:
        if default is ABSENT:
            raise StopIteration
        return default
    return found


def includes(items: Value, value: Value) -> bool:
    for item in in_any_order(items):  # noqa: SIM110
        if item == value:
            return True
    return False


@takes_keywords("iterable", "start")
def enumerate_(iterable: Value, start: Value = 0) -> Value:
    return _numbered(iterable, iteration.as_index(start))


def _numbered(iterable: Source, index: Value) -> Values:
    for item in iterable:
        yield index, item
        index = iteration.next_index(index)


def reversed_(items: Value) -> Value:
    seq: Value = iteration.reversible(items)
    return _backwards(seq, len(seq))


def _backwards(seq: Value, index: Value) -> Values:
    while 0 < index <= len(seq):
        index -= 1
        yield iteration.fetch(seq, index)


def zip_two(first: Source, second: Source, *, strict: Value = False) -> Values:
    other, index = iteration.cursor(second), 0
    for item in first:
        partner: Value = iteration.fetch(other, index)
        if partner is ABSENT:
            guard(not strict)
            return
        yield item, partner
        index += 1
    if strict:
        partner = iteration.fetch(other, index)
        guard(partner is ABSENT)


def zip_many(*iterables: Value, strict: Value = False) -> Value:
    return _zipped([iteration.cursor(each) for each in iterables], strict)


def _zipped(sources: Value, strict: Value) -> Values:
    index = 0
    while sources:
        found: list[Value] = []
        for source in sources:
            item: Value = iteration.fetch(source, index)
            if item is ABSENT:
                if strict:
                    guard(not found and all(_has_ended(each, index) for each in sources))
                return
            found.append(item)
        yield tuple(fresh(found))
        index += 1


def _has_ended(source: Value, index: Value) -> bool:
    item: Value = iteration.fetch(source, index)
    return item is ABSENT


def map_one(function: Value, items: Source) -> Values:
    for item in items:
        yield function(item)


def map_two(function: Value, first: Source, second: Source) -> Values:
    for one, other in zip(first, second, strict=False):
        yield function(one, other)


def map_many(function: Value, first: Value, *others: Value) -> Value:
    return starmap(function, zip(first, *others, strict=False))


def starmap(function: Value, items: Source) -> Values:
    for item in items:
        yield function(*item)


@takes_keywords("data", "selectors")
def compress(data: Source, selectors: Source) -> Values:
    for item, is_wanted in zip(data, selectors, strict=False):
        if is_wanted:
            yield item


def filterfalse(function: Value, items: Source) -> Values:
    for item in items:
        if not (item if function is None else function(item)):
            yield item


def zip_longest(*iterables: Value, fillvalue: Value = None) -> Value:
    return _padded([iteration.cursor(each) for each in iterables], fillvalue)


def _padded(sources: Value, filler: Value) -> Values:
    index, left = 0, len(sources)
    while left:
        found = []
        for place, source in enumerate(sources):
            item: Value = ABSENT if source is None else iteration.fetch(source, index)
            if item is ABSENT and source is not None:
                sources[place], left = None, left - 1
            found.append(filler if item is ABSENT else item)
        if not left:
            return
        yield tuple(found)
        index += 1


def tee(items: Value, n: Value = 2) -> Value:
    guard(type(n) is int and n >= 0)
    source: Value = iter(items)
    read: Value = []
    return tuple([_rereading(source, read) for _ in range(n)])


def _rereading(source: Value, read: Value) -> Values:
    index = 0
    while True:
        if index == len(read):
            if (item := iteration.advance(source)) is ABSENT:  # type: ignore[comparison-overlap]
                return
            read.append(item)
        yield read[index]
        index += 1


@takes_keywords("iterable", "n")
def batched(iterable: Value, n: Value) -> Value:
    guard(type(n) is int and n > 0)
    return _batches(iter(iterable), n)


def _batches(source: Value, size: Value) -> Values:
    while batch := tuple(islice(source, 0, size)):
        yield batch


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
    return each_of(iteration.choices(iterable, r, 1))


@takes_keywords("iterable", "r")
def combinations_with_replacement(iterable: Value, r: Value) -> Value:
    return each_of(iteration.choices(iterable, r, 0))


def product_of_two(first: Value, second: Value) -> Value:
    return _pairs(tuple(first), tuple(second))


def _pairs(first: Value, second: Value) -> Values:
    for one in first:
        for other in second:
            yield one, other


def product(*iterables: Value, repeat: Value = 1) -> Value:
    found: list[Value] = [()]
    guard(repeat >= 0)
    for pool in [tuple(each) for each in sequences.as_ordered(iterables)] * repeat:  # type: ignore[arg-type, attr-defined]
        found = [(*start, item) for start in found for item in pool]
    return each_of(found)


@takes_keywords("iterable", "r")
def permutations(iterable: Value, r: Value = None) -> Value:
    pool = tuple(iterable)
    orders: list[Value] = [()]
    guard(r is None or r >= 0)
    for _ in range(len(pool) if r is None else r):
        orders = [(*start, index) for start in orders for index in range(len(pool)) if index not in start]
    return each_of([tuple([pool[index] for index in order]) for order in orders])


def islice_to(items: Value, stop: Value) -> Value:
    return islice(items, 0, stop)


def islice(items: Value, start: Value, stop: Value, step: Value = None) -> Value:
    first, stride = 0 if start is None else start, 1 if step is None else step
    guard(isinstance(first, int) and first >= 0 and isinstance(stride, int) and stride > 0)
    guard(stop is None or (isinstance(stop, int) and stop >= first))
    return _between(items, first, stop, stride)


def _between(items: Source, start: Value, stop: Value, step: Value) -> Values:
    index = 0
    if stop != 0:
        for item in items:
            if index == start:
                yield item
                start += step
            index += 1
            if index == stop:
                return


@takes_keywords("start", "step")
def count(start: Value = 0, step: Value = 1) -> Value:
    guard(type(start) in (int, float) and type(step) in (int, float))
    return _counting(start, step)


def _counting(start: Value, step: Value) -> Values:
    number = start
    while True:
        yield number
        number = number + step


def cycle(items: Source) -> Values:
    read: Value = ()
    for item in items:
        read += (item,)
        yield item
    while read:
        yield from read


@takes_keywords("times")
def repeat(item: Value, times: Value = ABSENT) -> Value:
    return _repeating(item, None if times is ABSENT else iteration.as_index(times))


def _repeating(item: Value, times: Value) -> Values:
    made = 0
    while times is None or made < times:
        yield item
        made += 1


@takes_keywords("iterable", "func")
def accumulate(iterable: Source, func: Value = None, *, initial: Value = None) -> Values:
    total: Value = ABSENT
    for item in iterable if initial is None else chain((initial,), iterable):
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
