"""Finding and running a user's game or question: a file that they name, or a package's entry point."""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from cardproof.own.calls import Caller
from cardproof.own.imports import Execute, ModuleText, UserModules, execute, nodes_in, read_source
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within

ENTRY_POINTS = "cardproof.games"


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
    inputs: tuple[str, ...] = ()  # digests of the data that it may read

    def load(self) -> Loaded:
        """Its one module in this process."""
        if self not in _loaded:
            _loaded[self] = self.run()
        return _loaded[self]

    def run(self, is_timed: bool = True, how: Execute = execute) -> Loaded:
        """A new module, and a caller for its functions."""
        if self.text is None:
            return _import(self, how)
        module = ModuleType(f"cardproof_game_{hashlib.sha256(repr((self, how)).encode()).hexdigest()[:12]}")
        module.__file__ = self.file
        sys.modules[module.__name__] = module  # dataclasses look for it there
        modules = UserModules(str(Path(self.file).resolve().parent), self.helpers, run=how)
        call = Caller(self.file, is_timed, modules, self.text)
        modules.read_imports(self.text)
        call(how, self.text, self.file, vars(module))
        modules.read_imports(self.text)  # it may have added to sys.path
        return Loaded(module, call)

    def digest(self) -> str:
        """Of all the user's code, and the data that it names. For a lone file, it is that of the text."""
        texts = [*filter(None, [self.text]), *(each.text for each in self.helpers), *self.inputs]
        return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()


_loaded: dict[Source, Loaded] = {}


def with_helpers(source: Source) -> Source:
    """Runs it to see what it imports, unless it has been run and no file has changed since."""
    for known in _loaded:
        if replace(known, helpers=(), inputs=()) == source and _is_current(known):
            return known
    loaded = source.run()
    whole = replace(source, helpers=tuple(sorted(loaded.call.modules.texts.values())))
    _loaded[whole := replace(whole, inputs=tuple(_inputs_of(whole)))] = loaded
    return whole


def _is_current(source: Source) -> bool:
    try:
        is_same = all(read_source(each.file) == each.text for each in source.helpers)
    except BadInput:
        return False
    return is_same and source.inputs == tuple(_inputs_of(source))


def _inputs_of(source: Source) -> Iterator[str]:
    """The files and environment variables whose names stand in the code."""
    texts = {source.file: source.text or "", **{each.file: each.text for each in source.helpers}}
    for file, text in texts.items():
        constants = (node.value for node in nodes_in(text) if isinstance(node, ast.Constant))
        names = sorted({each for each in constants if isinstance(each, str)})
        if re.search(r"\b(environ|getenv)\b", text):
            settings = (f"{name}={os.environ[name]}" for name in names if name in os.environ)
            yield from (hashlib.sha256(os.fsencode(each)).hexdigest() for each in settings)
        if re.search(r"\b(open|read_\w+|load\w*|run_path|spec_from_file_location)\(", text):
            for path in (folder / name for name in names for folder in (Path(file).parent, Path())):
                with suppress(OSError, ValueError):
                    if path.is_file():
                        with path.open("rb") as data:
                            yield hashlib.file_digest(data, "sha256").hexdigest()


def is_path(name: str) -> bool:
    return name.strip().lower().endswith(".py") or "/" in name or "\\" in name


def name_of_file(file: str) -> str:
    return re.sub(r"[\W_]+", "-", Path(file).stem.lower()).strip("-") or "game"


def file_source(file: str) -> Source:
    """Of the file alone."""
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
