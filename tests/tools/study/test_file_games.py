"""Studies of a game file."""

import pytest

from tests.loaders.file.tutorial import line_with

# Seat 0 wins at once if the first card of the deal is low enough, and seat 1 otherwise.
CUT = (
    *("    turn: int = 0", "    turn: int = 0\n    limit: int = 0"),
    *("stock=deal[dealt + 1 :]", "stock=deal[dealt + 1 :], limit=rules.limit"),
    *("    hand: int = 3", "    hand: int = 3\n    limit: int = 2"),
    *("    out = [", "    return [int(state.hands[0][0].rank > state.limit)]\n    out = ["),
)


@pytest.fixture
def study(cli):
    def rows(file, *flags, jobs=1):
        ran = cli("study", file, "--jobs", jobs, *flags, "--json")
        return {row["measure"]: row for row in ran.json["rows"]}

    return rows


def test_intervals_hold_the_true_chances(study, game):
    row = study(game(*CUT), "--against", "limit=4")["seat 0 wins"]
    for column, chance in {"estimate": 0.25, "against": 0.75, "change": 0.5}.items():
        assert chance - 0.07 < row[column]["low"] < chance < row[column]["high"] < chance + 0.07


def test_both_settings_play_the_same_deals(study, game):
    rows = study(game(more='VARIANTS = {"same": Rules(ranks="2 3 4 5")}'), "--against", "Same", "--deals", 60)
    assert rows["moves"]["change"]["value"] == rows["seat 0 wins"]["change"]["value"] == 0
    # A change in one deal of 21 would be missed by one sample of 60 in 19.
    assert 1 / 21 < rows["seat 0 wins"]["change"]["high"] == -rows["seat 0 wins"]["change"]["low"] < 0.07
    assert rows["moves"]["change"]["high"] > 0
    assert rows["moves"]["estimate"]["low"] < rows["moves"]["estimate"]["high"]


@pytest.mark.parametrize(
    ("flags", "other"),
    [
        ("--players 3 --against long", "players=3 hand=3 ranks=23456"),
        ("--set hand=2 --against long --against players=4", "players=4 hand=2 ranks=23456"),
        ("--players 2 --set HAND=2 --against three", "players=3 hand=2 ranks=2345"),
        ("--variant long --players 3 --against standard", "players=3 hand=3 ranks=2345"),
    ],
)
def test_the_flags_hold_for_the_other_variant_too(cli, game, flags, other):
    file = game(more='VARIANTS = {"long": Rules(ranks="23456"), "three": Rules(players=3)}')
    assert cli("study", file, *flags.split(), "--deals", 2, "--jobs", 1, "--json").json["against"] == other


@pytest.mark.parametrize(
    ("command", "flags", "words"),
    [
        ("study", ["--against", "long", "--against", "standard"], "name one variant"),
        ("study", ["--against", "hand=1", "--against", "hand=2"], "set the same thing"),
        ("study", ["--policy", ""], "has no function"),
        ("study", ["--players", 3, "--set", "players=2"], "set the same thing"),
        ("search", ["--dead", "--set", "hand=1", "--set", "Hand=2"], "set the same thing"),
        ("check", ["--replay", "saved.json", "--games", 100], "leave out --games"),
        ("check", ["--replay", "saved.json", "--seed", 1, "--failures", "f"], "--seed and --failures"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(cli, game, command, flags, words):
    ran = cli(command, game(more='VARIANTS = {"long": Rules(ranks="23456")}'), *flags)
    assert (ran.code, words in " ".join(ran.err.split())) == (2, True)


def test_games_given_up_widen_the_change(study, game):
    rows = study(game(more="MOST_MOVES = 8"), "--against", "hand=3", "--deals", 100)
    assert rows["seat 0 wins"]["change"]["high"] > rows["unfinished"]["estimate"]["value"] > 0.1


def test_the_move_that_a_policy_returns_is_the_one_played(study, game):
    more = (
        "moves = lambda state: [1, True]\n"
        "apply = lambda state, move: replace(state, turn=1, pile=(*state.pile, move is True))\n"
        "winners = lambda state: [int(state.pile[-1])] if state.turn else None\n"
        "def last(state, moves, rng):\n    return moves[-1]"
    )
    assert study(game(more=more), "--policy", "last", "--deals", 3)["seat 1 wins"]["estimate"]["value"] == 1


def test_a_seat_that_one_side_lacks(study, game):
    row = study(game(), "--against", "players=3", "--deals", 30)["seat 2 wins"]
    assert (row["estimate"], row["change"], row["against"]["value"] > 0) == (None, None, True)


def test_processes_change_nothing(study, game):
    assert study(game(), "--deals", 100) == study(game(), "--deals", 100, jobs=2)


def test_unfinished_games_widen_the_interval(study, game):
    rows = study(game(more="MOST_MOVES = 2"), "--deals", 20)
    assert rows["seat 0 wins"]["estimate"] == {"value": 0, "low": 0, "high": 1}
    assert (rows["unfinished"]["estimate"]["value"], rows["moves"]["estimate"]) == (1, None)


def test_a_policy_picks_the_moves(cli, study, game):
    more = "def hoard(state, moves, rng):\n    return moves[-1]\ndef cheat(state, moves, rng):\n    return 7"
    file = game("or [", "+ [", more=more)
    rows = study(file, "--policy", "hoard", "--deals", 5)
    assert rows["seat 0 wins"]["estimate"]["value"] == rows["seat 1 wins"]["estimate"]["value"] == 0
    ran = cli("study", file, "--policy", "cheat", "--jobs", 1)
    assert (ran.code, line_with("def cheat", file) in ran.err) == (2, True)


def test_a_checkpoint_of_other_code_is_refused(cli, game):
    flags = ("--deals", 5, "--jobs", 1, "--checkpoint", "kept.jsonl")
    assert cli("study", game(), *flags).code == 0
    assert "another study: its code" in cli("study", game(*CUT), *flags).err
