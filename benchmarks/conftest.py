"""Outside programs to measure beside the engines, in the same run."""

import os
import platform
import re
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import msgspec
import pytest

from benchmarks.racing import HEADER, Race
from cardproof.tools.explorer import speeds

YARDSTICKS = Path(os.environ.get("CARDPROOF_YARDSTICKS", Path(__file__).parents[2] / "shared" / "yardsticks"))
RATIOS, ROWS = pytest.StashKey[list[str]](), pytest.StashKey[list[str]]()
PLOTTED = pytest.StashKey[list[speeds.Ratios]]()


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles a yardstick by its file name or its whole path, or skips the benchmark."""

    def compiled(name):
        source = YARDSTICKS / name
        compiler = shutil.which("c++" if source.suffix == ".cpp" else "cc")
        if not (source.exists() and compiler):
            pytest.skip(f"needs a compiler, and {name} in the folder that CARDPROOF_YARDSTICKS names")
        program = tmp_path_factory.mktemp("yardstick") / source.stem
        subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
        return program

    return compiled


@pytest.fixture(scope="session")
def earlier_checkout():
    """The environment variables of a process that imports an earlier cardproof."""
    if not (folder := os.environ.get("CARDPROOF_EARLIER")):
        pytest.skip("CARDPROOF_EARLIER names no checkout")
    paths = os.pathsep.join(str(Path(folder).absolute() / part) for part in ("", "spec", "engine", "proofs"))
    return os.environ | {"PYTHONPATH": paths}


@pytest.fixture
def report(request):
    return request.config.stash.setdefault(RATIOS, []).append


@pytest.fixture
def race(request):
    """With --benchmark-disable, each side runs once."""
    turns = 1 if request.config.getoption("benchmark_disable") else 7
    return Race(
        request.config.stash.setdefault(ROWS, []), request.config.stash.setdefault(PLOTTED, []), turns
    )


def machine():
    about = Path("/proc/cpuinfo")
    named = about.exists() and re.search(r"model name\s*: (.*)", about.read_text())
    processor = named[1] if named else platform.machine()
    return f"{processor}, with Python {platform.python_version()} and Numba {version('numba')}"


def pytest_sessionfinish(session, exitstatus):
    races = session.config.stash.get(PLOTTED, [])
    if os.environ.get("CARDPROOF_SAVE_SPEEDS") and races and exitstatus == pytest.ExitCode.OK:
        data = msgspec.json.encode(speeds.Speeds(machine(), races))
        speeds.FILE.write_bytes(msgspec.json.format(data, indent=1) + b"\n")


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(ROWS, []):
        terminalreporter.section("the table of docs/benchmarks.md")
        terminalreporter.line("\n".join([HEADER, *rows]))
    if lines := config.stash.get(RATIOS, []):
        terminalreporter.section("beside the yardsticks")
        for line in lines:
            terminalreporter.line(line)
