"""Workers on this machine."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from threading import Thread
from typing import TypeVar

from cardproof_engine import cache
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
    reader, writer = context.Pipe(duplex=False)
    Thread(target=_relay_compiling, args=(reader,), daemon=True).start()
    with writer, ProcessPoolExecutor(jobs, context, _start, (gc.get_threshold(), writer)) as executor:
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


def _relay_compiling(reader: Connection) -> None:
    with reader, suppress(EOFError, OSError):
        while True:
            cache.announce(reader.recv())


def _start(garbage_thresholds: tuple[int, int, int], compiling: Connection) -> None:
    cache.listeners.append(compiling.send)
    gc.set_threshold(*garbage_thresholds)
    follow_parent()
