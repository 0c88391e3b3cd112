"""Pure functions that Python itself is left to compute, and the text of a value."""

import collections
import dataclasses
import enum
import reprlib
from collections.abc import Callable

from cardproof.loaders.file import kit
from cardproof.symbolic.evaluator import (
    comparisons,
    numbers,
)
from cardproof.symbolic.evaluator.natives import Evaluation, combined
from cardproof.symbolic.evaluator.paths import PathEnded
from cardproof.symbolic.evaluator.values import (
    Cell,
    Unreadable,
    fixed,
    merge,
    present,
)

MOST_TEXTS = 300  # that one f-string may give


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
        lifted = Cell(fixed(list, map(run.lift, result))) if isinstance(result, list) else run.lift(result)
        results.append((guard, lifted))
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
