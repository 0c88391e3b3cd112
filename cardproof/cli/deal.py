"""`cardproof deal`."""

from typing import Annotated

import typer

from cardproof.cli.options import GameName, Json, Players, Settings, Variant, rules_from
from cardproof.cli.output import say, write_json
from cardproof.games import find_game
from cardproof_spec.cards import names


def deal(
    game: GameName,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same deal.")] = None,
    as_position: Annotated[
        bool, typer.Option("--as-position", help="Print the deal in the format of --position.")
    ] = False,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    as_json: Json = False,
) -> None:
    """Print a shuffled deck, in the order dealt.

    Example: cardproof deal tichu --seed 7
    """
    entry = find_game(game)
    rules = rules_from(entry, variant, settings, players)
    cards = entry.deal(rules, seed)
    position = entry.spec.write_state(entry.spec.start(cards, rules))
    if as_json:
        write_json({"deal": names(cards), "position": position})
    else:
        say(position if as_position else names(cards))
