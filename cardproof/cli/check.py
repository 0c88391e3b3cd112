"""`cardproof check`."""

import random
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.text import count
from cardproof.cli.check_house import check_house
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Html, Json, OwnGameName, Players, Settings, Variant, find_own, rules_from
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.own_options import Using, compiles
from cardproof.cli.own_output import game_fields, saved, say_game, say_handed_back, write_games
from cardproof.core.records import read_record
from cardproof.games import find_game
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.laws import play_begins
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.house.game import HouseGame
from cardproof.tools.check import fuzzer
from cardproof.tools.check.fuzzer import Hunt
from cardproof.tools.check.records import NoLongerLegal, record_hole, replay
from cardproof.tools.check.referee import Hole, Referee, random_games
from cardproof.tools.check.shrinker import shrink
from cardproof.tools.check.stallers import stalled_games

_MOST_HOLES = 5
_Outcome = tuple[list[Hole], dict[str, object], list[str]]  # with fields for --json, and sentences


def check(
    context: typer.Context,
    game: OwnGameName,
    games: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Games to play under every law.")
    ] = 100,
    hunt: Annotated[
        int | None,
        typer.Option(
            min=0, max=10**10, metavar="N", help="Compiled games, for rare holes; 200,000 by default."
        ),
    ] = None,
    using: Using = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed repeats a run.")] = None,
    failures: Annotated[Path, typer.Option(metavar="FOLDER", help="Where failing games are saved.")] = Path(
        "cardproof-failures"
    ),
    replay: Annotated[Path | None, typer.Option(metavar="RECORD", help="Check only this saved game.")] = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Find holes in the rules of your own game, or in a house rule.

    Example: cardproof check examples/bum_game.py --players 3
    """

    seed = random.randrange(10**6) if seed is None else seed
    if replay:
        refuse_flags(context, "a record has its own rules", "variant", "settings", "players")
        refuse_flags(
            context,
            "--replay plays one saved game and saves none",
            "games",
            "seed",
            "failures",
            "hunt",
            "using",
        )
    if not compiles(using):
        refuse_flags(context, "only compiled games are hunted", "hunt")
    if isinstance(house := find_game(game), HouseGame):
        refuse_flags(context, "a house rule is neither compiled nor drawn", "hunt", "using", "html")
        rules = rules_from(house, variant, settings, players)
        return check_house(house, game, rules, games, seed, failures, replay, as_json)
    entry = find_own(game, "check")
    if replay is None:
        rules = rules_from(entry, variant, settings, players)
        found, fields, summary = _hunt(
            entry, rules, games, seed, (fuzzer.GAMES if hunt is None else hunt) * compiles(using)
        )
    else:
        found, fields, summary = _replay(entry, replay)
    paths = [replay or saved(record_hole(entry, hole), failures) for hole in found]
    games_shown = [(f"{hole.fault.check}: {hole.fault}", hole.position, hole.step) for hole in found]
    write_games(html, f"A check of {entry.name}", summary, games_shown)
    if as_json:
        write_json({"ok": not found, **fields, "failures": list(map(_fields, found, paths))})
    else:
        for hole, path in zip(found, paths, strict=True):
            _say_hole(hole, game, path)
        for sentence in summary:
            say_wrapped(sentence)
    if not found:
        return Exit.FINE
    return Exit.UNKNOWN if all(hole.is_undecided for hole in found) else Exit.FOUND_WRONG


def _hunt(entry: OwnGame, rules: Rules, games: int, seed: int, hunted: int) -> _Outcome:
    referee, played, hunt = Referee(entry.definition, rules), 0, None
    first: dict[tuple[str, str], Hole] = {}
    with progress("checking") as update:
        for played, hole in enumerate(random_games(referee, games, seed), start=1):
            update(f"{played:,} of {games:,} games")
            if hole:
                first.setdefault(hole.kind, hole)
            if len(first) == _MOST_HOLES:
                break
        positions = referee.positions
        if positions == played and not first:
            play_begins(referee.definition, rules)
        if not first:
            first = {hole.kind: hole for hole in stalled_games(referee, -(-games // 4), seed)}
        if hunted and not first:
            hunt = Hunt(referee, seed, hunted)
            if hole := next(hunt.holes(lambda done: update(f"hunting: {done:,} games")), None):
                first[hole.kind] = hole
        update("shrinking")
        found = list(map(shrink, first.values()))
    holes = sum(not hole.is_undecided for hole in found)
    verdict = f"Found {count(holes, 'hole')}" if holes else "Undecided" if found else "Found no hole"
    more = f", and in a hunt through {hunt.games:,} more" if hunt and hunt.moves else ""
    summary = f"{verdict} in {count(played, 'game')} ({count(positions, 'position')}, seed {seed}){more}."
    fields: dict[str, object] = {"seed": seed, "games": played, "positions": positions}
    coverage, sentences = _coverage(hunt, entry.definition.file) if hunt and not found else ({}, [])
    fields |= {"hunted": hunt.games if hunt and hunt.moves else 0, "unreached": None, "partly_reached": None}
    return found, fields | coverage, [summary, *sentences]


def _coverage(hunt: Hunt, file: str) -> tuple[dict[str, object], list[str]]:
    say_handed_back(hunt.runner.remark or hunt.first_remark)
    if hunt.runner.remark or not hunt.runner.program:  # Python may reach what compiled code did not
        return {}, ["The hunt for rare holes needs compiled games, so it was cut short."] * hunt.is_cut_short
    wholly, partly = hunt.runner.program.unreached()
    sentences = [
        f"No game of the hunt reached {part}{_lines(places, file)}."
        for part, places in (("", wholly), ("all of ", partly))
        if places
    ]
    fields = {"unreached": list(map(str, wholly)), "partly_reached": list(map(str, partly))}
    return dict(fields), sentences or ["The hunt reached every line that play can call."]


def _lines(places: Sequence[tuple[str, int]], file: str) -> str:
    numbers = ", ".join(str(line) if where == file else f"{line} of {where}" for where, line in places)
    return f"line{'s' * (len(places) > 1)} {numbers}"


def _replay(entry: OwnGame, path: Path) -> _Outcome:
    try:
        with document(path) as text:
            end = replay(entry, read_record(text))
    except NoLongerLegal as refusal:
        return [], {"stopped": str(refusal)}, [f"Found no hole, but {refusal}."]
    if isinstance(end, Hole):
        return [end], {"stopped": None}, ["The saved game still fails."]
    return [], {"stopped": None}, [f"Found no hole in the saved game's {count(end.depth, 'move')}."]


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
