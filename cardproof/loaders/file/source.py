"""Finding and running a user's game or question: a file that they name, or a package's entry point."""

import ast
import builtins
import hashlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from traceback import walk_stack
from types import ModuleType
from typing import NamedTuple

from cardproof.loaders.file.calls import Caller
from cardproof.loaders.file.imports import (
    Execute,
    ModuleText,
    UserModules,
    execute,
    is_users,
    nodes_in,
    read_source,
)
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within

ENTRY_POINTS = "cardproof.games"
_MODULE = "cardproof_game_"  # the prefix of a file's module name


class Loaded(NamedTuple):
    module: object
    call: Caller


@dataclass(frozen=True)
class Source:
    """All that another process needs to load the same game. `text` is None for an installed one."""

    name: str
    file: str = ""
    text: str | None = None
    helpers: tuple[ModuleText, ...] = ()  # the user's own modules that it imports
    opened: tuple[str, ...] = ()  # the files that it read while it was run
    inputs: tuple[str, ...] = ()  # digests of those, and of other data that it names

    def load(self) -> Loaded:
        """The module, loaded once per process."""
        if self not in _loaded:
            _loaded[self] = self.run()
        return _loaded[self]

    def run(self, is_timed: bool = True, how: Execute = execute) -> Loaded:
        """A new module, and a caller for its functions."""
        if self.text is None:
            return _import(self, how)
        module = ModuleType(f"{_MODULE}{hashlib.sha256(repr((self, how)).encode()).hexdigest()[:12]}")
        module.__file__ = self.file
        sys.modules[module.__name__] = module  # dataclasses look for it there
        modules = UserModules(str(Path(self.file).resolve().parent), self.helpers, run=how)
        call = Caller(self.file, is_timed, modules, self.text)
        modules.read_imports(self.text)
        call(how, self.text, self.file, vars(module))
        modules.read_imports(self.text)  # it may have added to sys.path
        return Loaded(module, call)

    def digest(self) -> str:
        """A hash of the user's code and the data that it names. For a single file, the hash of its text."""
        texts = [*filter(None, [self.text]), *(each.text for each in self.helpers), *self.inputs]
        return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()


_loaded: dict[Source, Loaded] = {}


def with_helpers(source: Source) -> Source:
    """Runs the file to find its imports, unless it has already run and no file has changed since."""
    for known in _loaded:
        if replace(known, helpers=(), opened=(), inputs=()) == source and _is_current(known):
            return known
    with _noting_reads() as opened:
        loaded = source.run()
    helpers = tuple(sorted(loaded.call.modules.texts.values()))
    whole = replace(source, helpers=helpers, opened=tuple(opened))
    _loaded[whole := replace(whole, inputs=tuple(_inputs_of(whole)))] = loaded
    return whole


@contextmanager
def _noting_reads() -> Iterator[list[str]]:
    """Records the files that the user's code reads. An audit hook could not be removed afterwards."""
    usual: Callable[..., object] = io.open
    opened: list[str] = []

    def noting(file: object, mode: str = "r", *arguments: object, **keywords: object) -> object:
        stream = usual(file, mode, *arguments, **keywords)
        callers = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1)))
        caller = next((name for name in callers if name.partition(".")[0] not in sys.stdlib_module_names), "")
        is_theirs = caller.startswith(_MODULE) or is_users(caller)
        if is_theirs and set(mode) <= set("rbt") and isinstance(file, str | os.PathLike):
            opened.append(os.path.abspath(file))
        return stream

    vars(builtins)["open"] = vars(io)["open"] = noting
    try:
        yield opened
    finally:
        vars(builtins)["open"] = vars(io)["open"] = usual


def _is_current(source: Source) -> bool:
    try:
        is_same = all(read_source(each.file) == each.text for each in source.helpers)
    except BadInput:
        return False
    return is_same and source.inputs == tuple(_inputs_of(source))


def _inputs_of(source: Source) -> Iterator[str]:
    """Digests of the opened files, and of the files and environment variables that the code names."""
    paths = list(map(Path, source.opened))
    texts = {source.file: source.text or "", **{each.file: each.text for each in source.helpers}}
    for file, text in texts.items():
        constants = (node.value for node in nodes_in(text) if isinstance(node, ast.Constant))
        names = sorted({each for each in constants if isinstance(each, str)})
        if re.search(r"\b(environ|getenv)\b", text):
            settings = (f"{name}={os.environ[name]}" for name in names if name in os.environ)
            yield from (hashlib.sha256(os.fsencode(each)).hexdigest() for each in settings)
        if re.search(r"\b(open|read_\w+|load\w*|run_path|spec_from_file_location)\(", text):
            paths += [folder / name for name in names for folder in (Path(file).parent, Path())]
    for path in paths:
        with suppress(OSError, ValueError):
            if path.is_file():
                with path.open("rb") as data:
                    yield hashlib.file_digest(data, "sha256").hexdigest()


def is_path(name: str) -> bool:
    return name.strip().lower().endswith(".py") or "/" in name or "\\" in name


def name_of_file(file: str) -> str:
    return re.sub(r"[\W_]+", "-", Path(file).stem.lower()).strip("-") or "game"


def file_source(file: str) -> Source:
    """The source of the file alone, without its imports."""
    path = Path(os.path.expanduser(file if os.path.exists(file) else file.strip()))
    return Source(name_of_file(str(path)), str(path), read_source(path))


def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def _import(source: Source, how: Execute) -> Loaded:
    point = installed().get(source.name)
    if point is None:
        raise BadInput(f"no package installed here adds the game {source.name}")
    modules = UserModules(None, source.helpers, point.module.partition(".")[0], how)
    modules.read_imports(f"import {point.module}")
    with within(f"the game {source.name}, installed as {point.value}"):
        found = Caller(point.module, modules=modules)(find_spec, point.module)
        call = Caller((found and found.origin) or point.module, modules=modules)
        return Loaded(call(point.load), call)
