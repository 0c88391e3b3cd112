"""The flags, checkpoint, progress and output of every study."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardproof.cli.output import progress, say, say_exhibits, write_json
from cardproof.studies.exhibits import Exhibit
from cardproof.studies.tasks import Task
from cardproof.workers import Workers
from cardproof.writing import write_whole
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:
    from cardproof.studies.checkpoint import Checkpoint

Output = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as .csv or .json.")]
CheckpointFile = Annotated[
    Path | None, typer.Option("--checkpoint", metavar="FILE", help="Keep progress here, not in the cache.")
]


@dataclass(frozen=True)
class Study:
    identity: Mapping[str, Any]  # all that the counts depend on, the seed and the number of deals aside
    tasks: Sequence[Task]
    summarise: Callable[[Mapping[str, Counter[str]]], dict[str, Any]]  # its result has "rows", for CSV
    exhibits: Callable[[Mapping[str, Any]], Iterable[Exhibit]]


def study_workers(jobs: int | None, cluster: str | None) -> Workers:
    """Called first, so that nobody waits for an engine to compile only to hear of a bad cluster."""
    from cardproof.studies.running import all_cores

    return Workers.chosen(jobs, cluster, all_cores())


def run_study(
    study: Study,
    seed: int,
    workers: Workers,
    output: Path | None,
    checkpoint: Path | None,
    as_json: bool,
    html: Path | None,
) -> None:
    from cardproof.studies import tables
    from cardproof.studies.checkpoint import open_checkpoint
    from cardproof.studies.running import run_tasks

    if output:
        tables.check_output(output)
    identity = {**study.identity, "seed": seed}
    with ExitStack() as stack:
        kept = (
            stack.enter_context(open_checkpoint(checkpoint, identity))
            if checkpoint
            else _cached(stack, identity)
        )
        try:
            with progress("studying") as update:
                counts = run_tasks(study.tasks, seed, workers, kept, lambda s: update(f"{s:.1%} done"))
        except KeyboardInterrupt:
            if kept:
                say("cardproof: stopped; the same command resumes", err=True)
            raise
        result = {"game": identity["game"], "seed": seed, **study.summarise(counts)}
        try:
            _write(study, result, output, html)
        except BadInput as error:
            raise BadInput(f"{error}; the same command resumes") from None
        if as_json:
            write_json(tables.plain(result))
        else:
            say_exhibits(study.exhibits(result))
    if kept and not checkpoint:
        with suppress(OSError):  # Windows deletes no open file, and another run may have it by now
            kept.path.unlink()


def _write(study: Study, result: Mapping[str, Any], output: Path | None, html: Path | None) -> None:
    if output:
        from cardproof.studies.tables import write_output

        write_output(output, result)
    if html:
        from cardproof.pages.results import result_page

        write_whole(html, result_page(f"A study of {result['game']}", study.exhibits(result)))


def _cached(stack: ExitStack, identity: Mapping[str, Any]) -> "Checkpoint | None":
    """A checkpoint that the same command finds again. A run that cannot have one goes ahead without."""
    from cardproof.studies.checkpoint import open_checkpoint
    from cardproof_engine.cache import folder

    name = f"study-{hashlib.sha256(repr(identity).encode()).hexdigest()[:20]}.jsonl"
    if cache := folder():
        with suppress(BadInput):
            return stack.enter_context(open_checkpoint(cache / name, identity))
    say("cardproof: this run cannot be resumed unless you give it a --checkpoint", err=True)
    return None
