"""Teech from the command line."""

import json

import pytest

from tests.tables import ROOT

RECORD_FILE = ROOT / "tests/releases/0.1.0/records/teech.json"
RECORD = json.loads(RECORD_FILE.read_text())


def solve(cli, *arguments):
    return cli("solve", "teech", *arguments, "--json")


@pytest.mark.parametrize("using", ["spec", "engine"])
def test_moves_and_judge(cli, using):
    listed = cli("moves", "teech", "--hand", "a 2 joker", "--table", "J Q K", "--using", using, "--json").json
    assert [(m["cards"], m["kind"], m["rank"]) for m in listed["moves"]] == [
        (["A", "2", "X"], "sequence", 16)
    ]
    ruled = cli("judge", "teech", "--hand", "8 8", "--table", "9", "--play", "8", "--using", using, "--json")
    assert (ruled.code, ruled.json["rule"], listed["may_pass"]) == (1, "beat.same-shape", True)


def test_a_deal_shows_its_hands_and_can_be_solved_in_three_ways(cli, tmp_path):
    dealt = cli("deal", "teech", "--seed", 3, "--json").json
    cards = dealt["deal"].split()
    (tmp_path / "p.txt").write_text(dealt["position"])
    by_hands = solve(cli, "--leader", " ".join(cards[:15]), "--dealer", " ".join(cards[15:30])).json
    assert cards[12:15] == cards[27:30] == ["2", "2", "X"]
    assert (
        by_hands
        == solve(cli, "--deal", dealt["deal"]).json
        == solve(cli, "--position", tmp_path / "p.txt").json
    )


@pytest.mark.parametrize(
    ("arguments", "winner", "best"),
    [
        (["--leader", "5 A", "--dealer", "K"], "leader", ["set: A"]),
        (["--leader", "5 6", "--dealer", "K"], "dealer", []),
        (
            ["--leader", "5 6", "--dealer", "K 7", "--table", "6", "--turn", "dealer"],
            "dealer",
            ["set: 7", "set: K", "pass"],
        ),
        (["--leader", "556677", "--dealer", "8 9 T A A"], "dealer", []),
        (
            ["--leader", "556677", "--dealer", "89TAA", "--variant", "first-draft"],
            "leader",
            ["double-sequence: 5 5 6 6 7 7"],
        ),
    ],
)
def test_solving(cli, arguments, winner, best):
    ran = solve(cli, *arguments)
    assert (ran.code, ran.json["winner"], [move["text"] for move in ran.json["best_moves"]]) == (
        0,
        winner,
        best,
    )


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--leader", "7 7", "--dealer", "7 7"], "the two hands: there are 4 Sevens, but the deck has 3"),
        (["--leader", "X X", "--dealer", "X"], "3 Jokers, but the deck has 2"),
        (["--leader", "", "--dealer", "5"], "--leader: a hand has 1 to 15 cards"),
        (["--leader", "5", "--dealer", "4"], "--dealer: '4' is not a card"),
        (["--leader", "5"], "both hands"),
        ([], "give --leader and --dealer"),
        (["--deal", "5 5 5 5"], "has too many of 5"),
        (["--record", ROOT / "tests/releases/0.1.0/records/tichu.json"], "not of teech"),
    ],
)
def test_refusals(cli, arguments, complaint):
    ran = solve(cli, *arguments)
    assert ran.code == 2
    assert complaint in ran.json["error"]


def test_moves_that_threw_away_a_win_are_marked(cli):
    marked = solve(cli, "--record", RECORD_FILE).json
    assert marked["thrown_away"] == [3, 4]
    assert [move["winning_moves"] for move in marked["moves"][2:4]] == [["sequence: A 2 X"], ["set: K K"]]


def test_a_winning_move_typed_without_its_kind_is_not_marked(cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(RECORD | {"moves": ["567", "89T", "pass", "k k"]}))
    assert solve(cli, "--record", tmp_path / "r.json").json["thrown_away"] == [3]


def test_an_illegal_move_in_a_record(cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(RECORD | {"moves": ["9", "8"]}))
    ran = solve(cli, "--record", tmp_path / "r.json")
    assert (ran.code, ran.json["rule"], "move 2" in ran.err) == (1, "beat.same-shape", True)
