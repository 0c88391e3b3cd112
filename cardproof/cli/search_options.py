"""The flags that `check`, `search`, `solve` and `study` share."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from cardproof.base.files import document
from cardproof.cli.options import amender, with_players
from cardproof.core.node import Node
from cardproof.entry import SomeEntry
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within

Using = Annotated[
    str | None,
    typer.Option(
        metavar="spec|engine", help="With spec, run your own game in Python instead of compiling it."
    ),
]
Deal = Annotated[
    str | None, typer.Option(metavar="CARDS", help="Start from this deal: the whole deck, in order.")
]
DealSeed = Annotated[
    int | None, typer.Option(metavar="S", help="Start from the deal that `deal --seed` prints.")
]
From = Annotated[Path | None, typer.Option("--position", metavar="FILE", help="Start from this position.")]
States = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=10**10,
        metavar="N",
        help="Limit on the states to search. Default: 10,000,000 compiled, 200,000 in Python, and "
        "50,000 for a "
        "built-in game or a house rule.",
    ),
]
Memory = Annotated[int, typer.Option(min=100, max=30_000, metavar="MB", help="Memory limit per process.")]


def compiles(entry: SomeEntry, using: str | None) -> bool:
    if using is None:
        return True
    entry.require("--using spec")
    return choose(using, ("spec", "engine"), "--using") == "engine"


class Opening(NamedTuple):
    rules: object
    start: Node | None  # None for any deal
    what: str = "deal"


def opening(
    entry: SomeEntry,
    variant: str | None,
    settings: list[str] | None,
    players: int | None,
    deal: str | None,
    position: Path | None,
    seed: int | None = None,
) -> Opening:
    flags = {"--deal": deal, "--seed": seed, "--position": position}
    if len(given := [flag for flag, value in flags.items() if value is not None]) > 1:
        raise BadInput(f"{' and '.join(given)} each say where to start, so give only one")
    space, switches = entry.space, with_players(settings, players)
    if position:
        with document(position) as text:
            start = space.read(text, amender(entry.game, variant, switches))
        return Opening(space.rules_of(start), start, "position")
    rules = entry.game.rules(variant, switches)
    if deal is not None:
        with within("--deal"):
            return Opening(rules, space.start(rules, space.read_deal(deal, rules)))
    return Opening(rules, None if seed is None else space.start(rules, tuple(entry.game.deal(rules, seed))))
