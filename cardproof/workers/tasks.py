"""Splits a study into pieces that give the same counts wherever and in whatever order they run."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardproof.workers.audit import Audit

Counts = Mapping[str, int]
Work = Callable[[int, int, int], Counts]


class StartOver(Exception):
    """Raised by a piece when no piece of its task can be trusted. The message says why."""


class Piece(NamedTuple):
    task: str
    start: int
    stop: int


@dataclass(frozen=True)
class Task:
    """`work(seed, start, stop)` counts things in the deals with those numbers.

    It must pickle, and make each deal from the seed and its number alone. Counts are whole numbers, so
    their sums are exact.
    """

    name: str
    work: Work
    deals: int
    piece_size: int  # about a second's work
    audit: Callable[[Audit], None]  # checks that a piece's counts are possible
    keeps_extremes: bool = False  # as `tools/study/ranges.py` counts them
    slow_work: Callable[[str], Work] | None = None  # after a StartOver, whose message it is given
    upgrade: Callable[[Counts], Counts] = dict  # renames the counts of an earlier release's checkpoint

    def pieces(self, done: Iterable[Piece] = ()) -> Iterator[Piece]:
        """Pieces that are `done` are reused as they are, even if the piece size has changed since."""
        kept = {
            piece.start: piece
            for piece in sorted(done)
            if piece.task == self.name and piece.stop <= self.deals
        }
        starts, start = [*kept, self.deals], 0
        while start < self.deals:
            boundary = (start // self.piece_size + 1) * self.piece_size
            piece = kept.get(start) or Piece(self.name, start, min(boundary, starts[bisect(starts, start)]))
            yield piece
            start = piece.stop
