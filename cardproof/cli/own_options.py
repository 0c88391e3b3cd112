"""The flags that the commands on a user's game share."""

from typing import Annotated

import typer

from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Order
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within

Using = Annotated[str | None, typer.Option(metavar="spec|engine", help="With spec, nothing is compiled.")]
Deal = Annotated[str | None, typer.Option(metavar="CARDS", help="The whole deck, in order.")]
DealSeed = Annotated[int | None, typer.Option(metavar="S", help="The deal that `deal --seed` prints.")]
States = Annotated[
    int | None,
    typer.Option(
        min=1, max=10**10, metavar="N", help="Give up after so many: 10,000,000, or 200,000 in Python."
    ),
]
Memory = Annotated[
    int, typer.Option(min=100, max=30_000, metavar="MB", help="Most memory for a process to use.")
]


def compiles(using: str | None) -> bool:
    return using is None or choose(using, ("spec", "engine"), "--using") == "engine"


def chosen_deal(game: OwnGame, rules: Rules, deal: str | None, seed: int | None) -> Order | None:
    if deal is not None and seed is not None:
        raise BadInput("--deal and --seed each pick a deal, so give only one")
    if deal is not None:
        with within("--deal"):
            return game.own.start(game.own.read_cards(deal, rules), rules).deal
    return None if seed is None else game.own.start(game.deal(rules, seed), rules).deal
