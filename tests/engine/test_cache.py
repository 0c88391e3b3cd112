"""The cache of compiled kernels, tried in other processes on a small copy of the engine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardproof_engine
from cardproof_engine import cache as builds

KERNEL = "from cardproof_engine.jit import kernel\n{}\n@kernel\ndef {}(x: int) -> int:\n    return {}\n"
PROBE = """
from cardproof_engine import cache, callee, caller
from cardproof_engine.compiler import linking
linking._LARGE, waits = 0, []
cache.listeners.append(waits.append)
{}
print(caller.outer(1), bool(waits))
"""
RELOAD = """
exec(open(callee.__file__).read().replace("STEP = 1", "STEP = 7"), vars(callee))
exec(open(caller.__file__).read(), vars(caller))
"""


@pytest.fixture
def package(tmp_path):
    real, folder = Path(cardproof_engine.__file__).parent, tmp_path / "site" / "cardproof_engine"
    shutil.copytree(real / "compiler", folder / "compiler")
    for name in ("__init__.py", "cache.py", "jit.py"):
        shutil.copy(real / name, folder)
    (folder / "callee.py").write_text(KERNEL.format("STEP = 1", "inner", "x + STEP"))
    (folder / "caller.py").write_text(
        KERNEL.format("from cardproof_engine import callee", "outer", "callee.inner(x)")
    )
    return folder


@pytest.fixture
def launch(package, tmp_path):
    def launched(first="", **variables):
        places = {"CARDPROOF_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(package.parent)}
        command = [sys.executable, "-B", "-c", PROBE.format(first)]
        return subprocess.Popen(
            command, env=os.environ | places | variables, stdout=subprocess.PIPE, text=True
        )

    return launched


def result(process):
    """The kernel's value, and whether it had to compile."""
    value, compiled = process.communicate(timeout=120)[0].split()
    return int(value), compiled == "True"


def stored(tmp_path):
    return sorted((tmp_path / "cache").glob("*/*/cardproof_engine.*"))


def test_the_cache_is_shared_and_notices_a_change_in_a_callee(package, launch):
    files = sorted(package.rglob("*"))
    assert [result(process)[0] for process in [launch() for _ in range(3)]] == [2, 2, 2]
    assert result(launch()) == (2, False)
    assert sorted(package.rglob("*")) == files, "the install may be read-only"
    (package / "callee.py").write_text(KERNEL.format("", "inner", "x + 2"))
    assert result(launch()) == (3, True)


def test_only_what_python_calls_gets_a_wrapper(launch, tmp_path):
    result(launch())
    assert [path.name.split(".", 2)[2] for path in stored(tmp_path)] == [
        *("inner.code", "inner.ir"),
        *("outer.code", "outer.ir", "outer.wrapper"),
    ]


def test_another_processor_gets_its_own_code(launch):
    assert [result(launch(**cpu)) for cpu in ({}, {"NUMBA_CPU_NAME": "generic"}, {})] == [
        *[(2, True)] * 2,
        (2, False),
    ]


def test_bounds_are_checked_only_on_request(package, launch):
    (package / "callee.py").write_text(
        KERNEL.format("import numpy; ROW = numpy.ones(9, int)", "inner", "ROW[:1][x]")
    )
    assert result(launch()) == (1, True)
    caught = "try: caller.outer(1)\nexcept IndexError: caller.outer = lambda x: -1"
    assert result(launch(caught, NUMBA_BOUNDSCHECK="1")) == (-1, True)


def test_no_change_in_a_running_process_reaches_the_cache(launch):
    assert result(launch("callee.STEP = 5; callee.inner = abs")) == (2, True)
    assert result(launch(RELOAD)) == (8, True)
    assert result(launch()) == (2, False)


def test_an_edit_after_the_import_does_not_get_the_old_code(launch):
    assert result(launch("open(callee.__file__, 'a').write('STEP = 1')")) == (2, True)
    assert result(launch()) == (2, True)


def test_the_engine_runs_without_a_cache(launch, tmp_path):
    (tmp_path / "cache").touch()
    assert result(launch()) == (2, True)


def test_the_engine_runs_on_a_full_disk(launch):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    assert [result(launch(full)), result(launch())] == [(2, True)] * 2


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ((".ir", ".code", ".wrapper"), lambda data: data[:40]),
        ((".code",), lambda data: data[:100] + b"\xcc" * 20 + data[120:]),  # its cached callers still link
    ],
    ids=["cut", "machine code"],
)
def test_a_damaged_cache_is_rebuilt(launch, tmp_path, files, damage):
    result(launch())
    for path in stored(tmp_path):
        if path.suffix in files:
            path.write_bytes(damage(path.read_bytes()))
    assert [result(launch()), result(launch())] == [(2, True), (2, False)]


SLOW_MAKER = """
from cardproof_engine.cache import Item, Store
Store("").make([Item("first", lambda: print(flush=True) or input().encode(), True)])
"""


@pytest.mark.parametrize(("patience", "first"), [(60, b"theirs"), (0, b"ours")], ids=["busy", "stuck"])
def test_processes_share_the_work(tmp_path, monkeypatch, patience, first):
    monkeypatch.setenv("CARDPROOF_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(builds, "folder", builds.folder.__wrapped__)
    monkeypatch.setattr(builds, "_PATIENCE", patience)
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", SLOW_MAKER], stdin=pipe, stdout=pipe) as other:
        other.stdout.readline()

        def let_it_finish():
            return other.communicate(b"theirs\n")[0]

        items = [builds.Item("first", lambda: b"ours", True), builds.Item("second", let_it_finish, True)]
        (store := builds.Store("")).make(items)
    assert store[items[0]] == first


def test_the_real_engine_runs_from_its_cache_in_a_second_process():
    probe = "from cardproof_engine import cache; cache.listeners.append(print)\n"
    command = [sys.executable, "-c", probe + "import cardproof.tichu as t; print(len(t.random_rounds(9)))"]
    subprocess.check_output(command)
    assert subprocess.check_output(command, text=True) == "9\n"


def test_a_cached_bot_runs_in_a_second_process_that_loads_no_kernel(tmp_path):
    (tmp_path / "bot.py").write_text("""
import numba
from cardproof.kernels import tichu

@numba.njit(cache=True)
def bot(hand, out):
    return tichu.leads(hand, out) + tichu.size_of(hand)

print(bot(0b11 << 8, tichu.new_buffer()), len(bot.stats.cache_hits))
""")
    runs = [subprocess.check_output([sys.executable, tmp_path / "bot.py"], text=True) for _ in range(2)]
    assert runs == ["5 0\n", "5 1\n"]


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
