"""`cardproof study GAME --against`, for a built-in game, and `cardproof study HOUSE.py`."""

from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.values import fields_of
from cardproof.cli.checkpoint import CheckpointFile
from cardproof.cli.command import is_given, refuse_flags
from cardproof.cli.compile_notice import load_engine
from cardproof.cli.options import (
    Cluster,
    Html,
    JobsOnAllCores,
    Json,
    Players,
    Seed,
    Settings,
    Variant,
    with_players,
)
from cardproof.cli.study.common import Output, run_study, study_workers
from cardproof.cli.study.sides import other_side
from cardproof.core.game import SomeGame
from cardproof.games import find_game, playing_of
from cardproof.loaders.file.source import is_path
from cardproof.loaders.house.game import HouseGame
from cardproof.tools.study.comparison import Contender, MatchTerms, planned
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, tidy, within

ORIGINAL = "original"
_SHARED = ("deals", "seed", "against", "policy", "whole_games", "moves", "variant", "settings", "players")
_OF_EVERY_STUDY = ("jobs", "cluster", "output", "checkpoint", "html", "as_json")

Instead = Annotated[
    list[str] | None,
    typer.Option(
        "--against",
        metavar="NAME=VALUE",
        help="Instead, compare with this switch or variant, by default on about a minute's deals.",
    ),
]
WholeGames = Annotated[
    bool, typer.Option("--whole-games", help="In a comparison, play on after the first round.")
]
PolicyName = Annotated[
    str | None, typer.Option(metavar="NAME", help="In a comparison of Tower Siege: greedy, keeper or random.")
]
MostMoves = Annotated[
    int | None, typer.Option(min=1, max=10**6, metavar="N", help="In a comparison, then a game is cut off.")
]


def command(
    context: typer.Context,
    deals: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="By default, about a minute's work.")
    ] = None,
    seed: Seed = 0,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help=f"'{ORIGINAL}', the default, leaves the house rule out. A switch or variant keeps it.",
        ),
    ] = None,
    policy: PolicyName = None,
    whole_games: WholeGames = False,
    moves: MostMoves = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Compare a house rule with the usual one, on the same deals.

    Example: cardproof study examples/house/jack_removes_any.py --against original
    """
    game = find_game(context.info_name or "")
    if not isinstance(game, HouseGame):
        raise BadInput(f"{game.name} is no house rule, since it has no BASED_ON")
    _compare(context, game, list(against or [ORIGINAL]))


def compares(context: typer.Context, name: str, *only_then: str) -> bool:
    """Runs the comparison in place of a built-in game's own study, if --against asks for it."""
    if against := context.params["against"]:
        refuse_flags(context, "--against is another study", but=(*_SHARED, *_OF_EVERY_STUDY))
        _compare(context, find_game(name), list(against))
    else:
        refuse_flags(context, "without --against there is no comparison", "whole_games", "moves", *only_then)
    return bool(against)


def _compare(context: typer.Context, game: SomeGame, against: list[str]) -> None:
    """The flags are read from the context, since four commands have them."""
    flags = context.params
    switches = with_players(list(flags["settings"] or ()), flags.get("players"))
    sides = _sides(game, flags["variant"], switches, against)
    playing, has_rounds = playing_of(game), game.spec.LONGEST_ROUND is not None
    if not has_rounds:
        refuse_flags(context, f"{game.spec.NAME} is always played to the end", "whole_games")
    is_whole = (
        flags.get("whole_games") or not has_rounds or not _changes(*sides).isdisjoint(playing.between_rounds)
    )
    policy = choose(
        flags.get("policy") or next(iter(playing.policies)), playing.policies, f"{game.spec.NAME} policy"
    )
    terms = MatchTerms(
        policy, is_whole, flags["moves"] or playing.most_moves, on_the_engine=game.engine is not None
    )
    study = planned(sides, playing_of, terms, flags["deals"] if is_given(context, "deals") else None)
    workers = study_workers(flags["jobs"], flags["cluster"])
    if terms.on_the_engine:
        load_engine(game)
    output, checkpoint, html = (
        flags[name] and Path(flags[name]) for name in ("output", "checkpoint", "html")
    )
    run_study(study, flags["seed"], workers, output, checkpoint, flags["as_json"], html)


def _sides(game: SomeGame, variant: str | None, switches: list[str], against: list[str]) -> list[Contender]:
    other = game
    if isinstance(game, HouseGame) and ORIGINAL in map(tidy, against):
        other, against = game.twins.usual, [text for text in against if tidy(text) != ORIGINAL]
    words = [*game.spec.VARIANTS, *fields_of(game.rules()), *[ORIGINAL] * isinstance(game, HouseGame)]
    with within("--against"):
        if files := list(filter(is_path, against)):
            raise BadInput(
                f"a house rule comes first, as in: cardproof study {files[0]} --against {ORIGINAL}"
            )
        against = [text if "=" in text else choose(text, words, "variant or switch") for text in against]
    rules = (
        game.rules(variant, switches),
        other_side(other, other.rules(variant, switches), switches, against),
    )
    sides = [Contender.of(each, own, _code(each)) for each, own in zip((game, other), rules, strict=True)]
    if sides[0] == sides[1]:
        raise BadInput("--against changes nothing: both sides have the same rules")
    return sides


def _code(game: SomeGame) -> str | None:
    return game.source.digest() if isinstance(game, HouseGame) else None


def _changes(first: Contender, second: Contender) -> set[str]:
    """The switches and replaced rules in which two sides differ."""
    theirs = fields_of(second.rules)
    names = {name for name, value in fields_of(first.rules).items() if value != theirs[name]}
    is_dropped = first.game is not second.game
    return names.union(first.game.functions if is_dropped and isinstance(first.game, HouseGame) else ())
