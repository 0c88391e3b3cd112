"""`cardproof replay`."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.options import Cluster, Html, Jobs, Json
from cardproof.cli.output import Exit, progress, say, say_table, write_json
from cardproof.games import ENTRIES, GAMES, find_entry
from cardproof.search.space import SomeSpace
from cardproof.tools.replay.export import exporting
from cardproof.tools.replay.jobs import replay_with
from cardproof.tools.replay.page import replay_page
from cardproof.tools.replay.report import Note, ReplayReport
from cardproof.tools.replay.run import Replayer
from cardproof.workers import Workers
from cardproof_spec.errors import BadInput


class _NothingChecked(Exception):
    """Leaves an earlier export as it is."""


def replay(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip archives.")],
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.py", help="Also replay records of this game or house rule. Repeatable."),
    ] = None,
    using: Annotated[
        Literal["both", "engine"],
        typer.Option(help="With engine, only the rounds that the engine rejects are replayed on the spec."),
    ] = "both",
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Also write each decision of each valid round as a line of JSON. A name that ends in .gz "
            "compresses it.",
        ),
    ] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Check Brettspielwelt logs or saved records, and export their decisions.

    Example: cardproof replay examples/logs
    """
    if export and using == "engine":
        raise BadInput("--export takes its views and moves from the spec, so leave out --using engine")
    workers = Workers.chosen(jobs, cluster)

    games = dict(GAMES)
    named: dict[str, SomeSpace] = {}
    for space in (find_entry(each).space for each in game or ()):
        if named.setdefault(space.game.name, space).game is not space.game:
            raise BadInput(f"two files make a game called {space.game.name}, so give only one as --game")
        games[space.game.name] = space.game
    spaces = {name: entry.space for name, entry in ENTRIES.items()} | named
    readers = {name: entry.logs for name, entry in ENTRIES.items() if entry.logs}
    with (
        progress("replaying") as update,
        suppress(_NothingChecked),
        exporting(export) if export else nullcontext() as write,
    ):
        replayer = Replayer(
            games,
            readers,
            lambda so_far: update(count(so_far.rounds, "round")),
            using == "engine",
            spaces,
            write,
        )
        report = replay_with(workers, replayer, paths)
        if unused := [name for name in named if not report.games[name]]:
            raise BadInput(
                f"no record is of {unused[0]}, and --game applies only to its own records, so leave it out"
            )
        checked = report.rounds or report.records or any(problem.line for problem in report.problems)
        if not checked:
            raise _NothingChecked

    code = Exit.BAD_INPUT if not checked else Exit.FOUND_WRONG if report.problem_count else Exit.FINE
    error = {} if checked else {"error": _why_nothing(report, paths)}
    if html and checked:
        write_whole(html, replay_page(report, _summary(report), games))
    if as_json:
        write_json({"ok": code is Exit.FINE, "using": using, **error, **report.to_json()})
    elif checked:
        _say_report(report)
        if export:
            say(f"Wrote {count(report.exported, 'decision')} to {export}.")
    else:
        _say_all(_remarks("incomplete", report.incomplete_rounds), report.incomplete, err=True)
    if not checked:
        say(f"cardproof: {error['error']}", err=True)
    return code


def _why_nothing(report: ReplayReport, paths: list[Path]) -> str:
    if report.problems:
        return f"cannot read {report.problems[0].file}: {report.problems[0].message}"
    where = paths[0] if len(paths) == 1 else "these paths"
    if report.incomplete:
        return f"no round in {where} is complete, so no score could be checked"
    return f"found no Brettspielwelt log and no cardproof record in {where}"


def _remarks(label: str, notes: Sequence[Note]) -> list[str]:
    return [f"{note.place}: {label}: {note.message}" for note in notes]


def _say_all(lines: Sequence[str], total: int, err: bool = False) -> None:
    for line in lines:
        say(line, err)
    if total > len(lines):
        say(f"... and {total - len(lines):,} more", err)


def _say_outcomes(report: ReplayReport) -> None:
    """A record by itself has its score itemised."""
    lines = []
    for outcome in report.outcomes:
        score = outcome.standing.score
        totals = f" The score is {' to '.join(map(str, score.after))}." if score and any(score.after) else ""
        lines.append(f"{outcome.file}: {count(outcome.moves, 'move')}. {outcome.standing.sentence}{totals}")
    _say_all(lines, report.records_agreed)
    if report.records == len(lines) == 1 and (score := report.outcomes[0].standing.score) and score.items:
        say()
        say_table(score.table)
        say()


def _say_report(report: ReplayReport) -> None:
    _say_outcomes(report)
    _say_all(_remarks("note", report.notes), report.note_count)
    _say_all(_remarks("incomplete", report.incomplete_rounds), report.incomplete)
    _say_all([str(problem) for problem in report.problems], report.problem_count)
    for line in _summary(report):
        say(line)


def _summary(report: ReplayReport) -> list[str]:
    parts = []
    if report.rounds or report.incomplete:
        parts.append(f"{report.agreed:,} of {count(report.rounds, 'complete round')} agree, scores included")
    if report.incomplete:
        parts.append(f"{report.incomplete:,} incomplete")
    if report.records:
        verb = "agrees" if report.records == 1 else "agree"
        parts.append(f"{report.records_agreed:,} of {count(report.records, 'record')} {verb}")
    lines = ["; ".join([*parts, count(report.problem_count, "problem")]) + "."]
    if report.engine_only:
        rest = report.rounds + report.incomplete + report.records - report.engine_only
        others = f"spec and engine checked the other {rest:,}" if rest else "the spec saw none"
        lines.append(f"The engine alone checked {count(report.engine_only, 'round')}; {others}.")
    if report.skipped:
        listed = ", ".join(report.skipped[:3]) + (", ..." if report.skipped_count > 3 else "")
        lines.append(f"Skipped {count(report.skipped_count, 'file')} with no log: {listed}")
    return lines
