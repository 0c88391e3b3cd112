"""The `GameTree` of Python, whose states are nodes."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Sequence
from random import Random
from typing import Generic, NoReturn, TypeVar, cast

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof.core.node import Node, Option, Order, Roll, Shuffle, Step
from cardproof.core.tree import CHANCE, Choice, Line, Queries, Root

T = TypeVar("T")
N = TypeVar("N", bound=Node)

_NODES_KEPT = 500  # of a line that is followed, which is as many as a page shows
_METERED_EVERY = 16  # entries


class UnknownStep(Exception):
    """Compiled code took a step that the rules do not have in Python."""


def choices_in(line: Line | None) -> list[Choice]:
    found = []
    while line:
        line, choice = line
        found.append(choice)
    return found[::-1]


def root_of(node: Node) -> Root:
    steps = [(each.before, each.move) for each in node.line() if each.before and each.move][::-1]
    return (
        node.deal,
        *(step.cards if isinstance(step, Shuffle) else at.options.index(step) for at, step in steps),
    )


def step_of(node: Node, choice: Choice) -> Step:
    """For a choice that compiled code may have made."""
    if isinstance(choice, int) and choice < len(node.options):
        return node.options[choice]
    if not isinstance(choice, int) and choice and tuple(sorted(choice)) == node.to_shuffle:
        return Shuffle(choice)
    raise UnknownStep(f"at move {node.depth + 1}")


def weights_of(moves: Sequence[Option]) -> Sequence[int]:
    are_rolls = moves and isinstance(moves[0], Roll)
    return [roll.weight for roll in cast(Sequence[Roll], moves)] if are_rolls else ()


class _Table:
    def __init__(self, limit: MemoryLimit | None) -> None:
        self._limit, self._entries = limit, 0
        self._labels: dict[Hashable, int] = {}

    def entry(self, state: Node) -> Hashable:
        self._entries += 1
        if self._limit and self._entries % _METERED_EVERY == 0 and self._limit.used() > 0.97:
            raise OutOfMemory
        return state.key

    def label(self, entry: Hashable) -> int:
        return self._labels.get(entry, 0)

    def set_label(self, entry: Hashable, label: int) -> None:
        self._labels[entry] = label

    def clear(self) -> None:
        self._labels.clear()


class NoArena:
    def mark(self) -> int:
        return 0

    def release(self, mark: int) -> None:
        pass

    def keep(self, value: T) -> T:
        return value


class NodeTree(ABC, Generic[N]):
    def __init__(self, limit: MemoryLimit | None) -> None:
        self.table, self.arena = _Table(limit), NoArena()
        self.line: Line | None = None

    @property
    @abstractmethod
    def queries(self) -> Queries[N]: ...

    @abstractmethod
    def deck(self) -> Order: ...

    @abstractmethod
    def start(self, deal: Order) -> N: ...

    @abstractmethod
    def examine(self, state: N) -> None: ...

    def examine_move(self, before: N, move: Option, after: N) -> None:
        """By default, `apply` has done this."""

    @abstractmethod
    def stuck(self, state: N) -> NoReturn: ...

    def doubt(self, is_proof: bool, is_compiled: bool) -> str | None:
        """Why a finished search cannot be trusted, if it cannot."""
        return None

    def forget(self) -> None:
        self.table.clear()

    def rng(self, *seed: object) -> Random:
        return Random(" ".join(map(str, seed)))

    def winners(self, state: N) -> tuple[int, ...] | None:
        return state.winners

    def to_shuffle(self, state: N) -> Order:
        return state.to_shuffle

    def turn(self, state: N) -> int:
        return CHANCE if state.rolls else state.turn or 0

    def moves(self, state: N) -> Sequence[Option]:
        return state.options

    def weights(self, moves: Sequence[Option]) -> Sequence[int]:
        return weights_of(moves)

    def move_key(self, move: Option) -> str:
        return move.key

    def apply(self, state: N, move: Step) -> N:
        return state.after(move)

    def shuffled(self, state: N, order: Order) -> N:
        return self.apply(state, Shuffle(order))

    def note(self, line: Line) -> None:
        self.line = line

    def follow(self, choices: Root) -> N:
        deal, *later = choices
        assert isinstance(deal, tuple)
        recent = deque([at := self.start(deal)])
        for choice in later:
            recent.append(at := self._replay(at, step_of(at, choice)))
            if len(recent) > _NODES_KEPT:
                recent.popleft().shed()
        return at

    def _replay(self, state: N, step: Step) -> N:
        return self.apply(state, step)
