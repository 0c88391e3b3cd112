"""`cardproof match`."""

from typing import Annotated

import typer

from cardproof.cli.checkpoint import CheckpointFile
from cardproof.cli.options import (
    Cluster,
    GameName,
    Html,
    JobsOnAllCores,
    Json,
    Players,
    Seed,
    Settings,
    Variant,
    rules_from,
)
from cardproof.cli.study.common import Output, run_study, study_workers
from cardproof.games import find_entry
from cardproof.tools.study import head_to_head
from cardproof.tools.study.match import MatchOptions
from cardproof.tools.study.sides import Side
from cardproof.tools.study.teams import read_teams, teams_of
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, within


def match(
    game: GameName,
    first: Annotated[
        str,
        typer.Argument(metavar="A", help="A policy, such as random, search, search:PLAYOUTS or BOT.py:NAME."),
    ],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    deals: Annotated[
        int | None,
        typer.Option(min=2, max=10**9, metavar="N", help="Number of deals. Default: as in a study."),
    ] = None,
    seed: Seed = 0,
    team: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEATS",
            help="Seats that one policy plays together, such as 0,2. Repeatable. Default: the game's teams.",
        ),
    ] = None,
    whole_games: Annotated[
        bool, typer.Option("--whole-games", help="Play whole games instead of one round.")
    ] = False,
    moves: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="Stop a game after this many moves.")
    ] = None,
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
    """Play two policies against each other, on each deal from every side.

    Example: cardproof match tichu examples/tichu_bot.py random --deals 50
    """
    entry, workers = find_entry(game), study_workers(jobs, cluster)
    for flag, value in ("whole-games", whole_games), ("moves", moves):
        if value:
            entry.require(f"study --{flag}")
    for text in first, second:
        if "=" in text or "," in text:
            raise BadInput(f"a match seats the policies itself, so {quote(text)} must be the name of one")
    rules = rules_from(entry.game, variant, settings, players)
    side, options = Side.of(entry.space, rules), MatchOptions((first, second), deals, whole_games, moves)
    with within("--team"):
        teams = team and read_teams(team, len(entry.space.seats(rules)))
    teams = teams or teams_of(entry.match([side], MatchOptions()))
    run_study(
        head_to_head.planned(side, entry.match, options, teams),
        seed,
        workers,
        output,
        checkpoint,
        as_json,
        html,
    )
