"""Storage for local variables: stack slots, or a heap object if a generator or a closure needs them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, cast

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IN_MEMORY, IrFunction, IrPointer, IrValue
from cardproof.jit.codegen.unit import Location
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.words import Address, Field, T, Tagged

# The addresses of the current frame's object and of its parent's.
FRAME, PARENT = IrValue[Address[int]]("%frame"), IrValue[Address[int]]("%parent")


@dataclass(eq=False)
class Variable(Generic[T]):
    frame: "Frame"
    pointer: IrPointer[T]
    offset: int | None = None  # in the frame's object
    may_be_unset: bool = False
    is_reused: bool = False  # Python would create a new variable in each iteration


@dataclass(frozen=True)
class Target:
    label: str
    cleanups: int  # how many cleanups are still pending at the label


@dataclass
class Handler:
    """Where an exception goes."""

    label: str
    is_used: bool = False


class Frame:
    """The first parameter of an inner function is its parent's frame, and that of a generator is its own."""

    def __init__(self, code: IrFunction, parent: "Frame | None" = None, is_generator: bool = False) -> None:
        self.code, self.parent, self.is_generator = code, parent, is_generator
        self.size, self.has_object = at.SLOTS, is_generator
        self.may_pause = is_generator  # whether the current statement may yield
        self.assigned: set[object] = set()  # the variables assigned on every path to here
        self.branches = self.loops = 0  # nesting depth of the current code
        self.cleanups: list[Callable[[], None]] = []  # each is emitted at every jump out of its code
        self.handlers: list[Handler] = []
        self.inlined: list[object] = []  # the generator functions whose bodies are being emitted
        self.place: Location | None = None  # the user's line that is being compiled
        self._variables: list[Variable[Tagged]] = []

    def variable(self, word: IrValue[T]) -> Variable[T]:
        self.store(made := cast(Variable[T], self.unset_variable()), word)
        return made

    def unset_variable(self) -> Variable[Tagged]:
        self._variables.append(made := Variable[Tagged](self, IrPointer(self.code.fresh("%v"))))
        if self.may_pause:
            self._share(made)
        return made

    def _share(self, variable: Variable[T]) -> int:
        if variable.offset is None:
            variable.offset, self.size, self.has_object = self.size, self.size + 8, True
        return variable.offset

    def pointer_to(self, variable: Variable[T]) -> IrPointer[T]:
        if variable.frame is self:
            return variable.pointer
        if variable.is_reused:
            raise UnsupportedCode(
                "a closure in a loop that captures a variable of a comprehension or a lambda"
            )
        frame, address = self.parent, PARENT
        while frame and frame is not variable.frame:
            frame, address = frame.parent, self.code.load(self.code.pointer(address, at.PARENT))
        return self.code.pointer(address, Field[T](variable.frame._share(variable)))

    def load(self, variable: Variable[T]) -> IrValue[T]:
        return self.code.load(self.pointer_to(variable))

    def store(self, variable: Variable[T], word: IrValue[T] | T) -> None:
        self.code.store(self.pointer_to(variable), word)
        self.assigned.add(variable)

    @contextmanager
    def maybe(self, is_loop: bool = False) -> Iterator[None]:
        """Wraps code that may not run, whose assignments therefore do not count afterwards."""
        assigned = set(self.assigned)
        self.branches, self.loops = self.branches + 1, self.loops + is_loop
        try:
            yield
        finally:
            self.assigned, self.branches, self.loops = assigned, self.branches - 1, self.loops - is_loop

    def target(self) -> Target:
        return Target(self.code.label(), len(self.cleanups))

    def jump(self, target: Target) -> None:
        pending = self.cleanups
        try:
            for index in reversed(range(target.cleanups, len(pending))):
                self.cleanups = pending[:index]
                pending[index]()
        finally:
            self.cleanups = pending
        self.code.jump(target.label)

    def finish(self, allocator: Callable[[], str]) -> None:
        """Emits the prologue. This comes last, when it is known which variables are captured."""
        lines = self.code.prologue
        link = [f"%at = add i64 %frame, {at.PARENT}", "%link = inttoptr i64 %at to ptr"]
        if self.is_generator:
            lines += ["%frame = add i64 %p0, 0", *link, f"%parent = load i64, ptr %link, {IN_MEMORY}"]
        else:
            lines.append(f"%parent = add i64 {'%p0' if self.parent else 0}, 0")
        if self.has_object and not self.is_generator:
            self.code.callees.add(name := allocator())
            lines += [f'%frame = call i64 @"{name}"(i64 {self.size})', *link]
            lines.append(f"store i64 %parent, ptr %link, {IN_MEMORY}")
        for each in self._variables:
            if each.offset is not None:
                lines.append(f"{each.pointer}.at = add i64 %frame, {each.offset}")
                lines.append(f"{each.pointer} = inttoptr i64 {each.pointer}.at to ptr")
            else:
                lines.append(f"{each.pointer} = alloca i64")
                lines += [f"store i64 0, ptr {each.pointer}"] if each.may_be_unset else []
