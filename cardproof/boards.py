"""`cardproof.board`: the board of any game."""

import os
from collections.abc import Iterable

from cardproof.games import find_entry
from cardproof.tools.board.arguments import checked_text, rules_from
from cardproof.tools.board.spec_board import SpecBoard, dealt
from cardproof_spec.errors import BadInput


def open_board(
    game: str | os.PathLike[str],
    deal: str | Iterable[str] | None,
    seed: int | None,
    variant: str | None,
    position: str | None,
    switches: dict[str, object],
) -> object:
    entry = find_entry(os.fspath(game))
    if position is None:
        if entry.board:
            return entry.board()(deal, seed=seed, variant=variant, **switches)
        return dealt(entry.space, rules_from(entry.game, variant, switches), deal, seed)
    if switches or (deal, seed, variant) != (None, None, None):
        raise BadInput("a position has its own cards and rules, so give nothing beside it")
    if entry.board:
        return entry.board().from_position(position)
    return SpecBoard(entry.space, entry.game.spec.read_state(checked_text(position)))
