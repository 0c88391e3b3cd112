"""`cardproof verify`."""

import secrets
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from cardproof.cli.checkpoint import CheckpointFile, resumable
from cardproof.cli.command import refuse_flags
from cardproof.cli.compile_notice import load_checks
from cardproof.cli.game_output import say_fallback
from cardproof.cli.options import Cluster, JobsOnAllCores, Json
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.cli.verify_output import Ending, say_result
from cardproof.entry import SomeEntry
from cardproof.games import GAMES, find_entry
from cardproof.tools.verify.effort import DEFAULT_EXAMPLES, Effort
from cardproof.tools.verify.results import Verification
from cardproof.workers import Workers, all_cores
from cardproof.workers.build import build
from cardproof_spec.errors import BadInput

_WORTH_MORE_CORES = 50  # examples; a worker takes some seconds to load the engines


def verify(
    context: typer.Context,
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Default: all built-in games.")] = None,
    examples: Annotated[
        int,
        typer.Option(
            min=1, max=10**7, metavar="N", help="Size of the run: twice N takes about twice as long."
        ),
    ] = DEFAULT_EXAMPLES,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Run for this long instead of using --examples.")
    ] = None,
    exhaustive: Annotated[
        bool,
        typer.Option(
            "--exhaustive", help="Also run the exhaustive checks. An interrupted run can be resumed."
        ),
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Random seed, to repeat a run. Default: a new seed.")
    ] = None,
    failures: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to save failures. They are tried first next time.")
    ] = Path("cardproof-failures"),
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every part, and the hits on every rule.")
    ] = False,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    checkpoint: CheckpointFile = None,
    as_json: Json = False,
) -> Exit:
    """Test that engine and spec agree, and that invariants hold.

    Example: cardproof verify tichu --time 600 --seed 1
    """
    if time is not None and not 0 < time <= 10**7:
        raise BadInput(f"--time is above 0 and at most 10,000,000 seconds, not {time:g}")
    database = None if cluster else failures.absolute() / ".hypothesis"  # a cluster does not share our disk
    effort = Effort(secrets.randbelow(10**9) if seed is None else seed, examples, time, exhaustive, database)
    if effort.is_endless:
        refuse_flags(context, "--time sets the length of the run", "examples")
    if not exhaustive:
        refuse_flags(context, "only --exhaustive resumes", "checkpoint")
    entries = [find_entry(name) for name in (GAMES if game is None else [game])]
    for entry in entries:
        entry.require("verify")
    workers = Workers.chosen(jobs, cluster, all_cores() if exhaustive or examples >= _WORTH_MORE_CORES else 1)
    if as_json:
        refuse_flags(context, "--json lists every part", "verbose")
    else:
        say(f"Checking {', '.join(entry.game.name for entry in entries)} with seed {effort.seed}.\n")
    started = perf_counter()
    found = _run(entries, effort, workers, checkpoint, verbose)
    for entry in entries:
        say_fallback(entry.unverified())
    ending = Ending(entries, effort, found, failures, perf_counter() - started)
    write_json(ending.to_json()) if as_json else ending.say(verbose)
    return ending.code


def _run(
    entries: Sequence[SomeEntry], effort: Effort, workers: Workers, path: Path | None, verbose: bool
) -> Verification:
    from cardproof.tools.verify.runner import verify_games

    checks = {entry.game: load_checks(entry, effort.seconds is not None) for entry in entries}
    found = Verification(list(checks))
    keeper = (
        resumable(path, {"command": "verify", "build": build()}) if effort.is_exhaustive else nullcontext()
    )
    with keeper as kept:
        results = verify_games(checks, effort, workers, kept)
        while True:
            with progress(f"checked {found.results[-1].name}" if found.results else "checking"):
                result = next(results, None)
            if not result:
                break
            found.results.append(result)
            if verbose:
                say_result(result)
        if kept:
            kept.is_spent = not found.unfinished
    return found
