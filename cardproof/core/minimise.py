"""The generic loop for shrinking a failure."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

FailureT = TypeVar("FailureT")
CutT = TypeVar("CutT")


def minimise(
    failure: FailureT,
    cuts: Callable[[FailureT], Iterable[CutT]],
    attempt: Callable[[FailureT, CutT], FailureT | None],
) -> Iterator[FailureT]:
    """Yields the failure, then ever smaller ones. Each step takes the first cut that still fails."""
    smaller: FailureT | None = failure
    while smaller is not None:
        yield (failure := smaller)
        smaller = next((found for cut in cuts(failure) if (found := attempt(failure, cut)) is not None), None)
