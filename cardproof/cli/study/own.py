"""`cardproof study FILE.py`, and the same for a game that a package adds."""

from typing import Annotated

import typer

from cardproof.cli.checkpoint import CheckpointFile
from cardproof.cli.command import refuse_flags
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
from cardproof.cli.own_options import Memory, States, Using, compiles
from cardproof.cli.study import common
from cardproof.cli.study.sides import Against, other_side
from cardproof.native.running import MEMORY
from cardproof.tools.study import own, winnable

Policy = Annotated[
    list[str] | None,
    typer.Option(metavar="[SEAT=]NAME", help="random, search, or your NAME(state, moves, rng). Repeatable."),
]
Solve = Annotated[bool, typer.Option("--solve", help="Decide each deal, with open cards, and play none.")]


def command(
    context: typer.Context,
    deals: Deals = 1000,
    seed: Seed = 0,
    against: Against = None,
    policy: Policy = None,
    solve: Solve = False,
    states: States = None,
    memory: Memory = MEMORY,
    using: Using = None,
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
    """Measure wins, scores and length in your own game, or the share of deals that can be won.

    Example: cardproof study examples/bum_game.py --policy thrifty --against tribute=0
    """

    game = find_own(context.info_name or "", "study")
    sides = [rules_from(game, variant, settings, players)]
    if against:
        sides.append(other_side(game, sides[0], with_players(settings, players), against))
    run = seed, common.study_workers(jobs, cluster), output, checkpoint, as_json, html
    if solve:
        refuse_flags(context, "--solve tries every play", "policy")
        common.run_study(winnable.planned(game, sides, deals, compiles(using), states, memory), *run)
    else:
        refuse_flags(context, "only --solve searches", "states", "memory")
        common.run_study(own.planned(game, sides, policy or (), deals, compiles(using)), *run)
