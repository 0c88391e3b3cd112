"""The type of a value, and copies of it."""

import dataclasses
import operator
from collections.abc import Hashable
from enum import Enum
from functools import partial

from cardproof.symbolic.circuit import Integer
from cardproof.symbolic.evaluator import (
    numbers,
    sequences,
)
from cardproof.symbolic.evaluator.iterators import DictView
from cardproof.symbolic.evaluator.natives import SETS, Evaluation
from cardproof.symbolic.evaluator.values import (
    Cell,
    ClassUnion,
    Entries,
    Instance,
    Items,
    IteratorCell,
    OneOf,
    SymbolicFunction,
    Unreadable,
    in_no_order,
)


def kind_of(run: Evaluation, value: object) -> type:
    contents = run.peek(value) if type(value) is Cell else value
    if isinstance(contents, Items | Entries | Instance):
        return contents.kind
    if isinstance(value, Integer):
        return int
    return type(value) if numbers.is_plain(value) else run.give_up("the type of such a value")


def require_callable(run: Evaluation, value: object) -> None:
    for guard, each in run.options(value):
        if not (isinstance(each, SymbolicFunction) or callable(each)):
            run.give_up_if(guard, "a value of this type in place of a function")


def is_instance(run: Evaluation, value: object, classes: object, /) -> object:
    def test(kind: object, each: object) -> bool:
        if isinstance(kind, ClassUnion):
            return any(test(inner, each) for inner in kind.classes)
        if isinstance(kind, Items) and kind.is_fixed and kind.kind is tuple:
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
    if numbers.is_plain(value) or isinstance(value, Integer | Unreadable):
        return value
    return run.give_up("a copy of a value of this type")
