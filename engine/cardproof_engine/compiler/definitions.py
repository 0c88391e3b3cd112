"""What is recorded about a kernel when it is defined, to be compiled later."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from types import FunctionType, ModuleType

from numba.core.typing import Signature

from cardproof_engine import cache

_ENGINE = "cardproof_engine."
_serials = count()


@dataclass(frozen=True, eq=False)
class Definition:
    name: str  # unique in this process, and the same in every process if `is_cached`
    function: Callable[..., object]
    signature: Signature
    is_cached: bool
    is_inlined: bool
    releases_gil: bool


DEFINITIONS: dict[str, Definition] = {}


def define(
    function: Callable[..., object], signature: Signature, is_inlined: bool, releases_gil: bool
) -> Definition:
    """Only what the engine's sources determine is cached: not a test's kernel, nor one from a reload."""
    cache.folder()  # named for the sources as they are now, not as they may be at the first call
    name = f"{function.__module__}.{function.__qualname__}"
    known = _snapshot(function.__globals__, function.__code__.co_names)
    is_original = name.startswith(_ENGINE) and name not in DEFINITIONS
    is_cached = is_original and all(each.is_cached for each in _callees(known))
    name = name if is_cached else f"{name}.{next(_serials)}"
    frozen = FunctionType(function.__code__, known, closure=function.__closure__)
    frozen.__module__ = function.__module__
    DEFINITIONS[name] = Definition(name, frozen, signature, is_cached, is_inlined, releases_gil)
    return DEFINITIONS[name]


def _snapshot(namespace: dict[str, object], names: tuple[str, ...]) -> dict[str, object]:
    """The globals that some code may read. A later monkeypatch must not find its way into the cache."""
    known = {name: namespace[name] for name in names if name in namespace}
    for name, value in known.items():
        if isinstance(value, ModuleType) and value.__name__.startswith(_ENGINE):
            known[name] = twin = ModuleType(value.__name__)
            vars(twin).update(_snapshot(vars(value), tuple(each for each in names if each != name)))
    return known


def _callees(known: dict[str, object]) -> Iterator[Definition]:
    for value in known.values():
        if isinstance(value, ModuleType):
            yield from _callees(vars(value)) if value.__name__.startswith(_ENGINE) else ()
        elif isinstance(definition := getattr(value, "definition", None), Definition):
            yield definition
