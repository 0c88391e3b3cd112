"""`cardproof bench`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.output_file import write_whole
from cardproof.cli.bench_output import say_changes, say_race
from cardproof.cli.command import refuse_flags
from cardproof.cli.compile_notice import load_engine
from cardproof.cli.engines import EngineCommand, Python, Timeout, connection_to, lister_of, say_wrong
from cardproof.cli.options import Json, Players, Settings, Variant, complete_game, rules_from, with_players
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.own_options import Using, compiles
from cardproof.cli.own_output import say_handed_back
from cardproof.entry import SomeEntry
from cardproof.games import ENTRIES, find_entry
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.variants import Rules
from cardproof.tools.bench import own as own_speed
from cardproof.tools.bench import race as racing
from cardproof.tools.bench import saved_times
from cardproof.tools.bench.race import OURS, THEIRS, Measured, Race
from cardproof.tools.conform.connections import Connection
from cardproof_spec.errors import BadInput


def bench(
    context: typer.Context,
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="By default, all.", autocompletion=complete_game)
    ] = None,
    command: EngineCommand = None,
    python: Python = None,
    timeout: Timeout = 60,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the times, for --compare.")] = None,
    compare: Annotated[Path | None, typer.Option(metavar="FILE", help="Show the change since then.")] = None,
    fail_over: Annotated[
        float | None, typer.Option(min=0, metavar="PERCENT", help="Exit with 1 if a time has grown by more.")
    ] = None,
    as_json: Json = False,
) -> Exit:
    """Time move generation on one thread: ours, and your engine's beside it.

    Example: cardproof bench tichu -- node adapter.js
    """
    connection = connection_to(command, python, timeout)
    if game is None:
        refuse_flags(context, "no game is named", "python", "variant", "settings", "players")
    if not connection:
        refuse_flags(context, "no engine is named", "timeout")
    if not compare:
        refuse_flags(context, "without --compare no time can have grown", "fail_over")
    entries, saved = (
        [*ENTRIES.values()] if game is None else [find_entry(game)],
        compare and saved_times.read_saved(compare),
    )
    if isinstance(own := entries[0].game, OwnGame):
        refuse_flags(
            context,
            "your own game is timed against itself",
            but=("game", "using", "variant", "settings", "players", "as_json"),
        )
        return _bench_own(own, rules_from(own, variant, settings, players), compiles(using), as_json)
    refuse_flags(context, "only your own game is compiled", "using")
    switches, fields, measured = with_players(settings, players), dict[str, object](), list[Measured]()
    for entry in entries:
        race = _race(entry, connection, variant, switches)
        if race.refusal:
            return _refuse(race.refusal, as_json)
        measured += race.measured
        fields["left_out"] = race.left_out
        if not as_json:
            say_race(entry, race, bool(connection))
        if entry is ENTRIES["tichu"] and not (connection or variant or switches):
            fields |= _headline(as_json)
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


def _bench_own(game: OwnGame, rules: Rules, compiles: bool, as_json: bool) -> Exit:
    with progress(f"Timing {game.name}"):
        speed = own_speed.measure(game.definition, rules, compiles)
    if speed.handed_back:
        say_handed_back(f"{speed.handed_back}; if the rules fail there, `check` shows how")
    plain = f"{speed.plain_games_per_s:,.0f} in a bare loop of plain Python"
    if as_json:
        write_json({"ok": True, **asdict(speed)})
    elif speed.compiled:
        times = speed.games_per_s / speed.plain_games_per_s
        say_wrapped(
            f"{game.name} compiles in {speed.compile_s:.1f} s, and plays {speed.games_per_s:,.0f} random "
            f"games a second on one thread: {times:.0f} times the {plain}."
        )
    else:
        say_wrapped(f"{game.name} was not timed compiled. Of random games a second, it plays {plain}.")
    return Exit.FINE


def _race(entry: SomeEntry, connection: Connection | None, variant: str | None, switches: list[str]) -> Race:
    rules = entry.game.rules(variant, switches)
    load_engine(entry.game)
    assert entry.speed
    with progress(f"Timing {entry.game.name}") as tell:
        if not connection:
            return racing.alone(entry.game, entry.speed(), rules, tell)
        with lister_of(entry, connection, variant, switches) as lister:
            race = racing.beside(entry.game, entry.speed(), lister.rules, lister, tell)
    if not (race.measured or race.refusal):
        raise BadInput("the engine could be asked for no list, so nothing was timed")
    return race


def _headline(as_json: bool) -> dict[str, object]:
    from cardproof.games.tichu.headline import HANDS, measure

    with progress("Timing tichu"):
        speed = measure()
    if not as_json:
        say_wrapped(
            f"Over {HANDS:,} different hands, the {speed.leads_per_hand} leads of an average one take "
            f"{speed.leads_ns_per_hand:,.0f} ns. It plays {speed.rounds_per_s:,.0f} random rounds a second."
        )
        say()
    return asdict(speed)


def _refuse(refusal: racing.Refusal, as_json: bool) -> Exit:
    if as_json:
        write_json({"ok": False, "benchmarks": [], "refusal": asdict(refusal)})
    else:
        say(f"The engine gets no time, since it goes wrong in the {refusal.work}:")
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
