"""`cardproof study FILE.py`, and the same for a game that a package adds."""

from typing import Annotated

import typer

from cardproof.cli.options import (
    Cluster,
    Deals,
    Html,
    JobsOnAllCores,
    Json,
    Players,
    Seed,
    Settings,
    Variant,
    find_own,
    rules_from,
    with_players,
)
from cardproof.cli.resuming import CheckpointFile
from cardproof.cli.study import common
from cardproof.cli.study.sides import Against, other_side
from cardproof.tools.study.own import planned

Policy = Annotated[
    str | None, typer.Option(metavar="NAME", help="NAME(state, moves, rng) picks the moves, not chance.")
]


def command(
    context: typer.Context,
    deals: Deals = 1000,
    seed: Seed = 0,
    against: Against = None,
    policy: Policy = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: common.Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Measure wins by seat and the length of your own game.

    Example: cardproof study examples/bum_game.py --policy thrifty --against tribute=0
    """

    game = find_own(context.info_name or "", "study")
    sides = [rules_from(game, variant, settings, players)]
    if against:
        sides.append(other_side(game, sides[0], with_players(settings, players), against))
    study = planned(game, sides, policy, deals)
    workers = common.study_workers(jobs, cluster)
    common.run_study(study, seed, workers, output, checkpoint, as_json, html)
