"""The cache of compiled kernels, tried in other processes on a small copy of the engine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardproof_engine

PROBE = "from cardproof_engine.caller import outer; print(outer(1), len(outer.stats.cache_hits))"
KERNEL = "from cardproof_engine.jit import kernel\n{}\n@kernel\ndef {}(x: int) -> int:\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "site" / "cardproof_engine"
    folder.mkdir(parents=True)
    for name in ("__init__.py", "cache.py", "jit.py"):
        shutil.copy(Path(cardproof_engine.__file__).with_name(name), folder)
    (folder / "callee.py").write_text(KERNEL.format("", "inner", "x + 1"))
    (folder / "caller.py").write_text(
        KERNEL.format("from cardproof_engine.callee import inner", "outer", "inner(x)")
    )
    return folder


def launch(package, cache):
    environment = os.environ | {"CARDPROOF_CACHE_DIR": str(cache), "PYTHONPATH": str(package.parent)}
    return subprocess.Popen(
        [sys.executable, "-B", "-c", PROBE], env=environment, stdout=subprocess.PIPE, text=True
    )


def result(process):
    """The kernel's value, and whether it came from the cache."""
    value, hits = process.communicate(timeout=120)[0].split()
    return int(value), hits == "1"


def test_the_cache_is_shared_and_notices_a_change_in_a_callee(package, tmp_path):
    files = sorted(package.rglob("*"))
    at_once = [launch(package, tmp_path / "cache") for _ in range(3)]
    assert [result(process)[0] for process in at_once] == [2, 2, 2]
    result(launch(package, tmp_path / "cache"))  # a race may have left the seal out of date
    assert result(launch(package, tmp_path / "cache")) == (2, True)
    assert sorted(package.rglob("*")) == files, "the install may be read-only"
    (package / "callee.py").write_text(KERNEL.format("", "inner", "x + 2"))
    assert result(launch(package, tmp_path / "cache")) == (3, False)


def test_the_engine_runs_without_a_cache(package, tmp_path):
    (tmp_path / "file").touch()
    assert result(launch(package, tmp_path / "file" / "cache")) == (2, False)


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.nb?", lambda data: data[:40]),
        ("*.nbi", lambda data: data[:30] + b"\xff" * 20 + data[50:]),
        ("*.nbc", lambda data: data[:200] + b"\xcc" * 200 + data[400:]),  # it still unpickles
    ],
    ids=["cut", "index", "machine code"],
)
@pytest.mark.slow
def test_a_damaged_cache_is_rebuilt(package, tmp_path, files, damage):
    result(launch(package, tmp_path / "cache"))
    for path in (tmp_path / "cache").rglob(files):
        path.write_bytes(damage(path.read_bytes()))
    assert result(launch(package, tmp_path / "cache")) == (2, False)
    assert result(launch(package, tmp_path / "cache")) == (2, True)


def test_the_real_engine_runs_from_its_cache_in_a_second_process():
    probe = "import cardproof.tichu as t, cardproof_engine.tichu.playout as p\n"
    probe += "print(len(t.random_rounds(9)), len(p.play_out.stats.cache_hits))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).split() == ["9", "1"]


def test_a_bot_can_be_debugged_with_the_compiler_off():
    probe = """
import numba
from cardproof.kernels import tichu
from cardproof.tichu import Board, Round

@numba.njit
def bot(state, out):
    return tichu.legal_moves(state, 0, False, out)

game = Round(Board(seed=1))
print(type(bot).__name__, bot(game.state, tichu.new_buffer()), len(game.legal_moves()))
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", probe], text=True, env=environment)
    assert printed.split() == ["function", "2", "2"]
