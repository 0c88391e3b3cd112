"""Teech for Two on counts packed in a word. `Match` checks its arguments; the kernels trust theirs.

The solver is in `solver/`, which is compiled only when it is imported.
"""

from cardproof_engine import cache
from cardproof_engine.teech.match import Match, Position

cache.mark_compiled("teech")

__all__ = ["Match", "Position"]
