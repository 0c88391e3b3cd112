"""Running a study's pieces, and adding up their counts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cardproof.tools.study.ranges import has_extremes, only_extremes
from cardproof.workers import Workers
from cardproof.workers.checkpoint import Checkpoint
from cardproof.workers.tasks import StartOver, Task

_REPLAYED = 2000  # deals of a checkpoint from before extremes were kept, which are played again for those


def run_tasks(
    tasks: Sequence[Task],
    seed: int,
    workers: Workers,
    checkpoint: Checkpoint | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> dict[str, Counter[str]]:
    """Each task's counts. Pieces in the checkpoint are not done again."""
    try:
        return _run(tasks, seed, workers, checkpoint, on_progress)
    except StartOver as why:
        tasks = [replace(task, work=task.slow_work(str(why))) if task.slow_work else task for task in tasks]
    if checkpoint:
        checkpoint.clear()
    return _run(tasks, seed, workers, checkpoint, on_progress)


def _run(
    tasks: Sequence[Task],
    seed: int,
    workers: Workers,
    checkpoint: Checkpoint | None,
    on_progress: Callable[[float], None],
) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {task.name: Counter() for task in tasks}
    done = dict(checkpoint.done) if checkpoint else {}
    work = [(task, piece) for task in tasks for piece in task.pieces(done)]
    due = [
        (task, piece)
        for task, piece in work
        if piece not in done
        or (task.keeps_extremes and not has_extremes(done[piece]) and piece.start < _REPLAYED)
    ]
    for task, piece in work:
        if checkpoint and piece in done:
            totals[piece.task].update(checkpoint.audited(task, piece))
    calls = (partial(task.work, seed, piece.start, piece.stop) for task, piece in due)
    results = Workers(min(workers.jobs, len(due)), workers.cluster).as_finished(calls)
    for finished, (number, counts) in enumerate(results, start=len(work) - len(due) + 1):
        _, piece = due[number]
        if checkpoint and piece not in done:
            checkpoint.add(piece, counts)
        totals[piece.task].update(only_extremes(counts) if piece in done else counts)
        on_progress(finished / len(work))
    return totals
