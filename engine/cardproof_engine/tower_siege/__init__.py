"""Tower Siege on bit masks. `Match` and `Solver` check their arguments; the kernels trust theirs."""

from cardproof_engine.tower_siege.match import Match, Position, Refused
from cardproof_engine.tower_siege.solver import Solver

__all__ = ["Match", "Position", "Refused", "Solver"]
