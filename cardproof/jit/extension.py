"""How an application adds its own values, functions and instrumentation to the compiler."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cardproof.jit import layout as at
from cardproof.jit.words import Address

_Function = Callable[..., object]


class InternedClass(NamedTuple):
    """An immutable, ordered class with few values, each of which is stored once.

    Equality is then a comparison of words, sorting compares integers, and set operations use bit masks.
    There is room for three `fields`.
    """

    kind: type
    fields: tuple[str, ...]


class Probes(NamedTuple):
    """Branch counters. The runtime function `visit` gets a probe's number and how much to add to it."""

    visit: Callable[[int, int], None]
    limit: int


class _NoValues:
    """The interned class of an application that has none."""


def _are_same(one: object, other: object) -> bool:
    return one == other and repr(one) == repr(other)


@dataclass(frozen=True, kw_only=True)
class Extension:
    """The defaults compile plain Python."""

    interned: InternedClass = InternedClass(_NoValues, ())  # noqa: RUF009
    # Whether no program can tell two values apart. Unlike `==`, it must distinguish 1 from True.
    are_same: Callable[[object, object], bool] = _are_same

    # Functions of `package` are compiled without checks for mutation and without instrumentation.
    package: str = "cardproof.jit"
    # Functions of `runtime` are low-level code, like those of `jit.runtime`.
    runtime: str = "cardproof.jit.runtime"
    # The end of the globals, if the application has reserved more with `layout.GlobalAllocator`.
    globals_end: int = at.GLOBALS_END

    # Implementations that are inlined in place of a function, as in `stdlib.builtins.OVERLOADS`.
    overloads: Mapping[object, tuple[_Function, ...]] = field(default_factory=dict)
    # Gives the function to compile in place of a callable, which is usually the callable itself.
    stand_in: Callable[[object], object] = lambda function: function
    # These are called during compilation, and their arguments must be constants.
    constant_functions: Collection[_Function] = ()
    # Whether classes of `package` have their own special methods. User code is examined for this.
    has_special_methods: bool = False
    # Python calls these, once for each distinct list of arguments.
    pure_functions: Collection[_Function] = ()
    # Functions of a condition and a message. Compiled code does not format the message.
    assertions: Collection[_Function] = ()

    # Runs `function(*arguments)` in Python for compiled code, which bails out if that raises one of `errors`.
    call: _Function = lambda function, *arguments: function(*arguments)
    errors: tuple[type[Exception], ...] = (Exception,)

    # Gets a name that identifies some machine code, and a function that makes it. It may keep a copy on disk.
    cached: Callable[[str, Callable[[], bytes]], bytes] = lambda name, make: make()

    # Runtime functions that instrument user code. `on_branch` gets the address of the branch's own word.
    on_branch: Callable[[Address[int]], None] | None = None
    probes: Probes | None = None
