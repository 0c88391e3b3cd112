"""The spec's own source for a rule, read from the installed package."""

import ast
import inspect
import re
from collections.abc import Sequence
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


def excerpts(rule: Rulebook) -> list[Excerpt]:
    """The definitions whose docstring or comment cites the rule's id, then those that only refuse by it."""
    found = _definitions(Path(inspect.getfile(type(rule))).parent)
    citing = [excerpt for excerpt in found if f" [{rule}]" in excerpt.source]
    refusing = [excerpt for excerpt in found if re.search(rf"\bRule\.{rule.name}\b", excerpt.source)]
    return list(dict.fromkeys([*citing, *refusing]))


@cache
def _definitions(folder: Path) -> Sequence[Excerpt]:
    """The functions and constants that games share, and the game's own."""
    found = []
    for path in (*sorted(_ROOT.glob("*.py")), *sorted(folder.glob("*.py"))):
        source = path.read_text(encoding="utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.Assign):
                decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
                first = min(each.lineno for each in (node, *decorators))
                text = "\n".join(lines[first - 1 : node.end_lineno])
                found.append(Excerpt(path.relative_to(_ROOT.parent).as_posix(), first, text))
    return found
