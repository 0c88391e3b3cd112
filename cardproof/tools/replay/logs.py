"""What a reader of some site's logs gives."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Generic, NamedTuple

from cardproof.core.parts import M, S


class Flaw(NamedTuple):
    line: int
    rule: str | None  # None where the text itself is at fault
    message: str


@dataclass(frozen=True, kw_only=True)
class LoggedRound(Generic[S, M]):
    """A round as far as the spec agrees with it. Its moves come with their lines."""

    first_line: int
    start: S | None
    moves: Sequence[tuple[int, M]]
    flaw: Flaw | None
    refused: tuple[int, M] | None  # the move that is the flaw, which the engine must refuse too
    checked_to: int | None  # the last line that was checked and found right
    gap: str | None  # what an incomplete round lacks
    unread: Sequence[str]  # which lines of an incomplete round were left out, and why
    note: str | None
    unordered: Collection[int] = ()  # the indexes of moves that may really have come before the previous one
    is_engine_only: bool = False  # it is sound, by the engine alone; it then has no start and no moves


# The flag lets the reader pass a round on the engine's word. It must still leave every flaw to the spec.
LogReader = Callable[[IO[str], bool], Iterator[LoggedRound[S, M]]]
