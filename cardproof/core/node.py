"""A position of any game, with the moves that led to it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self, TypeVar

from cardproof_spec.cards import Card, names

T = TypeVar("T")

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


@dataclass(frozen=True)
class Roll:
    """An outcome of dice, or of any weighted chance. Its key and its text begin with `roll`."""

    key: str
    text: str = field(compare=False)
    value: object = field(compare=False, default=None)
    weight: int = field(compare=False, default=1)

    def __str__(self) -> str:
        return self.text


Option = Move | Roll  # one of the steps that a position lists
Step = Option | Shuffle


def weighted_index(weights: Sequence[int], point: int) -> int:
    """The index of the weight that covers a point below their sum. Compiled code calls this too."""
    index = 0
    while point >= weights[index]:
        point, index = point - weights[index], index + 1
    return index


def random_roll(rolls: Mapping[T, int], rng: Random) -> T:
    weights = list(rolls.values())
    return list(rolls)[weighted_index(weights, rng.randrange(sum(weights)))]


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
    def rolls(self) -> Mapping[str, Roll]:
        """The outcomes of the roll that is due, by key. A shuffle that is due comes first."""
        return {}

    @property
    @abstractmethod
    def turn(self) -> int | None:
        """The seat that chooses among `options`."""

    @property
    @abstractmethod
    def moves(self) -> Mapping[str, Move]:
        """The legal moves of all seats, by key."""

    @property
    def options(self) -> Sequence[Option]:
        """The moves of the seat on `turn`, for an algorithm that asks one seat at a time; or the rolls."""
        return list((self.moves or self.rolls).values())

    @property
    def steps(self) -> Sequence[Step]:
        """Every move and every roll, or else one order of the shuffle that is due."""
        return [Shuffle(self.to_shuffle)] if self.to_shuffle else [*self.moves.values(), *self.rolls.values()]

    def own_option(self, step: Option) -> Option | None:
        """This position's form of a move or a roll from another, if it lists one with that key."""
        return (self.moves if isinstance(step, Move) else self.rolls).get(step.key)

    @abstractmethod
    def after(self, step: Step, /) -> Self:
        """The node after a listed move or roll, or after a shuffle that is due."""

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

    def chance_step(self, rng: Random) -> Shuffle | Roll | None:
        """The shuffle or the roll that is due, drawn with its true probabilities."""
        if cards := self.to_shuffle:
            return Shuffle(tuple(rng.sample(cards, len(cards))))
        return random_roll({roll: roll.weight for roll in self.rolls.values()}, rng) if self.rolls else None

    def random_step(self, rng: Random) -> Step | None:
        """None if play cannot go on."""
        return rng.choice(list(self.moves.values())) if self.moves else self.chance_step(rng)

    def line(self) -> Iterator[Self]:
        """This node, and each one before it."""
        node: Self | None = self
        while node:
            yield node
            node = node.before

    @property
    def history(self) -> list[Step]:
        return [node.move for node in self.line() if node.move][::-1]
