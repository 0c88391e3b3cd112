"""`judge`, `moves` and `perft` follow a house rule."""

import pytest

from tests.loaders.house.samples import JACK, PHOENIX, written


def plays(cli, game, *words):
    return [move["text"] for move in cli("moves", game, *words, "--json").json["moves"]]


@pytest.fixture
def position(tmp_path):
    def saved(*lines):
        (path := tmp_path / "position.txt").write_text("\n".join(lines))
        return "--position", path

    return saved


def test_phoenix_bombs_out_of_turn(cli, position):
    hands = ("hand 0: 2j", "hand 1: 5j 6j 8j 9j 9s 9p PHX", "hand 2: 3j", "hand 3: 4j")
    at = (*position(*hands, "table: As Ap"), "--seat", 1)
    bombs = ["four-bomb: 9j 9s 9p PHX=9", "straight-bomb: 5j 6j 8j 9j PHX=7"]
    assert (plays(cli, PHOENIX, *at), plays(cli, "tichu", *at)) == (bombs, [])
    assert [cli("judge", PHOENIX, *at, "--play", bomb).code for bomb in bombs] == [0, 0]


@pytest.mark.parametrize("hand", ["8 8 8 PHX", "5j 6j 7j 8j PHX"])
def test_a_wish_forces_a_phoenix_bomb(cli, hand):
    words = ("--hand", hand, "--table", "K", "--wish", "8", "--play", "pass", "--json")
    assert [cli("judge", game, *words).json["rule"] for game in (PHOENIX, "tichu")] == [
        "wish.must-grant",
        None,
    ]


def test_bare_ranks_make_no_straight_bomb_with_the_phoenix(cli):
    assert plays(cli, PHOENIX, "--hand", "5 6 7 8 PHX", "--table", "DRG") == []
    at = ("--hand", "5j 5s 6s 7s 8s PHX", "--table", "DRG")
    assert cli("judge", PHOENIX, *at, "--play", "straight-bomb: 5 6 7 8 PHX=9").code == 0


def test_a_rule_that_reads_suits_needs_them(cli, tmp_path):
    flushes = written(tmp_path, "flushes")
    assert "give each card its suit" in cli("moves", flushes, "--hand", "2 4 6 8 T").err
    assert "straight: 2j 4j 6j 8j Tj" in plays(cli, flushes, "--hand", "2j 4j 6j 8j Tj")


@pytest.mark.parametrize(
    ("name", "hand", "table", "play"),
    [
        ("triple_bombs", "4j 4s 4p", "DRG", "triple: 4j 4s 4p"),
        ("longer_covers", "4j 4s", "Aj", "pair: 4j 4s"),
        ("gapped_runs", "7 9 J", "5 6 7", "sequence: 7 9 J"),
        ("wild_aces", "7 A", "5 5", "set: 7 A"),
    ],
)
def test_a_play_that_the_spec_would_not_try_is_listed(cli, tmp_path, name, hand, table, play):
    game, at = written(tmp_path, name), ("--hand", hand, "--table", table)
    assert plays(cli, game, *at) == [play]
    assert cli("judge", game, *at, "--play", play).code == 0


def test_a_bomb_out_of_turn_may_depend_on_a_switch(cli, tmp_path, position):
    game = written(tmp_path, "houses", "tichu", "def is_bomb(play): return play.kind == 'full-house'")
    at = position("hand 0: 2j", "hand 1: 9 9 9 9 PHX", "hand 2: 3j", "hand 3: 4j", "table: As")
    assert len(plays(cli, game, *at, "--seat", 1, "--set", "five_as_full_house")) == 1
    assert plays(cli, game, *at, "--seat", 1) == []


def test_a_jack_averts_a_stall(cli, position):
    at = position("hand 0: Jc", "hand 1: 2c", "line 0: 5c", "line 1: 6c", "line 2: 7c", "line 3: 8c")
    depth = ("--depth", 1, "--using", "spec", "--json")
    assert [cli("perft", game, *at, *depth).json["nodes"] for game in (JACK, "tower-siege")] == [[5], [0]]


def test_a_higher_card_beats_the_guard(cli, tmp_path, position):
    at = (*position("hand 0: Kc", "hand 1: 2c", "line 0: 5c", "guard: 9c"), "--moves", "assault 1", "--json")
    games = (written(tmp_path, "higher_beats"), "tower-siege")
    assert [cli("judge", game, *at).json["winners"] for game in games] == [[0], None]


def test_scores_follow_the_rule(cli, tmp_path, position):
    at = position("hand 0: Aj", "hand 1: 2j", "out: 2 3", "call 0: tichu")
    for name, scores in (("aces_score", [-89, 0]), ("half_stakes", [-50, 0])):
        assert (
            cli("judge", written(tmp_path, name), *at, "--moves", "Aj", "--json").json["score"]["after"]
            == scores
        )
    at = position("hand 0: 5", "hand 1: 6 7 8 9")
    ruling = cli("judge", written(tmp_path, "points_by_cards"), *at, "--moves", "5", "--json").json
    assert (ruling["winners"], ruling["score"]["items"][0]["points"]) == ([0], 4)
