"""Running jobs in this process, in several, or on a Dask cluster, with the same results."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from cardproof.workers.cluster import open_cluster
from cardproof.workers.pool import Pool
from cardproof.workers.processes import open_processes
from cardproof_spec.errors import BadInput

T = TypeVar("T")

_PATIENCE = 1.0  # seconds without a result before checking that the pool is alive


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """Where jobs run. A job is a picklable call that gives the same result every time."""

    jobs: int = 1
    cluster: str | None = None

    @classmethod
    def chosen(cls, jobs: int | None, cluster: str | None, default_jobs: int = 1) -> "Workers":
        if jobs is not None and cluster is not None:
            raise BadInput("give --jobs or --cluster, not both: a cluster uses all of its workers")
        workers = cls(jobs or default_jobs, cluster)
        if cluster is not None:
            with workers._open():  # report an unusable cluster before compiling any engine
                pass
        return workers

    @property
    def are_here(self) -> bool:
        return self.cluster is None and self.jobs <= 1

    def as_finished(self, jobs: Iterable[Callable[[], T]]) -> Iterator[tuple[int, T]]:
        """Yields each job's number and result. Jobs are taken lazily, so there may be very many."""
        waiting = enumerate(jobs)
        if self.are_here:
            yield from ((number, job()) for number, job in waiting)
            return
        running: dict[Future[T], int] = {}
        with self._open() as pool:
            while True:
                for number, job in islice(waiting, max(0, 2 * pool.size - len(running))):
                    running[pool.submit(job)] = number
                if not running:
                    return
                for future in wait(running, _PATIENCE, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
                pool.check()

    def in_order(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        early: dict[int, T] = {}
        due = 0
        for number, result in self.as_finished(jobs):
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1

    def _open(self) -> AbstractContextManager[Pool]:
        if self.cluster is None:
            return open_processes(self.jobs)
        return open_cluster(self.cluster)
