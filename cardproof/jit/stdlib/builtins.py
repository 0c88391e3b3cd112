"""The built-in functions. OVERLOADS maps each supported function to its implementations."""

import bisect
import copy
import functools
import heapq
import itertools
import operator
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from cardproof.jit.errors import Reason
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import (
    comparisons,
    containers,
    copies,
    dicts,
    memory,
    mergesort,
    operators,
    ordering,
    sequences,
    sets,
)
from cardproof.jit.runtime.instructions import outlined
from cardproof.jit.stdlib import deques, groups, iterators, libraries, operator_functions
from cardproof.jit.stdlib.intrinsics import (
    Value,
    bail_out,
    collected,
    fresh,
    guard,
    in_any_order,
    is_fresh,
    is_lazy,
    iterated_set,
    takes_keywords,
)

_SUM_COMPENSATES = sys.version_info >= (3, 12)


def list_(items: Value = ()) -> Value:
    if not is_lazy(items):
        return items if is_fresh(items) else fresh(sequences.as_list(items))
    return collected(items)


def tuple_(items: Value = ()) -> Value:
    return (
        sequences.retag_as_tuple(list_(items))
        if is_lazy(items) or is_fresh(items)
        else sequences.as_tuple(items)
    )


def set_(items: Value = ()) -> Value:
    return _set_of(collected(items))


@outlined
def _set_of(items: Value) -> Value:
    found: Value = sets.set_of_atoms(items)
    if found is None:
        found = dicts.new_set()
        for item in in_any_order(items):
            dicts.add_member(found, item)
    return found


def frozenset_(items: Value = ()) -> Value:
    return dicts.as_frozen(set_(items))


def dict_(items: Value = ()) -> Value:
    found: Value = dicts.new_dict()
    if not is_lazy(items) and isinstance(items, dict):
        return dicts.merged(found, items)  # type: ignore[arg-type]
    for key, value in in_any_order(items, found):
        if iterated_set():
            dicts.guard_same_key(found, key)
            comparisons.guard_interchangeable(dicts.value_or(found, key, value), value)
        dicts.set_value(found, key, value)
    return found


def dict_with(items: Value = (), /, **named: Value) -> Value:
    return dicts.merged(dict_(items), named)  # type: ignore[arg-type]


def from_keys(keys: Value, value: Value = None) -> Value:
    found = dicts.new_dict()
    for key in in_any_order(keys, found):
        if iterated_set():
            dicts.guard_same_key(found, key)
        dicts.set_value(found, key, value)
    return found


def counter(items: Value = ()) -> Value:
    return _counter_of(collected(items))


@outlined
def _counter_of(items: Value) -> Value:
    found: Value = sets.counter_of_atoms(items)
    if found is not None:
        return found
    found = dicts.new_counter()
    if isinstance(items, dict):
        return dicts.merged(found, items)  # type: ignore[arg-type]
    for item in in_any_order(items, found):
        if iterated_set():
            dicts.guard_same_key(found, item)
        dicts.count_in(found, item)
    return found


def any_(items: Value) -> bool:
    for item in in_any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Value) -> bool:
    for item in in_any_order(items):  # noqa: SIM110
        if not item:
            return False
    return True


@takes_keywords("start")
def sum_(items: Value, start: Value = ABSENT) -> Value:
    total = 0 if start is ABSENT else start
    guard(start is ABSENT or not isinstance(start, str))
    error = 0
    for item in in_any_order(items, total):
        if _SUM_COMPENSATES:
            error = operators.rounding_error(total, item, error)
        total = total + item
    return total + error if _SUM_COMPENSATES and error else total


def _best(items: Value, key: Value, default: Value, is_max: Value) -> Value:
    best: Value = ABSENT
    best_key: Value = ABSENT
    is_tied, orderings = False, ordering.own_orderings()
    for item in in_any_order(items):
        rank = item if key is None else key(item)
        if iterated_set() and comparisons.is_set(rank):  # sets have no total order
            bail_out(Reason.SET_ORDER)
        if best is ABSENT or (rank > best_key if is_max else rank < best_key):
            best, best_key, is_tied = item, rank, False
        elif iterated_set() and not (rank < best_key if is_max else rank > best_key):
            is_tied = is_tied or not comparisons.are_interchangeable(item, best)
    if is_tied or (iterated_set() and ordering.own_orderings() != orderings):  # which may not be transitive
        bail_out(Reason.SET_ORDER)
    if best is ABSENT:
        if default is ABSENT:
            raise ValueError
        return default
    return best


