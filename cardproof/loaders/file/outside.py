"""What a game's file keeps outside its states: constants, variables and sources of randomness."""

import ast
import random
import re
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from gc import get_referents
from types import ModuleType
from typing import Any

from cardproof.loaders.file.calls import Caller
from cardproof.loaders.file.identity import Reader, are_alike, key_of
from cardproof.loaders.file.imports import imported_by, nodes_in

_WITHOUT_CHANCE = {
    *("__future__", "abc", "bisect", "cardproof", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "re", "string", "types", "typing"),
}
_CACHED = type(cache(len))
_MOST_CACHED = 5000  # checked results to keep cached, since each check goes through all of them
_WAYS_OUT = {"__import__", "eval", "exec", "globals", "id", "input", "open"}


class Outside:
    """A snapshot taken just after the file was loaded."""

    def __init__(self, module: object, call: Caller) -> None:
        self._module, self._helpers, self._call = module, call.modules.loaded, call
        call.modules.on_load = self._note_module
        self.constants: dict[int, object] = {}
        self._keys = self._read(self.constants)
        held, code = [value for _, value in self.named()], "\n".join(call.texts().values())
        nodes = [node for text in call.texts().values() for node in nodes_in(text)]
        self.names = {node.id for node in nodes if isinstance(node, ast.Name)}  # all that its code uses
        packages = {name.partition(".")[0] for name in imported_by(nodes)}
        # Whether all that it can reach is its own code, and libraries that are known to be pure.
        self.is_self_contained = (
            bool(nodes)
            and packages <= {"", *_WITHOUT_CHANCE, *call.modules.loaded}
            and self.names.isdisjoint(_WAYS_OUT)
        )
        # Whether the game has any source of randomness, or could secretly count its calls.
        self.may_vary = not self.is_self_contained or any(isinstance(value, Iterator) for value in held)
        # Whether it uses a way around `frozen=True`, or imports something that might.
        self.may_thaw = self.may_vary or bool(re.search(r"__(set|del)attr__|__set__|__dict__|\bvars\b", code))
        self._dice: list[Callable[[], object]] = [random.getstate]
        self._dice += [die.getstate for die in self.constants.values() if isinstance(die, random.Random)]
        if "numpy" in packages or any(_package_of(value) == "numpy" for value in held):
            self._dice.append(_numpys_state)

    def _note_module(self, name: str) -> None:
        """Records a module that is imported inside a function."""
        self._keys |= self._read(self.constants, f"{name}.")

    def rng_state(self) -> list[object]:
        """The state of the random generators. It changes whenever a random number is drawn."""
        return [state() for state in self._dice]

    def changed(self) -> str | None:
        """The name of a variable that play has changed."""
        now = self._read({})
        return next((n for n in self._keys | now if not are_alike(self._keys.get(n), now.get(n))), None)

    def changed_cache(self) -> str | None:
        """The name of a cached function, one of whose results play has changed."""
        cached = ((name, value) for name, value in self.named() if isinstance(value, _CACHED))
        return next((name for name, function in cached if self._call(_has_changed_result, function)), None)

    def _read(self, met: dict[int, object], prefix: str = "") -> dict[str, Hashable]:
        keys: dict[str, Hashable] = {}
        for name, value in (pair for pair in self.named() if pair[0].startswith(prefix)):
            reader = Reader()
            try:
                key = reader.key(value)
            except Exception:  # such as a logger or an iterator, which no state can hold either
                continue
            met.update({number: found for number, (found, _) in reader.met.items()})
            if not reader.opaque:
                keys[name] = key
        return keys

    def named(self) -> Iterator[tuple[str, object]]:
        """The variables of the file, of the user's modules that it imports, and of their classes."""
        modules = {"": self._module, **{f"{name}.": module for name, module in self._helpers.items()}}
        homes = {_module_of(module) for module in modules.values()}
        waiting, seen = list(modules.items()), set[int]()
        for prefix, space in waiting:
            for name, value in list(getattr(space, "__dict__", {}).items()):
                if name.startswith("__") or (name[0] == name[-1] == "_" and len(name) > 1):  # an enum's own
                    continue
                yield prefix + name, value
                if isinstance(value, type | Enum) and _module_of(value) in homes and id(value) not in seen:
                    seen.add(id(value))
                    waiting.append((f"{prefix}{name}.", value))


def _has_changed_result(function: Any) -> bool:
    """Only the garbage collector can list what a cache holds."""
    size, is_typed = function.cache_info().currsize, function.cache_parameters()["typed"]
    tables = [each for each in get_referents(function) if type(each) is dict and each is not vars(function)]
    for key in list(tables[-1]):
        # A key has the arguments, a mark and each keyword with its value, and perhaps the types of all.
        given = list(key) if type(key) is tuple else [key]
        mark = next((place for place, each in enumerate(given) if type(each) is object), len(given))
        if is_typed and type(key) is tuple:
            del given[
                len(given) // 2 if mark == len(given) else mark + 1 + (len(given) - 2 * mark - 1) // 3 * 2 :
            ]
        arguments, keywords = given[:mark], dict(zip(given[mark + 1 :: 2], given[mark + 2 :: 2], strict=True))
        reader = Reader()
        with suppress(TypeError):  # such as an iterator, which other laws report
            kept = reader.key(function(*arguments, **keywords))
            if reader.met and not are_alike(kept, key_of(function.__wrapped__(*arguments, **keywords))):
                return True
    if size > _MOST_CACHED:
        function.cache_clear()
    return False


def _module_of(value: object) -> str:
    return value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def _package_of(value: object) -> str:
    return _module_of(value).partition(".")[0]


def _numpys_state() -> object:
    loaded = sys.modules.get("numpy.random")
    return loaded and key_of(loaded.get_state())
