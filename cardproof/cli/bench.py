"""`cardproof bench`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.output_file import write_whole
from cardproof.cli.bench_output import say_changes, say_race
from cardproof.cli.command import refuse_flags
from cardproof.cli.engines import EngineCommand, Python, Timeout, connection_to, lister_of, say_wrong
from cardproof.cli.game_output import say_fallback
from cardproof.cli.options import Json, Players, Settings, Variant, complete_game, with_players
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.cli.search_options import Using, compiles
from cardproof.entry import SomeEntry
from cardproof.games import ENTRIES, find_entry
from cardproof.tools.bench import saved_times
from cardproof.tools.bench.race import OURS, THEIRS, Measured, Race, Refusal, beside
from cardproof.tools.conform.connections import Connection
from cardproof_spec.errors import BadInput


def bench(
    context: typer.Context,
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="Default: all built-in games.", autocompletion=complete_game),
    ] = None,
    command: EngineCommand = None,
    python: Python = None,
    timeout: Timeout = 60,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the times for --compare.")] = None,
    compare: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare with saved times.")] = None,
    fail_over: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="PERCENT", help="With --compare, exit with 1 if a time grew by more than this."
        ),
    ] = None,
    as_json: Json = False,
) -> Exit:
    """Time move generation, and compare your engine with ours. Runs on one thread.

    Example: cardproof bench tichu -- node adapter.js
    """
    connection = connection_to(command, python, timeout)
    if game is None:
        refuse_flags(context, "no game is named", "python", "variant", "settings", "players")
    if not connection:
        refuse_flags(context, "no engine is named", "timeout")
    if not compare:
        refuse_flags(context, "there is nothing to compare with unless you give --compare", "fail_over")
    entries, saved = (
        [*ENTRIES.values()] if game is None else [find_entry(game)],
        compare and saved_times.read_saved(compare),
    )
    for entry in entries:
        entry.require("bench -- COMMAND" if connection else "bench")
    switches, fields, measured = with_players(settings, players), dict[str, object](), list[Measured]()
    for entry in entries:
        race = _race(entry, connection, variant, switches, compiles(entry, using))
        if race.refusal:
            return _refuse(race.refusal, as_json)
        measured += race.measured
        fields |= {"left_out": race.left_out, **race.fields}
        say_fallback(race.remark)
        if not as_json:
            say_race(entry.game.name, race, bool(connection))
    fields["benchmarks"] = [asdict(each) | {"median": each.median} for each in measured]
    if save:
        write_whole(save, saved_times.saved_text(measured))
    is_fine = True
    if saved:
        changes = saved_times.changes(
            saved, [each for each in measured if each.engine == (THEIRS if connection else OURS)]
        )
        if all(change.before is None for change in changes):
            raise BadInput(f"{compare} has no time for this engine on these positions")
        failed = [change for change in changes if fail_over is not None and change.fails(fail_over)]
        is_fine, fields["changes"] = (
            not failed,
            [_change_fields(change, change in failed) for change in changes],
        )
        if not as_json:
            say_changes(changes, failed, saved.is_from_here)
    if as_json:
        write_json({"ok": is_fine, **fields})
    return Exit.FINE if is_fine else Exit.FOUND_WRONG


def _race(
    entry: SomeEntry, connection: Connection | None, variant: str | None, switches: list[str], compiles: bool
) -> Race:
    rules = entry.game.rules(variant, switches)
    with progress(f"Timing {entry.game.name}") as tell:
        if not connection:
            assert entry.benchmark
            return entry.benchmark(rules, compiles, tell)
        assert entry.speed
        with lister_of(entry, connection, variant, switches) as lister:
            race = beside(entry.game, entry.speed(), lister.rules, lister, tell)
    if not (race.measured or race.refusal):
        raise BadInput("no move list could be requested from the engine, so nothing was timed")
    return race


def _refuse(refusal: Refusal, as_json: bool) -> Exit:
    if as_json:
        write_json({"ok": False, "benchmarks": [], "refusal": asdict(refusal)})
    else:
        say(f"The engine was not timed, because it gives a wrong answer in the {refusal.work}:")
        say_wrong(refusal.position, refusal.wrong)
    return Exit.FOUND_WRONG


def _change_fields(change: saved_times.Change, fails: bool) -> dict[str, object]:
    now = change.now
    return {
        "game": now.game,
        "work": now.work,
        "before": change.before,
        "median": now.median,
        "percent": change.percent,
        "is_clear": change.is_clear,
        "fails": fails,
    }
