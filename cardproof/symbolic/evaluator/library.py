"""The built-in functions, and the parts of the standard library that games use."""

import collections
import copy
import dataclasses
import enum
import functools
import itertools
import math
import operator
import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from enum import Enum
from functools import partial

from cardproof.loaders.file import kit
from cardproof.symbolic.circuit import FALSE, TRUE, Integer, plus, weighted_sum
from cardproof.symbolic.evaluator import (
    comparisons,
    containers,
    numbers,
    operators,
    ordering,
    prelude,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import as_items, inside, truth
from cardproof.symbolic.evaluator.containers import contained, each_index
from cardproof.symbolic.evaluator.iterators import DictView, Group, advance, iterate, lazily, listed
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, SETS, Evaluation, combined, constant
from cardproof.symbolic.evaluator.paths import PathEnded
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Instance,
    Items,
    IteratorCell,
    OneOf,
    Others,
    Unreadable,
    boolean,
    fixed,
    in_no_order,
    merge,
    present,
)

_MOST_SUBSETS = 400  # that are listed one by one
_FEW_TERMS = 4  # that are added as choices among numbers
MOST_TEXTS = 300  # that one f-string may give
_NOTHING = fixed(tuple, ())


def purely(run: Evaluation, function: Callable[..., object], *given: object, **named: object) -> object:
    """Has Python call a pure function on each combination of real arguments."""
    for kinds in comparisons.families(run, [*given, *named.values()]):
        if frozenset in kinds or any(map(has_own_text, kinds)):
            run.give_up("this function of a set, or of a value with its own text")
    results = []
    for guard, real in present(combined(run, [*given, *named.values()], lambda *each: each)):
        assert isinstance(real, tuple)
        try:
            result = function(*real[: len(given)], **dict(zip(named, real[len(given) :], strict=True)))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            run.raise_if(guard, type(error))
            continue
        is_new_list = isinstance(result, list)
        results.append((guard, Cell(fixed(list, map(run.lift, result))) if is_new_list else run.lift(result)))  # type: ignore[arg-type]
    if not results:
        raise PathEnded
    return merge(run.circuit, results)


def has_own_text(kind: type) -> bool:
    """Whether turning it into text would run the user's code."""
    methods = (
        vars(base).get(name) for base in kind.__mro__ for name in ("__str__", "__repr__", "__format__")
    )
    codes = (getattr(getattr(each, "__wrapped__", each), "__code__", None) for each in methods)
    files = {code.co_filename for code in codes if code}
    standard = {kit.__file__, *(module.__file__ for module in (collections, dataclasses, enum, reprlib))}
    return any(file not in standard and not file.startswith("<") for file in files)


def text(run: Evaluation, function: Callable[[object], str], value: object) -> object:
    """`str` or `repr`. The text of a container is unknown, but cannot fail."""
    if any(has_own_text(kind) for kinds in comparisons.families(run, [value]) for kind in kinds):
        run.give_up("the text of a value with its own `__str__` or `__repr__`")
    is_short = numbers.are_atoms(run, value) or numbers.is_whole(value)
    return numbers.natively(run, function, value) if is_short else Unreadable("the text of such a value")


def _len(run: Evaluation, value: object, /) -> object:
    def of(each: object) -> object:
        if isinstance(as_items(each), Items | Entries | DictView):
            return sequences.length(run, iterate(run, each))
        return (
            numbers.natively(run, len, each)
            if not isinstance(each, type)
            else len(iterate(run, each).entries)
        )

    return inside(run, value, of)


def _abs(run: Evaluation, value: object, /) -> object:
    if not isinstance(value, Integer):
        return numbers.natively(run, abs, value)
    return run.circuit.select(run.circuit.at_most(0, value), value, weighted_sum([(-1, value)]))


def _int(run: Evaluation, value: object = 0, /) -> object:
    return value if isinstance(value, Integer) else numbers.natively(run, int, value)


def _sum(run: Evaluation, values: object, /, start: object = 0) -> object:
    items, total = iterate(run, values), start
    unsure = sum(guard != TRUE or constant(value) is NOT_CONSTANT for guard, value in items.entries)
    are_whole = all(map(numbers.is_whole, [start, *items.values]))
    if are_whole and unsure > _FEW_TERMS:
        amounts = [(guard, numbers.amount(run, value)) for guard, value in items.entries]
        weights = [(guard, each) for guard, each in amounts if isinstance(each, int)]
        terms = [run.circuit.select(guard, each, 0) for guard, each in amounts if isinstance(each, Integer)]
        return plus(numbers.amount(run, start), run.circuit.tally(weights), *terms)
    if any(kinds & {float, str} for kinds in comparisons.families(run, [start, *items.values])[:1]):
        return purely(run, sum, items, start)  # Python's sum of floats corrects its rounding
    for guard, value in (items if are_whole or items.is_ordered else sequences.dense(run, items)).entries:
        total = run.if_else(
            guard, partial(operators.binary, run, operator.add, total, value), lambda total=total: total
        )  # type: ignore[misc]
    return total


