"""Compiler intrinsics for the stdlib. They work only in compiled code."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from cardproof.jit.errors import Reason

Value = Any
Values = Iterator[Value]
Source = Any  # annotates a generator's parameter on which Python calls `iter` at the call

F = TypeVar("F", bound=Callable[..., object])

KEYWORDS: dict[object, tuple[str, ...]] = {}


def takes_keywords(*names: str) -> Callable[[F], F]:
    """Lists the parameters that the real function accepts by keyword, besides the keyword-only ones."""

    def mark(function: F) -> F:
        KEYWORDS[function] = names
        return function

    return mark


def _mark(name: str) -> Callable[..., Value]:
    def mark(*arguments: object) -> Value:
        raise TypeError(f"{name}() runs only when it is compiled")

    mark.__name__ = name
    return mark


# `for item in in_any_order(items, result)` accepts a set, and then marks `result` as unordered.
in_any_order = _mark("in_any_order")
iterated_set = _mark("iterated_set")  # whether the latest such loop did iterate over a set
is_lazy = _mark("is_lazy")  # an iterator that can be fused with a loop
collected = _mark("collected")  # collects such an iterator into a list, and leaves any other value as it is
fresh, is_fresh = _mark("fresh"), _mark("is_fresh")  # a list that nothing else refers to
with_field = _mark("with_field")  # a copy of a record with one field replaced, skipping `__post_init__`
call_special = _mark("call_special")  # of an object, a name and arguments; NotImplemented if there is none
bail_out: Callable[[Reason], Value] = _mark("bail_out")


def guard(condition: object) -> None:
    if not condition:
        bail_out(Reason.EXCEPTION)
