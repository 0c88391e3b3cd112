"""`cardproof study FILE.py`, and the same for a game that a package adds."""

from typing import Annotated

import typer

from cardproof.base.values import fields_of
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
    refuse_clashes,
    rules_from,
    setting_name,
    with_players,
)
from cardproof.cli.resuming import CheckpointFile
from cardproof.cli.study import common
from cardproof.own.definition import Rules
from cardproof.own.game import OwnGame
from cardproof.tools.study.own import planned
from cardproof_spec.errors import BadInput
from cardproof_spec.text import tidy, within

Against = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Also play each deal with this setting, or under this variant."),
]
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
        with within("--against"):
            sides.append(_other_side(game, sides[0], with_players(settings, players), against))
    study = planned(game, sides, policy, deals)
    workers = common.study_workers(jobs, cluster)
    common.run_study(study, seed, workers, output, checkpoint, as_json, html)


def _other_side(game: OwnGame, rules: Rules, flags: list[str], against: list[str]) -> Rules:
    """A variant takes the place of --variant. The other flags hold for it too, where it sets nothing."""
    variants = game.spec.VARIANTS
    named = list(dict.fromkeys(tidy(text) for text in against if tidy(text) in variants))
    settings = [text for text in against if tidy(text) not in variants]
    if len(named) > 1:
        raise BadInput(f"a study has two sides, so name one variant, not {' and '.join(named)}")
    refuse_clashes(settings)
    if not named:
        return game.amend(rules, settings)
    variant, default = variants[named[0]], game.rules()
    own = {
        setting_name(name) for name, value in fields_of(variant).items() if value != getattr(default, name)
    }
    return game.amend(variant, [*(flag for flag in flags if setting_name(flag) not in own), *settings])
