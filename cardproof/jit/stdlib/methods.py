"""The methods of the built-in classes and of `random.Random`. String methods run in the host."""

import sys
from collections.abc import Callable
from math import ceil, log

from cardproof.jit import layout as at
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import (
    containers,
    copies,
    dicts,
    iteration,
    memory,
    operators,
    sequences,
    sets,
    twister,
)
from cardproof.jit.stdlib import deques
from cardproof.jit.stdlib.builtins import sort
from cardproof.jit.stdlib.intrinsics import Value, Values, guard, in_any_order, iterated_set, takes_keywords

_ISSUBSET_STOPS_EARLY = sys.version_info >= (3, 12)


def pop(values: Value, index: Value = -1) -> Value:
    return sequences.pop_at(values, index)


def remove_member(members: Value, value: Value) -> None:
    if not dicts.discard(members, value):
        raise KeyError


def discard(members: Value, value: Value) -> None:
    dicts.discard(members, value)


def pop_member(members: Value) -> Value:
    if not members:
        raise KeyError
    [only] = members
    dicts.discard(members, only)
    return only


def union(members: Value, *others: Value) -> Value:
    found = dicts.copied_table(members)
    for other in in_any_order(others):
        found = sets.union(found, other)
    return found


def intersection(members: Value, *others: Value) -> Value:
    found = members if others else dicts.copied_table(members)
    for other in others:
        found = _shared_with(found, other)
    return found


def difference(members: Value, *others: Value) -> Value:
    found = members if others else dicts.copied_table(members)
    for other in others:
        found = sets.difference(found, other)
    return found


def index(items: Value, value: Value, start: Value = ABSENT, stop: Value = at.MAX_INT) -> Value:
    if start is ABSENT:
        return sequences.index_of(items, value)
    guard(isinstance(items, tuple | list) and start is not None and stop is not None)
    within: Value = sequences.index_of(items[start:stop], value)
    return len(items[:start]) + within


def _shared_with(members: Value, other: Value) -> Value:
    """`intersection`. As in Python, a generator is read only until all members have appeared."""
    if not iteration.is_generator(other):
        return sets.intersection(members, other)
    found: Value = dicts.new_set()
    for item in in_any_order(other):
        if item in members:
            dicts.add_member(found, item)
            if len(found) == len(members) and not iterated_set():
                break
    return sets.intersection(members, found)


def is_subset(members: Value, other: Value) -> bool:
    shared: Value = (
        _shared_with(members, other) if _ISSUBSET_STOPS_EARLY else sets.intersection(members, other)
    )
    return len(shared) == len(members)


def is_disjoint(members: Value, other: Value) -> bool:
    if iteration.is_generator(other):
        return not any(item in members for item in other)
    return not sets.intersection(members, other)


def is_superset(members: Value, other: Value) -> bool:
    if iteration.is_generator(other):
        return all(item in members for item in other)
    return not sets.difference(sets.union(dicts.new_set(), other), members)


def discard_all(members: Value, other: Value) -> None:
    if not iteration.is_generator(other):
        dicts.refill(members, sets.difference(members, other))
        return
    for item in in_any_order(other):
        dicts.discard(members, item)


def get(table: Value, key: Value, default: Value = None) -> Value:
    return dicts.value_or(table, key, default)


def set_default(table: Value, key: Value, default: Value = None) -> Value:
    if key not in table:
        table[key] = default
    return table[key]


def pop_value(table: Value, key: Value, default: Value = ABSENT) -> Value:
    found: Value = dicts.value_or(table, key, default)
    if found is ABSENT:
        raise KeyError
    dicts.discard(table, key)
    return found


def pop_last(table: Value) -> Value:
    if not table:
        raise KeyError
    key = tuple(table)[-1]
    return key, pop_value(table, key)


def _add_counts(counter: Value, items: Value, sign: Value) -> None:
    for item in in_any_order(items, counter):
        counter[item] += sign * (items[item] if isinstance(items, dict) else 1)


def update(table: Value, items: Value = (), /, **named: Value) -> None:
    for key, value in items.items() if isinstance(items, dict) else items:
        table[key] = value
    for key, value in named.items():
        table[key] = value


def add_members(members: Value, items: Value) -> None:
    for item in in_any_order(items):
        dicts.add_member(members, item)


