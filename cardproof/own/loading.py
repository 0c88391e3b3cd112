"""Finding and running a user's game or question: a file that they name, or a package's entry point."""

import hashlib
import os
import re
import sys
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from cardproof.base.files import document
from cardproof.own.calls import Caller
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within

ENTRY_POINTS = "cardproof.games"


@dataclass(frozen=True)
class Source:
    """All that another process needs to load the same game. `text` is None for an installed one."""

    name: str
    file: str = ""
    text: str | None = None

    def run(self, is_timed: bool = True) -> tuple[object, Caller]:
        """The game's module, and a caller for its functions."""
        if self.text is None:
            return _import(self.name)
        module = ModuleType(f"cardproof_game_{hashlib.sha256(repr(self).encode()).hexdigest()[:12]}")
        module.__file__ = self.file
        sys.modules[module.__name__] = module  # dataclasses look for it there
        call, folder = Caller(self.file, is_timed), str(Path(self.file).resolve().parent)
        sys.path.append(folder)  # it may import its neighbours
        try:
            call(exec, call(compile, self.text, self.file, "exec"), vars(module))
        finally:
            sys.path.remove(folder)
        return module, call


def is_path(name: str) -> bool:
    return name.strip().lower().endswith(".py") or "/" in name or "\\" in name


def name_of_file(file: str) -> str:
    return re.sub(r"[\W_]+", "-", Path(file).stem.lower()).strip("-") or "game"


def file_source(file: str) -> Source:
    path = Path(os.path.expanduser(file if os.path.exists(file) else file.strip()))
    with document(path) as text:
        return Source(name_of_file(str(path)), str(path), text)


def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def _import(name: str) -> tuple[object, Caller]:
    point = installed().get(name)
    if point is None:
        raise BadInput(f"no package installed here adds the game {name}")
    with within(f"the game {name}, installed as {point.value}"):
        found = Caller(point.module)(find_spec, point.module)
        call = Caller((found and found.origin) or point.module)
        return call(point.load), call
