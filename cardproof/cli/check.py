"""`cardproof check`."""

import random
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardproof.cli.options import Json, OwnGame, Players, Settings, Variant, rules_from
from cardproof.cli.output import Exit, count, progress, say, say_wrapped, write_json
from cardproof.cli.own_output import game_fields, say_game
from cardproof.files import document, reason
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:
    from cardproof.own.checking import Finding
    from cardproof.own.entry import OwnEntry

_MOST_FINDINGS = 5


def check(
    context: typer.Context,
    game: OwnGame,
    games: Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="How many games to play.")] = 100,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed repeats a run.")] = None,
    failures: Annotated[Path, typer.Option(metavar="FOLDER", help="Where failing games are saved.")] = Path(
        "cardproof-failures"
    ),
    replay: Annotated[Path | None, typer.Option(metavar="RECORD", help="Check only this saved game.")] = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    as_json: Json = False,
) -> Exit:
    """Find holes in the rules of your own game.

    Example: cardproof check examples/bum_game.py --players 3
    """
    from cardproof.own.entry import find_own

    entry = find_own(game, "check")
    if replay is None:
        seed = random.randrange(10**6) if seed is None else seed
        findings, fields, summary = _hunt(entry, rules_from(entry, variant, settings, players), games, seed)
    elif variant is not None or settings or players is not None:
        raise BadInput("a record has its own rules, so leave out --variant, --set and --players")
    elif unused := [f"--{name}" for name in ("games", "seed", "failures") if _is_given(context, name)]:
        raise BadInput(f"--replay plays one saved game and saves none, so leave out {' and '.join(unused)}")
    else:
        findings, fields, summary = _replay(entry, replay)
    paths = [replay or _save(entry, finding, failures) for finding in findings]
    if as_json:
        write_json({"ok": not findings, **fields, "failures": list(map(_fields, findings, paths))})
    else:
        for finding, path in zip(findings, paths, strict=True):
            _say_finding(finding, game, path)
        say_wrapped(summary)
    if not findings:
        return Exit.FINE
    return Exit.UNKNOWN if all(finding.is_undecided for finding in findings) else Exit.FOUND_WRONG


def _is_given(context: typer.Context, parameter: str) -> bool:
    source = context.get_parameter_source(parameter)
    return source is not None and source.name == "COMMANDLINE"


def _hunt(
    entry: "OwnEntry", rules: Any, games: int, seed: int
) -> tuple[list["Finding"], dict[str, Any], str]:
    from cardproof.own.checking import Referee, hunt
    from cardproof.own.laws import play_begins
    from cardproof.own.shrinking import shrink

    referee, played = Referee(entry.own.game, rules), 0
    first: dict[tuple[str, str], Finding] = {}
    with progress("checking") as update:
        for played, finding in enumerate(hunt(referee, games, seed), start=1):
            update(f"{played:,} of {games:,} games")
            if finding:
                first.setdefault(finding.kind, finding)
            if len(first) == _MOST_FINDINGS:
                break
        update("shrinking")
        findings = list(map(shrink, first.values()))
    if referee.positions == played and not findings:
        play_begins(referee.game, rules)
    holes = sum(not finding.is_undecided for finding in findings)
    verdict = f"Found {count(holes, 'hole')}" if holes else "Undecided" if findings else "Found no hole"
    summary = f"{verdict} in {count(played, 'game')} ({count(referee.positions, 'position')}, seed {seed})."
    return findings, {"seed": seed, "games": played, "positions": referee.positions}, summary


def _replay(entry: "OwnEntry", path: Path) -> tuple[list["Finding"], dict[str, Any], str]:
    from cardproof.own.checking import Finding
    from cardproof.own.replaying import NoLongerLegal, replay
    from cardproof.records import read_record

    try:
        with document(path) as text:
            end = replay(entry, read_record(text, entry.name))
    except NoLongerLegal as refusal:
        return [], {"stopped": str(refusal)}, f"Found no hole, but {refusal}."
    if isinstance(end, Finding):
        return [end], {"stopped": None}, "The saved game still fails."
    return [], {"stopped": None}, f"Found no hole in the saved game's {count(end.depth, 'move')}."


def _save(entry: "OwnEntry", finding: "Finding", folder: Path) -> Path | None:
    from cardproof.own.replaying import record_finding
    from cardproof.records import save

    try:
        return save(record_finding(entry, finding), folder)
    except OSError as error:
        say(f"cardproof: cannot save the game in {folder}: {reason(error)}", err=True)
        return None


def _fields(finding: "Finding", path: Path | None) -> dict[str, Any]:
    fault = finding.fault
    return {
        "check": fault.check,
        "place": fault.place,
        "message": fault.problem,
        **game_fields(finding.position, finding.steps),
        "record": path and str(path),
    }


def _say_finding(finding: "Finding", game: str, path: Path | None) -> None:
    say(f"{finding.fault.place}: {finding.fault.check}")
    say_wrapped(finding.fault.problem, "  ")
    say_game(finding.position, finding.steps)
    if path:
        say(f"  again: {shlex.join(['cardproof', 'check', game, '--replay', str(path)])}")
    say()