@takes_keywords("n")
def most_common(counter: Value, n: Value = None) -> Value:
    ranked = sorted(counter.items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def elements(counter: Value) -> Value:
    return _repeated(counter.items())


def _repeated(pairs: Value) -> Values:
    for item, number in pairs:
        for _ in range(number):
            yield item


def choice(rng: Value, items: Value) -> Value:
    guard(not isinstance(items, set | frozenset))
    return items[twister.below(rng, len(items))]


@takes_keywords("start", "stop")
def randrange(rng: Value, start: Value, stop: Value = None) -> Value:
    return twister.below(rng, start) if stop is None else start + twister.below(rng, stop - start)


def shuffle(rng: Value, items: Value) -> None:
    memory.guard_mutation(items)
    for last in range(len(items) - 1, 0, -1):
        other = twister.below(rng, last + 1)
        items[last], items[other] = items[other], items[last]


@takes_keywords("population", "k")
def sample(rng: Value, population: Value, k: Value) -> Value:
    guard(isinstance(population, tuple | list | range) and 0 <= k <= len(population))
    pool: Value = list(population)
    if k == len(pool) or len(pool) <= 21 + (4 ** ceil(log(k * 3, 4)) if k > 5 else 0):
        return twister.drawn_from(rng, pool, k + 0)
    taken: list[Value] = []
    while len(taken) < k:
        if (place := twister.below(rng, len(pool))) not in taken:
            taken.append(place)
    return [pool[place] for place in taken]


@takes_keywords("population", "weights")
def choices(rng: Value, population: Value, weights: Value = None, *, k: Value = 1) -> Value:
    if weights is None:
        return [population[int(rng.random() * len(population))] for _ in range(k)]
    totals, total = [], 0
    for weight in weights:
        guard(weight >= 0)
        total += weight
        totals.append(total)
    guard(len(totals) == len(population) and 0 < total < 1e300)
    drawn = [rng.random() * total for _ in range(k)]
    return [population[sum(each <= point for each in totals[:-1])] for point in drawn]


_COUNTER, _DEFAULTDICT = at.KINDS + at.COUNTER_CLASS, at.KINDS + at.DEFAULTDICT_CLASS
_SETS, _DICTS = (at.SET, at.FROZENSET), (at.DICT, _COUNTER, _DEFAULTDICT)

_BY_TYPES: dict[tuple[int, ...], dict[str, Callable[..., object]]] = {
    (at.TUPLE, at.LIST, at.RANGE): {"index": index, "count": sequences.count_of},
    (at.TUPLE, at.LIST, at.RANGE, at.STRING, *_DICTS): {"__getitem__": containers.get_item},
    (at.TUPLE, at.LIST, at.RANGE, at.STRING, *_SETS, *_DICTS): {"__contains__": containers.contains},
    (at.LIST,): {
        "append": sequences.append,
        "extend": sequences.extend,
        "insert": sequences.insert,
        "remove": sequences.remove,
        "pop": pop,
        "sort": sort,
        "copy": copies.shallow_copy,
        "clear": lambda values: sequences.take_storage(values, sequences.new_list()),
        "reverse": lambda values: sequences.take_storage(values, values[::-1]),
    },
    (at.DEQUE,): deques.METHODS,
    _SETS: {
        "union": union,
        "intersection": intersection,
        "difference": difference,
        "symmetric_difference": sets.symmetric_difference,
        "copy": dicts.copied_table,
        "issubset": is_subset,
        "issuperset": is_superset,
        "isdisjoint": is_disjoint,
    },
    (at.SET,): {
        "add": dicts.add_member,
        "remove": remove_member,
        "discard": discard,
        "pop": pop_member,
        "update": add_members,
        "difference_update": discard_all,
        "symmetric_difference_update": lambda members, other: dicts.refill(
            members, sets.symmetric_difference(members, other)
        ),
        "intersection_update": lambda members, other: dicts.refill(members, _shared_with(members, other)),
        "clear": lambda members: dicts.refill(members, dicts.new_set()),
    },
    _DICTS: {
        "keys": dicts.keys_of,
        "values": dicts.values_of,
        "items": dicts.pairs_of,
        "copy": dicts.copied_table,
        "get": get,
        "setdefault": set_default,
        "pop": pop_value,
        "popitem": pop_last,
        "clear": lambda table: dicts.refill(table, dicts.new_dict()),
    },
    (at.DICT, _DEFAULTDICT): {"update": update},
    (_COUNTER,): {
        "most_common": most_common,
        "elements": elements,
        "total": lambda counter: sum(counter.values()),
        "update": lambda counter, items: _add_counts(counter, items, 1),
        "subtract": lambda counter, items: _add_counts(counter, items, -1),
    },
    (at.INT,): {"bit_count": operators.bit_count, "bit_length": operators.bit_length},
    (at.RANDOM,): {
        "random": twister.fraction,
        "choice": choice,
        "choices": choices,
        "randrange": randrange,
        "shuffle": shuffle,
        "sample": sample,
        "randint": lambda rng, a, b: a + twister.below(rng, b - a + 1),
        "uniform": lambda rng, a, b: a + (b - a) * twister.fraction(rng),
    },
}
METHODS: dict[str, list[tuple[tuple[int, ...], Callable[..., object]]]] = {}
for _types, _methods in _BY_TYPES.items():
    for _name, _method in _methods.items():
        METHODS.setdefault(_name, []).append((_types, _method))
