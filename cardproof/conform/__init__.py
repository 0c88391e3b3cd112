"""Check your own engine against the spec. `check` and `Report` are public, and the modules are not."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from cardproof.games import find_entry
from cardproof.tools.conform.connections import CommandConnection, ObjectConnection
from cardproof.tools.conform.plan import Plan
from cardproof.tools.conform.report import Report
from cardproof.tools.conform.runner import run

__all__ = ["Report", "check"]


def check(
    game: str,
    engine: object,
    *,
    variant: str | None = None,
    switches: Iterable[str] = (),
    levels: Iterable[str] = (),
    seed: int = 0,
    examples: int = 100,
    cases: Iterable[str] = (),
    known: str | os.PathLike[str] | None = None,
    timeout: float = 5,
    jobs: int = 1,
    time: float | None = None,
) -> Report:
    """`engine` is a Python object with a method for each op, or a command as a list of arguments."""

    if isinstance(engine, str | bytes | os.PathLike):
        raise TypeError("give a command as a list of arguments, such as ['node', 'adapter.js']")
    entry = find_entry(game)
    plan = Plan.read(
        entry.game,
        entry.conformance,
        game,
        variant,
        switches,
        levels,
        seed,
        examples,
        cases,
        Path(known) if known else None,
    ).paced(jobs, time, goes_on=False)
    if isinstance(engine, Sequence):
        return run(plan, CommandConnection([os.fspath(word) for word in engine], timeout))
    return run(plan, ObjectConnection(engine() if isinstance(engine, type) else engine))
