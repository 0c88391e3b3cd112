"""Teech for Two on counts packed in a word. `Match` checks its arguments; the kernels trust theirs."""

from cardproof_engine.teech.match import Match, Position

__all__ = ["Match", "Position"]
