"""The interface that every search, playout and player is written against.

An algorithm over a `GameTree` runs in Python and can also be compiled, so it keeps to the Python that the
compiler takes.

A roll is a move of CHANCE, so a search that tries every move also tries every outcome, each of them once.
Only random play needs their `weights`.
"""

from collections.abc import Hashable, Sequence
from random import Random
from typing import NoReturn, Protocol, TypeVar

from cardproof.core.node import Order
from cardproof.core.parts import M, S

T = TypeVar("T")
_S_in = TypeVar("_S_in", contravariant=True)
_M_in = TypeVar("_M_in", contravariant=True)

CHANCE = -1  # the seat on turn while a roll is due
Choice = int | Order  # the index of a move or roll among those listed, or the order after a shuffle
Line = tuple["Line | None", Choice]  # a linked list of choices, the last first; it ends with the deal
Root = Sequence[Choice]  # where a search begins: a deal, and any choices since


class TranspositionTable(Protocol[_S_in]):
    def entry(self, state: _S_in) -> Hashable:
        """Finds the state's entry, or adds one."""

    def label(self, entry: Hashable) -> int:
        """0 until it is set."""

    def set_label(self, entry: Hashable, label: int) -> None: ...

    def clear(self) -> None:
        """Compiled, it also frees all that the arena has kept."""


class Arena(Protocol):
    """Compiled code has no garbage collector: `release` frees all that was made since a `mark`."""

    def mark(self) -> int: ...

    def release(self, mark: int) -> None: ...

    def keep(self, value: T) -> T:
        """A copy that outlives `release`."""


class Queries(Protocol[_S_in]):
    """Calls of the user's functions that state a search's goal. Each goes by its name."""

    def holds(self, name: str, state: _S_in) -> bool | None:
        """None if the function returns that."""

    def prizes(self, name: str, state: _S_in, seat: int) -> list[str]: ...

    def is_sealed(self, state: _S_in) -> bool:
        """Whether a move has been made that the other seats must not know yet."""


class PlayerQueries(Queries[_S_in], Protocol[_S_in, _M_in]):
    def choose(self, policy: str, state: _S_in, moves: Sequence[_M_in], rng: Random) -> int:
        """The index of the move that the user's policy picks."""

    def measure(self, name: str, state: _S_in) -> object: ...


class GameTree(Protocol[S, M]):
    @property
    def table(self) -> TranspositionTable[S]: ...

    @property
    def arena(self) -> Arena: ...

    @property
    def queries(self) -> Queries[S]: ...

    def deck(self) -> Order: ...

    def rng(self, *seed: object) -> Random:
        """Gives the same numbers in Python and compiled."""

    def start(self, deal: Order) -> S: ...

    def winners(self, state: S) -> tuple[int, ...] | None: ...

    def to_shuffle(self, state: S) -> Order: ...

    def turn(self, state: S) -> int: ...

    def moves(self, state: S) -> Sequence[M]:
        """Of the seat on turn, in a fixed order. The game must go on, and no shuffle be due."""

    def weights(self, moves: Sequence[M]) -> Sequence[int]:
        """Those of a state's moves if they are rolls, and otherwise nothing."""

    def move_key(self, move: M) -> Hashable:
        """Equal for the same move in different states."""

    def apply(self, state: S, move: M) -> S: ...

    def shuffled(self, state: S, order: Order) -> S: ...

    def examine(self, state: S) -> None:
        """Checks the laws that a search relies on, unless that was done when the state was made."""

    def examine_move(self, before: S, move: M, after: S) -> None:
        """Likewise the laws of a move. A search calls it even if it has met `after` before."""

    def stuck(self, state: S) -> NoReturn:
        """Reports that the seat on turn has no move."""

    def note(self, line: Line) -> None:
        """Records where the algorithm is, for its caller to read afterwards."""


class PlayerTree(GameTree[S, M], Protocol[S, M]):
    @property
    def queries(self) -> PlayerQueries[S, M]: ...
