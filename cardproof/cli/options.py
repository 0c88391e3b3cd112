"""The arguments that several commands share."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from cardproof import catalogue
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.games import GAMES
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, tidy


def complete_game() -> list[str]:
    return list(GAMES)


def complete_question() -> list[str]:
    return list(catalogue.questions())


GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help=", ".join(GAMES) + ", or the FILE.py of your own game or house rule.",
        autocompletion=complete_game,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as a web page.")]
Variant = Annotated[str | None, typer.Option(metavar="NAME", help="A preset of the rules.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change one rule setting. Repeatable.")
]
Players = Annotated[int | None, typer.Option(metavar="N", help="The number of players, where it can vary.")]
Deals = Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Number of deals.")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**63 - 1, metavar="S", help="The same seed gives the same result.")
]
JobsOnAllCores = Annotated[
    int | None, typer.Option(min=1, max=512, metavar="N", help="Number of processes. Default: one per core.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=512, metavar="N", help="Number of processes. Default: 1.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]


def with_players(settings: list[str] | None, players: int | None) -> list[str]:
    given = [*(settings or ()), *([] if players is None else [f"players={players}"])]
    refuse_clashes(given)
    return given


def rules_from(
    game: Game[R, S, M], variant: str | None, settings: list[str] | None, players: int | None = None
) -> R:
    return game.rules(variant, with_players(settings, players))


def setting_name(setting: str) -> str:
    return re.sub(r"[\W_]", "", tidy(setting.partition("=")[0]))


def refuse_clashes(settings: Iterable[str]) -> None:
    """Rejects two values for one setting, since the later one would silently win."""
    first: dict[str, str] = {}
    for setting in settings:
        earlier = first.setdefault(setting_name(setting), setting)
        if len({tidy(text.partition("=")[2]) or "on" for text in (earlier, setting)}) > 1:
            raise BadInput(f"{quote(earlier)} and {quote(setting)} set the same thing, so give only one")


def amender(game: Game[R, S, M], variant: str | None, settings: list[str] | None) -> Callable[[R], R]:
    """Applies the flags to a file's rules: a variant replaces them, and settings change them."""
    refuse_clashes(settings or ())
    return lambda rules: game.amend(rules if variant is None else game.rules(variant), settings or ())
