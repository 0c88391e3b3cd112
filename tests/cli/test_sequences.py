"""`judge --moves`."""

import pytest

from cardproof.games import GAMES, find_game
from tests.tables import ROOT

BUM_GAME = ROOT / "examples/bum_game.py"
BOMBS = "hand 0: 9 5; hand 1: 3 T; hand 2: K K K K 2 4 4; hand 3: 7 7 7 7 A; table: Q"
SIEGE = (
    "hand 0: 2s 5d 5h; hand 1: 4h; line 0: 2d; line 1: 3c 5c; line 2: 9c; line 3: 8c; pile: 6c 7c Jc Qc Kc"
)


@pytest.fixture
def judge(cli, tmp_path):
    def judged(game, position, moves, *flags):
        (tmp_path / "at.txt").write_text(position)
        return cli("judge", game, "--position", tmp_path / "at.txt", "--moves", moves, *flags)

    return judged


@pytest.mark.parametrize("using", ["spec", "engine"])
def test_a_bomb_out_of_turn_takes_the_trick(judge, using):
    ran = judge("tichu", BOMBS, "K K K K, pass, pass, pass, take", "--using", using, "--json")
    moves = [each["move"] for each in ran.json["moves"]]
    assert (ran.code, ran.json["legal"], ran.json["rule"]) == (0, True, None)
    assert moves == ["2 play Kj Ks Kp Kt", "3 pass", "0 pass", "1 pass", "2 take"]
    after = GAMES["tichu"].spec.read_state(ran.json["position"])
    assert (after.turn, len(after.tricks[2]), after.table) == (2, 5, None)
    score = ran.json["score"]
    assert (score["settled"], score["after"], [item["points"] for item in score["items"]]) == (
        False,
        [0, 0],
        [40],
    )


@pytest.mark.parametrize(
    ("typed", "read", "rule"),
    [
        (" ,kkkk ,, PASS,then pass.", "0 pass", None),
        ("K,K,K,K; pass", "3 pass", None),
        ("7777\nK K K K", "2 play Kj Ks Kp Kt", None),
        *((f"{seat} K K K K", "2 play Kj Ks Kp Kt", None) for seat in ("2", "2:", "Seat 2", "seat2:")),
        ("0 9", "0 play 9j", "beat.same-shape"),
        ("K K K K, 7 7 7 7", "3 play 7j 7s 7p 7t", "beat.bomb"),
        ("K K K K, pass, pass, pass, take, 7 7 7 7", "3 play 7j 7s 7p 7t", "bomb.any-time"),
        ("A", "3 play Aj", "turn.order"),
        ("seat 0: K K K K", "0 play Kj Ks Kp Kt", "play.not-held"),
        ("8", "0 play 8j", "play.not-held"),
        ("pass, pass, 2 4", None, None),
        ("pass, pass, 2 2", "2 play 2j 2s", "play.not-held"),
    ],
)
def test_moves_as_people_type_them(judge, typed, read, rule):
    ran = judge("tichu", BOMBS, typed, "--json")
    if read is None:
        assert (ran.code, "write '2 play 2j 4s' or '2 play 4j'" in ran.err) == (2, True)
    else:
        assert (ran.code, ran.json["moves"][-1]["move"], ran.json["rule"]) == (bool(rule), read, rule)


def test_two_seats_that_could_throw_the_bomb(judge):
    position = "hand 0: 9j; hand 1: 2s 3s 4s 5s 6s; hand 2: 2p 3p 4p 5p 6p; hand 3: Aj; table: Qj"
    ran = judge("tichu", position, "2-3-4-5-6")
    assert (ran.code, "'1 play 2s 3s 4s 5s 6s' or '2 play 2p" in ran.err) == (2, True)
    assert judge("tichu", position, "2-3-4-5-6", "--seat", 2).code == 0


def test_an_illegal_move_ends_the_ruling(judge):
    ran = judge("tichu", BOMBS, "pass, take, pass, nonsense", "--json")
    assert [each["legal"] for each in ran.json["moves"]] == [True, False]
    assert (ran.code, ran.json["unjudged"], "turn: 1" in ran.json["position"]) == (
        1,
        ["pass", "nonsense"],
        True,
    )
    assert "trick.end  Once the turn returns" in judge("tichu", BOMBS, "pass, take").out


def test_teech_into_the_next_hand(cli, judge):
    deal = cli("deal", "teech", "--seed", 1).out.strip()
    ran = judge(
        "teech", "scores: 1 1; turn: 0; hand 0: K K 5; hand 1: 6", f"KK, pass, 5, deal {deal}", "--json"
    )
    assert [each["score"] and each["score"]["after"] for each in ran.json["moves"]] == [
        None,
        None,
        [2, 1],
        None,
    ]
    assert (ran.json["standing"], ran.json["winners"]) == ("Seat 1 is to act.", None)
    assert judge("teech", "scores: 0 2; turn: 1; hand 0: 5; hand 1: 6", "6", "--json").json["winners"] == [1]


def test_tower_siege_by_mere_cards(judge):
    ran = judge("tower-siege", SIEGE, "2, attack 1 5♥, assault 0", "--json").json
    assert [each["move"] for each in ran["moves"]] == ["0 attack 0 2s", "0 attack 1 5h", "0 assault 0"]
    assert (ran["legal"], ran["score"]) == (True, None)
    assert "write '0 attack 1 5d' or '0 attack 1 5h'" in judge("tower-siege", SIEGE, "5").err


def test_a_game_of_ones_own(cli, judge):
    position = cli("deal", BUM_GAME, "--seed", 1, "--as-position").out
    ran = judge(BUM_GAME, position, "3 3, 1 10 10, pass, set k k, 4", "--json")
    assert [each["move"] for each in ran.json["moves"]] == [
        "0 set 3 3",
        "1 set T T",
        "2 pass",
        "3 set K K",
        "0 4",
    ]
    assert (ran.code, ran.json["rule"]) == (1, "move.listed")
    assert find_game(str(BUM_GAME)).spec.read_state(ran.json["position"]).depth == 4


def test_with_only_a_hand_nothing_rests_on_the_other_hands(cli):
    def judged(moves):
        return cli("judge", "tichu", "--hand", "MAH K K K K 5", "--moves", moves, "--json")

    ran = judged("MAH wish 2, pass, K K K K, pass, pass, pass, take, 5t")
    assert (ran.code, "hand 1: ?\nhand 2: ?\nhand 3: ?" in ran.json["position"]) == (0, True)
    assert judged("2").json["rule"] == "play.not-held"
    for moves in ("MAH, 2", "5, K", "5, tichu"):
        assert judged(moves).json["error"].endswith("depends on seat 1's cards, so give a whole --position")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ((), "either one move with --play, or a sequence"),
        (("--play", "5", "--moves", "5"), "either one move with --play, or a sequence"),
        (("--moves", " , ;"), "--moves has no move"),
        (("--moves", "5, pas"), "--moves, move 2 ('pas'): 'pas' is not a card"),
        (("--moves", "seat 4: pass"), "a seat is a whole number from 0 to 3"),
        (("--moves", "5, \x1b[2J"), r"'\x1b[2j'"),
    ],
)
def test_bad_input(cli, flags, complaint):
    ran = cli("judge", "tichu", "--hand", "5 6", *flags)
    assert (ran.code, ran.out, complaint in ran.err) == (2, "", True)
