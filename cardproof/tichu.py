"""Tichu on the compiled engine. Each part compiles on first use, which takes some seconds.

>>> board = Board.from_position("hand 0: 5j 5s; hand 1: 9j; hand 2: Kp; hand 3: PHX")
>>> [str(move) for move in board.legal_moves]
['0 single: 5j', '0 single: 5s', '0 pair: 5j 5s']
"""

from typing import TYPE_CHECKING

from cardproof.games.tichu.board import Board, random_rounds
from cardproof.games.tichu.move import Move

__all__ = ["Batch", "Board", "Move", "Round", "Tracker", "card_names", "card_set", "leads", "random_rounds"]

if TYPE_CHECKING:
    from cardproof.games.tichu.batch import Batch
    from cardproof.games.tichu.card_sets import card_names, card_set, leads
    from cardproof.games.tichu.round import Round
    from cardproof.games.tichu.tracker import Tracker
else:

    def __getattr__(name: str) -> object:
        """What bots need has kernels of its own, which a user of `Board` should not wait for."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cardproof.games.tichu.batch import Batch
        from cardproof.games.tichu.card_sets import card_names, card_set, leads
        from cardproof.games.tichu.round import Round
        from cardproof.games.tichu.tracker import Tracker

        globals().update(Batch=Batch, Round=Round, Tracker=Tracker)
        globals().update(card_names=card_names, card_set=card_set, leads=leads)
        return globals()[name]
