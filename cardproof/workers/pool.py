"""What local processes and a cluster have in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

T = TypeVar("T")


class Pool(Protocol):
    size: int  # how many jobs can run at once

    def submit(self, job: Callable[[], T]) -> Future[T]: ...

    def check(self) -> None:
        """Raises BadInput if the jobs under way can never finish."""
