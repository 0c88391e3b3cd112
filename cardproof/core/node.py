"""A position of any game, with the moves that led to it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from cardproof_spec.cards import Card, names

# A deal, or the result of a shuffle. A user's cards stand in for the spec's: they too sort, and have names.
Order = tuple[Card, ...]


@dataclass(frozen=True)
class Move:
    """A seat's move. `key` tells it from the other moves of its position, and `value` is the game's own."""

    seat: int
    key: str
    text: str = field(compare=False)
    value: object = field(compare=False, default=None)

    @property
    def kind(self) -> str:
        """Its first word, such as `pass`."""
        return self.key.partition(" ")[0]

    def __str__(self) -> str:
        return f"{self.seat} {self.text}"


@dataclass(frozen=True)
class Shuffle:
    cards: Order

    def __str__(self) -> str:
        return f"shuffle {names(self.cards)}"


Step = Move | Shuffle


class Node(ABC):
    """A node of the game tree. A method that runs the game's rules may raise a Fault."""

    before: Self | None = None
    move: Step | None = None
    depth = 0
    deal: Order = ()  # empty if play began at a position
    is_abandoned = False  # play stops here, though the game is not over

    @property
    @abstractmethod
    def state(self) -> object:
        """The game's own."""

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for two nodes only if the rules cannot tell them apart."""

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...] | None:
        """None while play goes on."""

    @property
    @abstractmethod
    def to_shuffle(self) -> Order:
        """The cards that chance must put in order now, lowest first."""

    @property
    @abstractmethod
    def turn(self) -> int | None:
        """The seat that chooses among `options`."""

    @property
    @abstractmethod
    def moves(self) -> Mapping[str, Move]:
        """The legal moves of all seats, by key."""

    @property
    def options(self) -> Sequence[Move]:
        """The moves of the seat on `turn`, for an algorithm that asks one seat at a time."""
        return list(self.moves.values())

    @abstractmethod
    def after(self, step: Step, /) -> Self:
        """The node after a listed move, or after a shuffle that is due."""

    @abstractmethod
    def restart(self, deal: Order = ()) -> Self:
        """A new node at the start of this game, or of another deal under the same rules."""

    def unchecked(self) -> Self:
        """The same node, from which play skips the costly checks on each call of the rules."""
        return self

    def as_start(self) -> Self | None:
        """This position without its history, if the game can start from any position."""
        return None

    def write(self, step: Step) -> str:
        return str(step)

    @abstractmethod
    def origin(self) -> dict[str, str]:
        """Where this game began, as named texts."""

    @abstractmethod
    def describe(self) -> dict[str, str]:
        """The fields of the state, as text."""

    def weight(self, move: Move) -> float:
        """How likely random testing is to pick this move."""
        return 1

    def shed(self) -> None:  # noqa: B027  (most nodes hold little)
        """Frees all but its place in the history."""

    def shuffle(self, rng: Random) -> Shuffle:
        return Shuffle(tuple(rng.sample(self.to_shuffle, len(self.to_shuffle))))

    def line(self) -> Iterator[Self]:
        """This node, and each one before it."""
        node: Self | None = self
        while node:
            yield node
            node = node.before

    @property
    def history(self) -> list[Step]:
        return [node.move for node in self.line() if node.move][::-1]
