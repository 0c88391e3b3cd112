"""Timing work on one thread."""

from collections.abc import Callable, Sequence
from statistics import median
from time import process_time
from typing import TypeVar

T = TypeVar("T")

Timer = Callable[[int], float]  # the seconds that so many passes take

REPEATS = 5
RUN_SECONDS = 0.05  # at least
_MOST_CALLS = 1000  # in a run
_MOST_PASSES = 50_000_000  # a nanosecond each


class Timeless(Exception):
    """Its time does not grow with its work."""


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The median processor time of several runs, so not that of one that compiles, and the work's result."""
    times = []
    for _ in range(REPEATS):
        started = process_time()
        result = work()
        times.append(process_time() - started)
    return median(times), result


def sampled(timers: Sequence[Timer], seconds: float | None = None) -> list[list[float]]:
    """For each, the seconds of one pass in several runs. They take turns, so that a drift touches all."""
    repeats = [_enough(timer) for timer in timers]
    runs = [
        [_run(timer, n, seconds or RUN_SECONDS) for timer, n in zip(timers, repeats, strict=True)]
        for _ in range(REPEATS)
    ]
    return [list(each) for each in zip(*runs, strict=True)]


def clocked(work: Callable[[int], object], clock: Callable[[], float]) -> Timer:
    work(1)  # it may have to compile

    def timer(repeat: int) -> float:
        started = clock()
        work(repeat)
        return clock() - started

    return timer


def _run(timer: Timer, repeat: int, least: float) -> float:
    """It may have got faster since `repeat` was chosen, and a coarse clock may not have ticked."""
    seconds = 0.0
    for calls in range(1, _MOST_CALLS):
        if (seconds := seconds + timer(repeat)) >= least:
            return seconds / (calls * repeat)
    raise Timeless("its clock has stopped")


def _enough(timer: Timer) -> int:
    """How many passes make a run. Finding that out warms the caches, and a JIT."""
    repeat = 1
    while (seconds := timer(repeat)) < RUN_SECONDS:
        if repeat > _MOST_PASSES:
            raise Timeless(f"{repeat:,} passes took it {seconds:.3g} s, so it cannot have made them")
        repeat *= 2 if 8 * seconds > RUN_SECONDS else 8
    return repeat


def duration(seconds: float) -> str:
    unit, size = next(
        (pair for pair in (("s", 1), ("ms", 1e-3), ("us", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9)
    )
    return f"{seconds / size:.{max(0, 3 - len(str(int(seconds / size))))}f} {unit}"