def min_of(items: Value, *, key: Value = None, default: Value = ABSENT) -> Value:
    return _best(items, key, default, False)


def max_of(items: Value, *, key: Value = None, default: Value = ABSENT) -> Value:
    return _best(items, key, default, True)


def min_of_two(one: Value, other: Value) -> Value:
    return other if other < one else one


def max_of_two(one: Value, other: Value) -> Value:
    return other if other > one else one


def min_of_many(*items: Value, key: Value = None) -> Value:
    guard(len(items) > 1)
    return _best(items, key, ABSENT, False)


def max_of_many(*items: Value, key: Value = None) -> Value:
    guard(len(items) > 1)
    return _best(items, key, ABSENT, True)


def _sort(values: Value, key: Value, reverse: Value) -> None:
    keys: Value = values if key is None else [key(value) for value in values]
    mergesort.sort_by(values, keys, reverse)


def sort(values: Value, *, key: Value = None, reverse: Value = False) -> None:
    """As in CPython, the list appears empty to a key function that looks at it."""
    if key is None:
        _sort(values, None, reverse)
        return
    found = sequences.as_list(values)
    sequences.take_storage(values, sequences.new_list())
    try:
        _sort(found, key, reverse)
    finally:
        guard(not values)
        sequences.take_storage(values, found)


def sorted_(items: Value, *, key: Value = None, reverse: Value = False) -> Value:
    found = list_(items)
    _sort(found, key, reverse)
    return fresh(found)


OVERLOADS: dict[object, tuple[Callable[..., object], ...]] = {
    **{list: (list_,), tuple: (tuple_,), set: (set_,), frozenset: (frozenset_,), dict: (dict_, dict_with)},
    **{
        dict.fromkeys: (from_keys,),
        Counter: (counter, lambda **named: counter(named)),
        defaultdict: (dicts.new_defaultdict,),
    },
    **{any: (any_,), all: (all_,), sum: (sum_,), sorted: (sorted_,), functools.reduce: (libraries.reduce,)},
    **{min: (min_of, min_of_two, min_of_many), max: (max_of, max_of_two, max_of_many)},
    **{
        len: (containers.length,),
        abs: (operators.absolute,),
        type: (memory.type_of,),
        bool: (memory.truth, lambda: False),
    },
    **{int: (operators.to_int, lambda: 0), float: (operators.to_float,)},
    **{divmod: (lambda one, other: (one // other, one % other),), deque: (deques.new,)},
    **{functools.partial: (libraries.partial,), bisect.insort: (libraries.insort,)},
    **{
        functools.cache: (lambda function: libraries.cached(function),),
        functools.lru_cache: (libraries.lru_cache,),
    },
    **{
        heapq.nsmallest: (libraries.smallest,),
        heapq.nlargest: (libraries.largest,),
        callable: (memory.is_function,),
    },
    **{bisect.bisect_left: (libraries.bisect_left,), bisect.bisect_right: (libraries.bisect_right,)},
    **{getattr(operator, name): (function,) for name, function in operator_functions.FUNCTIONS.items()},
    **{copy.copy: (copies.shallow_copy,), copy.deepcopy: (copies.deep_copy,)},
    **{iter: (iterators.iter_,), next: (iterators.next_,), reversed: (iterators.reversed_,)},
    **{enumerate: (iterators.enumerate_,), zip: (iterators.zip_two, iterators.zip_many)},
    **{map: (iterators.map_one, iterators.map_two, iterators.map_many), filter: (iterators.filter_,)},
    itertools.chain.from_iterable: (iterators.flattened,),
    itertools.product: (iterators.product_of_two, iterators.product),
    itertools.islice: (iterators.islice_to, iterators.islice),
    **({itertools.batched: (iterators.batched,)} if hasattr(itertools, "batched") else {}),
    **{
        getattr(itertools, function.__name__): (function,)
        for function in (
            *(iterators.chain, iterators.combinations, iterators.combinations_with_replacement),
            *(iterators.permutations, iterators.count, iterators.cycle, iterators.repeat, groups.groupby),
            *(iterators.accumulate, iterators.pairwise, iterators.takewhile, iterators.dropwhile),
            *(
                iterators.compress,
                iterators.filterfalse,
                iterators.starmap,
                iterators.tee,
                iterators.zip_longest,
            ),
        )
    },
}
