"""The rules of a study's second side."""

from typing import Annotated

import typer

from cardproof.base.values import fields_of
from cardproof.cli.options import refuse_clashes, setting_name
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof_spec.errors import BadInput
from cardproof_spec.text import tidy, within

Against = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Also play each deal with this setting, or under this variant."),
]


def other_side(game: Game[R, S, M], rules: R, flags: list[str], against: list[str]) -> R:
    """A variant takes the place of --variant. The other flags hold for it too, where it sets nothing."""
    variants = game.spec.VARIANTS
    named = list(dict.fromkeys(tidy(text) for text in against if tidy(text) in variants))
    settings = [text for text in against if tidy(text) not in variants]
    with within("--against"):
        if len(named) > 1:
            raise BadInput(f"a study has two sides, so name one variant, not {' and '.join(named)}")
        refuse_clashes(settings)
        if not named:
            return game.amend(rules, settings)
        variant, default = variants[named[0]], game.rules()
        own = {
            setting_name(name)
            for name, value in fields_of(variant).items()
            if value != getattr(default, name, None)
        }
        return game.amend(variant, [*(flag for flag in flags if setting_name(flag) not in own), *settings])
