"""The place that code is being written for: its names, its routine, and where its jumps go."""

import ast
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import singledispatch
from types import CellType, FunctionType
from typing import NamedTuple, cast

from cardproof.native import layout as at
from cardproof.native.ir import Routine
from cardproof.native.lowlevel import emit_call
from cardproof.native.runtime import instructions, memory, operators, sampling
from cardproof.native.runtime.features import visit
from cardproof.native.setbacks import Reason, Setback
from cardproof.native.sources import Function
from cardproof.native.translating.frames import Frame, Target, Variable
from cardproof.native.translating.operands import (
    Arguments,
    Bundle,
    Closure,
    Constant,
    Consumer,
    Flag,
    Lazy,
    Operand,
    Word,
)
from cardproof.native.translating.unit import Place, Unit


def _no_return(result: Operand) -> None:
    raise Setback("`return` in this place")


class Home(NamedTuple):
    """The function that code was written in."""

    file: str
    is_theirs: bool
    cells: Mapping[str, CellType]
    globals: Mapping[str, object]

    @classmethod
    def of(cls, function: FunctionType, unit: Unit) -> "Home":
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        return cls(function.__code__.co_filename, unit.is_theirs(function), cells, function.__globals__)


@dataclass
class Scope:
    unit: Unit
    frame: Frame
    home: Home | None = None
    node: Function | None = None
    outer: "Scope | None" = None
    names: dict[str, Variable | Operand] = field(default_factory=dict)
    on_return: Callable[[Operand], None] = _no_return
    consumer: Consumer | None = None  # of what it yields
    loops: list[tuple[Target, Target]] = field(default_factory=list)  # for `continue` and `break`
    doubted: Variable | None = None  # whether its last loop went through a set
    global_names: frozenset[str] = frozenset()
    line: int = 0

    @property
    def code(self) -> Routine:
        return self.frame.code

    @property
    def is_theirs(self) -> bool:
        return self.home is not None and self.home.is_theirs

    def inner(self, frame: Frame | None = None) -> "Scope":
        return replace(self, frame=frame or self.frame, outer=self, names={}, loops=[], consumer=None)

    def binding(self, name: str) -> Variable | Operand | None:
        outer = None if name in self.global_names else self.outer
        return self.names.get(name) or (outer.binding(name) if outer else None)

    def look_up(self, name: str) -> Operand:
        if found := self.binding(name):
            return Word(self.load(found)) if isinstance(found, Variable) else found
        assert self.home
        if name in self.home.cells and name not in self.global_names:
            return Constant(self.home.cells[name].cell_contents)
        for space in (self.home.globals, vars(builtins)):
            if name in space:
                return Constant(space[name])
        raise Setback(f"the unknown name {name}")

    def load(self, variable: Variable) -> str:
        word = self.frame.load(variable)
        if variable not in self.frame.assigned:
            variable.may_be_unset = True
            self.run(memory.insist, word)
        return word

    def held(self, operand: Operand) -> Variable | Operand:
        """In a form that outlasts a yield."""
        is_stable = isinstance(operand, Constant | Lazy | Closure)
        return operand if is_stable else self.frame.variable(self.word(operand))

    def taken(self, held: Variable | Operand) -> Operand:
        return Word(self.frame.load(held)) if isinstance(held, Variable) else held

    def run(self, routine: object, *arguments: Operand | str | int) -> str:
        """Calls the runtime. A string is a word's name, and a number is a machine number."""
        words = [
            each if isinstance(each, str) else self.number(each) if isinstance(each, int) else self.word(each)
            for each in arguments
        ]
        return emit_call(self.code, routine, words, self.unit.runtime)

    def test(self, routine: object, *arguments: Operand | str | int) -> str:
        return self.code.is_set(self.run(routine, *arguments))

    def number(self, number: int) -> str:
        return str(int(number) + (self.unit.heap.base if isinstance(number, at.Fixed) else 0))

    def word(self, operand: Operand) -> str:
        match operand:
            case Word(name):
                return name
            case Flag(name):
                return self.code.get(
                    f"select i1 {name}, i64 {self.number(at.TRUE)}, i64 {self.number(at.FALSE)}"
                )
            case Constant(value):
                return str(self.unit.heap.constant(value))
            case Bundle(parts) if all(isinstance(part, Constant) for part in parts):
                return self.word(Constant(tuple(cast(Constant, part).value for part in parts)))
            case Bundle(parts):
                return self.new_fields(at.TUPLE, at.ROW, parts)
        return operand.make()

    def new_fields(self, head: int, tag: int, parts: Sequence[Operand]) -> str:
        words = list(map(self.word, parts))
        start = self.run(memory.new_fields, head, len(words))
        for index, word in enumerate(words):
            self.code.store(self.code.pointer(start, at.FIELDS + 8 * index), word)
        return self.code.get(f"add i64 {start}, {tag}")

    def flag(self, operand: Operand) -> str:
        if isinstance(operand, Constant) and not hasattr(type(operand.value), "__array__"):
            return "true" if operand.value else "false"
        return operand.name if isinstance(operand, Flag) else self.test(memory.truth, operand)

    @contextmanager
    def when(self, flag: str) -> Iterator[None]:
        with self.code.when(flag), self.frame.maybe():
            yield

    def give_up(self, why: Reason | Setback) -> None:
        self.run(memory.give_up, self.unit.reason_for(why if isinstance(why, Setback) else Setback(why)))

    @contextmanager
    def or_give_up(self) -> Iterator[None]:
        """Code that cannot be compiled gives up when it is reached, so the rest still runs."""
        rewind, cleanups = self.code.rewinder(), len(self.frame.cleanups)
        try:
            yield
        except Setback as setback:
            rewind()
            del self.frame.cleanups[cleanups:]
            self.give_up(setback)

    def place(self, line: int) -> Place:
        assert self.home
        return Place(self.home.file, line)

    def locate(self) -> None:
        """Leaves the present line where a setback will find it."""
        if self.is_theirs and self.line:
            self.run(instructions.write, at.PLACE, self.unit.number_of_place(self.place(self.line)))

    def probe(self, node: ast.AST, arm: str = "", part: ast.expr | None = None) -> int | None:
        """Marks a branch, and may count the visits to it. `part` is the expression that they evaluate."""
        self.pass_branch()
        return self.count_visit(node, arm, part)

    def count_visit(self, node: ast.AST, arm: str = "", part: ast.expr | None = None) -> int | None:
        if not (self.unit.has_probes and self.is_theirs):
            return None
        self.run(visit, number := self.unit.probe(node, arm), 1)
        if part:
            self.unit.parts.setdefault(self.place(part.lineno), set()).add(number)
        return number

    def pass_branch(self, flag: str | None = None) -> None:
        """With a `flag`, it is one of two that the compiled code has no jump between."""
        if self.is_theirs:
            mark = self.unit.new_mark()
            either = flag and self.code.get(f"select i1 {flag}, i64 {mark}, i64 {self.unit.new_mark()}")
            self.run(sampling.pass_branch, either or mark)

    def probe_sifting(self, node: ast.AST, before: str, after: str) -> None:
        """A set or a mask is sifted with no branch, so each member that it loses counts as a visit."""
        if self.unit.has_probes and self.is_theirs:
            self.run(visit, self.unit.probe(node, "sifted"), self.run(operators.sifted_out, before, after))


