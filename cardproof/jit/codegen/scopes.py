"""The context in which code is emitted: its variables, its routine and its jump targets."""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import singledispatch
from types import CellType, FunctionType
from typing import NamedTuple, TypeVar, cast, overload

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import Emitted, IrFunction, IrValue
from cardproof.jit.codegen.frames import Frame, Handler, Target, Variable
from cardproof.jit.codegen.loop_roles import LoopEffects
from cardproof.jit.codegen.lowlevel import emit_call, has_raised, literal, may_raise
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Consumer,
    Flag,
    Lazy,
    Operand,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.unit import CompilationUnit, Location
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import instructions, memory, operators
from cardproof.jit.syntax import Function
from cardproof.jit.words import Address, Tag, Tagged

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
R = TypeVar("R")
W = TypeVar("W", bound=int | Tagged)


def _no_return(result: Operand) -> None:
    raise UnsupportedCode("`return` in this place")


class FunctionEnv(NamedTuple):
    """The file, closure cells and globals of the function being compiled."""

    file: str
    is_user_code: bool
    cells: Mapping[str, CellType]
    globals: Mapping[str, object]

    @classmethod
    def of(cls, function: FunctionType, unit: CompilationUnit) -> "FunctionEnv":
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        return cls(function.__code__.co_filename, unit.is_user_code(function), cells, function.__globals__)


class SetLoop(NamedTuple):
    effects: LoopEffects
    saw_set: Variable[int]
    notes: dict[str, Variable[Tagged]]  # for each variable that is checked at run time; NULL at first


