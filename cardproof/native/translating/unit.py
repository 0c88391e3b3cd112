"""All the routines of one program, and what they refer to by number."""

import ast
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import NamedTuple, Protocol

from cardproof.native.heap import Heap
from cardproof.native.host import Host
from cardproof.native.ir import Routine
from cardproof.native.layout import MOST_PROBES
from cardproof.native.lowlevel import LowLevel
from cardproof.native.runtime.instructions import ATTRIBUTES
from cardproof.native.setbacks import Reason, Setback
from cardproof.native.sources import Function, tree_of

FIRST_CONSTRUCT = max(Reason) + 1  # a reason from here up is the number of a construct


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Dispatcher(Protocol):
    """A routine with a case for each class or function, which is written as those become known."""

    def catch_up(self) -> bool: ...

    def finish(self) -> None: ...


class Unit:
    """`text_of` gives the text of a file of the game's, and None for any other. `lister` is its `moves`."""

    def __init__(
        self, heap: Heap, host: Host, text_of: Callable[[str], str | None], has_probes: bool, lister: object
    ) -> None:
        self.lister = lister
        self.heap, self.host, self._text_of, self.has_probes = heap, host, text_of, has_probes
        self.routines: dict[str, Routine] = {}
        self.lowlevel: set[str] = set()
        self.dispatchers: list[Dispatcher] = []
        self.closures: list[tuple[str, int]] = []  # the routine of each, and how many arguments it takes
        self.places: dict[Place, int] = {}
        self.tried: set[Place] = set()  # the lines within a `try`
        self.constructs: dict[str, int] = {}
        self.probes: dict[tuple[ast.AST, str], int] = {}
        self.lines: dict[Place, set[int]] = {}  # the probes that show a statement on that line to have run
        self.parts: dict[Place, set[int]] = {}  # likewise for a part of an expression
        self.marks: list[int] = []  # the address of a word for each branch, which is 0 until that is taken
        self.cached: dict[object, int] = {}  # a number for each cached function, and way to call it
        self._names: dict[Hashable, str] = {}
        self._waiting: list[Callable[[], None]] = []

    def routine(self, name: str, arity: int, attributes: str = "") -> Routine:
        """It joins the program when it is handed to `add`."""
        self._names[unique := object()] = f"{name}.{len(self._names)}"
        return Routine(self._names[unique], arity, attributes)

    def add(self, code: Routine) -> None:
        self.routines[code.name] = code

    def once(
        self, key: Hashable, name: str, arity: int, write: Callable[[Routine], None], how: str = ""
    ) -> str:
        """The name of the routine that `write` will fill in."""
        if key not in self._names:
            self.add(code := self.routine(name, arity, how))
            self._names[key] = code.name
            self._waiting.append(lambda: write(code))
        return self._names[key]

    def runtime(self, function: object) -> str:
        assert isinstance(function, FunctionType)

        def write(code: Routine) -> None:
            self.lowlevel.add(code.name)
            LowLevel(function, code, self.heap.base, self.runtime).emit()

        arity, attributes = function.__code__.co_argcount, ATTRIBUTES.get(function, "")
        return self.once(function, function.__name__, arity, write, attributes)

    def settle(self) -> None:
        """Writes all that is named so far, and all that it names."""
        while self._waiting or any([each.catch_up() for each in list(self.dispatchers)]):  # noqa: C419
            while self._waiting:
                self._waiting.pop()()

    def close(self) -> None:
        self.settle()
        self.heap.classes.is_closed = True
        for each in self.dispatchers:
            each.finish()
        self.dispatchers.clear()
        self.settle()

    def is_theirs(self, function: FunctionType) -> bool:
        return self._text_of(function.__code__.co_filename) is not None

    def tree_of(self, function: FunctionType) -> Function:
        if not self.is_theirs(function) and not function.__module__.startswith("cardproof."):
            raise Setback(f"{function.__module__}.{function.__name__}()")
        return tree_of(function, self._text_of(function.__code__.co_filename))

    def number_of_place(self, place: Place) -> int:
        return self.places.setdefault(place, len(self.places) + 1)

    def reason_for(self, setback: Setback) -> int:
        if setback.reason:
            return int(setback.reason)
        return self.constructs.setdefault(setback.construct, FIRST_CONSTRUCT + len(self.constructs))

    def new_mark(self) -> int:
        self.marks.append(self.heap.new_word())
        return self.marks[-1]

    def probe(self, node: ast.AST, arm: str) -> int:
        if len(self.probes) == MOST_PROBES - 4:
            raise Setback(f"over {MOST_PROBES:,} branches")
        return self.probes.setdefault((node, arm), len(self.probes))
