"""A study's work, cut into pieces that give the same counts wherever and in whatever order they run."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardproof.workers.audit import Audit

Counts = Mapping[str, int]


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
    work: Callable[[int, int, int], Counts]
    deals: int
    piece_size: int  # about a second's work
    audit: Callable[[Audit], None]  # holds a piece's counts to what is possible

    def pieces(self) -> Iterator[Piece]:
        for start in range(0, self.deals, self.piece_size):
            yield Piece(self.name, start, min(start + self.piece_size, self.deals))