@dataclass
class Scope:
    unit: CompilationUnit
    frame: Frame
    env: FunctionEnv | None = None
    node: Function | None = None
    outer: "Scope | None" = None
    names: dict[str, Variable[Tagged] | Operand] = field(default_factory=dict)
    on_return: Callable[[Operand], None] = _no_return
    consumer: Consumer | None = None  # receives what it yields
    loops: list[tuple[Target, Target]] = field(default_factory=list)  # the targets of `continue` and `break`
    saw_set: Variable[int] | None = None  # whether its latest loop iterated over a set
    set_loops: tuple[SetLoop, ...] = ()  # the enclosing loops that may iterate over a set
    caught: Variable[Tagged] | None = None  # the class of the exception that is being handled
    global_names: frozenset[str] = frozenset()
    line: int = 0

    @property
    def code(self) -> IrFunction:
        return self.frame.code

    @property
    def is_user_code(self) -> bool:
        return self.env is not None and self.env.is_user_code

    def inner(self, frame: Frame | None = None) -> "Scope":
        return replace(
            self,
            frame=frame or self.frame,
            outer=self,
            names={},
            loops=[],
            consumer=None,
            set_loops=(),
            caught=None,
        )

    def binding(self, name: str) -> Variable[Tagged] | Operand | None:
        outer = None if name in self.global_names else self.outer
        return self.names.get(name) or (outer.binding(name) if outer else None)

    def look_up(self, name: str) -> Operand:
        if found := self.binding(name):
            return Word(self.load(found)) if isinstance(found, Variable) else found
        assert self.env
        if name in self.env.cells and name not in self.global_names:
            return Constant(self.env.cells[name].cell_contents)
        for space in (self.env.globals, vars(builtins)):
            if name in space:
                return Constant(space[name])
        raise UnsupportedCode(f"the unknown name {name}")

    def load(self, variable: Variable[Tagged]) -> IrValue[Tagged]:
        word = self.frame.load(variable)
        if variable not in self.frame.assigned:
            variable.may_be_unset = True
            self.run(memory.guard, IrValue[int](word))
        return word

    def held(self, operand: Operand) -> Variable[Tagged] | Operand:
        """Stores the operand in a form that survives a yield."""
        is_stable = isinstance(operand, Constant | Lazy | Closure)
        return operand if is_stable else self.frame.variable(self.word(operand))

    def taken(self, held: Variable[Tagged] | Operand) -> Operand:
        return Word(self.frame.load(held)) if isinstance(held, Variable) else held

    @overload
    def run(self, function: Callable[[], R], /) -> IrValue[R]: ...
    @overload
    def run(self, function: Callable[[A], R], a: Emitted[A] | A, /) -> IrValue[R]: ...
    @overload
    def run(self, function: Callable[[A, B], R], a: Emitted[A] | A, b: Emitted[B] | B, /) -> IrValue[R]: ...
    @overload
    def run(
        self, function: Callable[[A, B, C], R], a: Emitted[A] | A, b: Emitted[B] | B, c: Emitted[C] | C, /
    ) -> IrValue[R]: ...
    @overload
    def run(
        self,
        function: Callable[[A, B, C, D], R],
        a: Emitted[A] | A,
        b: Emitted[B] | B,
        c: Emitted[C] | C,
        d: Emitted[D] | D,
        /,
    ) -> IrValue[R]: ...
    def run(self, function: object, *arguments: object) -> str:
        """Emits a call of a runtime function or an instruction. mypy checks the arguments against it."""
        # The stdlib's use of an operator need not raise what the function that it replaces would.
        return self.run_unchecked(function, arguments, propagates=self.is_user_code or not self.env)

    def run_unchecked(
        self, function: object, arguments: Iterable[object], propagates: bool = True
    ) -> IrValue[Tagged]:
        found = emit_call(self.code, function, list(map(self._argument, arguments)), self.unit)
        if may_raise(function, self.unit):
            with self.code.when(has_raised(self.code, self.unit)):
                self.propagate() if propagates else self.bail_out(Reason.EXCEPTION)
        return IrValue(found)

    def call_routine(self, name: str, words: Sequence[str]) -> IrValue[Tagged]:
        found = self.code.call(name, words)
        if self.catches:
            with self.code.when(has_raised(self.code, self.unit)):
                self.propagate()
        return found

    @property
    def catches(self) -> bool:
        """Whether the program has any `try`. If not, every exception is a bailout."""
        return instructions.CATCHES in self.unit.features

    def propagate(self) -> None:
        """Passes the exception in RAISED to the innermost handler, or else to the caller."""
        if handlers := self.frame.handlers:
            handlers[-1].is_used = True
            self.code.jump(handlers[-1].label)
        elif self.frame.is_generator:
            self.bail_out(Reason.ESCAPING)
        else:
            self.code.ret_raw(0)

    @contextmanager
    def on_exception(self, handle: Callable[[], None]) -> Iterator[None]:
        """`handle` emits what an exception from the enclosed code runs. Unless that jumps, it propagates."""
        code, handlers = self.code, self.frame.handlers
        handlers.append(handler := Handler(code.label()))
        assigned = set(self.frame.assigned)
        try:
            yield
        finally:
            handlers.pop()
        if handler.is_used:
            code.jump(after := code.label())
            code.begin(handler.label)
            with self.frame.maybe():
                self.frame.assigned = assigned
                handle()
            self.propagate()
            code.begin(after)

    def without_stop_iteration(self) -> AbstractContextManager[None]:
        """For code in an iterator, where Python gives that exception a meaning of its own."""

        def check() -> None:
            raised, stop = self.run(instructions.read, at.RAISED), self.word(Constant(StopIteration))
            with self.code.when(self.code.get(f"icmp eq i64 {raised}, {stop}")):
                self.bail_out(Reason.ESCAPING)

        return self.on_exception(check)

    def _argument(self, argument: object) -> str:
        if isinstance(argument, int | Tagged):
            return self.literal(argument)
        return argument if isinstance(argument, str) else self.word(cast(Operand, argument))

    def literal(self, word: W) -> IrValue[W]:
        return IrValue(literal(word, self.unit.heap.base))

    def word(self, operand: Operand) -> IrValue[Tagged]:
        match operand:
            case Word(name):
                return name
            case Flag(name):
                true, false = self.literal(at.TRUE), self.literal(at.FALSE)
                return IrValue(self.code.get(f"select i1 {name}, i64 {true}, i64 {false}"))
            case Constant(value):
                return IrValue(self.unit.heap.constant(value))
            case VirtualTuple(parts) if all(isinstance(part, Constant) for part in parts):
                return self.word(Constant(tuple(cast(Constant, part).value for part in parts)))
            case VirtualTuple(parts):
                return self.new_fields(at.TUPLE, at.SEQUENCE, parts)
        return operand.make()

    def new_fields(self, head: int, tag: Tag, parts: Sequence[Operand]) -> IrValue[Tagged]:
        words = list(map(self.word, parts))
        start = self.run(memory.new_fields, head, len(words))
        for index, word in enumerate(words):
            self.code.store(self.code.pointer(start, at.FIELDS, index), word)
        return self.code.add_tag(start, tag)

    def flag(self, operand: Operand) -> str:
        if isinstance(operand, Constant) and not hasattr(type(operand.value), "__array__"):
            return "true" if operand.value else "false"
        return (
            operand.name if isinstance(operand, Flag) else self.code.is_set(self.run(memory.truth, operand))
        )

    @contextmanager
    def when(self, flag: str) -> Iterator[None]:
        with self.code.when(flag), self.frame.maybe():
            yield

    def bail_out(self, why: Reason | UnsupportedCode) -> None:
        self.run(
            memory.bail_out,
            self.unit.reason_for(why if isinstance(why, UnsupportedCode) else UnsupportedCode(why)),
        )

    @contextmanager
    def or_bail_out(self, is_obstacle: bool = True) -> Iterator[None]:
        """Replaces unsupported code with a bailout, so that it costs nothing unless it is reached."""
        rewind, cleanups = self.code.checkpoint(), len(self.frame.cleanups)
        try:
            yield
        except UnsupportedCode as error:
            rewind()
            self._write_place()
            del self.frame.cleanups[cleanups:]
            self.bail_out(error)
            if is_obstacle and self.frame.place and not error.reason:
                self.unit.obstacles.add((self.frame.place, error.construct))

    def location(self, line: int) -> Location:
        assert self.env
        return Location(self.env.file, line)

    def locate(self) -> None:
        """Records the current line at run time, so that a bailout can report it."""
        if self.is_user_code and self.line:
            self.frame.place = self.location(self.line)
            self._write_place()

    def _write_place(self) -> None:
        if self.frame.place:
            self.run(instructions.write, at.LOCATION, self.unit.number_of_location(self.frame.place))

    def probe(self, node: ast.AST, arm: str = "", part: ast.expr | None = None) -> int | None:
        """Instruments a branch. `part` is the subexpression that the branch evaluates."""
        self.pass_branch()
        return self.count_visit(node, arm, part)

    def count_visit(self, node: ast.AST, arm: str = "", part: ast.expr | None = None) -> int | None:
        if not ((probes := self.unit.extension.probes) and self.is_user_code):
            return None
        self.run(probes.visit, number := self.unit.probe(node, arm, probes.limit), 1)
        if part:
            self.unit.parts.setdefault(self.location(part.lineno), set()).add(number)
        return number

    def pass_branch(self, flag: str | None = None) -> None:
        """Calls the `on_branch` hook. With a `flag`, it reports one of two outcomes of branch-free code."""
        if (on_branch := self.unit.extension.on_branch) and self.is_user_code:
            mark = self.unit.new_mark()
            either = flag and self.code.get(f"select i1 {flag}, i64 {mark}, i64 {self.unit.new_mark()}")
            self.run(on_branch, IrValue[Address[int]](either or mark))

    def probe_removals(self, node: ast.AST, before: IrValue[Tagged], after: IrValue[Tagged]) -> None:
        """A set or bit mask operation filters without branching, so each removed member counts as a visit."""
        if (probes := self.unit.extension.probes) and self.is_user_code:
            number = self.unit.probe(node, "removed", probes.limit)
            self.run(probes.visit, number, self.run(operators.removed_count, before, after))


