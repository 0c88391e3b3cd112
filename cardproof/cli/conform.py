"""`cardproof conform`."""

import json
import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.base.values import changed
from cardproof.cli.command import refuse_flags
from cardproof.cli.engines import EngineCommand, Python, Timeout, connection_to, exiting_cleanly_on_signals
from cardproof.cli.options import Html, Json, Players, Settings, Variant, with_players
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.games import find_entry
from cardproof.tools.conform import protocol, starters
from cardproof.tools.conform.conformance import fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.corpus import DEFAULT_EXAMPLES
from cardproof.tools.conform.junit import junit
from cardproof.tools.conform.known import known_text
from cardproof.tools.conform.page import conformance_page
from cardproof.tools.conform.plan import Plan
from cardproof.tools.conform.report import verdict
from cardproof.tools.conform.runner import run
from cardproof.tools.conform.vectors import conformance_for, vector_lines
from cardproof_spec.errors import BadInput

_NO_ENGINE = "name the engine: put its command after --, or give --python FILE. --init writes a starter"


def conform(
    context: typer.Context,
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A built-in game, or your own FILE.py.")
    ] = None,
    command: EngineCommand = None,
    python: Python = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    level: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Run only this level: name, judge, list, round or score. Repeatable."
        ),
    ] = None,
    case: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Run only this case. Repeatable.")
    ] = None,
    examples: Annotated[
        int | None,
        typer.Option(metavar="N", help="Size of the run: twice N gives about twice the cases. Default: 100."),
    ] = None,
    time: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Run for this long, starting with the cases most likely to fail."
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", help="Number of engine processes.")] = 1,
    seed: Annotated[int, typer.Option(metavar="S", help="Random seed for generating cases.")] = 0,
    timeout: Timeout = 5,
    known: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A list of known failures to expect.")
    ] = None,
    write_known: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save this run's failures for --known.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write test vectors instead of checking.")
    ] = None,
    init: Annotated[bool, typer.Option("--init", help="Write a starter adapter.")] = False,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="Where --init writes: a .py, .js or .java file.")
    ] = Path("adapter.py"),
    schema: Annotated[bool, typer.Option("--schema", help="Print the protocol's JSON Schema.")] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print each request and reply to standard error.")
    ] = False,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Check your own engine against the spec.

    Example: cardproof conform tichu -- node adapter.js
    """

    _refuse_unused(context, schema, init, export, has_engine=bool(python or command))
    if schema:
        typer.echo(json.dumps(protocol.schema(), indent=1))
        return Exit.FINE
    if game is None and not init:
        raise BadInput("name the game and the engine, as in: cardproof conform tichu -- node adapter.js")
    game = game or "tichu"
    entry, switches = find_entry(game), with_players(settings, players)
    due = DEFAULT_EXAMPLES if examples is None else examples
    plan = Plan.read(
        entry.game, entry.conformance, game, variant, switches, level or (), seed, due, case or (), known
    ).paced(jobs, time, goes_on=examples is None)
    if init:
        text, runs_it = starters.starter(fullest(plan.conformance, plan.game, plan.game.rules()), output)
        if os.path.lexists(output):
            raise BadInput(f"{output} already exists; name another file with --output")
        write_whole(output, text)
        again = shlex.join(["cardproof", "conform", *plan.arguments(), "--", *runs_it])
        return _done(as_json, f"Wrote {output}. Fill in its handlers, and run: {again}", output)
    connection = connection_to(command, python, timeout)
    if write_known:
        refuse_flags(context, "--write-known lists every failure", "known")
    if connection and trace:
        connection.trace = lambda line: say(line, err=True)
    with exiting_cleanly_on_signals():
        if export:
            return _done(
                as_json, f"Wrote {count(_export(plan, connection, export), 'case')} to {export}.", export
            )
        if not connection:
            raise BadInput(_NO_ENGINE)
        return _check(plan, connection, junit, write_known, html, as_json)


def _refuse_unused(
    context: typer.Context, schema: bool, init: bool, export: Path | None, has_engine: bool
) -> None:
    if schema:
        refuse_flags(context, "--schema only prints the schema", but=("schema", "as_json", "game"))
    elif init:
        repeated = ("game", "variant", "settings", "players", "seed", "examples")  # in the command it prints
        refuse_flags(context, "--init only writes a starter", but=("init", "output", "as_json", *repeated))
    else:
        refuse_flags(context, "only --init writes a starter", "output")
    if export:
        refuse_flags(
            context, "--export checks nothing", "known", "write_known", "junit", "html", "jobs", "time"
        )
        if not has_engine:
            refuse_flags(context, "no engine is named", "trace", "timeout")


def _check(
    plan: Plan[object, object, object],
    connection: Connection,
    xml: Path | None,
    listing: Path | None,
    html: Path | None,
    as_json: bool,
) -> Exit:
    with progress("Starting the engine") as tell:
        report = run(plan, connection, tell)
    if listing and report.cut_short:
        report.notes.append(f"{listing} was not written, since it would lack the cases that were not run.")
    if not as_json:
        say(str(report).lstrip("\n"))
    if xml:
        write_whole(xml, junit(report))
    if listing and report.checked and not report.cut_short:
        write_whole(listing, known_text(report))
    if html:
        rules = changed(plan.game.rules(), **report.switches)
        write_whole(html, conformance_page(plan.game, rules, report.to_json(), verdict(report)))
    if as_json:
        write_json(report.to_json())
    return Exit.FINE if report.ok else Exit.FOUND_WRONG if report.checked else Exit.BAD_INPUT


def _export(plan: Plan[object, object, object], connection: Connection | None, path: Path) -> int:
    with progress("Making the cases"):
        lines = [f"{line}\n" for line in vector_lines(plan, conformance_for(plan, connection))]
    if len(lines) == 1:
        raise BadInput("there is no such case to export")
    write_whole(path, "".join(lines))
    return len(lines) - 1


def _done(as_json: bool, message: str, path: Path) -> Exit:
    write_json({"ok": True, "file": str(path), "message": message}) if as_json else say(message)
    return Exit.FINE
