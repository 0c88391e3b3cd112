"""Variables, and the calls and loops that are under way."""

import ast
import builtins
from collections.abc import Mapping
from dataclasses import dataclass, field

from cardproof.jit.syntax import Function
from cardproof.symbolic.evaluator.iterators import shared_parts
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import Branch
from cardproof.symbolic.evaluator.values import Cell, Guarded, SymbolicFunction, Unreadable, serial_numbers

UNBOUND = Unreadable("a variable that has no value yet")


@dataclass
class Output:
    """What a generator or a comprehension has given so far. Guards are relative to where it started."""

    start: frozenset[int]
    entries: list[Guarded] = field(default_factory=list)
    is_ordered: bool = True
    first_serial: int = field(default_factory=serial_numbers.__next__)

    def hand_over(self, run: Evaluation, value: object, has_variables: bool) -> None:
        """Notes what a generator yields. If it `has_variables`, a closure could see them change."""
        for part in shared_parts(run, value):
            if type(part) is Cell:
                run.yielded |= {part} if part.serial > self.first_serial else set()
            elif has_variables:
                run.give_up("a generator that yields a function or an iterator")


@dataclass
class OpenLoop:
    node: ast.AST
    is_ordered: bool
    breaks: list[Branch] = field(default_factory=list)
    continues: list[Branch] = field(default_factory=list)


@dataclass
class OpenCall:
    returns: list[Branch] = field(default_factory=list)
    loops: list[OpenLoop] = field(default_factory=list)
    output: Output | None = None


@dataclass(eq=False)
class Variables:
    """Those of one call, or of one turn of a comprehension. Only those that are assigned to need a cell."""

    module: Mapping[str, object]
    file: str | None  # None in the library, whose lines mean nothing to the user
    call: OpenCall
    outer: "Variables | None" = None
    values: dict[str, object] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)

    def inner(self, call: OpenCall | None = None) -> "Variables":
        return Variables(self.module, self.file, call or self.call, self)

    def owner(self, name: str) -> "Variables | None":
        scope: Variables | None = self
        while scope and name not in scope.values and name not in scope.cells:
            scope = scope.outer
        return scope

    def load(self, run: Evaluation, name: str) -> object:
        if scope := self.owner(name):
            return run.read(scope.cells[name]) if name in scope.cells else run.readable(scope.values[name])
        if name in self.module:
            return run.lift(self.module[name])
        return run.lift(getattr(builtins, name)) if hasattr(builtins, name) else run.raise_(NameError)

    def cell(self, run: Evaluation, name: str) -> Cell:
        scope = self.owner(name)
        return scope.cells[name] if scope and name in scope.cells else run.give_up(f"a change to `{name}`")


@dataclass(frozen=True, eq=False)
class LocalFunction(SymbolicFunction):
    node: Function
    scope: Variables
    defaults: Mapping[str, object]