def evaluate(node: ast.expr, scope: Scope) -> Operand:
    """Keeps track of the line, in a statement that has several."""
    named = node.func if isinstance(node, ast.Call) else node
    outer, line = (
        scope.line,
        getattr(named, "end_lineno" if isinstance(named, ast.Attribute) else "lineno", None),
    )
    if line in (outer, None) or not scope.is_user_code or isinstance(node, ast.Name | ast.Constant):
        return expression(node, scope)
    scope.line = line or outer
    scope.locate()
    found = expression(node, scope)
    scope.line = outer
    scope.locate()
    return found


@singledispatch
def expression(node: ast.expr, scope: Scope) -> Operand:
    raise UnsupportedCode(f"`{ast.unparse(node)[:40]}`")


@singledispatch
def execute(node: ast.stmt, scope: Scope) -> bool | None:
    """Emits a statement. Returns True if the code after it is unreachable."""
    raise UnsupportedCode(f"`{ast.unparse(node).split()[0]}`")


@singledispatch
def call(callee: Operand, arguments: Arguments, scope: Scope) -> Operand:
    raise UnsupportedCode(Reason.EXCEPTION)


def block(statements: list[ast.stmt], scope: Scope) -> bool:
    frame, probe, has_branched, is_marked = scope.frame, None, True, False
    for node in statements:
        scope.line, has_ended, may_pause = node.lineno, False, frame.may_pause
        probe = (scope.count_visit if is_marked else scope.probe)(node) if has_branched else probe
        if probe is not None:
            scope.unit.lines.setdefault(scope.location(node.lineno), set()).add(probe)
        scope.locate()
        with scope.or_bail_out():
            # An assignment cannot yield, so its loop variables stay in registers.
            frame.may_pause &= not isinstance(node, ast.Assign | ast.AugAssign)
            has_ended = bool(execute(node, scope))
        frame.may_pause, has_branched = may_pause, hasattr(node, "body") or isinstance(node, ast.Match)
        is_marked = isinstance(node, ast.If)  # each exit of an `if` is already marked
        if has_ended:
            return True
    return False
