"""`cardproof check`."""

import random
import shlex
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.wording import count
from cardproof.cli.check_house import check_house
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Json, OwnGameName, Players, Settings, Variant, find_own, rules_from
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.own_output import game_fields, saved, say_game
from cardproof.core.records import read_record
from cardproof.games import find_game
from cardproof.house.game import HouseGame
from cardproof.own.definition import Rules
from cardproof.own.game import OwnGame
from cardproof.own.laws import play_begins
from cardproof.tools.check.referee import Hole, Referee, hunt
from cardproof.tools.check.replaying import NoLongerLegal, record_hole, replay
from cardproof.tools.check.shrinking import shrink

_MOST_HOLES = 5


def check(
    context: typer.Context,
    game: OwnGameName,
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
    """Find holes in the rules of your own game, or in a house rule.

    Example: cardproof check examples/bum_game.py --players 3
    """

    seed = random.randrange(10**6) if seed is None else seed
    if replay:
        refuse_flags(context, "a record has its own rules", "variant", "settings", "players")
        refuse_flags(context, "--replay plays one saved game and saves none", "games", "seed", "failures")
    if isinstance(house := find_game(game), HouseGame):
        rules = rules_from(house, variant, settings, players)
        return check_house(house, game, rules, games, seed, failures, replay, as_json)
    entry = find_own(game, "check")
    if replay is None:
        found, fields, summary = _hunt(entry, rules_from(entry, variant, settings, players), games, seed)
    else:
        found, fields, summary = _replay(entry, replay)
    paths = [replay or saved(record_hole(entry, hole), failures) for hole in found]
    if as_json:
        write_json({"ok": not found, **fields, "failures": list(map(_fields, found, paths))})
    else:
        for hole, path in zip(found, paths, strict=True):
            _say_hole(hole, game, path)
        say_wrapped(summary)
    if not found:
        return Exit.FINE
    return Exit.UNKNOWN if all(hole.is_undecided for hole in found) else Exit.FOUND_WRONG


def _hunt(entry: OwnGame, rules: Rules, games: int, seed: int) -> tuple[list[Hole], dict[str, object], str]:

    referee, played = Referee(entry.definition, rules), 0
    first: dict[tuple[str, str], Hole] = {}
    with progress("checking") as update:
        for played, hole in enumerate(hunt(referee, games, seed), start=1):
            update(f"{played:,} of {games:,} games")
            if hole:
                first.setdefault(hole.kind, hole)
            if len(first) == _MOST_HOLES:
                break
        update("shrinking")
        found = list(map(shrink, first.values()))
    if referee.positions == played and not found:
        play_begins(referee.definition, rules)
    holes = sum(not hole.is_undecided for hole in found)
    verdict = f"Found {count(holes, 'hole')}" if holes else "Undecided" if found else "Found no hole"
    summary = f"{verdict} in {count(played, 'game')} ({count(referee.positions, 'position')}, seed {seed})."
    return found, {"seed": seed, "games": played, "positions": referee.positions}, summary


def _replay(entry: OwnGame, path: Path) -> tuple[list[Hole], dict[str, object], str]:

    try:
        with document(path) as text:
            end = replay(entry, read_record(text))
    except NoLongerLegal as refusal:
        return [], {"stopped": str(refusal)}, f"Found no hole, but {refusal}."
    if isinstance(end, Hole):
        return [end], {"stopped": None}, "The saved game still fails."
    return [], {"stopped": None}, f"Found no hole in the saved game's {count(end.depth, 'move')}."


def _fields(hole: Hole, path: Path | None) -> dict[str, object]:
    fault = hole.fault
    return {
        "check": fault.check,
        "place": fault.place,
        "message": fault.problem,
        **game_fields(hole.position, hole.steps),
        "record": path and str(path),
    }


def _say_hole(hole: Hole, game: str, path: Path | None) -> None:
    say(f"{hole.fault.place}: {hole.fault.check}")
    say_wrapped(hole.fault.problem, "  ")
    say_game(hole.position, hole.steps)
    if path:
        say(f"  again: {shlex.join(['cardproof', 'check', game, '--replay', str(path)])}")
    say()
