"""Following the tutorial as a reader would."""

import re
from pathlib import Path

from tests.tables import ROOT

PAGE = ROOT / "docs/add-a-game.md"


def follow(page, file: Path):
    """Write the page's code and edits to the file, and yield each command with the output shown for it."""
    code = ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "console":
            file.write_text(code)
            command, _, output = block.removeprefix("$ cardproof ").partition("\n")
            yield command, output
        elif kind == "python":
            code += "\n\n" * bool(code) + block
        else:
            lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert code.count(old) == 1
            code = code.replace(old, new)


def line_with(text, file):
    """As cardproof names the first line that has this text."""
    number = next(n for n, line in enumerate(file.read_text().splitlines(), start=1) if text in line)
    return f"{file}, line {number}"