@singledispatch
def evaluate(node: ast.expr, scope: Scope) -> Operand:
    raise Setback(f"`{ast.unparse(node)[:40]}`")


@singledispatch
def execute(node: ast.stmt, scope: Scope) -> bool | None:
    """True if what follows cannot be reached."""
    raise Setback(f"`{ast.unparse(node).split()[0]}`")


@singledispatch
def call(callee: Operand, arguments: Arguments, scope: Scope) -> Operand:
    raise Setback(Reason.UNUSUAL)


def block(statements: list[ast.stmt], scope: Scope) -> bool:
    frame, probe, has_branched, is_marked = scope.frame, None, True, False
    for node in statements:
        scope.line, has_ended, may_pause = node.lineno, True, frame.may_pause
        probe = (scope.count_visit if is_marked else scope.probe)(node) if has_branched else probe
        if probe is not None:
            scope.unit.lines.setdefault(scope.place(node.lineno), set()).add(probe)
        scope.locate()
        with scope.or_give_up():
            frame.may_pause &= not isinstance(
                node, ast.Assign | ast.AugAssign
            )  # their loops stay in registers
            has_ended = bool(execute(node, scope))
        frame.may_pause, has_branched = may_pause, hasattr(node, "body") or isinstance(node, ast.Match)
        is_marked = isinstance(node, ast.If)  # each way out of which has a mark of its own
        if has_ended:
            return True
    return False
