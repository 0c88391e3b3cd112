"""Workers on this machine."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from cardproof_proofs.children import follow_parent
from cardproof_spec.errors import BadInput

T = TypeVar("T")


@dataclass
class _Processes:
    executor: Executor
    size: int

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self.executor.submit(job)

    def check(self) -> None:
        """The executor itself fails every job when a process dies."""


@contextmanager
def open_processes(jobs: int) -> Iterator[_Processes]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _start, (gc.get_threshold(),)) as executor:
        try:
            yield _Processes(executor, jobs)
        except (BrokenExecutor, BrokenPipeError):
            raise BadInput(
                "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start(garbage_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*garbage_thresholds)
    follow_parent()
