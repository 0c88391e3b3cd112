"""Tichu on bitboards. `Match` and the batch functions check their arguments; the kernels trust theirs."""

from cardproof_engine.tichu.batch import count_leads, random_hands, random_rounds
from cardproof_engine.tichu.match import Match, Position, Refused

__all__ = ["Match", "Position", "Refused", "count_leads", "random_hands", "random_rounds"]
