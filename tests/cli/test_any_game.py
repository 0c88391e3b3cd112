"""The commands that every kind of game has, on the kinds that lack an engine or a file."""

import json
import re
from dataclasses import replace

import pytest

import cardproof
from cardproof.core.records import FORMAT
from cardproof.games import ENTRIES, find_entry
from cardproof.tools.bench import random_games
from cardproof_spec import teech
from tests.loaders.house.samples import JACK, PHOENIX, written
from tests.tables import ROOT

GOOFSPIEL = ROOT / "examples/goofspiel.py"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ENTRIES)
def test_a_built_in_game_has_no_violation(cli, name):
    found = cli("check", name, "--games", 2, "--seed", 1, "--json").json
    assert (found["ok"], found["positions"] > 10) == (True, True)


def test_a_fault_planted_in_a_spec_is_found_from_a_position_and_replays(cli, tmp_path, monkeypatch):
    apply = teech.apply
    monkeypatch.setattr(teech, "apply", lambda state, move: replace(apply(state, move), played=()))
    (tmp_path / "position.txt").write_text("hand 0: 5 6 K; hand 1: 9 J A")
    ran = cli("check", "teech", "--position", "position.txt", "--games", 3, "--html", "page.html", "--json")
    [found] = ran.json["failures"]
    assert (ran.code, found["check"], found["place"], len(found["moves"])) == (1, "conservation", "teech", 0)
    assert cli("check", "teech", "--replay", found["record"]).code == 1
    monkeypatch.setattr(teech, "apply", apply)
    assert cli("check", "teech", "--replay", found["record"]).code == 0


def test_a_users_game_is_checked_from_one_deal(cli, game):
    deals = [cli("deal", game(), "--seed", seed).out.strip() for seed in (1, 2)]
    file = game(
        "def start(deal, rules):\n",
        f"def start(deal, rules):\n    assert deal[0].name != {deals[0].split()[0]!r}\n",
    )
    found = [cli("check", file, "--deal", deal, "--games", 2, "--json").json["failures"] for deal in deals]
    assert [[each["deal"] for each in failures] for failures in found] == [deals[:1], []]


def test_a_shrunk_game_still_passes_through_the_given_position(cli, game, tmp_path):
    board = cardproof.board(game(), seed=1)
    moves = [str(board.push(board.legal_moves[-1])) for _ in range(2)]
    (tmp_path / "position.txt").write_text(board.position())
    file = game("def winners(state):\n", "def winners(state):\n    assert all(state.hands)\n")
    [found] = cli("check", file, "--position", "position.txt", "--seed", 1, "--games", 9, "--json").json[
        "failures"
    ]
    assert (found["moves"][:2], found["deal"] in board.position()) == (moves, True)


def test_a_failure_of_a_house_rule_fails_in_replay_too(cli, tmp_path):
    file = written(tmp_path, "rule", "teech", "def hand_points(left): return 1 // 0")
    assert cli("check", file, "--games", 3, "--seed", 1, "--failures", "saved").code == 1
    assert cli("replay", "saved", "--game", file).code == 1
    ran = cli("replay", ROOT / "tests/releases/0.1.0/records/teech.json", "--game", file)
    assert (ran.code, "no record is of teech+rule" in ran.err) == (2, True)


@pytest.mark.parametrize(("file", "jobs"), [(GOOFSPIEL, 2), (JACK, 1)], ids=["file", "house rule"])
def test_a_record_replays_only_with_its_game(cli, tmp_path, file, jobs):
    entry = find_entry(str(file))
    node = entry.space.start(entry.game.rules(), tuple(entry.game.deal(entry.game.rules(), 1)))
    move = node.write(node.options[0])
    for name, moves in (("good", [move]), ("bad", ["1" + move[1:]])):
        record = {"game": entry.game.name, "position": entry.space.write(node).splitlines(), "moves": moves}
        (tmp_path / f"{name}.json").write_text(json.dumps({"format": FORMAT, "version": 1, **record}))
    assert "add --game FILE.py" in cli("replay", "good.json").err
    found = cli("replay", ".", "--game", file, "--jobs", jobs, "--html", "page.html", "--json").json
    assert (found["records"], found["records_agreed"], found["problems"][0]["file"]) == (2, 1, "bad.json")
    page = (tmp_path / "page.html").read_text()
    assert (f"<li>seat 0:{move[1:]}</li>" in page, f"seat 1:{move[1:]} is illegal" in page) == (True, True)


