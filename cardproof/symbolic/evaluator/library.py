"""The table of library functions, with the constructors of the built-in types."""

import copy
import dataclasses
import functools
import itertools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from cardproof.loaders.file import kit
from cardproof.symbolic.circuit import Integer, weighted_sum
from cardproof.symbolic.evaluator import (
    aggregates,
    containers,
    iterator_functions,
    numbers,
    operators,
    prelude,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import as_items, inside, truth
from cardproof.symbolic.evaluator.containers import contained
from cardproof.symbolic.evaluator.iterators import DictView, consumed, iterate, listed
from cardproof.symbolic.evaluator.natives import SETS, Evaluation
from cardproof.symbolic.evaluator.objects import copied, is_instance, kind_of, require_callable
from cardproof.symbolic.evaluator.pure import purely, text
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Items,
    boolean,
    fixed,
    in_no_order,
    items_in,
)

_NOTHING = fixed(tuple, ())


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


def _collect(kind: type, run: Evaluation, values: object = _NOTHING, /) -> object:
    def of(each: object) -> Items:
        contents = run.peek(each) if type(each) is Cell else each
        items = iterate(run, each, allows_others=True)
        if kind not in SETS:
            return items.as_kind(kind)
        is_set = isinstance(contents, Items) and contents.kind in SETS
        return in_no_order(items).as_kind(kind) if is_set else containers.as_set(run, items, kind)

    return contained(items_in(run.each(values, of)))


def pairs_of(run: Evaluation, source: object) -> Items:
    """What `dict` takes from it."""
    found = inside(
        run,
        source,
        lambda each: listed(run, each, "items") if isinstance(each, Entries) else consumed(run, each),
    )
    return items_in(found)


def _dict(run: Evaluation, source: object = _NOTHING, /, **named: object) -> object:
    more = fixed(tuple, (fixed(tuple, pair) for pair in named.items()))
    return Cell(containers.updated(run, Entries(dict, {}), sequences.joined(pairs_of(run, source), more)))


def _counter(run: Evaluation, source: object = _NOTHING, /, **named: object) -> object:
    if named:
        source = _dict(run, **named) if source is _NOTHING else run.give_up("this call of Counter")

    def of(each: object) -> Entries:
        if isinstance(each, Entries):
            return dataclasses.replace(each, kind=Counter, factory=None)
        return containers.counted(run, iterate(run, each))

    return Cell(inside(run, source, of))


def _range(run: Evaluation, /, *bounds: object) -> object:
    return purely(run, range, *bounds)


def _print(run: Evaluation, /, *values: object) -> None:
    for value in values:
        text(run, str, value)


def _defaultdict(run: Evaluation, factory: object = None, /) -> object:
    if factory is not None:
        require_callable(run, factory)
    return Cell(Entries(defaultdict, {}, factory=factory))


# Each takes the evaluation first.
FUNCTIONS: dict[object, Callable[..., object]] = {
    **aggregates.FUNCTIONS,
    **iterator_functions.FUNCTIONS,
    len: _len,
    abs: _abs,
    int: _int,
    bool: lambda run, value=False, /: boolean(truth(run, value)),
    str: lambda run, value="", /: text(run, str, value),
    repr: lambda run, value, /: text(run, repr, value),
    type: lambda run, value, /: run.each(value, partial(kind_of, run)),
    dict: _dict,
    Counter: _counter,
    defaultdict: _defaultdict,
    range: _range,
    isinstance: is_instance,
    print: _print,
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
    itertools.accumulate: prelude.accumulate,
    itertools.pairwise: prelude.pairwise,
    functools.reduce: prelude.reduce,
}
PURE = {float, round, pow, ord, chr, format, kit.Card, kit.standard_deck}
PURE |= {math.ceil, math.floor, math.sqrt, math.gcd, math.comb, math.copysign, math.isqrt, math.prod}
