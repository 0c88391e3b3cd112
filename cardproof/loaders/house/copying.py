"""A private copy of some packages, whose functions can be replaced while the originals stay as they are."""

import builtins
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace

from cardproof.core.rule_hooks import Replacement


class PrivateCopy:
    """Its modules import each other, with their own classes and caches, and share all other modules."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._prefixes = tuple(f"{package}." for package in packages)
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}

    def load(self, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        package = self.load(parent) if self._has(parent) else None
        if name not in self._modules:
            found = find_spec(name)
            assert found, name
            code = SourceFileLoader(name, str(found.origin)).get_code(name)  # pytest's loader gives none
            assert code, name
            # Under its own name it would pickle as the original, and a worker would play the usual rules.
            self._modules[name] = module = ModuleType(f"house:{name}")
            vars(module).update(__builtins__=self._builtins, __file__=found.origin)
            sys.modules[module.__name__] = module  # dataclasses look for it there
            try:
                exec(code, vars(module))
            finally:
                del sys.modules[module.__name__]
            if package:
                setattr(package, last, module)
        return self._modules[name]

    def replace(self, replacements: Iterable[Replacement], but_in: str) -> None:
        """Wherever a module or a class names the old value. The module `but_in` keeps it, to fall back on."""
        pairs = list(replacements)  # which keeps the old values, and so their ids, alive
        new = {id(old): value for old, value in pairs}
        for module in self._modules.values():
            if module.__name__ != but_in:
                values = vars(module).values()
                classes = [v for v in values if isinstance(v, type) and v.__module__ == module.__name__]
                for home in (module, *classes):
                    for name, value in list(vars(home).items()):
                        if id(value) in new:
                            setattr(home, name, new[id(value)])

    def _has(self, name: str) -> bool:
        return f"{name}.".startswith(self._prefixes)

    def _import(
        self,
        name: str,
        outer: Mapping[str, object] | None = None,
        inner: Mapping[str, object] | None = None,
        wanted: Sequence[str] | None = None,
        level: int = 0,
    ) -> object:
        """`from cardproof_spec import tichu` takes a private module out of a shared one."""
        is_private = self._has(name)
        if not is_private and not any(self._has(f"{name}.{each}") for each in wanted or ()):
            return __import__(name, outer, inner, wanted or (), level)
        assert wanted, f"a game's modules are imported by `from {name} import ...`"
        home = self.load(name) if is_private else __import__(name, outer, inner, wanted)

        def find(each: str) -> object:
            is_module = self._has(f"{name}.{each}") and not (is_private and hasattr(home, each))
            return self.load(f"{name}.{each}") if is_module else getattr(home, each)

        return SimpleNamespace(**{each: find(each) for each in wanted})
