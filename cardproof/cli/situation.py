"""The position that `moves` and `judge` start from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.cli.options import amender, rules_from
from cardproof.core.engine import Engine
from cardproof.core.game import SomeGame
from cardproof.entry import SomeEntry
from cardproof.games import find_entry
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

Hand = Annotated[str | None, typer.Option(metavar="CARDS", help="The hand of the player on turn.")]
Table = Annotated[str | None, typer.Option(metavar="CARDS", help="The play to beat. Omit it for a lead.")]
Wish = Annotated[str | None, typer.Option(metavar="RANK", help="The rank that is currently wished for.")]
Position = Annotated[Path | None, typer.Option(metavar="FILE", help="A full position, instead of --hand.")]
Seat = Annotated[
    int | None, typer.Option(metavar="N", help="The seat, with --position. Default: the seat to act.")
]
Using = Annotated[str, typer.Option(metavar="spec|engine", help="Which implementation of the rules to use.")]


@dataclass(frozen=True)
class Situation:
    entry: SomeEntry
    state: object
    seat: int

    @property
    def game(self) -> SomeGame:
        return self.entry.game

    def engine(self, using: str) -> Engine[object, object] | None:
        if choose(using, ("spec", "engine"), "--using") == "spec":
            return None
        self.entry.require("--using engine")
        return self.game.load_engine()(self.state)


def situation(
    name: str,
    hand: str | None,
    table: str | None,
    wish: str | None,
    play: str | None,
    position: Path | None,
    seat: int | None,
    variant: str | None,
    settings: list[str] | None,
) -> Situation:
    game = (entry := find_entry(name)).game
    if position is None:
        if hand is None:
            raise BadInput("give the player's cards with --hand, or a whole position with --position")
        if seat is not None:
            raise BadInput("--seat goes with --position; --hand is always that of the player on turn")
        state = game.rulings.position_of(rules_from(game, variant, settings), hand, table, wish, play)
        return Situation(entry, state, 0)
    if (hand, table, wish) != (None, None, None):
        raise BadInput("--position already has the hands, the table and the wish, so leave those flags out")
    with document(position) as text:
        state = game.spec.read_state(text, amender(game, variant, settings))
    if seat is not None and seat not in game.spec.seats(state):
        raise BadInput(f"--seat is from 0 to {max(game.spec.seats(state))}, not {seat}")
    return Situation(entry, state, (game.spec.to_act(state) or 0) if seat is None else seat)
