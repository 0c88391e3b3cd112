"""Card-game rules that can be checked. These names are public, and those that the manual gives."""

import os
from collections.abc import Iterable
from typing import Any

from cardproof.loaders.file.kit import Card, put, require, standard_deck, without
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove

__all__ = [
    "Ambiguous",
    "BadInput",
    "Card",
    "IllegalMove",
    "board",
    "put",
    "require",
    "standard_deck",
    "without",
]


def board(
    game: str | os.PathLike[str],
    deal: str | Iterable[str] | None = None,
    *,
    seed: int | None = None,
    variant: str | None = None,
    position: str | None = None,
    **switches: object,
) -> Any:
    """A `Board` of a built-in game, or of the game or house rule in a file.

    It starts from a deal, a seed, the text of a position, or at random. Other keywords set the switches.
    """
    from cardproof.boards import open_board  # every game's file imports this package, so it stays light

    return open_board(game, deal, seed, variant, position, switches)
