"""Small games that invite a false verdict, each with the right one."""

import shutil
import subprocess
import sys

import psutil
import pytest

from cardproof import Card
from cardproof.loaders.file import calls
from tests.sampling import some_in_each_run
from tests.tables import ROOT

FAULTS, FREECELL = ROOT / "tests/data/faults", ROOT / "examples/freecell.py"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(result):
    return {row["measure"]: row["estimate"] for row in result["rows"]}


@pytest.mark.parametrize("using", ["engine", "spec"])
@pytest.mark.parametrize(
    ("name", "words", "field", "right"),
    some_in_each_run(
        [
            ("dead_post_init", "solve --seed 0", "verdict", "winnable"),
            ("dead_len_replace", "solve --seed 0", "verdict", "winnable"),
            ("mutual_recursion", "solve --seed 0", "verdict", "winnable"),
            ("instance_attribute", "search --reach is_low", "answer", "yes"),
            (
                "set_comprehension",
                "search --reach seat_0_has_the_six --deal c1,c2,c3,c4,c5,c6",
                "answer",
                "yes",
            ),
            ("cached_shared_parts", "search --reach q --seed 0", "answer", "no"),
            ("keyword_default", "search --reach scored", "exit_code", 2),
            ("score_crash", "study --deals 50 --jobs 1", "exit_code", 2),
        ],
        3,
    ),
)
def test_the_right_result(cli, name, words, field, right, using):
    command, *flags = words.split()
    ran = cli(command, FAULTS / f"{name}.py", *flags, "--using", using, "--json")
    assert (ran.json[field], "disagree" in ran.err) == (right, False)


@pytest.mark.parametrize(
    ("name", "check", "code"),
    [("score_crash", "crash", 1), ("hash_order", "determinism", 1), ("endless_auction", "too-long", 4)],
)
def test_check_finds_it_and_so_does_its_record(cli, name, check, code):
    ran = cli("check", FAULTS / f"{name}.py", "--seed", 0, "--json")
    [violation] = ran.json["failures"]
    again = cli("check", FAULTS / f"{name}.py", "--replay", violation["record"], "--json")
    assert (ran.code, violation["check"], again.json["failures"][0]["check"]) == (code, check, check)


def test_a_memoised_recursion_stays_compiled(cli):
    command = "study", FAULTS / "cache_is_not_a_cache.py", "--jobs", 1, "--json"
    assert cli(*command).json == cli(*command, "--using", "spec").json


def test_an_endless_loop_is_named(cli, monkeypatch):
    monkeypatch.setattr(calls, "MOST_SECONDS", 0.5)
    ran = cli("search", FAULTS / "endless_loop.py", "--reach", "q", "--seed", 0, "--memory", 200)
    assert (ran.code, "still running in" in ran.err) == (2, True)


@pytest.mark.slow
def test_a_mean_says_what_it_assumes(cli, tmp_path):
    file = shutil.copy(FAULTS / "rare_payout.py", tmp_path)
    assert "payout from -2 to 2" in " ".join(cli("study", file, "--jobs", 1, "--seed", 1).out.split())
    with open(file, "a") as text:
        text.write('MEASURE_RANGES = {"payout": (-1, 5000)}\n')
    found = cli("study", file, "--jobs", 1, "--json").json
    assert (found["ranges"]["payout"], rows(found)["payout"]["high"] > 1.885) == ([-1, 5000], True)
    with open(file, "a") as text:
        text.write('MEASURE_RANGES = {"payout": (0, 5000)}\n')
    assert "from 0 to 5,000, by MEASURE_RANGES" in cli("study", file, "--jobs", 1).err


@pytest.mark.slow
def test_a_stalemate_can_be_a_loss(cli, tmp_path):
    small = "--set", "ranks=5", "--set", "columns=4", "--set", "cells=1"
    [violation] = cli("check", FREECELL, *small, "--games", 30, "--seed", 1, "--json").json["failures"]
    assert (violation["check"], "STALEMATE_LOSES" in violation["message"]) == ("ending", True)
    (file := tmp_path / "freecell.py").write_text(
        f"{FREECELL.read_text()}STALEMATE_LOSES = True\nMOST_MOVES = 200\n"
        "MEASURES = {'won': lambda state: not any(state.columns)}\n"
    )
    assert cli("check", file, *small, "--games", 30, "--seed", 1).code == 0
    flags = *small, "--deals", 40, "--jobs", 1, "--json"
    lost, before = cli("study", file, *flags).json, cli("study", FREECELL, *flags).json
    assert lost == cli("study", file, *flags, "--using", "spec").json
    assert rows(lost)["nobody"]["value"] > rows(before)["nobody"]["value"]
    assert rows(lost)["moves"]["value"] < 50
    assert rows(lost)["won"]["value"] < 1


def peak_of(*words):
    """What the command prints, and the most megabytes that it was seen to take."""
    command = [sys.executable, "-m", "cardproof", *map(str, words)]
    process, peak = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True), 0
    while True:
        try:
            peak = max(peak, process.memory_info().rss)
            return process.communicate(timeout=0.02)[0], peak / 1e6
        except subprocess.TimeoutExpired:
            pass


def test_python_keeps_within_the_memory():
    flags = "--seed", 0, "--using", "spec", "--memory", 100, "--states", 10**6
    said, peak = peak_of("solve", FAULTS / "python_memory.py", *flags)
    assert ("Raise --memory" in said, 70 < peak < 110) == (True, True), peak


def test_so_does_one_call_that_runs_away(tmp_path):
    text = (FAULTS / "endless_loop.py").read_text()
    (file := tmp_path / "greedy.py").write_text(
        f"{text}\ndef q(s, row=[]):\n    while True: row.append([0] * 99)\n"
    )
    said, peak = peak_of("search", file, "--reach", "q", "--using", "spec", "--memory", 300)
    assert ("still running in q() after reaching the --memory limit" in said, peak < 600) == (True, True), (
        peak
    )


def test_a_card_takes_its_rank_and_suit_by_position():
    assert Card("7h", 7, "h") == Card("7h", rank=7, suit="h") < Card("2s", 8)
    match Card("7h", 7, "h"):
        case Card(name, rank, suit):
            assert (name, rank, suit) == ("7h", 7, "h")


def test_stalling_finds_the_one_move_that_goes_on(cli, tmp_path):
    text = (
        (FAULTS / "endless_auction.py")
        .read_text()
        .replace('["pass", 1, 2, 3]', '[("say", n) for n in range(30)]')
    )
    (file := tmp_path / "auction.py").write_text(
        text.replace('!= "pass"', '!= ("say", 0)') + "MOST_MOVES = 200\n"
    )
    assert cli("check", file, "--seed", 1, "--json").json["failures"][0]["check"] == "too-long"


def test_no_measure_is_dropped_in_silence(cli, game):
    file = game(more="def scores(state): return [1, 2]\nMEASURES = {'score': lambda state: 7}")
    found = rows(cli("study", file, "--deals", 2, "--using", "spec", "--json").json)
    assert (found["score"]["value"], found["scores() of seat 1"]["value"]) == (7, 2)
    assert "must be a function" in cli("study", game(more="MEASURES = {'a': len, 'b': 7}")).err
