"""The built-in functions that reduce or sort items."""

import operator
from collections.abc import Callable
from functools import partial

from cardproof.symbolic.circuit import TRUE, Integer, plus
from cardproof.symbolic.evaluator import (
    comparisons,
    numbers,
    operators,
    ordering,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import truth
from cardproof.symbolic.evaluator.containers import each_index
from cardproof.symbolic.evaluator.iterators import consumed, iterate
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, Evaluation, constant
from cardproof.symbolic.evaluator.pure import purely
from cardproof.symbolic.evaluator.values import (
    Cell,
    Others,
    boolean,
    fixed,
    items_in,
)

_FEW_TERMS = 4  # that are added as choices among numbers


def _sum(run: Evaluation, values: object, /, start: object = 0) -> object:
    items, total = consumed(run, values), start
    unsure = sum(guard != TRUE or constant(value) is NOT_CONSTANT for guard, value in items.entries)
    are_whole = all(map(numbers.is_whole, [start, *items.values]))
    may_stay_bool = any(isinstance(each, bool) for _, each in run.options(start))
    if are_whole and unsure > _FEW_TERMS and not may_stay_bool:
        amounts = [(guard, numbers.amount(run, value)) for guard, value in items.entries]
        weights = [(guard, each) for guard, each in amounts if isinstance(each, int)]
        terms = [run.circuit.select(guard, each, 0) for guard, each in amounts if isinstance(each, Integer)]
        return plus(numbers.amount(run, start), run.circuit.tally(weights), *terms)
    if any(kinds & {float, str} for kinds in comparisons.families(run, [start, *items.values])[:1]):
        return purely(run, sum, items, start)  # Python's sum of floats corrects its rounding
    for guard, value in (items if are_whole or items.is_ordered else sequences.dense(run, items)).entries:
        total = _plus_if(run, guard, total, value)
    return total


def _plus_if(run: Evaluation, guard: int, total: object, value: object) -> object:
    return run.if_else(guard, partial(operators.binary, run, operator.add, total, value), lambda: total)


def _any(run: Evaluation, values: object, /, *, sign: int = 1) -> object:
    """With a `sign` of -1 it is `all`."""
    hits = [
        run.circuit.both(guard, sign * run.holds_where(guard, truth, run, value))
        for guard, value in iterate(run, values, is_partial=True).entries
    ]
    return boolean(sign * run.circuit.any(hits))


def _best(
    better: Callable[..., object], run: Evaluation, /, *given: object, key: object = None, **default: object
) -> object:
    if not given or set(default) - {"default"} or (default and len(given) > 1):
        run.raise_(TypeError)
    items = (
        iterate(run, given[0], key is not None or run.handlers > 0)
        if len(given) == 1
        else fixed(tuple, given)
    )
    return run.if_else(
        sequences.has_any(run, items),
        partial(ordering.best, run, better, items, key),
        lambda: default["default"] if default else run.raise_(ValueError),
    )


def _sorted(run: Evaluation, values: object, /, *, key: object = None, reverse: object = False) -> object:
    if any(each is None for _, each in run.options(reverse)):
        run.give_up("sorting with `reverse=None`")
    items = iterate(run, values, allows_others=True)
    if items.others and numbers.is_whole(reverse):  # the order is unknown, so only a failure could matter
        known = [value for value in items.values if not isinstance(value, Others)]
        if key is not None or not ordering.have_total_order(run, known):
            run.give_up(items.others[0].reason)
        return Cell(items.as_kind(list))
    sequences.require_all(run, items)
    found = each_index(
        run, [reverse], lambda is_reversed: ordering.in_order(run, items, key, bool(is_reversed))
    )
    return Cell(items_in(found).as_kind(list))


# Each takes the evaluation first.
FUNCTIONS: dict[object, Callable[..., object]] = {
    sum: _sum,
    any: lambda run, values, /: _any(run, values),
    all: lambda run, values, /: _any(run, values, sign=-1),
    min: partial(_best, operator.lt),
    max: partial(_best, operator.gt),
    sorted: _sorted,
}
