"""What a game's file keeps outside its states: constants, variables, and sources of chance."""

import ast
import random
import re
import sys
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from types import ModuleType

from cardproof.own.identity import Reader, are_alike, key_of

_WITHOUT_CHANCE = {
    *("__future__", "abc", "bisect", "cardproof", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "re", "string", "types", "typing"),
}


class Outside:
    """As the file left things when it was loaded. `is_theirs` says which files are the game's."""

    def __init__(self, module: object, code: str, is_theirs: Callable[[str], bool]) -> None:
        self._module, self._is_theirs = module, is_theirs
        self.constants: dict[int, object] = {}
        self._keys = self._read(self.constants)
        held = [value for _, value in self._named()]
        # Whether the game has anything to draw chance from, or to count its calls with unseen.
        self.may_vary = not _imports_no_chance(code) or any(isinstance(value, Iterator) for value in held)
        # Whether it names a way round `frozen=True`, or imports something that might take one.
        self.may_thaw = self.may_vary or bool(re.search(r"__(set|del)attr__|__set__|__dict__|\bvars\b", code))
        self._dice: list[Callable[[], object]] = [random.getstate]
        self._dice += [die.getstate for die in self.constants.values() if isinstance(die, random.Random)]
        if any(_package_of(value) == "numpy" for value in held):
            self._dice.append(_numpys_state)

    def luck(self) -> list[object]:
        """Differs from one call to the next if a random number was drawn between them."""
        return [state() for state in self._dice]

    def changed(self) -> str | None:
        """The name of a variable that play has changed."""
        now = self._read({})
        return next((n for n in self._keys | now if not are_alike(self._keys.get(n), now.get(n))), None)

    def _read(self, met: dict[int, object]) -> dict[str, Hashable]:
        keys: dict[str, Hashable] = {}
        for name, value in self._named():
            reader = Reader()
            try:
                key = reader.key(value)
            except Exception:  # such as a logger or an iterator, which no state can hold either
                continue
            met.update({number: found for number, (found, _) in reader.met.items()})
            if not reader.opaque:
                keys[name] = key
        return keys

    def _named(self) -> Iterator[tuple[str, object]]:
        """The variables of the file, of the neighbours that it imports, and of their classes."""
        waiting, seen = [("", self._module)], {id(self._module)}
        for prefix, space in waiting:
            for name, value in list(getattr(space, "__dict__", {}).items()):
                if name.startswith("__"):
                    continue
                yield prefix + name, value
                home = value if isinstance(value, ModuleType) else sys.modules.get(_module_of(value))
                if not self._is_theirs(getattr(home, "__file__", None) or ""):
                    continue
                spaces: list[tuple[str, object]] = [(f"{getattr(home, '__name__', '')}.", home)]
                if isinstance(value, type) and not issubclass(value, Enum):
                    spaces.append((f"{prefix}{name}.", value))
                waiting += [pair for pair in spaces if id(pair[1]) not in seen]
                seen.update(id(inner) for _, inner in spaces)


def _imports_no_chance(code: str) -> bool:
    imported = set()
    try:
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add("" if node.level else node.module or "")
    except (SyntaxError, ValueError, RecursionError):
        return False
    return bool(imported) and {name.partition(".")[0] for name in imported} <= _WITHOUT_CHANCE


def _module_of(value: object) -> str:
    return value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def _package_of(value: object) -> str:
    return _module_of(value).partition(".")[0]


def _numpys_state() -> object:
    loaded = sys.modules.get("numpy.random")
    return loaded and key_of(loaded.get_state())
