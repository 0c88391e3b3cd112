"""Builds LLVM IR as text, which is several times faster than llvmlite's IRBuilder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Generic, TypeVar

from cardproof.jit.words import Address, Field, T, Tag, Tagged

T_co = TypeVar("T_co", covariant=True)

# Alias analysis tags. They tell LLVM that a store to an object never changes a global.
IN_MEMORY, IN_REGISTER = "!tbaa !3", "!tbaa !4"
PREAMBLE = """
!0 = !{!"machine"}
!1 = !{!"memory", !0, i64 0}
!2 = !{!"register", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"branch_weights", i32 2000, i32 1}
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare ptr @llvm.stacksave.p0()
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
"""


class Emitted(Generic[T_co]):
    """Something that becomes a machine word of type T when the code runs."""


class IrValue(str, Emitted[T_co]):
    """The name of an LLVM value, or a literal. A condition bit counts as an `int`."""


class IrPointer(str, Generic[T]):
    """The name of an LLVM pointer to a T."""


class IrFunction:
    """A function from words to a word. It merges values through stack slots, which LLVM turns into phis."""

    def __init__(self, name: str, arity: int, attributes: str = "") -> None:
        self.name, self.attributes = name, attributes
        self.parameters = [IrValue[Tagged](f"%p{index}") for index in range(arity)]
        self.callees: set[str] = set()
        self.prologue: list[str] = []
        self._lines: list[str] = []
        self._numbers = count()
        self._is_open = True
        self._result = self.slot(Tagged)

    @property
    def size(self) -> int:
        return len(self._lines)

    def fresh(self, prefix: str = "%t") -> str:
        return f"{prefix}{next(self._numbers)}"

    def label(self) -> str:
        return self.fresh("b")

    def do(self, instruction: str) -> None:
        if not self._is_open:
            self.begin(self.label())
        self._lines.append(instruction)

    def get(self, instruction: str) -> IrValue[int]:
        self.do(f"{(name := self.fresh())} = {instruction}")
        return IrValue(name)

    def slot(self, kind: type[T]) -> IrPointer[T]:
        self.prologue.append(f"{(name := self.fresh('%s'))} = alloca i64")
        return IrPointer(name)

    def pointer(self, address: IrValue[int], field: Field[T], index: int = 0) -> IrPointer[T]:
        return IrPointer(
            self.get(f"inttoptr i64 {self.get(f'add i64 {address}, {field + 8 * index}')} to ptr")
        )

    def element(self, array: IrValue[Address[T]], index: int = 0) -> IrPointer[T]:
        return self.pointer(array, Field(0), index)

    def load(self, pointer: IrPointer[T]) -> IrValue[T]:
        return IrValue(self.get(f"load i64, ptr {pointer}, {IN_MEMORY}"))

    def store(self, pointer: IrPointer[T], word: IrValue[T] | T) -> None:
        self.do(f"store i64 {word}, ptr {pointer}, {IN_MEMORY}")

    def call(self, name: str, arguments: Sequence[str]) -> IrValue[Tagged]:
        self.callees.add(name)
        return IrValue(self.get(f'call i64 @"{name}"({", ".join(f"i64 {each}" for each in arguments)})'))

    def add_tag(self, address: IrValue[Address[int]], tag: Tag) -> IrValue[Tagged]:
        return IrValue(self.get(f"add i64 {address}, {tag}"))

    def address_of(self, value: IrValue[Tagged]) -> IrValue[Address[int]]:
        return IrValue(self.get(f"and i64 {value}, -8"))

    def is_set(self, word: str) -> IrValue[int]:
        return self.get(f"icmp ne i64 {word}, 0")

    def begin(self, label: str) -> None:
        self.jump(label)
        self._lines.append(f"{label}:")
        self._is_open = True

    def end(self, terminator: str) -> None:
        if self._is_open:
            self._lines.append(terminator)
        self._is_open = False

    def jump(self, label: str) -> None:
        self.end(f"br label %{label}")

    def branch(self, flag: str, yes: str, no: str, is_likely: bool = False) -> None:
        self.end(f"br i1 {flag}, label %{yes}, label %{no}{', !prof !5' * is_likely}")

    @contextmanager
    def when(self, flag: str) -> Iterator[None]:
        self.branch(flag, yes := self.label(), after := self.label())
        self.begin(yes)
        yield
        self.begin(after)

    def checkpoint(self) -> Callable[[], None]:
        """Returns a function that discards everything emitted after this call."""
        length, was_open = len(self._lines), self._is_open

        def rewind() -> None:
            del self._lines[length:]
            self._is_open = was_open

        return rewind

    def ret(self, word: IrValue[Tagged]) -> None:
        self.store(self._result, word)
        self.jump("leave")

    def ret_raw(self, word: str | int) -> None:
        self.ret(IrValue(word))

    def text(self, on_entry: str = "", on_exit: str = "", linkage: str = "internal") -> str:
        self.end("unreachable")
        parameters = ", ".join(f"i64 {name}" for name in self.parameters)
        head = f'define {linkage} i64 @"{self.name}"({parameters}) nounwind {self.attributes} {{'
        tail = ["leave:", on_exit, f"%result = load i64, ptr {self._result}", "ret i64 %result", "}"]
        return "\n".join([head, on_entry, *self.prologue, *self._lines, *tail])
