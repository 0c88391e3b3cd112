"""`search` and `solve` on a built-in game, on a house rule, and from a position."""

from functools import cache

import pytest

import cardproof
from cardproof.games import GAMES
from tests.loaders.house.samples import PHOENIX, written

GOALS = """
def bomb(state):
    return bool(state.table and state.table.is_bomb)

def broken(state):
    return state.size

def lazy(state, rank=5):
    return (card.rank == rank for card in state.hands[0])
"""
ENDGAME = "hand 0: 2j 3j; hand 1: {}; hand 2: 4j; out: 3; turn: 0"


@pytest.fixture
def search(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "goals.py").write_text(GOALS)

    def run(game, position, *flags, command="search"):
        (tmp_path / "position.txt").write_text(position)
        return cli(command, game, "--position", "position.txt", *flags, "--json")

    return run


def test_a_witness_replays(search):
    found = search("tichu", ENDGAME.format("8j 8s 8p 8t 9j"), "--reach", "goals.py:bomb").json
    board = cardproof.board("tichu", position=found["witness"]["position"])
    assert [board.push(move).is_bomb for move in found["witness"]["moves"]] == [False, True]


def test_only_the_house_rule_reaches_it(search):
    position = "hand 0: 2j; hand 1: 8j 8s 8p 9j PHX; hand 2: 4j; out: 3; turn: 1"
    found = [search(game, position, "--reach", "goals.py:bomb").json for game in ("tichu", PHOENIX)]
    assert [(each["answer"], each["evidence"]) for each in found] == [("no", "proof"), ("yes", "witness")]


def test_a_move_out_of_turn_is_searched(search, tmp_path):
    (tmp_path / "goals.py").write_text(
        "def g(state):\n    return state.played_by == 2 and len(state.hands[1]) == 1"
    )
    position = "hand 0: DRG 2j; hand 1: 3j; hand 2: 8j 8s 8p 8t 9j; out: 3; turn: 1; table: Aj; played by: 0"
    assert search("tichu", position, "--reach", "goals.py").json["witness"]["moves"] == [
        "2 four-bomb: 8j 8s 8p 8t"
    ]


@pytest.mark.parametrize(
    "hands", [("5 5 K", "9 9"), ("5 6 7 K", "9 9 A"), ("5 7 A", "6 8"), ("6 6 7", "5 8 8 9")]
)
def test_what_can_be_forced_is_what_plain_minimax_finds(search, hands):
    spec, position = GAMES["teech"].spec, "hand 0: {}; hand 1: {}".format(*hands)

    @cache
    def winner(state):
        if (seat := spec.to_act(state)) is None:
            return state.hands.index(())
        return (
            seat
            if seat in (winner(spec.apply(state, m)) for m in spec.legal_moves(state, seat))
            else 1 - seat
        )

    due = [["win"] * (seat == winner(spec.read_state(position))) for seat in (0, 1)]
    assert search("teech", position, "--force", "win").json["forced"] == due


def test_a_house_rule_may_hold_its_goal_and_is_solved(search, tmp_path):
    rule = "def beats_guard(card, guard): return card > guard\ndef won(state): return state.winner == 0"
    file, position = (
        written(tmp_path, "rule", "tower-siege", rule),
        "hand 0: Kc; hand 1: 2c; line 0: 5c; guard: 9c",
    )
    assert search(file, position, "--reach", "won").json["witness"]["moves"] == ["0 assault 1"]
    assert search(file, position, command="solve").json["verdict"] == "winnable"
    assert search("tower-siege", position, "--reach", "win", "--states", 300).json["answer"] != "yes"


def test_random_play_finds_what_is_too_deep_to_search(cli):
    found = cli("search", "teech", "--reach", "win", "--seed", 1, "--states", 600, "--json").json
    assert (found["answer"], "may be a shorter way" in found["sentence"]) == ("yes", True)
    board = cardproof.board("teech", position=found["witness"]["position"])
    for move in found["witness"]["moves"]:
        board.push(move)
    assert board.is_round_over()


def test_without_a_start_many_deals_are_tried(cli, tmp_path):
    (goal := tmp_path / "goal.py").write_text(
        "def g(state):\n    return len(state.hands[0]) == 15 and state.hands[0][0].rank > 5"
    )
    assert cli("search", "teech", "--reach", goal, "--seed", 0, "--states", 3000).code == 4
    assert cli("search", "teech", "--reach", goal, "--states", 3000, "--json").json["answer"] == "yes"


@pytest.mark.parametrize("using", ["spec", "engine"])
def test_a_users_game_from_a_position(search, game, using):
    file = game(more="def at_start(state):\n    return len(state.pile) == 1")
    board = cardproof.board(file, seed=1)
    at_start = search(file, board.position(), "--reach", "at_start", "--using", using).json
    for _ in range(3):
        board.push(board.legal_moves[-1])
    won = search(file, board.position(), "--reach", "win", "--using", using).json["witness"]["moves"]
    assert (at_start["witness"]["moves"], won[: len(board.move_stack)]) == ([], [*map(str, board.move_stack)])


@pytest.mark.parametrize(
    ("position", "goal", "words"),
    [
        (ENDGAME.format("8j"), "bomb", "write `win`, or FILE.py:NAME"),
        (ENDGAME.format("8j"), "goals.py", "needs the name of a function"),
        (ENDGAME.format("8j"), "goals.py:bombs", "has no function bombs(state); it has bomb,"),
        (ENDGAME.format("8j"), "goals.py:broken", "goals.py, line 6: AttributeError"),
        (ENDGAME.format("8j"), "goals.py:lazy", "does it lack any()?"),
        ("phase: scored; hand 0: 2j; out: 1 2 3", "win", "the round is over"),
    ],
)
def test_refusals(search, position, goal, words):
    ran = search("tichu", position, "--reach", goal)
    assert (ran.code, words in ran.err) == (2, True), ran.err
