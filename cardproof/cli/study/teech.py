"""`cardproof study teech`."""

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
    deals: Deals = 400,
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
    """Test the designer's claims by solving random deals.

    Example: cardproof study teech --deals 2000 --seed 1
    """
    if studies_wins(context, "teech", "variant", "settings"):
        return
    workers = study_workers(jobs, cluster)
    from cardproof.games.teech.study import planned

    run_study(planned(deals), seed, workers, output, checkpoint, as_json, html)
