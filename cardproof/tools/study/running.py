"""Running a study's pieces, and adding up their counts."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from cardproof.workers import Workers
from cardproof.workers.checkpoint import Checkpoint
from cardproof.workers.tasks import Task


def run_tasks(
    tasks: Sequence[Task],
    seed: int,
    workers: Workers,
    checkpoint: Checkpoint | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> dict[str, Counter[str]]:
    """Each task's counts. Pieces in the checkpoint are not done again."""
    totals: dict[str, Counter[str]] = {task.name: Counter() for task in tasks}
    done = checkpoint.done if checkpoint else {}
    work = [(task, piece) for task in tasks for piece in task.pieces(done)]
    due = [(task, piece) for task, piece in work if piece not in done]
    for task, piece in work:
        if checkpoint and piece in done:
            totals[piece.task].update(checkpoint.audited(task, piece))
    calls = (partial(task.work, seed, piece.start, piece.stop) for task, piece in due)
    results = Workers(min(workers.jobs, len(due)), workers.cluster).as_finished(calls)
    for finished, (number, counts) in enumerate(results, start=len(work) - len(due) + 1):
        _, piece = due[number]
        if checkpoint:
            checkpoint.add(piece, counts)
        totals[piece.task].update(counts)
        on_progress(finished / len(work))
    return totals
