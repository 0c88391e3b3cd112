"""mypy catches a confusion of tagged and raw words, and the compiler stands alone."""

import re
import subprocess
import sys

import pytest

from tests.tables import ROOT

# A file, a correct piece of it, and the same piece with a mistake.
MISTAKES = {
    "runtime: no tag": ("runtime/sequences.py", "return tagged(found)", "return found"),
    "runtime: no untag": (
        "runtime/iteration.py",
        "item(source, untagged(index)))",
        "item(source, index))",
    ),
    "runtime: raw store": ("runtime/sets.py", "8 * length, at.ZERO)", "8 * length, 0)"),
    "runtime: an address for a value": ("runtime/memory.py", "return start + at.OBJECT", "return start"),
    "codegen: no tag": ("codegen/loops.py", "Word(scope.run(instructions.tagged, now))", "Word(now)"),
    "codegen: no untag": ("codegen/patterns.py", "memory.size, value)", "memory.item, value, value)"),
}


@pytest.mark.slow
def test_mypy_catches_each_planted_mistake(tmp_path):
    flags, expected = [], set()
    for name, right, wrong in MISTAKES.values():
        text = (file := ROOT / "cardproof" / "jit" / name).read_text()
        assert text.count(right) == 1
        (planted := tmp_path / name.replace("/", "_")).write_text(text.replace(right, wrong))
        flags += ["--shadow-file", file.relative_to(ROOT), planted]
        expected.add((name, str(text[: text.index(right)].count("\n") + 1)))
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", *flags, "-p", "cardproof.jit"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert set(re.findall(r"^cardproof/jit/(\S+):(\d+): error", report, re.MULTILINE)) == expected


def test_the_compiler_never_mentions_card_games():
    words = re.compile(r"(?<![a-z])(card|deck|seat|game|player|fuzz|move|hand)s?(?![a-z])", re.IGNORECASE)
    files = (ROOT / "cardproof" / "jit").rglob("*.py")
    assert {(file.name, word) for file in files for word in words.findall(file.read_text())} == set()
