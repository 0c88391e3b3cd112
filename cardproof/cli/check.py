"""`cardproof check`."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.cli.command import refuse_flags
from cardproof.cli.game_output import (
    game_fields,
    saved,
    say_failing_game,
    say_fallback,
    say_history,
    violation_story,
    violation_title,
    write_games,
)
from cardproof.cli.options import GameName, Html, Json, Players, Settings, Variant
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.search_options import Deal, From, Using, compiles, opening
from cardproof.core.records import read_record
from cardproof.games import find_entry
from cardproof.pages.scenes import Story
from cardproof.search.space import Reveal, SomeSpace
from cardproof.tools.check.records import record_of
from cardproof.tools.check.referee import NodeViolation
from cardproof.tools.check.run import CheckResult, check_game, check_record
from cardproof.workers import Workers, all_cores
from cardproof_spec.errors import BadInput

_LONG_GAMES, _LONG_HUNT, _LONG_SECONDS = 1000, 400_000, 10  # runs that are worth starting more processes


def check(
    context: typer.Context,
    game: GameName,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**7,
            metavar="N",
            help="Number of random games to check at every move. Default: up to 100.",
        ),
    ] = None,
    hunt: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10**10,
            metavar="N",
            help="Number of games for fuzzing. Default: up to 200,000 compiled, or 500 in Python.",
        ),
    ] = None,
    time: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Run for this long instead of using --games and --hunt."),
    ] = None,
    deal: Deal = None,
    position: From = None,
    using: Using = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Random seed, to repeat a run.")] = None,
    failures: Annotated[Path, typer.Option(metavar="FOLDER", help="Where failing games are saved.")] = Path(
        "cardproof-failures"
    ),
    replay: Annotated[Path | None, typer.Option(metavar="RECORD", help="Check only this saved game.")] = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=512,
            metavar="N",
            help="Number of processes. Default: 1, or all cores in a long run.",
        ),
    ] = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Find crashes, dead ends, lost cards and leaks in a game's rules.

    Example: cardproof check examples/bum_game.py --players 3
    """
    entry = find_entry(game)
    if replay:
        why = "--replay plays one saved game, under its own rules"
        refuse_flags(context, why, but=("game", "replay", "html", "as_json"))
        with document(replay) as text:
            result = check_record(entry.space, read_record(text))
    else:
        if hunt is not None:
            entry.require("check --hunt")
        if time is not None:
            if not 0 < time <= 10**7:
                raise BadInput(f"--time is above 0 and at most 10,000,000 seconds, not {time:g}")
            refuse_flags(context, "--time sets the length of the run", "games", *["hunt"] * (hunt != 0))
        rules, start, _ = opening(entry, variant, settings, players, deal, position)
        is_compiled = compiles(entry, using)
        if start:
            refuse_flags(context, "fuzzing makes its own deals", "hunt")
        fuzzes = not start and hunt != 0
        fuzz = entry.fuzzer(hunt, hunt is not None, is_compiled) if entry.fuzzer and fuzzes else None
        seed = random.randrange(10**6) if seed is None else seed
        is_long = (games or 0) >= _LONG_GAMES or (hunt or 0) >= _LONG_HUNT or (time or 0) >= _LONG_SECONDS
        workers = Workers.chosen(jobs, None, all_cores() if is_long else 1)
        with progress("checking") as tell:
            result = check_game(entry.space, rules, games, seed, start, fuzz, tell, workers, time)
    say_fallback(result.remark)

    found = result.violations
    paths = [replay or saved(record_of(entry.space, each), failures) for each in found]
    write_games(html, f"A check of {entry.game.name}", result.sentences, _stories(entry.space, result))
    if as_json:
        fields = (
            result.fields
            if replay
            else {**result.fields, "reveals": list(map(_reveal_fields, result.reveals))}
        )
        write_json({"ok": not found, **fields, "failures": list(map(_fields, found, paths))})
    else:
        for reveal in result.reveals:
            _say_reveal(reveal)
        for violation, path in zip(found, paths, strict=True):
            _say_violation(violation, game, path)
        for sentence in result.sentences:
            say_wrapped(sentence)
    if not found:
        return Exit.FINE
    return Exit.UNKNOWN if all(each.is_undecided for each in found) else Exit.FOUND_WRONG


def _stories(space: SomeSpace, result: CheckResult) -> Iterator[Story]:
    for violation in result.violations:
        yield violation_story(space, violation_title(violation), violation)
    for each in result.reveals:
        yield space.story(f"{each.sentence}.", each.games[0])
        yield space.story(f"The game in which `{each.field}` is {each.values[1]}.", each.games[1])


def _fields(violation: NodeViolation, path: Path | None) -> dict[str, object]:
    return {
        "check": violation.check,
        "rule": violation.rule,
        "place": violation.place,
        "message": violation.problem,
        **game_fields(violation.history.start, violation.history.offer),
        "record": path and str(path),
    }


def _reveal_fields(reveal: Reveal) -> dict[str, object]:
    games = zip(reveal.games, reveal.values, strict=True)
    return {
        "field": reveal.field,
        "seat": reveal.seat,
        "declared": reveal.is_declared,
        "message": reveal.sentence,
        "games": [{**game_fields(end), "value": value} for end, value in games],
    }


def _say_reveal(reveal: Reveal) -> None:
    if reveal.is_declared:
        say_wrapped(f"`{reveal.field}` depends on hidden cards, as declared.")
    else:
        say_wrapped(f"{reveal.sentence}.")
        say_history(reveal.games[0])
        say()


def _say_violation(violation: NodeViolation, game: str, path: Path | None) -> None:
    say(f"{violation.place}: {violation.check}")
    say_wrapped(violation.problem, "  ")
    say_failing_game(violation, game, path)
    say()
