"""`cardproof bench`. No test here depends on how long anything takes."""

import json
import subprocess
import sys

import pytest

from cardproof.games import ENTRIES
from cardproof.tools.bench import saved_times, timer
from cardproof.tools.bench.race import Measured
from cardproof.tools.bench.workloads import workloads
from tests.tools.perft.test_perft import asking


@pytest.fixture(autouse=True)
def _little_work(monkeypatch):
    monkeypatch.setattr(timer, "RUN_SECONDS", 0.001)
    monkeypatch.setattr(timer, "REPEATS", 2)
    monkeypatch.setattr("cardproof.tools.bench.workloads.POSITIONS", 100)
    for name in ENTRIES:
        monkeypatch.setattr(f"cardproof.games.{name.replace('-', '_')}.speed.HANDS", 3)


@pytest.fixture
def _few_worst(monkeypatch):
    """The example engine takes seconds over the true ones."""
    monkeypatch.setattr("cardproof.games.tichu.speed._MOST_LEADS", (2, 2))


def test_with_no_game_it_times_all_and_keeps_the_first_releases_fields(cli):
    speed = cli("bench", "--json").json
    assert (round(speed["leads_per_hand"]), 120 < speed["moves_per_round"] < 130) == (61, True)
    assert min(speed["leads_ns_per_hand"], speed["rounds_per_s"]) > 0
    moves = {(each["game"], each["work"]): each["moves"] for each in speed["benchmarks"]}
    assert {game for game, work in moves if work == "random rounds"} == set(ENTRIES)
    assert (moves["tichu", "worst hands"], moves["teech", "worst hands"]) == (1857, 132)


@pytest.mark.parametrize("name", ENTRIES)
def test_the_timed_lists_are_the_specs(name):
    game, speed = ENTRIES[name].game, ENTRIES[name].speed()
    for work, states in workloads(game, speed, game.rules()).items():
        some = states[: 1 if work == "worst hands" else 50]
        legal = [move for state in some for move in game.spec.legal_moves(state, state.turn)]
        due = sum(not game.spec.write_move(move).endswith(" tichu") for move in legal)
        assert speed.bulk.lister(some)(2) == due > 0
        assert all(game.spec.read_state(game.spec.write_state(state)) == state for state in some)


@pytest.mark.usefixtures("_few_worst")
@pytest.mark.parametrize(("engine", "has_pipe"), [("Sound", False), ("OnTurnOnly", True)])
def test_another_engine_is_timed_on_the_same_positions(cli, engine, has_pipe):
    rows = cli("bench", "tichu", "--json", *asking(engine)).json["benchmarks"]
    ours, theirs = (
        [(row["work"], row["digest"], row["moves"]) for row in side] for side in (rows[::2], rows[1::2])
    )
    assert (ours, len(ours)) == (theirs, 5)
    assert {(row["engine"], row["has_pipe"]) for row in rows} == {("cardproof", False), ("yours", has_pipe)}


@pytest.mark.usefixtures("_few_worst")
def test_positions_that_it_declines_are_left_out_for_both(cli):
    found = cli("bench", "tichu", "--json", *asking("DeclinesLeads")).json
    assert (found["left_out"]["leads"], found["left_out"]["worst hands"]) == (3, 8)
    assert "leads" not in {row["work"] for row in found["benchmarks"]}


@pytest.mark.usefixtures("_few_worst")
@pytest.mark.parametrize(
    ("engine", "complaint"),
    [
        ("NoPhoenixInStairs", "it does not list '0 stairs"),
        ("DiesOnAWish", "engine.died"),
        ("IgnoresRepeat", "so it cannot have made them"),
        ("TimesOtherWork", "when checked"),
        ("CountsMilliseconds", "and replied in"),
    ],
)
def test_a_wrong_generator_gets_no_time(cli, tmp_path, engine, complaint):
    ran = cli("bench", "tichu", "--save", tmp_path / "times.json", *asking(engine))
    assert (ran.code, "was not timed" in ran.out, complaint in " ".join(ran.out.split())) == (1, True, True)
    assert not (tmp_path / "times.json").exists()


def rescaled(path, factor):
    saved = json.loads(path.read_text())
    for each in saved["benchmarks"]:
        each["stats"] |= {name: each["stats"][name] * factor for name in ("min", "max", "median")}
    path.write_text(json.dumps(saved))


@pytest.mark.parametrize(
    ("factor", "flags", "code"), [(1e-6, ["--fail-over", 10], 1), (1e-6, [], 0), (1e6, ["--fail-over", 0], 0)]
)
def test_a_comparison_fails_only_if_asked_and_slower(cli, tmp_path, factor, flags, code):
    cli("bench", "teech", "--save", path := tmp_path / "times.json")
    rescaled(path, factor)
    ran = cli("bench", "teech", "--compare", path, *flags)
    assert (ran.code, ran.out.count("FAILS")) == (code, 5 * code)


@pytest.mark.parametrize(
    ("runs", "fails"), [([4, 5, 6], True), ([2.5, 5, 6], False), ([3.1, 3.1, 3.1], False)]
)
def test_a_change_fails_beyond_the_tolerance_and_the_spread(tmp_path, runs, fails):
    def measured(runs):
        return [Measured("tichu", "leads", "cardproof", 1, "digest", 1, runs)]

    (path := tmp_path / "times.json").write_text(saved_times.saved_text(measured([1, 2, 3])))
    [change] = saved_times.changes(saved_times.read_saved(path), measured(runs))
    assert change.fails(100) == fails


def test_other_positions_are_not_compared(cli, tmp_path):
    cli("bench", "teech", "--save", path := tmp_path / "times.json")
    ran = cli("bench", "teech", "--set", "multiple_sequences", "--compare", path, "--fail-over", 5)
    assert (ran.code, "has no time for this engine on these positions" in ran.err) == (2, True)


def test_pytest_benchmark_reads_the_file(cli, tmp_path):
    cli("bench", "tower-siege", "--save", path := tmp_path / "times.json")
    command = [sys.executable, "-m", "pytest_benchmark", "compare", path]
    assert "tower-siege: worst hands" in subprocess.check_output(command, cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--set", "chaos"], "no game is named"),
        (["teech", "--fail-over", 5], "unless you give --compare"),
        (["teech", "--compare", __file__], "not a file that --save wrote"),
        (["tichu", *asking("Declines")], "nothing was timed"),
    ],
)
def test_refusals(cli, flags, complaint):
    ran = cli("bench", *flags)
    assert (ran.code, complaint in ran.err) == (2, True)
