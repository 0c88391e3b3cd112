"""The flags, checkpoint, progress and output of every study."""

from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.output_file import write_whole
from cardproof.cli.checkpoint import resumable
from cardproof.cli.output import progress, say_figures, write_json
from cardproof.pages.results import result_page
from cardproof.tools.study import tables
from cardproof.tools.study.plan import ResultT, Study
from cardproof.workers import Workers, all_cores
from cardproof_spec.errors import BadInput

Output = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as .csv or .json.")]


def study_workers(jobs: int | None, cluster: str | None) -> Workers:
    """Call this first, so that a bad cluster address is reported before an engine loads."""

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
    from cardproof.tools.study.runner import run_tasks

    if output:
        tables.check_output(output)
    identity = {"game": study.game, **study.identity, "seed": seed}
    with resumable(checkpoint, identity) as kept:
        with progress("studying") as update:
            counts = run_tasks(study.tasks, seed, workers, kept, lambda share: update(f"{share:.1%} done"))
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
        if kept:
            kept.is_spent = True
