"""`cardproof study tichu`."""

from typing import Annotated

import typer

from cardproof.cli.checkpoint import CheckpointFile
from cardproof.cli.options import Cluster, Deals, Html, JobsOnAllCores, Json, Seed, Settings, Variant
from cardproof.cli.study.any_game import (
    Breakdown,
    Instead,
    MostMoves,
    Policies,
    Sweep,
    WholeGames,
    studies_wins,
)
from cardproof.cli.study.common import Output, run_study, study_workers


def command(
    context: typer.Context,
    deals: Deals = 50_000,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help="Number of games per row of the Tichu Chaos table. Default: a tenth of --deals.",
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="Stop a game after this many rounds.")
    ] = 100,
    seed: Seed = 0,
    against: Instead = None,
    sweep: Sweep = None,
    breakdown: Breakdown = False,
    policy: Policies = None,
    whole_games: WholeGames = False,
    moves: MostMoves = None,
    variant: Variant = None,
    settings: Settings = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Measure the effects of a passing convention and Tichu Chaos.

    Example: cardproof study tichu --deals 1000000 --output tichu.csv
    """
    if studies_wins(context, "tichu", "variant", "settings"):
        return
    workers = study_workers(jobs, cluster)
    from cardproof.games.tichu.study import planned

    run_study(planned(deals, games, rounds), seed, workers, output, checkpoint, as_json, html)
