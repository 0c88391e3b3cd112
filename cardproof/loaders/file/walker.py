"""A user's game as a walk through it sees it. A walk is written once, and runs in Python or compiled.

So a walk keeps to the Python that the compiler takes. Compiled, it must also not use a value that was made
after a `mark` once it has called `release`, unless it has a copy from `keep`.
"""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from random import Random
from typing import NoReturn, Protocol, TypeVar, cast

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof.core.parts import M, S
from cardproof.loaders.file import hash_order, laws, zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition, brief
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Move, Position, Shuffle
from cardproof.loaders.file.values import spell
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch, located

T = TypeVar("T")

Order = tuple[Card, ...]
Choice = int | Order  # the place of a move among those listed, or the order after a shuffle
Line = tuple["Line | None", Choice]  # the line before, and the last choice; the first is the deal

_STATES_KEPT = 500  # of a line that is followed, which is as many as a page shows
_METERED_EVERY = 16  # states


class UnknownStep(Exception):
    """Compiled code took a step that the rules do not have in Python."""


class Walker(Protocol[S, M]):
    def deck(self) -> Order: ...

    def players(self) -> int: ...

    def luck(self, *parts: object) -> Random:
        """Seeded with the parts as words."""

    def start(self, deal: Order) -> S: ...

    def winners(self, state: S) -> tuple[int, ...] | None: ...

    def to_shuffle(self, state: S) -> Order: ...

    def turn(self, state: S) -> int: ...

    def moves(self, state: S) -> Sequence[M]:
        """While the game goes on and no shuffle is due. They are in the order of their words."""

    def apply(self, state: S, move: M) -> S: ...

    def shuffled(self, state: S, order: Order) -> S: ...

    def words_of(self, move: M) -> Hashable: ...

    def is_sealed(self, state: S) -> bool: ...

    def redealt(self, state: S, seat: int, rng: Random) -> S:
        """The cards that the seat cannot see, in an order that owes nothing to how they lay."""

    def examine(self, state: S) -> None:
        """Holds it to the laws that a search relies on, if that was not done when it was made."""

    def stuck(self, state: S) -> NoReturn:
        """The seat on turn has no move."""

    def holds(self, name: str, state: S) -> bool | None:
        """The truth of the game's function `name`, or None if it gives that."""

    def prizes(self, name: str, state: S, seat: int) -> list[str]: ...

    def choose(self, policy: str, state: S, moves: Sequence[M], rng: Random) -> int: ...

    def measure(self, name: str, state: S) -> object: ...

    def entry(self, state: S) -> Hashable:
        """Its place in the table of states."""

    def label(self, entry: Hashable) -> int:
        """0 until it is set."""

    def set_label(self, entry: Hashable, label: int) -> None: ...

    def forget(self) -> None:
        """The table, and all that was kept."""

    def note(self, line: Line) -> None:
        """Where the walk is, for whoever runs it to read afterwards."""

    def mark(self) -> int: ...

    def release(self, mark: int) -> None: ...

    def keep(self, value: T) -> T: ...


def choices_in(line: Line | None) -> list[Choice]:
    found = []
    while line:
        line, choice = line
        found.append(choice)
    return found[::-1]


def choices_to(position: Position) -> list[Choice]:
    """The deal, and each choice since."""
    steps = [(each.before, each.move) for each in position.line() if each.before and each.move][::-1]
    return [
        position.deal,
        *(list(at.moves).index(step.key) if isinstance(step, Move) else step.cards for at, step in steps),
    ]


def step_of(position: Position, choice: Choice) -> Move | Shuffle:
    """For a choice that compiled code made, which Python must have too."""
    moves = list(position.moves.values())
    if isinstance(choice, int) and choice < len(moves):
        return moves[choice]
    if not isinstance(choice, int) and choice and tuple(sorted(choice)) == position.to_shuffle:
        return Shuffle(choice)
    raise UnknownStep(f"at move {position.depth + 1}")


def _chosen(policy: str, state: Position, rng: Random) -> int:
    values = [move.value for move in state.moves.values()]
    chosen = state.ask(policy, list(values), rng)
    # The very move first: `1 == True`, and a game's own `==` may overlook more.
    for is_it in (lambda value: value is chosen, lambda value: bool(value == chosen)):
        for index, value in enumerate(values):
            if state.definition.call(is_it, value):
                return index
    problem = f"{policy}() must return one of the moves that it is given, not {brief(chosen)}"
    raise state.definition.fault("interface", policy, problem)


