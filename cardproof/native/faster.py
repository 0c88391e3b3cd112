"""Choosing between Python and compiled code by the clock, for work that comes one call at a time."""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from cardproof.search.runner import Fallback

T = TypeVar("T")

_WORTH_COMPILING = 2.0  # seconds spent in Python, which is about what compiling takes
_WARM_UP, _TRIAL = 20, 200  # compiled calls that are not timed, and that are


class Faster:
    """Passing a state to compiled code and back can cost more than the work, so both ways are timed.

    The two must give the same result.
    """

    def __init__(self) -> None:
        self._seconds = self._compiled_seconds = 0.0
        self._calls, self._compiled_calls = 0, -_WARM_UP
        self._has_lost = False

    @property
    def is_compiled(self) -> bool:
        return not self._has_lost and self._seconds >= _WORTH_COMPILING

    def __call__(self, in_python: Callable[[], T], compiled: Callable[[], T]) -> T:
        started = perf_counter()
        if not self.is_compiled:
            result = in_python()
            self._seconds, self._calls = self._seconds + perf_counter() - started, self._calls + 1
            return result
        try:
            result = compiled()
        except Fallback:
            self._has_lost = True
            return in_python()
        self._compiled_calls += 1
        self._compiled_seconds += (perf_counter() - started) * (self._compiled_calls > 0)
        if self._compiled_calls == _TRIAL:
            self._has_lost = self._compiled_seconds / _TRIAL > self._seconds / self._calls
        return result
