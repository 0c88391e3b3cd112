"""Teech for Two on the compiled engine. Each part compiles on first use, which takes some seconds.

>>> [str(move) for move in Board.from_position("hand 0: 5 5; hand 1: 9").legal_moves]
['0 set: 5', '0 set: 5 5']
"""

from cardproof.games.teech.board import Board, Move

__all__ = ["Board", "Move"]
