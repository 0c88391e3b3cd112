"""A whole run: every property and check of some games, for a number of examples or a length of time."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from math import ceil
from time import monotonic

from cardproof.core.game import SomeGame
from cardproof.core.parts import Check
from cardproof.tools.verify.effort import DEFAULT_EXAMPLES, Effort
from cardproof.tools.verify.jobs import run_check, run_named_property
from cardproof.tools.verify.properties import properties_of
from cardproof.tools.verify.results import Checked, PartResult
from cardproof.workers import Workers
from cardproof.workers.checkpoint import Checkpoint
from cardproof.workers.tasks import Piece

JOB_SIZE = 50  # examples of a property


@dataclass(frozen=True, eq=False)
class _Part:
    result: PartResult
    job: Callable[[int], Callable[[], Checked]]
    jobs: int | None  # None if unlimited
    usual_jobs: int  # in a default run
    resumes: bool = False

    def queue(self) -> Iterator[tuple["_Part", int]]:
        for number in count() if self.jobs is None else range(self.jobs):
            if self.result.checked.fault:
                return
            yield self, number


def verify_games(
    checks: Mapping[SomeGame, Sequence[Check]],
    effort: Effort,
    workers: Workers,
    checkpoint: Checkpoint | None = None,
) -> Iterator[PartResult]:
    """Yields each part's result in order, as soon as it is known. A part stops at its first fault."""
    parts = [part for game, game_checks in checks.items() for part in _parts_of(game, game_checks, effort)]
    deadline = None if effort.seconds is None else monotonic() + effort.seconds
    started: deque[tuple[_Part, Piece]] = deque()

    def jobs() -> Iterator[Callable[[], Checked]]:
        for part, number in _in_turns(parts) if effort.is_endless else chain(*map(_Part.queue, parts)):
            piece = Piece(part.result.name, number, number + 1)
            if deadline and monotonic() > deadline:
                return
            if part.result.checked.fault:
                continue
            if checkpoint and part.resumes and piece in checkpoint.done:
                part.result.checked += Checked(1, checkpoint.done[piece].get("amount", 0))
            else:
                started.append((part, piece))
                yield part.job(number)

    waiting = list(parts)
    for checked in workers.in_order(jobs()):
        part, piece = started.popleft()
        if not part.result.checked.fault:
            part.result.checked += checked
        if checkpoint and part.resumes and not checked.fault:
            checkpoint.add(piece, {"amount": checked.amount})
        while waiting and (
            waiting[0].result.checked.fault or waiting[0].result.checked.jobs == waiting[0].jobs
        ):
            yield waiting.pop(0).result
    yield from (part.result for part in waiting)


def _in_turns(parts: Sequence[_Part]) -> Iterator[tuple[_Part, int]]:
    """Interleaves the jobs, so that each part has had its usual share whenever the run stops."""
    return heapq.merge(*map(_Part.queue, parts), key=lambda job: job[1] / job[0].usual_jobs)


def _parts_of(game: SomeGame, checks: Sequence[Check], effort: Effort) -> Iterator[_Part]:
    for prop in properties_of(game):
        yield _Part(
            PartResult(game.name, prop.name, prop.claim, "position", is_property=True),
            partial(_property_job, game, prop.name, effort),
            None if effort.is_endless else ceil(effort.examples / JOB_SIZE),
            DEFAULT_EXAMPLES // JOB_SIZE,
        )
    for check in checks:
        lacks = check.lacks or (
            "it needs --exhaustive" if check.is_slow and not effort.is_exhaustive else None
        )
        whole = check.jobs if check.is_exhaustive else None
        yield _Part(
            PartResult(game.name, f"{game.name}.{check.name}", check.claim, check.unit, whole, lacks),
            partial(_check_job, game, check, effort.seed),
            0 if lacks else _number_of_jobs(check, effort),
            check.jobs,
            resumes=check.is_slow,
        )


def _number_of_jobs(check: Check, effort: Effort) -> int | None:
    scaled = ceil(check.jobs * effort.examples / DEFAULT_EXAMPLES)
    if check.is_exhaustive:
        return check.jobs if effort.is_exhaustive else min(scaled, check.jobs)
    return None if effort.is_endless else scaled


def _property_job(game: SomeGame, name: str, effort: Effort, number: int) -> Callable[[], Checked]:
    examples = JOB_SIZE if effort.is_endless else min(JOB_SIZE, effort.examples - number * JOB_SIZE)
    return partial(run_named_property, game, name, examples, effort.seed + (number << 64), effort.database)


def _check_job(game: SomeGame, check: Check, seed: int, number: int) -> Callable[[], Checked]:
    return partial(run_check, game, check, number, seed)
