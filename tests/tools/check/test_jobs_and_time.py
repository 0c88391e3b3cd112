"""`check --jobs` and `check --time`. No test reads a real clock."""

from itertools import count

import pytest

from tests.tables import ROOT

LEAK = ROOT / "tests/data/faults/secrecy_leak.py"
CRASH = "def moves(state):\n", "def moves(state):\n    assert len(state.pile) != 5\n"


def reports(cli, *words):
    return [cli("check", *words, "--seed", 1, "--json", "--jobs", jobs).json for jobs in (1, 2)]


def test_processes_find_the_same_violations(cli, game):
    one, two = reports(cli, game(*CRASH), "--games", 21)
    assert (one, one["ok"]) == (two, False)


@pytest.mark.slow
def test_processes_find_the_same_reveals_and_lines(cli):
    one, two = reports(cli, LEAK, "--games", 21, "--hunt", 20, "--using", "spec")
    assert (one, len(one["reveals"]), one["hunted"]) == (two, 1, 20)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["teech", ROOT / "tests/releases/0.1.0-5513a3e/inputs/jack_removes_any.py"])
def test_processes_check_other_kinds_of_game(cli, tmp_path, name):
    one, two = reports(cli, name, "--games", 11, "--failures", tmp_path)
    assert (one, one.get("differing_positions", 1) > 0) == (two, True)


@pytest.fixture
def ticking(monkeypatch):
    """Each look at the clock takes a second."""
    clock = count().__next__
    for module in ("run", "jobs", "fuzzer"):
        monkeypatch.setattr(f"cardproof.tools.check.{module}.time", clock)


def test_a_time_limit_is_shared_among_the_stages(cli, game, ticking):
    found = cli("check", game(), "--time", 100, "--jobs", 1, "--using", "spec", "--seed", 1, "--json").json
    again = cli("check", game(), "--games", found["games"], "--hunt", 0, "--seed", 1, "--json").json
    assert (found["time"], 30 < found["games"] < 45, found["positions"]) == (100, True, again["positions"])
    assert (found["stalled"] > 0, found["hunted"] > 100) == (True, True)


def test_a_run_says_what_it_had_no_time_for(cli, game, ticking):
    said = " ".join(cli("check", game(), "--time", 0.5).out.split())
    assert ("in 1 game " in said, "No time was left for fuzzing" in said, "reached" in said) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--time 0", "above 0"),
        ("--time nan", "above 0"),
        ("--time 5 --games 3 --hunt 9", "--games and --hunt"),
    ],
)
def test_a_bad_time_is_refused(cli, game, flags, words):
    ran = cli("check", game(), *flags.split())
    assert (ran.code, words in " ".join(ran.err.split())) == (2, True)