def test_the_times_of_a_users_game_are_saved_and_compared(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(random_games, "_WARMING_SECONDS", 0.01)
    monkeypatch.setattr(random_games, "_RUN_SECONDS", 0.002)
    assert cli("bench", GOOFSPIEL, "--save", "times.json", "--json").json["compiled"]
    saved = json.loads((tmp_path / "times.json").read_text())
    for each in saved["benchmarks"]:
        each["stats"] |= {"min": 1e-12, "median": 1e-12, "max": 1e-12}
    (tmp_path / "times.json").write_text(json.dumps(saved))
    ran = cli("bench", GOOFSPIEL, "--compare", "times.json", "--fail-over", 10, "--using", "spec", "--json")
    assert (ran.code, [each["work"] for each in ran.json["changes"]]) == (1, [random_games.PLAIN])
    other_game = ("bench", ROOT / "examples/black_hole.py", "--compare", "times.json", "--using", "spec")
    assert "no time for this engine" in cli(*other_game).err


def test_a_report_has_what_the_file_gives_as_text(cli, game, tmp_path, monkeypatch):
    monkeypatch.setattr("cardproof.cli.report_game._FUZZED", 100)
    file = game("def moves(state):\n", 'def moves(state):\n    """<script>Follow</script> suit."""\n')
    small = ("--output", "page.html", "--games", 2, "--jobs", 1, "--json")
    assert cli("report", file, "--deals", 20, *small).json["ok"]
    page = (tmp_path / "page.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", page) == [
        "Rules",
        "Cards",
        "Functions",
        "A game",
        "Check",
        "Study",
        "Code",
    ]
    assert ("&lt;script&gt;Follow" in page, "<script>Follow" in page) == (True, False)
    ran = cli("report", game("def moves(state):\n", "def moves(state):\n    assert not state.turn\n"), *small)
    assert (ran.code, ran.json["failed"], "Study" in (tmp_path / "page.html").read_text()) == (
        1,
        ["crash"],
        False,
    )


def test_a_report_on_a_house_rule(cli, tmp_path):
    assert cli("report", JACK, "--output", "page.html", "--games", 1, "--deals", 2, "--jobs", 1).code == 0
    page = (tmp_path / "page.html").read_text()
    assert ("A Jack removes any head." in page, "B - A" in page) == (True, True)
    assert "a house rule, whose file replaces <code>removes</code>" in page


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("verify", ("verify", PHOENIX)),
        ("bench", ("bench", PHOENIX)),
        ("--using engine", ("moves", PHOENIX, "--hand", "5", "--using", "engine")),
        ("bench -- COMMAND", ("bench", GOOFSPIEL, "--", "true")),
        ("check --hunt", ("check", "teech", "--hunt", 5)),
        ("--using spec", ("search", "teech", "--dead", "--using", "spec")),
        ("study --moves", ("study", GOOFSPIEL, "--moves", 5)),
    ],
)
def test_what_a_game_lacks_is_refused_in_one_way(cli, feature, words):
    ran = cli(*words)
    assert (ran.code, ran.err.startswith(f"cardproof: `{feature}` is not available for ")) == (2, True)


def test_the_examples_are_copied_and_nothing_is_overwritten(cli, tmp_path):
    assert [cli("examples", "mine").code for _ in range(2)] == [0, 0]
    assert (tmp_path / "mine/house" / JACK.name).read_bytes() == JACK.read_bytes()
    (tmp_path / "mine/hearts.py").write_text("# mine")
    (tmp_path / "mine/black_hole.py").unlink()
    assert "hearts.py exists and is not the example" in cli("examples", "mine").err
    assert ((tmp_path / "mine/hearts.py").read_text(), (tmp_path / "mine/black_hole.py").exists()) == (
        "# mine",
        False,
    )
    assert cli("examples", "mine/hearts.py").code == 2


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("solve teech --equilibrium", "teech is too large to solve for an equilibrium"),
        ("solve tower-siege --payoff wins", "--payoff is only for a game in a file"),
        ("study tichu --solve", "tichu is built in, and `study` has other flags for it"),
        ("solve teech --equilibrum", "No such option"),
        ("solve teech --deal", "requires an argument"),
    ],
)
def test_a_flag_for_files_is_refused_with_a_reason(cli, command, wanted):
    ran = cli(*command.split())
    assert (ran.code, wanted in ran.err) == (2, True), ran.err
