"""The binary operators."""

import operator
from collections import Counter
from collections.abc import Callable
from enum import EnumType
from functools import partial

from cardproof.symbolic.evaluator import containers, numbers, prelude, sequences
from cardproof.symbolic.evaluator.comparisons import as_items, families, inside
from cardproof.symbolic.evaluator.iterators import added_to, consumed, iterate, listed
from cardproof.symbolic.evaluator.natives import SETS, Evaluation
from cardproof.symbolic.evaluator.values import Cell, ClassUnion, Entries, Items, fixed

_SET_OPERATORS = (operator.sub, operator.and_, operator.or_, operator.xor)
_ON_COUNTS: dict[object, object] = {
    operator.add: operator.add,
    operator.sub: operator.sub,
    operator.and_: min,
    operator.or_: max,
}
_FEW_RESULTS = 40  # of a sum, beyond which it becomes a linear term
_LARGEST_FACTOR = 1000  # an exponent, a shift, or the copies of a sequence


def binary(run: Evaluation, function: Callable[..., object], one: object, other: object) -> object:
    if numbers.is_whole(one) and numbers.is_whole(other):
        is_wide = not numbers.are_atoms(run, one, other) or _has_many_results(run, function, one, other)
        if is_wide and (term := numbers.on_terms(run, function, one, other)) is not None:
            return term
    if function is operator.or_ and _classes(one) and _classes(other) and not (one is other is None):
        return ClassUnion((*_classes(one), *_classes(other)))
    if numbers.are_scalars(run, one, other):
        return numbers.natively(run, partial(_bounded, function), one, other)

    def of(ours: object, theirs: object) -> object:
        ours, theirs = as_items(ours), as_items(theirs)
        match ours, theirs:
            case Items(), Items() if ours.kind in SETS and theirs.kind in SETS and function in _SET_OPERATORS:
                return containers.set_operation(run, function, ours, theirs)
            case Items(), Items() if (
                ours.kind is theirs.kind and ours.kind not in SETS and function is operator.add
            ):
                return sequences.joined(ours, theirs)
            case Entries(), Entries() if ours.kind is theirs.kind is dict and function is operator.or_:
                return containers.updated(run, ours, listed(run, theirs, "items"))
            case Entries(), Entries() if ours.kind is theirs.kind is Counter and function in _ON_COUNTS:
                counts = [count for each in (ours, theirs) for _, count in each.by_key.values()]
                if any(kinds != {int} for kinds in families(run, counts)):
                    run.give_up("arithmetic on a Counter whose counts are not ints")
                return run.call(prelude.combined_counts, _ON_COUNTS[function], Cell(ours), Cell(theirs))
            case Items(), _ if function is operator.mul and ours.kind not in SETS:
                return containers.each_index(run, [theirs], partial(_repeated, run, ours))
            case _, Items() if function is operator.mul:
                return of(theirs, ours)
        if not numbers.are_scalars(run, ours, theirs):
            run.give_up("an operator on values of these types")
        return binary(run, function, ours, theirs)

    def boxed(result: object) -> object:
        return containers.contained(result) if isinstance(result, Items | Entries) else result

    return run.each(inside(run, one, lambda ours: inside(run, other, partial(of, ours))), boxed)


def _classes(value: object) -> list[object]:
    """Those of an operand of `int | None`."""
    if isinstance(value, ClassUnion):
        return [*value.classes]
    return [type(None)] if value is None else [value] if type(value) in (type, EnumType) else []


def _has_many_results(run: Evaluation, function: Callable[..., object], one: object, other: object) -> bool:
    ours, theirs = run.options(one), run.options(other)
    if function not in (operator.add, operator.sub) or min(len(ours), len(theirs)) == 1:
        return False
    return len({function(a, b) for _, a in ours for _, b in theirs}) > _FEW_RESULTS


def _bounded(function: Callable[..., object], one: object, other: object) -> object:
    """A result that is not a plain value is not modelled."""
    if function is operator.mul and isinstance(other, str):
        one, other = other, one
    grows = function in (operator.pow, operator.lshift) or (function is operator.mul and isinstance(one, str))
    if grows and isinstance(other, int) and other > _LARGEST_FACTOR:
        return NotImplemented
    return NotImplemented if function is operator.mod and isinstance(one, str) else function(one, other)


def _repeated(run: Evaluation, items: Items, times: int | None) -> Items:
    if times is None or times > _LARGEST_FACTOR or items.others:
        run.give_up("so many copies of a sequence")
    found = fixed(items.kind, ())
    for _ in range(times):
        found = sequences.joined(found, items)
    return found


def extend(run: Evaluation, cell: Cell, more: Items) -> None:
    """Adds to a list or a set without looking at it, so that a loop may do so in any order."""

    def of(contents: object) -> Items:
        if not isinstance(contents, Items):
            run.give_up("a change to a value of this type")
        if contents.kind is list:
            return sequences.joined(contents, more)
        return containers.set_operation(run, operator.or_, contents, containers.as_set(run, more, set))

    run.write(cell, run.each(run.readable(run.peek(cell)), of), extends=True)


def extend_from(run: Evaluation, cell: Cell, source: object, /) -> None:
    extend(run, cell, added_to(run, cell, partial(consumed, run, source, allows_others=True), source))


def in_place(run: Evaluation, function: Callable[..., object], target: object, other: object) -> object:
    """The value that `target += other`, or the like, assigns."""
    if not any(isinstance(each, Cell) for _, each in run.options(target)):
        return binary(run, function, target, other)

    def of(each: object) -> object:
        if not isinstance(each, Cell):
            return binary(run, function, each, other)
        kind = getattr(run.peek(each), "kind", None)
        if kind is list and function is operator.add:
            extend_from(run, each, other)
        elif kind is set and function is operator.or_:
            extend(
                run,
                each,
                iterate(run, binary(run, function, fixed(frozenset, ()), other), allows_others=True),
            )
        else:
            run.write(each, inside(run, binary(run, function, each, other), lambda contents: contents))
        return each

    return run.each(target, of)
