"""The spec's own source for a rule, read from the installed package."""

import ast
import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import cardproof_spec
from cardproof_spec.errors import Rulebook

_ROOT = Path(cardproof_spec.__file__).parent


@dataclass(frozen=True)
class Excerpt:
    file: str
    line: int
    source: str

    @property
    def html(self) -> Markup:
        return Markup(highlight(self.source, PythonLexer(), HtmlFormatter(nowrap=True)))


def excerpts(rule: Rulebook, named: Sequence[str]) -> list[Excerpt]:
    """The definitions named, and then every other that cites the rule."""
    found = _definitions(Path(inspect.getfile(type(rule))).parent)
    citing = [name for name, excerpt in found.items() if re.search(rf"\bRule\.{rule.name}\b", excerpt.source)]
    return [found[name] for name in dict.fromkeys([*named, *citing])]


@cache
def _definitions(folder: Path) -> Mapping[str, Excerpt]:
    """The functions and constants that games share, and the game's own, by `module.name`."""
    found = {}
    for path in (*sorted(_ROOT.glob("*.py")), *sorted(folder.glob("*.py"))):
        source = path.read_text(encoding="utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            match node:
                case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                    text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                    file = path.relative_to(_ROOT.parent).as_posix()
                    found[f"{path.stem}.{name}"] = Excerpt(file, node.lineno, text)
    return found
