import json

import pytest

from tests.tables import ROOT

STORED = sorted((ROOT / "tests/releases").glob("*/records/*.json"))
RECORD = json.loads((ROOT / "tests/releases/0.1.0/records/tichu.json").read_text())


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_records_of_every_released_version_replay(cli, path):
    ran = cli("replay", path, "--json")
    assert (ran.code, ran.json.get("problems"), ran.json.get("records_agreed")) == (0, [], 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_on_windows(cli, tmp_path, encoding):
    (tmp_path / "saved.txt").write_bytes(json.dumps(RECORD, indent=1).replace("\n", "\r\n").encode(encoding))
    assert cli("replay", tmp_path, "--json").json["records_agreed"] == 1


def test_an_illegal_move_is_a_problem(cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(RECORD | {"moves": ["0 single: MAH wish 8", "1 pass"]}))
    ran = cli("replay", tmp_path, "--json")
    [problem] = ran.json["problems"]
    assert (ran.code, problem["rule"], problem["message"][:6]) == (1, "wish.must-grant", "move 2")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (json.dumps(RECORD | {"version": 2}), "version 2, and this cardproof reads 1"),
        (json.dumps(RECORD | {"game": "bridge"}), "no game 'bridge'"),
        (json.dumps(RECORD | {"moves": ["0 play 1x"]}), "move 1: '1x' is not a card"),
        (json.dumps(RECORD | {"moves": "0 pass"}), "at `$.moves`"),
        (json.dumps(RECORD | {"mvoes": []}), "no field 'mvoes'"),
        (json.dumps(RECORD | {"position": ["hand 0: 2j 2j"]}), "position: 2j appears twice"),
        (json.dumps(RECORD)[:-9], "not valid JSON"),
        ('{"a": ' * 100_000, "not valid JSON"),
        ('{"name": "something else"}', "its format is not cardproof-record"),
    ],
    ids=range(9),
)
def test_bad_records(cli, tmp_path, text, complaint):
    (tmp_path / "r.json").write_text(text)
    ran = cli("replay", tmp_path / "r.json")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert complaint in ran.err


def test_a_record_shows_its_outcome(cli, tmp_path):
    position = ["scores: 0 850", "hand 0: 5j", "hand 2: 6j", "hand 3: Kj", "turn: 3", "call 0: grand"]
    (tmp_path / "r.json").write_text(
        json.dumps(RECORD | {"position": position, "moves": ["K"], "offer": None})
    )
    [outcome] = cli("replay", tmp_path, "--json").json["outcomes"]
    assert (outcome["moves"], outcome["winners"], outcome["score"]["after"]) == (1, [1, 3], [-200, 1050])
    shown = " ".join(cli("replay", tmp_path).out.split())
    assert "Seats 1 and 3 win the game. The score is -200 to 1050." in shown
    assert "double win of seats 1 and 3 +200 round.double-win seat 0's Grand Tichu, lost -200" in shown
