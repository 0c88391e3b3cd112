"""The adapters that `conform --init` writes."""

from importlib.resources import files
from pathlib import Path
from string import Template

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.conformance import Conformance
from cardproof_spec.errors import BadInput

_LANGUAGES = {
    ".py": ("python3", "python"),
    ".java": ("java", "java"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), ("node", "javascript")),
}


def starter(conformance: Conformance[R, S, M], path: Path) -> tuple[str, list[str]]:
    """Its text, and the command that runs it."""
    if path.suffix.lower() not in _LANGUAGES:
        raise BadInput(f"there are starters for .py, .js and .java files, and {path} is not")
    program, language = _LANGUAGES[path.suffix.lower()]
    lines = (files(__name__) / f"{language}.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    # A line that ends in `@word` is only for the games that have this level or convention.
    has = {*conformance.levels, *(name for name, _ in conformance.conventions.options)}
    parts = [line.rstrip("\n").partition("@") for line in lines]
    kept = "".join(f"{text.rstrip()}\n" for text, _, needs in parts if not needs or needs in has)
    levels = ", ".join(f'"{level}"' for level in conformance.levels)
    name = "".join(c for c in conformance.spec.NAME if c.isalnum() or c in "-_")
    return Template(kept).safe_substitute(game=name, levels=levels), [program, str(path)]
