"""The built-in functions that make iterators, and those of `itertools`."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable
from functools import partial

from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator import (
    numbers,
    operators,
    prelude,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import as_items, truth
from cardproof.symbolic.evaluator.containers import each_index
from cardproof.symbolic.evaluator.iterators import (
    Group,
    Groups,
    advance,
    iterate,
    lazily,
)
from cardproof.symbolic.evaluator.natives import SETS, Evaluation
from cardproof.symbolic.evaluator.paths import PathEnded
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Guarded,
    Items,
    IteratorCell,
    Others,
    Unreadable,
    fixed,
    in_no_order,
    items_in,
    present,
)

_MOST_SUBSETS = 400  # that are listed one by one
_NOTHING = fixed(tuple, ())


def _enumerate(run: Evaluation, iterable: object, start: object = 0) -> object:
    def numbered() -> Items:
        row = sequences.dense(run, iterate(run, iterable, is_partial=True))
        numbers_ = [operators.binary(run, operator.add, start, place) for place in range(len(row.entries))]
        entries = ((g, fixed(tuple, [n, v])) for n, (g, v) in zip(numbers_, row.entries, strict=True))
        return Items(tuple, tuple(entries), is_dense=True)

    if not numbers.is_whole(start):
        run.give_up("enumerate() from such a start")
    return lazily(run, [iterable], numbered)


def _zip(run: Evaluation, /, *iterables: object, strict: object = False) -> object:
    def zipped() -> Items:
        circuit, sources = run.circuit, [iterate(run, each, is_partial=True) for each in iterables]
        shortest = min(sources, key=lambda each: (not each.is_dense, len(each.entries)), default=_NOTHING)
        size = len(sequences.dense(run, shortest).entries)
        rows = [sequences.taken(run, each, size + 1, FIRST).entries for each in sources]
        columns = list(itertools.zip_longest(*rows, fillvalue=(FALSE, None)))
        whole = [circuit.all([guard for guard, _ in column]) for column in columns]
        ragged = [
            circuit.both(-full, circuit.any([g for g, _ in each]))
            for full, each in zip(whole, columns, strict=True)
        ]
        # The items stand even if this is sure to fail, for a consumer that stops early.
        run.where(TRUE, run.raise_if, circuit.both(is_strict, circuit.any(ragged)), ValueError)
        values = (fixed(tuple, (value for _, value in column)) for column in columns)
        return Items(tuple, present(zip(whole, values, strict=True)), is_dense=True)

    is_strict = truth(run, strict)
    return lazily(run, iterables, zipped)


def _reversed(run: Evaluation, value: object, /) -> object:
    for guard, each in run.options(value):
        contents = as_items(run.peek(each) if type(each) is Cell else each)
        if not (
            isinstance(contents, str | range) or (isinstance(contents, Items) and contents.kind not in SETS)
        ):
            run.give_up_if(guard, "reversed() of a value of this type")
    return lazily(run, [value], lambda: sequences.backwards(iterate(run, value)))


def _iter(run: Evaluation, value: object, /) -> object:
    return run.each(
        value,
        lambda each: (
            each if isinstance(each, IteratorCell) else lazily(run, [each], partial(iterate, run, each))
        ),
    )


def _next(run: Evaluation, iterator: object, /, *default: object) -> object:
    if len(default) > 1:
        run.raise_(TypeError)
    return run.each(iterator, lambda each: advance(run, each, default))


def _islice(run: Evaluation, values: object, /, *bounds: object) -> object:
    def cut(*known: int | None) -> object:
        if (
            not 1 <= len(known) <= 3
            or any(each is not None and each < 0 for each in known)
            or known[2:] == (0,)
        ):
            run.give_up("islice() with these arguments")
        return lazily(
            run, [values], lambda: sequences.sliced(run, iterate(run, values, is_partial=True), slice(*known))
        )

    return each_index(run, bounds, cut)


def _subsets(
    choose: Callable[..., Iterable[tuple[Guarded, ...]]], run: Evaluation, iterable: object, r: object
) -> object:
    """`combinations` and `permutations`."""
    pool = iterate(run, iterable)

    def of_size(size: int | None) -> Items:
        if size is None or size < 0:
            run.give_up("subsets of this size")
        if size == 1:
            return sequences.kept(
                run, pool, [(guard, fixed(tuple, [value])) for guard, value in pool.entries]
            )
        count = (math.comb if choose is itertools.combinations else math.perm)(len(pool.entries), size)
        if count == 0 or size == 0 or (pool.is_ordered and count <= _MOST_SUBSETS):
            found = present(
                (run.circuit.all([g for g, _ in each]), fixed(tuple, (v for _, v in each)))
                for each in choose(pool.entries, size)
            )
            return Items(tuple, found, is_dense=pool.is_fixed)
        chosen = sequences.taken(run, in_no_order(pool), size, FIRST)
        if len(chosen.entries) < size:
            return _NOTHING
        others = Others("this use of all the subsets of so many items")
        rest = run.circuit.both(chosen.guards[-1], run.circuit.boolean())
        return Items(
            tuple, ((chosen.guards[-1], fixed(tuple, chosen.values)), (rest, others)), is_ordered=False
        )

    found = items_in(each_index(run, [r], of_size))
    return lazily(run, [], lambda: found)


def _groupby(run: Evaluation, iterable: object, key: object = None) -> object:
    def groups() -> Items:
        items, first_stop = iterate(run, iterable, is_partial=True), len(run.stops)
        runs = run.where(TRUE, run.call, prelude.runs, items, key)
        run.doubt_errors(first_stop, "a key of groupby() that fails")  # Python may not get that far
        if runs is None:
            raise PathEnded
        found = iterate(run, runs)
        entries = []
        for guard, pair in found.entries:
            label, members = items_in(pair).values
            group = Group(Unreadable("a group of groupby(), outside its turn of a loop"))
            group.members = iterate(run, members)
            entries.append((guard, fixed(tuple, [label, group])))
        return Items(tuple, tuple(entries), is_dense=found.is_dense)

    return Groups(lazily(run, [iterable], groups).initial)


# Each takes the evaluation first.
FUNCTIONS: dict[object, Callable[..., object]] = {
    enumerate: _enumerate,
    zip: _zip,
    reversed: _reversed,
    iter: _iter,
    next: _next,
    itertools.islice: _islice,
    itertools.groupby: _groupby,
    itertools.combinations: partial(_subsets, itertools.combinations),
    itertools.permutations: partial(_subsets, itertools.permutations),
}
