"""Tichu on the compiled engine. The first import compiles it, which takes some seconds.

>>> board = Board.from_position("hand 0: 5j 5s; hand 1: 9j; hand 2: Kp; hand 3: PHX")
>>> [str(move) for move in board.legal_moves]
['0 single: 5j', '0 single: 5s', '0 pair: 5j 5s']
"""

from cardproof.games.tichu.board import Board, random_rounds
from cardproof.games.tichu.move import Move

__all__ = ["Board", "Move", "random_rounds"]
