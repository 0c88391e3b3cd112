"""What the library says to the compiler. These have meaning only when they are compiled."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from cardproof.jit.errors import Reason

Value = Any
Values = Iterator[Value]
Source = Any  # a parameter of a generator, of which Python takes an iterator at the call

F = TypeVar("F", bound=Callable[..., object])

KEYWORDS: dict[object, tuple[str, ...]] = {}


def takes_keywords(*names: str) -> Callable[[F], F]:
    """Python's own function takes these by name. It takes no others so, but for the keyword-only ones."""

    def mark(function: F) -> F:
        KEYWORDS[function] = names
        return function

    return mark


def _mark(name: str) -> Callable[..., Value]:
    def mark(*arguments: object) -> Value:
        raise TypeError(f"{name}() runs only when it is compiled")

    mark.__name__ = name
    return mark


# `for item in in_any_order(items, gathered)` may go through a set, and then `gathered` has no known order.
in_any_order = _mark("in_any_order")
iterated_set = _mark("met_a_set")  # in the last such loop
is_lazy = _mark("is_lazy")  # an iterator that can be fused with a loop
collected = _mark("collected")  # such an iterator as a list
fresh, is_fresh = _mark("fresh"), _mark("is_fresh")  # a list that nothing else refers to
with_field = _mark("with_field")  # a copy of a record, with no `__post_init__`
bail_out: Callable[[Reason], Value] = _mark("give_up")


def guard(condition: object) -> None:
    if not condition:
        bail_out(Reason.EXCEPTION)
