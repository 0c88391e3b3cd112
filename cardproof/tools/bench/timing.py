"""Timing work on one thread."""

from collections.abc import Callable
from statistics import median
from time import process_time
from typing import TypeVar

T = TypeVar("T")

REPEATS = 5


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The median processor time of several runs, and the work's result."""
    times = []
    for _ in range(REPEATS):
        started = process_time()
        result = work()
        times.append(process_time() - started)
    return median(times), result
