"""The interface to an external move generator, for `perft` and `bench`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

_S_in = TypeVar("_S_in", contravariant=True)


@dataclass(frozen=True)
class WrongMove:
    rule: str
    message: str


@dataclass(frozen=True)
class CheckedList:
    entries: int  # as the engine gave them
    surplus: int  # extra moves minus missing moves
    wrong: Sequence[WrongMove]  # one of each sort


class NoAnswer(Exception):
    """The engine died, hung or broke the protocol."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.wrong = WrongMove(rule, message)


class Lister(Protocol[_S_in]):
    """Each method may raise NoAnswer."""

    @property
    def name(self) -> str: ...

    @property
    def times_itself(self) -> bool:
        """Whether the engine times itself. If not, its times include the pipe."""

    def check(self, state: _S_in, seat: int) -> CheckedList | None:
        """Compares its move list with the spec's. None if it declines or its conventions forbid it."""

    def timer(self, states: Sequence[_S_in]) -> Callable[[int], tuple[float, int]]:
        """Times N passes over the positions. Gives the seconds, and the number of moves in one pass."""
