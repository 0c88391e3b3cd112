"""Control flow on unknown values: taking every branch, and joining the paths again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, NoReturn, TypeVar

from cardproof.symbolic.circuit import FALSE, TRUE, Circuit
from cardproof.symbolic.evaluator.values import (
    Cell,
    Guarded,
    OneOf,
    Unreadable,
    merge,
    serial_numbers,
)

T = TypeVar("T")

Changes = dict[Cell, object]  # never changed in place, so paths can share one


class PathEnded(Exception):
    """The current path has failed, or has left by `return`, `break` or `continue`."""


class OrderMatters(Exception):
    """A loop over unordered items must be run again, on one unknown order of them."""

    def __init__(self, loop: object) -> None:
        self.loop = loop


class Branch(NamedTuple):
    """A path, set aside to be joined later."""

    conditions: frozenset[int]
    changes: Changes
    value: object = None


@dataclass(frozen=True)
class Stop:
    """Where evaluation does not go on. With no `error`, the model cannot follow Python there."""

    guard: int
    place: str
    reason: str
    error: type[BaseException] | None = None
    widen: Callable[[], None] | None = None  # changes the guess that caused it
    changes: Changes = field(default_factory=dict)
    is_likely: bool = False  # the guess rests on so little that no invariant is worth looking for


@dataclass
class Effects:
    """What some code did to the cells that were there before it."""

    start: int = field(default_factory=serial_numbers.__next__)
    read: set[Cell] = field(default_factory=set)
    written: set[Cell] = field(default_factory=set)
    extended: set[Cell] = field(default_factory=set)  # added to, regardless of their contents

    @property
    def changed(self) -> set[Cell]:
        return self.written | self.extended


class Paths:
    """The state of one evaluation.

    A path that fails is not excluded from `conditions`, but from `alive`. So the conditions stay simple, and
    whatever is computed on a failed path is never used.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.conditions: frozenset[int] = frozenset()
        self.changes: Changes = {}
        self.alive = TRUE
        self.stops: list[Stop] = []
        self.axioms: dict[int, None] = {}  # true facts about the variables that were made, in order
        self.place = ""
        self.handlers = 0  # how many `try` statements are open
        self.distinct_cards: list[dict[int, object]] = []  # each came off one pile, so they all differ
        self.widen_ranges: Callable[[], None] | None = None  # those of the state's numbers and piles
        self.yielded: frozenset[Cell] = frozenset()  # by the generators that are running
        self._effects: list[Effects] = []

    @property
    def guard(self) -> int:
        return self.circuit.both(self.circuit.all(self.conditions), self.alive)

    def define(self, axiom: int) -> None:
        """For an axiom that new variables can satisfy, whatever values the old ones have."""
        self.axioms[axiom] = None

    def assume(self, fact: int) -> None:
        """For a fact that holds whenever Python takes this path."""
        if fact != TRUE:
            self.define(self.circuit.implies(self.guard, fact))

    def decided(self, literal: int) -> int:
        return TRUE if literal in self.conditions else FALSE if -literal in self.conditions else literal

    def _stop(
        self, condition: int, reason: str, error: type[BaseException] | None, widen: Callable[[], None] | None
    ) -> None:
        if (condition := self.decided(condition)) == FALSE:
            return
        if (guard := self.circuit.both(self.guard, condition)) != FALSE:
            self.stops.append(Stop(guard, self.place, reason, error, widen, self.changes))
            self.alive = self.circuit.both(self.alive, -guard)
        if condition == TRUE:
            raise PathEnded

    def raise_if(self, condition: int, error: type[BaseException]) -> None:
        self._stop(condition, error.__name__, error, None)

    def raise_(self, error: type[BaseException]) -> NoReturn:
        self.raise_if(TRUE, error)
        raise PathEnded

    def give_up_if(self, condition: int, reason: str, widen: Callable[[], None] | None = None) -> None:
        self._stop(condition, reason, None, widen)

    def give_up(self, reason: str) -> NoReturn:
        self.give_up_if(TRUE, reason)
        raise PathEnded

    def doubt_errors(self, first_stop: int, reason: str) -> None:
        """Gives up in place of each exception since that stop. `give_up` reaches only live paths."""
        self.stops[first_stop:] = [
            replace(stop, error=None, reason=reason) if stop.error else stop
            for stop in self.stops[first_stop:]
        ]

    def give_up_since(self, first_stop: int, reason: str) -> NoReturn:
        """For code that turns out not to be modelled only after it has run."""
        self.doubt_errors(first_stop, reason)
        self.give_up(reason)

    def here(self, value: object = None) -> Branch:
        return Branch(self.conditions, self.changes, value)

    def fork(self, cases: Iterable[tuple[int, Callable[[], object]]], may_leave: bool = False) -> object:
        """Runs each case where its guard holds. Exactly one does. Only statements `may_leave`."""
        live = [(guard, run) for literal, run in cases if (guard := self.decided(literal)) != FALSE]
        for guard, run in live:
            if guard == TRUE:
                return run()
        start, ends, is_whole = self.here(), [], True
        for guard, run in live:
            self.conditions = entered = start.conditions | {guard}
            self.changes = start.changes
            try:
                value = run()
                ends.append(self.here(value))
                is_whole &= self.conditions == entered
            except PathEnded:
                is_whole = False
        return self.join(start, ends, is_whole or not may_leave)

    def join(self, start: Branch, ends: Sequence[Branch], is_whole: bool = True) -> object:
        """Goes on from all of the ends. They are `is_whole` if every other path from the start has failed."""
        if not ends:
            raise PathEnded
        guards = [self.circuit.all(end.conditions - start.conditions) for end in ends]
        if is_whole:
            self.conditions = start.conditions
        elif len(ends) == 1:
            self.conditions = ends[0].conditions
        else:
            self.conditions = start.conditions | {self.circuit.any(guards)} - {TRUE}
        self.changes = ends[0].changes
        if any(end.changes is not self.changes for end in ends):
            self.changes = {cell: value for end in ends for cell, value in end.changes.items()}
            for cell, value in self.changes.items():
                values = [end.changes.get(cell, cell.initial) for end in ends]
                if any(each is not value for each in values):
                    self.changes[cell] = merge(self.circuit, list(zip(guards, values, strict=True)))
        return merge(self.circuit, [(guard, end.value) for guard, end in zip(guards, ends, strict=True)])

    def if_else(self, condition: int, then: Callable[[], object], otherwise: Callable[[], object]) -> object:
        return self.fork([(condition, then), (-condition, otherwise)])

    def options(self, value: object) -> Sequence[Guarded]:
        """Those that this path has not ruled out."""
        if not isinstance(value, OneOf):
            return [(TRUE, value)]
        found = [(guard, each) for guard, each in value.options if -guard not in self.conditions]
        return [(TRUE, each) for guard, each in found if guard in self.conditions][:1] or found

    def each(self, value: object, run: Callable[[object], object]) -> object:
        """Runs on each option of a value."""
        if not isinstance(value, OneOf):
            return run(value)
        return self.fork([(guard, partial(run, each)) for guard, each in self.options(value)])

    def literal(self, value: object) -> int:
        """Of a value that is True or False."""
        return self.decided(self.circuit.any([guard for guard, each in self.options(value) if each is True]))

    def where(self, guard: int, run: Callable[..., T], *arguments: object) -> T | None:
        """The result where the guard holds. It is None if every such path fails."""
        found: list[T | None] = [None]

        def noting() -> None:
            found[0] = run(*arguments)

        start = self.here()
        try:
            self.if_else(guard, noting, lambda: None)
        except PathEnded:
            self.conditions, self.changes = start.conditions, start.changes
        return found[0]

    def holds_where(self, guard: int, test: Callable[..., int], *arguments: object) -> int:
        """The literal of a test that is made only where the guard holds. Elsewhere it means nothing."""
        return self.decided(self.where(guard, test, *arguments) or FALSE)

    def peek(self, cell: Cell) -> object:
        return self.changes.get(cell, cell.initial)

    def _require_unshared(self, cell: Cell) -> None:
        """A generator runs to its end here, but in Python its consumer has a turn at each `yield`."""
        if cell in self.yielded:
            self.give_up("a generator that goes on using an object that it has yielded")

    def read(self, cell: Cell) -> object:
        self._require_unshared(cell)
        if self._effects and not cell.is_frozen:
            self._effects[-1].read.add(cell)
        return self.readable(self.peek(cell))

    def readable(self, value: object) -> object:
        options = self.options(value)
        unknown = [(guard, each) for guard, each in options if isinstance(each, Unreadable)]
        for guard, each in unknown:
            if each.loop:
                raise OrderMatters(each.loop)
            self.give_up_if(guard, each.reason)
        if isinstance(value, OneOf) and (unknown or len(options) < len(value.options)):
            if not (known := [option for option in options if not isinstance(option[1], Unreadable)]):
                raise PathEnded
            return known[0][1] if len(known) == 1 else OneOf(tuple(known))
        return value

    def write(self, cell: Cell, value: object, extends: bool = False) -> None:
        self._require_unshared(cell)
        if cell.is_frozen:
            self.give_up("a change to the state that was given, or to a variable of the file")
        if self._effects:
            (self._effects[-1].extended if extends else self._effects[-1].written).add(cell)
        self.changes = {**self.changes, cell: value}

    @contextmanager
    def watching(self) -> Iterator[Effects]:
        self._effects.append(effects := Effects())
        try:
            yield effects
        finally:
            self._effects.pop()
            for name in ("read", "written", "extended"):
                older = {cell for cell in getattr(effects, name) if cell.serial < effects.start}
                setattr(effects, name, older)
                if self._effects:
                    getattr(self._effects[-1], name).update(older)