def _any(run: Evaluation, values: object, /, *, sign: int = 1) -> object:
    items, hits = iterate(run, values, is_partial=True), []
    for guard, value in items.entries:
        holds = run.where(guard, lambda value=value: boolean(sign * truth(run, value)))  # type: ignore[misc]
        hits.append(run.circuit.both(guard, run.literal(holds)))
    return boolean(sign * run.circuit.any(hits))


def _best(
    better: Callable[..., object], run: Evaluation, /, *given: object, key: object = None, **default: object
) -> object:
    if not given or set(default) - {"default"} or (default and len(given) > 1):
        run.raise_(TypeError)
    items = iterate(run, given[0], is_partial=key is not None) if len(given) == 1 else fixed(tuple, given)
    return run.if_else(
        sequences.has_any(run, items),
        partial(ordering.best, run, better, items, key),
        lambda: default["default"] if default else run.raise_(ValueError),
    )


def _sorted(run: Evaluation, values: object, /, *, key: object = None, reverse: object = False) -> object:
    items = iterate(run, values, allows_others=True)
    if items.others:  # the order is unknown anyway, so only a failure to compare could matter
        known = [value for value in items.values if not isinstance(value, Others)]
        if key is not None or not ordering.have_total_order(run, known):
            run.give_up(items.others[0].reason)
        return Cell(items.as_kind(list))
    found = each_index(
        run, [reverse], lambda is_reversed: ordering.in_order(run, items, key, bool(is_reversed))
    )
    assert isinstance(found, Items)
    return Cell(found.as_kind(list))


def _collect(kind: type, run: Evaluation, values: object = _NOTHING, /) -> object:
    def of(each: object) -> Items:
        contents = run.peek(each) if type(each) is Cell else each
        items = iterate(run, each, allows_others=True)
        if kind not in SETS:
            return items.as_kind(kind)
        is_set = isinstance(contents, Items) and contents.kind in SETS
        return in_no_order(items).as_kind(kind) if is_set else containers.as_set(run, items, kind)

    found = run.each(values, of)
    assert isinstance(found, Items)
    return contained(found)


def pairs_of(run: Evaluation, source: object) -> Items:
    """What `dict` takes from it."""
    found = inside(
        run,
        source,
        lambda each: listed(run, each, "items") if isinstance(each, Entries) else iterate(run, each),
    )
    assert isinstance(found, Items)
    return found


def _dict(run: Evaluation, source: object = _NOTHING, /, **named: object) -> object:
    more = fixed(tuple, (fixed(tuple, pair) for pair in named.items()))
    return Cell(containers.updated(run, Entries(dict, {}), sequences.joined(pairs_of(run, source), more)))


def _counter(run: Evaluation, source: object = _NOTHING, /) -> object:
    def of(each: object) -> Entries:
        if isinstance(each, Entries):
            return dataclasses.replace(each, kind=Counter, factory=None)
        return containers.counted(run, iterate(run, each))

    return Cell(inside(run, source, of))


def _range(run: Evaluation, /, *bounds: object) -> object:
    return purely(run, range, *bounds)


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
        run.raise_if(circuit.both(truth(run, strict), circuit.any(ragged)), ValueError)
        values = (fixed(tuple, (value for _, value in column)) for column in columns)
        return Items(tuple, present(zip(whole, values, strict=True)), is_dense=True)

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
            run, [values], lambda: _as_items(sequences.sliced(run, iterate(run, values, True), slice(*known)))
        )

    return each_index(run, bounds, cut)


def _as_items(value: object) -> Items:
    assert isinstance(value, Items)
    return value