class PlainWalker:
    """With a `watch`, each position is held to the laws as it is made. `last` is the latest of real play."""

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        watch: Watch | None = None,
        limit: MemoryLimit | None = None,
    ) -> None:
        self.definition, self.rules, self.watch, self._limit = definition, rules, watch, limit
        self._entries = 0
        self.is_watched = watch is not None
        self.last: Position | None = None
        self.line: Line | None = None
        self._labels: dict[Hashable, int] = {}
        self._prizes: dict[tuple[Hashable, str, int], list[str]] = {}

    def deck(self) -> Order:
        return self.definition.deck(self.rules)

    def players(self) -> int:
        return self.rules.players

    def luck(self, *parts: object) -> Random:
        return Random(" ".join(map(str, parts)))

    def start(self, deal: Order) -> Position:
        self.last = None
        return self._made(Position(self.definition, self.rules, deal, self.is_watched))

    def _made(self, position: Position) -> Position:
        if position.before is self.last:
            self.last = position
        if self.watch:
            self.watch.examine(position)
        return position

    def follow(self, choices: Sequence[Choice]) -> Position:
        deal, *later = choices
        assert isinstance(deal, tuple)
        recent = deque([at := self.start(deal)])
        for choice in later:
            step = step_of(at, choice)
            with located(at):
                at = at.after(step)
            recent.append(self._made(at))
            if len(recent) > _STATES_KEPT:
                recent.popleft().shed()
        return at

    def winners(self, state: Position) -> tuple[int, ...] | None:
        return state.winners

    def to_shuffle(self, state: Position) -> Order:
        return state.to_shuffle

    def turn(self, state: Position) -> int:
        return state.turn or 0

    def moves(self, state: Position) -> list[Move]:
        return list(state.moves.values())

    def apply(self, state: Position, move: Move) -> Position:
        return self._made(state.after(move))

    def shuffled(self, state: Position, order: Order) -> Position:
        return self._made(state.after(Shuffle(order)))

    def words_of(self, move: Move) -> str:
        return move.key

    def is_sealed(self, state: Position) -> bool:
        return state.is_sealed

    def redealt(self, state: Position, seat: int, rng: Random) -> Position:
        hidden = [place for place in zones.places(state) if seat not in place.seen_by]
        cards = sorted(card for place in hidden for card in place.cards)
        return zones.refilled_with(state, hidden, rng.sample(cards, len(cards)))

    def examine(self, state: Position) -> None:
        if not self.watch:
            laws.someone_can_move(state)
            laws.cards_are_conserved(state)

    def stuck(self, state: Position) -> NoReturn:
        laws.someone_can_move(state)
        raise GameFault("progress", self.definition.file, "nobody has a move")

    def _asked(self, state: Position, name: str, answer: Callable[[Position], Hashable]) -> Hashable:
        return self.watch.asked(state, name, answer) if self.watch else answer(state)

    def holds(self, name: str, state: Position) -> bool | None:
        def answer(at: Position) -> bool | None:
            found = at.ask(name)
            return (
                None if found is None else at.definition.call(bool, found, at=at.definition.functions[name])
            )

        return cast(bool | None, self._asked(state, name, answer))

    def prizes(self, name: str, state: Position, seat: int) -> list[str]:
        def answer(at: Position) -> tuple[str, ...]:
            found = at.ask(name, seat)
            if isinstance(found, bool):
                return (name,) if found else ()
            return tuple(sorted(at.definition.call(list, map(spell, at.definition.as_list(name, found)))))

        if (asked := (state.key, name, seat)) not in self._prizes:
            self._prizes[asked] = list(cast(tuple[str, ...], self._asked(state, name, answer)))
        return self._prizes[asked]

    def choose(self, policy: str, state: Position, moves: Sequence[Move], rng: Random) -> int:
        if self.is_watched:
            hash_order.answer_is_steady(state, policy, lambda twin: _chosen(policy, twin, copy(rng)))
        return _chosen(policy, state, rng)

    def measure(self, name: str, state: Position) -> object:
        return state.ask(name)

    def entry(self, state: Position) -> Hashable:
        self._entries += 1
        if self._limit and self._entries % _METERED_EVERY == 0 and self._limit.used() > 0.97:
            raise OutOfMemory
        return state.key

    def label(self, entry: Hashable) -> int:
        return self._labels.get(entry, 0)

    def set_label(self, entry: Hashable, label: int) -> None:
        self._labels[entry] = label

    def forget(self) -> None:
        self._labels.clear()
        self._prizes.clear()

    def note(self, line: Line) -> None:
        self.line = line

    def mark(self) -> int:
        return 0

    def release(self, mark: int) -> None:
        pass

    def keep(self, value: T) -> T:
        return value
