import json
import signal
from dataclasses import dataclass

import hypothesis
import pytest

from cardproof.cli import run
from cardproof.tools.check import fuzzer
from tests.engine.whole import import_engine
from tests.loaders.file.fixtures import game as game
from tests.pages.browser import browser as browser
from tests.pages.browser import viewed as viewed
from tests.pages.browser import visit as visit
from tests.tables import EngineTable, SpecTable

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.register_profile(
    "thorough", hypothesis.settings.get_profile("default"), deadline=None, max_examples=1000
)
hypothesis.settings.load_profile("seeded")


def pytest_configure(config):
    # A background job ignores Ctrl-C, and the tests that send it would wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if config.getoption("hypothesis_seed") and not config.getoption("hypothesis_profile"):
        hypothesis.settings.register_profile("reseeded", hypothesis.settings(), derandomize=False)
        hypothesis.settings.load_profile("reseeded")


@pytest.fixture(autouse=True)
def short_shrinking(monkeypatch):
    monkeypatch.setattr("cardproof.tools.verify.trial.SHRINKING_SECONDS", 0)


def pytest_sessionstart(session):
    """Compile here, so that no test waits for it while a clock runs."""
    if session.config.getoption("numprocesses", 0) and not hasattr(session.config, "workerinput"):
        from cardproof_engine.jit import compile_imported

        import_engine()
        compile_imported()


@pytest.fixture(autouse=True)
def short_hunts(monkeypatch):
    monkeypatch.setattr(fuzzer, "GAMES", 500)


@pytest.fixture
def as_released(short_hunts, monkeypatch):
    """Ask for it before any other fixture that patches."""
    monkeypatch.undo()


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run_command


@pytest.fixture
def solve_position(cli, tmp_path):
    def run_solve(game, position, *flags):
        (tmp_path / "position.txt").write_text(position)
        return cli("solve", game, "--position", tmp_path / "position.txt", *flags)

    return run_solve


@pytest.fixture(params=[SpecTable, EngineTable], ids=["spec", "engine"])
def side(request):
    """Rules are tested by example on both sides, so that they cannot share a mistake unnoticed."""
    return request.param
