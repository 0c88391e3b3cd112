"""Importing the user's own modules from the source text that was first read.

This way an edit cannot affect a run in progress, workers do not need the files, and two games can each have a
module with the same name.
"""

import ast
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from cardproof.base.files import LONGEST_DOCUMENT, reason
from cardproof_spec.errors import BadInput

_OURS = {"cardproof", "cardproof_spec", "cardproof_engine", "cardproof_proofs"}
_COMPUTED_IMPORTS = ("import_module", "__import__")

Execute = Callable[[str, str, dict[str, object]], None]  # given the text, the file and the namespace


class ModuleText(NamedTuple):
    name: str
    file: str
    text: str


def read_source(file: str | Path) -> str:
    """Decodes a source file as Python does."""
    try:
        with open(file, "rb") as stream:
            data = stream.read(LONGEST_DOCUMENT + 1)
        if len(data) > LONGEST_DOCUMENT:
            raise BadInput(f"{file}: it is longer than the limit of {LONGEST_DOCUMENT:,} bytes")
        return decode_source(data)
    except OSError as error:
        raise BadInput(f"cannot read {file}: {reason(error)}") from None
    except (SyntaxError, UnicodeError, LookupError) as error:
        line = f", line {data.count(10, 0, error.start) + 1}" if isinstance(error, UnicodeDecodeError) else ""
        advice = "save it as UTF-8, or name its encoding in a first line such as `# coding: cp1252`"
        raise BadInput(f"{file}{line}: Python cannot decode it ({error}); {advice}") from None


def execute(text: str, file: str, namespace: dict[str, object]) -> None:
    exec(compile(text, file, "exec", dont_inherit=True), namespace)


def nodes_in(text: str) -> list[ast.AST]:
    """Yields nothing for a syntax error, which is reported when the text is run."""
    try:
        return list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def imported_by(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Every name that may refer to a module. Relative names keep their leading dots."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (parent + alias.name for alias in node.names)


class UserModules(Loader):
    """The modules in `folder` or `package`, and any others that are neither standard nor installed.

    They are in `sys.modules` only between `enter` and `leave`.
    """

    def __init__(
        self, folder: str | None, known: Iterable[ModuleText] = (), package: str = "", run: Execute = execute
    ) -> None:
        self._folder, self._package, self._run = folder, package, run
        self.texts = {module.name: module for module in known}
        self.loaded: dict[str, ModuleType] = {}
        self.on_load: Callable[[str], None] = lambda name: None
        self._namespaces: dict[str, list[str]] = {}  # folders of modules with no __init__.py
        sys.path_importer_cache.pop(folder or "", None)  # its list of the files may be stale

    def enter(self) -> "_Outer":
        outer = _active.modules, {name: sys.modules.pop(name, None) for name in self._names()}
        sys.modules.update(self.loaded)
        _active.modules = self
        return outer

    def leave(self, outer: "_Outer") -> None:
        _active.modules, hidden = outer
        for name in self._names():
            if module := sys.modules.pop(name, None):
                self.loaded[name] = module
            if module := hidden.get(name):
                sys.modules[name] = module

    def _names(self) -> list[str]:
        return [*self.texts, *self._namespaces]

    def read_imports(self, text: str) -> None:
        """Reads all imports up front, recursively, since one inside a function may run much later."""
        waiting = [("", text), *map(_package_and_text, self.texts.values())]
        for package, code in waiting:
            known, names = set(self.texts), list(imported_by(nodes_in(code)))
            if self._folder and any(word in code for word in _COMPUTED_IMPORTS):
                names += [file.stem for file in Path(self._folder).glob("*.py")]
            for name in names:
                if package.count(".") + bool(package) >= len(name) - len(name.lstrip(".")):
                    self._read_with_parents(resolve_name(name, package))
            waiting += [_package_and_text(each) for name, each in self.texts.items() if name not in known]

    def _read_with_parents(self, name: str) -> None:
        parts, path = name.split("."), None
        for length in range(1, len(parts) + 1):
            try:
                found = self.find(".".join(parts[:length]), path)
            except BadInput:  # which matters only if it is imported
                return
            if not (found and found.submodule_search_locations):
                return
            path = found.submodule_search_locations

    def find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name not in self.texts and name not in self._namespaces:
            self._look_for(name, path)
        if module := self.texts.get(name):
            folders = [str(Path(module.file).parent)] if _is_package(module) else None
            return spec_from_file_location(name, module.file, loader=self, submodule_search_locations=folders)
        if name not in self._namespaces:
            return None
        found = ModuleSpec(name, None)
        found.submodule_search_locations = self._namespaces[name]
        return found

    def _look_for(self, name: str, path: Sequence[str] | None) -> None:
        top, parent = name.partition(".")[0], name.rpartition(".")[0]
        if top in sys.stdlib_module_names or top in _OURS or (parent and parent not in self._names()):
            return
        finders = map(pkgutil.get_importer, path or filter(None, [self._folder]))
        found = next(filter(None, (finder.find_spec(name) for finder in finders if finder)), None)
        if not parent and not (found and found.loader) and (elsewhere := _on_the_path(name)):
            place = elsewhere.origin or next(iter(elsewhere.submodule_search_locations or ()), "")
            is_installed = any(part.endswith("-packages") for part in Path(place).parts)
            if is_installed and name != self._package:
                return
            found = elsewhere
        if found and isinstance(found.loader, SourceFileLoader) and found.origin:
            self.texts[name] = ModuleText(name, found.origin, read_source(found.origin))
        elif (found and not found.origin) or any(other.startswith(f"{name}.") for other in self.texts):
            self._namespaces[name] = list((found and found.submodule_search_locations) or ())

    def exec_module(self, module: ModuleType) -> None:
        source = self.texts[module.__name__]
        self._run(source.text, source.file, vars(module))
        self.loaded[source.name] = module
        self.on_load(source.name)

    def last_resort(self, name: str) -> ModuleSpec | None:
        """Finds a neighbouring module that is not Python source, such as an extension."""
        finder = pkgutil.get_importer(self._folder) if self._folder and "." not in name else None
        found = finder.find_spec(name) if finder else None
        return found if found and found.loader and name not in sys.stdlib_module_names else None


_Outer = tuple[UserModules | None, dict[str, ModuleType | None]]


def is_users(name: str) -> bool:
    """Whether it is the name of a module of the game that is running."""
    return _active.modules is not None and name in _active.modules.texts


def _is_package(module: ModuleText) -> bool:
    return Path(module.file).name == "__init__.py"


def _package_and_text(module: ModuleText) -> tuple[str, str]:
    return module.name if _is_package(module) else module.name.rpartition(".")[0], module.text


def _on_the_path(name: str) -> ModuleSpec | None:
    others = (finder for finder in sys.meta_path if not isinstance(finder, _Finder))
    return next(filter(None, (finder.find_spec(name, None) for finder in others)), None)


class _Active(threading.local):
    modules: UserModules | None = None


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        modules = _active.modules
        return (modules.find(name, path) or modules.last_resort(name)) if modules else None


_active = _Active()
sys.meta_path.insert(0, _Finder())
