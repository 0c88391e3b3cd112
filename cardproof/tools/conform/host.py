"""Serves a Python object over JSON lines, for `conform --python FILE[:NAME]`."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

from cardproof.tools.conform.connections import answer_of


def load(target: str) -> object:
    """A module or file is itself the engine, unless it names one. A class is called with no arguments."""
    source, _, name = target.partition(":")
    if source.endswith(".py") or Path(source).is_file():
        if not Path(source).is_file():
            sys.exit(f"there is no file {source}")
        sys.path.insert(0, str(Path(source).resolve().parent))
        found = importlib.util.spec_from_file_location(Path(source).stem, source)
        if not found or not found.loader:
            sys.exit(f"{source} is not a Python file")
        module = importlib.util.module_from_spec(found)
        sys.modules.setdefault(found.name, module)
        found.loader.exec_module(module)
    else:
        module = importlib.import_module(source)
    if name and not hasattr(module, name):
        sys.exit(f"{source} has no {name}")
    engine = getattr(module, name) if name else module
    return engine() if isinstance(engine, type) else engine


def serve(target: str) -> None:
    with os.fdopen(os.dup(1), "w") as replies:
        os.dup2(2, 1)  # the engine's prints must not be mistaken for replies
        engine = load(target)
        for line in sys.stdin:
            replies.write(answer_of(engine, line) + "\n")
            replies.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
