"""What a game's file keeps outside its states: constants, variables, and sources of chance."""

import ast
import random
import re
import sys
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from types import ModuleType

from cardproof.own.calls import Caller
from cardproof.own.identity import Reader, are_alike, key_of
from cardproof.own.imports import imported_by, nodes_in

_WITHOUT_CHANCE = {
    *("__future__", "abc", "bisect", "cardproof", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "re", "string", "types", "typing"),
}
_WAYS_OUT = {"__import__", "eval", "exec", "globals", "id", "input", "open"}


class Outside:
    """As the file left things when it was loaded."""

    def __init__(self, module: object, call: Caller) -> None:
        self._module, self._helpers = module, call.modules.loaded
        self._early = set(self._helpers)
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
        # Whether the game has anything to draw chance from, or to count its calls with unseen.
        self.may_vary = not self.is_self_contained or any(isinstance(value, Iterator) for value in held)
        # Whether it names a way round `frozen=True`, or imports something that might take one.
        self.may_thaw = self.may_vary or bool(re.search(r"__(set|del)attr__|__set__|__dict__|\bvars\b", code))
        self._dice: list[Callable[[], object]] = [random.getstate]
        self._dice += [die.getstate for die in self.constants.values() if isinstance(die, random.Random)]
        if "numpy" in packages or any(_package_of(value) == "numpy" for value in held):
            self._dice.append(_numpys_state)

    def luck(self) -> list[object]:
        """Differs from one call to the next if a random number was drawn between them."""
        return [state() for state in self._dice]

    def changed(self) -> str | None:
        """The name of a variable that play has changed."""
        now = self._read({})
        late = tuple(f"{name}." for name in self._helpers.keys() - self._early)  # imported within a function
        self._keys |= {name: key for name, key in now.items() if name.startswith(late)}
        self._early.update(self._helpers)
        return next((n for n in self._keys | now if not are_alike(self._keys.get(n), now.get(n))), None)

    def _read(self, met: dict[int, object]) -> dict[str, Hashable]:
        keys: dict[str, Hashable] = {}
        for name, value in self.named():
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


def _module_of(value: object) -> str:
    return value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def _package_of(value: object) -> str:
    return _module_of(value).partition(".")[0]


def _numpys_state() -> object:
    loaded = sys.modules.get("numpy.random")
    return loaded and key_of(loaded.get_state())
