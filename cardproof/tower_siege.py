"""Tower Siege on the compiled engine. Each part compiles on first use, which takes some seconds.

>>> [len(line) for line in Board(seed=7).lines]
[3, 3, 3, 3]
"""

from cardproof.games.tower_siege.board import Board, Move

__all__ = ["Board", "Move"]
