"""The loop that cuts a failure down."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

FailureT = TypeVar("FailureT")
CutT = TypeVar("CutT")


def minimise(
    failure: FailureT,
    cuts: Callable[[FailureT], Iterable[CutT]],
    attempt: Callable[[FailureT, CutT], FailureT | None],
) -> Iterator[FailureT]:
    """The failure, and then each smaller one: that of the first cut which still fails, until none does."""
    smaller: FailureT | None = failure
    while smaller is not None:
        yield (failure := smaller)
        smaller = next((found for cut in cuts(failure) if (found := attempt(failure, cut)) is not None), None)
