"""Running a study's pieces, in this process or in several."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import islice

from cardproof.studies.checkpoint import Checkpoint
from cardproof.studies.tasks import Counts, Piece, Task

Job = tuple[Task, Piece]


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(
    tasks: Sequence[Task],
    seed: int,
    jobs: int,
    checkpoint: Checkpoint | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> dict[str, Counter[str]]:
    """Each task's counts. Pieces in the checkpoint are not done again."""
    totals: dict[str, Counter[str]] = {task.name: Counter() for task in tasks}
    done = checkpoint.done if checkpoint else {}
    work = [(task, piece) for task in tasks for piece in task.pieces()]
    due = [(task, piece) for task, piece in work if piece not in done]
    for _, piece in work:
        totals[piece.task].update(done.get(piece, {}))
    results = _here(due, seed) if min(jobs, len(due)) <= 1 else _in_processes(due, seed, min(jobs, len(due)))
    for number, (piece, counts) in enumerate(results, start=len(work) - len(due) + 1):
        if checkpoint:
            checkpoint.add(piece, counts)
        totals[piece.task].update(counts)
        on_progress(number / len(work))
    return totals


def _here(due: Sequence[Job], seed: int) -> Iterator[tuple[Piece, Counts]]:
    return ((piece, task.work(seed, piece.start, piece.stop)) for task, piece in due)


def _in_processes(due: Sequence[Job], seed: int, jobs: int) -> Iterator[tuple[Piece, Counts]]:
    waiting = iter(due)
    running: dict[Future[Counts], Piece] = {}
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        try:
            while True:
                for task, piece in islice(waiting, 2 * jobs - len(running)):
                    running[pool.submit(task.work, seed, piece.start, piece.stop)] = piece
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _follow_parent() -> None:
    """The parent alone hears Ctrl-C. If it is killed, its workers go too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
