"""`cardproof study tower-siege`."""

from typing import Annotated

import typer

from cardproof.cli.checkpoint import CheckpointFile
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
    rules_from,
)
from cardproof.cli.study.any_game import Breakdown, Instead, MostMoves, Policies, Sweep, studies_wins
from cardproof.cli.study.common import Output, run_study, study_workers
from cardproof.games.tower_siege.findings import SiegeResult
from cardproof.games.tower_siege.game import GAME
from cardproof.tools.study.plan import Study
from cardproof_spec import tower_siege as spec
from cardproof_spec.text import choose

NODES, TURNS = 300_000, 200


def command(
    context: typer.Context,
    deals: Deals = 1000,
    variant: Variant = None,
    players: Players = None,
    settings: Settings = None,
    nodes: Annotated[
        int,
        typer.Option(
            min=1,
            max=10**7,
            metavar="N",
            help="Count a deal as undecided after searching this many positions.",
        ),
    ] = NODES,
    turns: Annotated[
        int, typer.Option(min=1, max=10**5, metavar="N", help="Stop a game after this many turns.")
    ] = TURNS,
    seed: Seed = 0,
    against: Instead = None,
    sweep: Sweep = None,
    breakdown: Breakdown = False,
    policy: Policies = None,
    moves: MostMoves = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Count unwinnable deals, and compare three policies.

    By default it covers every variant and number of players.

    Example: cardproof study tower-siege --variant original --deals 20000 --output original.csv
    """
    if studies_wins(context, "tower-siege"):
        return
    workers = study_workers(jobs, cluster)
    run_study(
        planned(deals, variant, players, settings, nodes, turns),
        seed,
        workers,
        output,
        checkpoint,
        as_json,
        html,
    )


def planned(
    deals: int,
    variant: str | None = None,
    players: int | None = None,
    settings: list[str] | None = None,
    nodes: int = NODES,
    turns: int = TURNS,
) -> Study[SiegeResult]:
    names = (
        list(spec.VARIANTS) if variant is None else [choose(variant, spec.VARIANTS, "tower-siege variant")]
    )
    fixed = players is not None or any("player" in setting.lower() for setting in settings or ())
    setups = {
        f"{name} {rules.players}": (name, rules)
        for name in names
        for rules in (
            rules_from(GAME, name, settings, count) for count in ([players] if fixed else (2, 3, 4))
        )
    }
    from cardproof.games.tower_siege import study

    return study.planned(setups, settings or [], deals, nodes, turns)
