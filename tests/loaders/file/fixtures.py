from pathlib import Path

import pytest

from tests.loaders.file import tutorial


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Writes the tutorial's finished game as follow.py, with edits (old, new, ...) and more code after it."""
    monkeypatch.chdir(tmp_path)
    file = Path("follow.py")
    list(tutorial.follow(tutorial.PAGE.read_text(), file))
    sound = file.read_text()

    def write(*edits, more=""):
        code = sound
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert code.count(old) == 1
            code = code.replace(old, new)
        file.write_text(f"{code}\n\n{more}\n")
        return file

    return write
