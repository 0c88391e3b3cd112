"""The routines of one executable, and the tables that they refer to by number."""

import ast
from collections.abc import Callable, Collection, Hashable, Mapping
from inspect import Signature
from types import FunctionType
from typing import NamedTuple, Protocol

from cardproof.jit.backend.ir import IrFunction
from cardproof.jit.codegen.lowlevel import LowLevel
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.extension import Extension
from cardproof.jit.heap import Heap
from cardproof.jit.host import Host
from cardproof.jit.runtime import recall
from cardproof.jit.runtime.instructions import ATTRIBUTES, Feature, Upcall
from cardproof.jit.syntax import Function, tree_of

FIRST_CONSTRUCT = max(Reason) + 1  # a bailout reason from here up is an index into `constructs`


class Location(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class InnerFunction(NamedTuple):
    routine: str
    signature: Signature  # a default is its index in the closure object


class Dispatcher(Protocol):
    """A routine with a case for each class or function. Cases are added as those are discovered."""

    def add_new_cases(self) -> bool: ...

    def finish(self) -> None: ...


class CompilationUnit:
    """`sources` has the text of each file of user code."""

    def __init__(
        self,
        heap: Heap,
        host: Host,
        sources: Mapping[str, str],
        extension: Extension,
        features: Collection[Feature],
        upcall: Callable[["CompilationUnit", Upcall], str],
    ) -> None:
        self.features, self._upcall = features, upcall
        self.heap, self.host, self._sources, self.extension = heap, host, sources, extension
        self.routines: dict[str, IrFunction] = {}
        self.lowlevel: set[str] = set()
        self.dispatchers: list[Dispatcher] = []
        self.closures: list[InnerFunction | str] = []  # a string is the name of a bound method
        self.locations: dict[Location, int] = {}
        self.obstacles: set[tuple[Location, str]] = set()  # the user's unsupported constructs
        self.uses: dict[str, set[Location]] = {}  # where each dispatcher is called
        self.constructs: dict[str, int] = {}
        self.probes: dict[tuple[ast.AST, str], int] = {}
        self.lines: dict[Location, set[int]] = {}  # the probes of the statements on each line
        self.parts: dict[Location, set[int]] = {}  # the probes of the subexpressions on each line
        self.marks: list[int] = []  # for each branch, the address of a word that is 0 until it is taken
        self.cached: dict[object, int] = {}  # a number for each cached function and call shape
        self._credits: dict[str, int] = {}
        self._names: dict[Hashable, str] = {}
        self._waiting: list[Callable[[], None]] = []

    def routine(self, name: str, arity: int, attributes: str = "") -> IrFunction:
        """Creates a routine with a unique name. Pass it to `add` to include it in the unit."""
        self._names[unique := object()] = f"{name}.{len(self._names)}"
        return IrFunction(self._names[unique], arity, attributes)

    def add(self, code: IrFunction) -> None:
        self.routines[code.name] = code

    def once(
        self, key: Hashable, name: str, arity: int, write: Callable[[IrFunction], None], how: str = ""
    ) -> str:
        """The name of the routine for `key`. If it is new, `write` is queued to emit it."""
        if key not in self._names:
            self.add(code := self.routine(name, arity, how))
            self._names[key] = code.name
            self._waiting.append(lambda: write(code))
        return self._names[key]

    def runtime(self, function: object) -> str:
        if isinstance(function, Upcall):
            return self._upcall(self, function)
        assert isinstance(function, FunctionType)

        def write(code: IrFunction) -> None:
            self.lowlevel.add(code.name)
            LowLevel(function, code, self).emit()

        arity, attributes = function.__code__.co_argcount, ATTRIBUTES.get(function, "")
        return self.once(function, function.__name__, arity, write, attributes)

    def flush(self) -> None:
        """Emits all queued routines, and those that they call."""
        while self._waiting or any([each.add_new_cases() for each in list(self.dispatchers)]):  # noqa: C419
            while self._waiting:
                self._waiting.pop()()

    def close(self) -> None:
        self.flush()
        self.heap.classes.is_closed = True
        for each in self.dispatchers:
            each.finish()
        self.dispatchers.clear()
        self.flush()

    def is_user_code(self, function: FunctionType) -> bool:
        return function.__code__.co_filename in self._sources

    def tree_of(self, function: FunctionType) -> Function:
        trusted = "cardproof.jit.", f"{self.extension.package}."
        if not self.is_user_code(function) and not function.__module__.startswith(trusted):
            raise UnsupportedCode(f"{function.__module__}.{function.__name__}()")
        return tree_of(function, self._sources.get(function.__code__.co_filename))

    def number_of_location(self, location: Location) -> int:
        return self.locations.setdefault(location, len(self.locations) + 1)

    def reason_for(self, error: UnsupportedCode) -> int:
        if error.reason:
            return int(error.reason)
        return self.constructs.setdefault(error.construct, FIRST_CONSTRUCT + len(self.constructs))

    def credit_of(self, routine: str) -> int:
        """The address of the word by which `recall` judges whether to remember the routine's results."""
        if routine not in self._credits:
            self._credits[routine] = address = self.heap.new_words(recall.WORDS)
            self.heap[address - self.heap.base] = recall.FIRST_CREDIT
        return self._credits[routine]

    def new_mark(self) -> int:
        self.marks.append(self.heap.new_words())
        return self.marks[-1]

    def probe(self, node: ast.AST, arm: str, limit: int) -> int:
        if len(self.probes) == limit - 4:
            raise UnsupportedCode(f"over {limit:,} branches")
        return self.probes.setdefault((node, arm), len(self.probes))