def _subsets(choose: Callable[..., object], run: Evaluation, iterable: object, r: object) -> object:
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
            subsets: list[tuple[tuple[int, object], ...]] = list(choose(pool.entries, size))  # type: ignore[call-overload]
            found = present(
                (run.circuit.all([g for g, _ in each]), fixed(tuple, (v for _, v in each)))
                for each in subsets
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

    found = _as_items(each_index(run, [r], of_size))
    return lazily(run, [], lambda: found)


def _groupby(run: Evaluation, iterable: object, key: object = None) -> object:
    def groups() -> Items:
        found = iterate(run, run.call(prelude.runs, iterate(run, iterable, is_partial=True), key))
        entries = []
        for guard, pair in found.entries:
            label, members = _as_items(pair).values
            group = Group(Unreadable("a group of groupby(), outside its turn of a loop"))
            group.members = iterate(run, members)
            entries.append((guard, fixed(tuple, [label, group])))
        return Items(tuple, tuple(entries), is_dense=found.is_dense)

    return lazily(run, [iterable], groups)


def kind_of(run: Evaluation, value: object) -> type:
    contents = run.peek(value) if type(value) is Cell else value
    if isinstance(contents, Items | Entries | Instance):
        return contents.kind
    return (
        int
        if isinstance(value, Integer)
        else type(value)
        if numbers.is_plain(value)
        else run.give_up("the type of such a value")
    )


def is_instance(run: Evaluation, value: object, classes: object, /) -> object:
    def test(kind: object, each: object) -> bool:
        if isinstance(kind, Items) and kind.is_fixed:
            return any(test(inner, each) for inner in kind.values)
        if not isinstance(kind, type) or type(kind) not in (type, type(Enum)):
            run.give_up("isinstance() with this class")
        return issubclass(kind_of(run, each), kind)

    return run.each(classes, lambda kind: run.each(value, partial(test, kind)))


def copied(run: Evaluation, value: object, copies: dict[Hashable, object] | None) -> object:
    """A shallow copy, or with a dict of the copies so far, a deep one."""

    def inner(each: object) -> object:
        return each if copies is None else copied(run, each, copies)

    match value:
        case OneOf(options):
            found = [(guard, copied(run, each, copies)) for guard, each in options]
            return (
                value
                if all(new[1] is old[1] for new, old in zip(found, options, strict=True))
                else OneOf(tuple(found))
            )
        case IteratorCell() | DictView():
            run.give_up("a copy of an iterator")
        case Cell():
            if copies is not None and value in copies:
                return copies[value]
            made = Cell(Unreadable("a value that contains itself"))
            if copies is not None:
                copies[value] = made
            made.initial = copied(run, run.read(value), copies)
            return made
        case Items():
            values = list(map(inner, value.values))
            if all(map(operator.is_, values, value.values)):
                return in_no_order(value) if value.kind in SETS else value
            return sequences.kept(run, value, list(zip(value.guards, values, strict=True)))
        case Instance(kind, fields):
            return Instance(kind, {name: inner(each) for name, each in fields.items()})
        case Entries(by_key=by_key):
            return dataclasses.replace(
                value, by_key={key: (g, inner(each)) for key, (g, each) in by_key.items()}
            )
    return (
        value
        if numbers.are_scalars(run, value)
        and numbers.is_plain(value)
        or isinstance(value, Integer | Unreadable)
        else run.give_up("a copy of a value of this type")
    )


def _print(run: Evaluation, /, *values: object) -> None:
    for value in values:
        text(run, str, value)


def _defaultdict(run: Evaluation, factory: object = None, /) -> object:
    return Cell(Entries(defaultdict, {}, factory=factory))


# Each takes the evaluation first.
FUNCTIONS: dict[object, Callable[..., object]] = {
    len: _len,
    abs: _abs,
    int: _int,
    sum: _sum,
    any: lambda run, values, /: _any(run, values),
    all: lambda run, values, /: _any(run, values, sign=-1),
    bool: lambda run, value=False, /: boolean(truth(run, value)),
    str: lambda run, value="", /: text(run, str, value),
    repr: lambda run, value, /: text(run, repr, value),
    type: lambda run, value, /: run.each(value, partial(kind_of, run)),
    min: partial(_best, operator.lt),
    max: partial(_best, operator.gt),
    sorted: _sorted,
    dict: _dict,
    Counter: _counter,
    defaultdict: _defaultdict,
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
    reversed: _reversed,
    iter: _iter,
    next: _next,
    isinstance: is_instance,
    print: _print,
    itertools.islice: _islice,
    itertools.groupby: _groupby,
    itertools.combinations: partial(_subsets, itertools.combinations),
    itertools.permutations: partial(_subsets, itertools.permutations),
    copy.copy: lambda run, value, /: copied(run, value, None),
    copy.deepcopy: lambda run, value, /: copied(run, value, {}),
    **{kind: partial(_collect, kind) for kind in (tuple, list, *SETS)},
    **{
        function: partial(
            lambda function, run, one, other, /: operators.binary(run, function, one, other), function
        )
        for function in (operator.add, operator.sub, operator.mul, operator.or_, operator.and_, operator.xor)
    },
}
IN_PYTHON: dict[object, object] = {
    map: prelude.map_,
    filter: prelude.filter_,
    divmod: prelude.divmod_,
    itertools.chain: prelude.chain,
    itertools.chain.from_iterable: prelude.flattened,
    itertools.product: prelude.product,
    itertools.pairwise: prelude.pairwise,
    functools.reduce: prelude.reduce,
}
PURE = {float, round, pow, ord, chr, format, kit.Card, kit.standard_deck}
PURE |= {math.ceil, math.floor, math.sqrt, math.gcd, math.comb, math.copysign, math.isqrt, math.prod}
