"""Tower Siege on the compiled engine. The first import compiles it, which takes some seconds.

>>> [len(line) for line in Board(seed=7).lines]
[3, 3, 3, 3]
"""

from cardproof.games.tower_siege.board import Board, Move

__all__ = ["Board", "Move"]
