"""The flags, checkpoint, progress and output of every study."""

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardproof.base.writing import write_whole
from cardproof.cli.output import progress, say, say_figures, write_json
from cardproof.pages.results import result_page
from cardproof.tools.study import tables
from cardproof.tools.study.plan import ResultT, Study
from cardproof.workers import Workers, all_cores
from cardproof_engine.cache import folder
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:
    from cardproof.tools.study.checkpoint import Checkpoint

Output = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as .csv or .json.")]
CheckpointFile = Annotated[
    Path | None, typer.Option("--checkpoint", metavar="FILE", help="Keep progress here, not in the cache.")
]


def study_workers(jobs: int | None, cluster: str | None) -> Workers:
    """Called first, so that nobody waits for an engine to compile only to hear of a bad cluster."""

    return Workers.chosen(jobs, cluster, all_cores())


def run_study(
    study: Study[ResultT],
    seed: int,
    workers: Workers,
    output: Path | None,
    checkpoint: Path | None,
    as_json: bool,
    html: Path | None,
) -> None:
    from cardproof.tools.study.checkpoint import open_checkpoint
    from cardproof.tools.study.running import run_tasks

    if output:
        tables.check_output(output)
    identity = {"game": study.game, **study.identity, "seed": seed}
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
        summary = study.summarise(counts)
        result, figures = {"game": study.game, "seed": seed, **summary}, list(study.figures(summary, seed))
        try:
            if output:
                tables.write_output(output, result)
            if html:
                write_whole(html, result_page(f"A study of {study.game}", figures))
        except BadInput as error:
            raise BadInput(f"{error}; the same command resumes") from None
        if as_json:
            write_json(tables.plain(result))
        else:
            say_figures(figures)
    if kept and not checkpoint:
        with suppress(OSError):  # Windows deletes no open file, and another run may have it by now
            kept.path.unlink()


def _cached(stack: ExitStack, identity: Mapping[str, object]) -> "Checkpoint | None":
    """A checkpoint that the same command finds again. A run that cannot have one goes ahead without."""
    from cardproof.tools.study.checkpoint import open_checkpoint

    name = f"study-{hashlib.sha256(repr(identity).encode()).hexdigest()[:20]}.jsonl"
    if cache := folder():
        with suppress(BadInput):
            return stack.enter_context(open_checkpoint(cache / name, identity))
    say("cardproof: this run cannot be resumed unless you give it a --checkpoint", err=True)
    return None
