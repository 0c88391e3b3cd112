"""Dice in a user's game, through every command."""

import ast
import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import cardproof
from cardproof.conform import check
from cardproof.envs import env
from cardproof.games import find_entry
from cardproof.jit import layout
from cardproof.jit.codegen import expressions
from cardproof_spec.errors import BadInput, IllegalMove
from tests.loaders.file.dice import dice as dice
from tests.tables import ROOT
from tests.tools.conform.reference import SpecEngine

EXAMPLE = ROOT / "examples" / "shut_the_hand.py"
PYTHON = "--using", "spec"
BOTH = pytest.mark.parametrize("using", ["spec", pytest.param("engine", marks=pytest.mark.slow)])
RARE = "{0: 999_999, 1: 1}"
TOTALS = "MEASURES = {str(n): lambda state, n=n: state.pips == n for n in range(2, 13)}"


def checked(cli, file, *flags, games=6, hunt=0):
    return cli("check", file, "--games", games, "--hunt", hunt, "--seed", 0, "--json", *flags)


def violation(ran):
    [found] = ran.json["failures"]
    return found


@pytest.mark.parametrize(
    ("outcomes", "odds"),
    [
        ("range(1, 3)", {"roll 1": "1/2", "roll 2": "1/2"}),
        ("[2, 1, 2]", {"roll 1": "1/3", "roll 2": "2/3"}),
        ("{3: 3, 1: 7, 2: 0}", {"roll 1": "7/10", "roll 3": "3/10"}),
        ("Counter([5, 5, 6, 5])", {"roll 5": "3/4", "roll 6": "1/4"}),
        ("product([1], {'hit'})", {"roll 1 hit": "1"}),
    ],
)
def test_the_forms_of_a_roll(cli, dice, outcomes, odds):
    file = dice(outcomes=outcomes, value="0")
    Path("at.txt").write_text("deal: 2c")
    assert cli("moves", file, "--position", "at.txt", "--json").json["rolls"] == odds


@pytest.mark.parametrize(
    ("outcomes", "kind", "words"),
    [
        ("{1: 0.3, 2: 0.7}", "interface", "whole numbers"),
        ("{1: Fraction(1, 2)}", "interface", "whole numbers"),
        ("{1: -1, 2: 3}", "interface", "weights of 0 or more"),
        ("{1: 0}", "interface", "weights of 0 or more"),
        ("{1: 10**9, 2: 1}", "interface", "1,000,000,000"),
        ("range(10**9)", "interface", "at most 100,000 outcomes"),
        ("6", "interface", "such as range(1, 7)"),
        ("'HT'", "interface", "such as range(1, 7)"),
        ("[1, '1']", "notation", "both written"),
        ("[1 // 0]", "crash", "ZeroDivisionError"),
        ("{1: __import__('random').randint(1, 99), 2: 1}", "determinism", "to_roll()"),
        ("{1: len(next(iter({'a', 'bb'}))), 2: 1}", "determinism", "order of a set"),
    ],
)
def test_a_bad_roll_is_reported_at_its_line(cli, dice, outcomes, kind, words):
    file = dice(outcomes=outcomes)
    line = file.read_text().splitlines().index("def to_roll(state):") + 1 + (kind == "crash")
    found = violation(checked(cli, file))
    assert (found["check"], words in found["message"], f"line {line}" in found["place"]) == (
        kind,
        True,
        True,
    )


@pytest.mark.parametrize("name", ["to_roll", "rolled"])
def test_either_name_alone_is_a_helper(cli, game, name):
    helper = game(more=f"def {name}(a, b, c):\n    return [1]")
    assert cli("check", helper, "--games", 2, "--hunt", 0).code == 0


def test_check_points_out_a_missing_half(cli, game):
    ran = cli("check", game(more="def to_roll(state):\n    return [1]"), "--games", 2, "--hunt", 0)
    assert (ran.code, "to_roll() was ignored" in ran.out) == (0, True)


def test_a_rare_crash_is_shrunk_saved_and_replayed(cli, dice):
    file = dice(ranks="234", outcomes=RARE, rolling="assert not outcome", value="0")
    found = violation(checked(cli, file, "--html", "page.html"))
    assert json.loads(Path(found["record"]).read_text())["moves"] == ["roll 1"]
    assert "roll 1 fails" in Path("page.html").read_text()
    assert cli("check", file, "--replay", found["record"]).code == 1
    assert cli("check", dice(ranks="234", outcomes=RARE), "--replay", found["record"]).code == 0


@BOTH
@pytest.mark.slow
def test_the_fuzzer_finds_a_run_of_rare_rolls(cli, dice, using):
    file = dice(ranks="23456789", outcomes="{0: 10**6, 1: 1, -1: 1, -2: 1}", applying="assert state.pips < 8")
    assert checked(cli, file).code == 0
    found = violation(checked(cli, file, "--using", using, hunt=3000))
    assert json.loads(Path(found["record"]).read_text())["moves"].count("roll 1") == 8


@BOTH
def test_a_reroll_is_no_cycle(cli, dice, using):
    file = dice(outcomes="range(3)", rolling="if outcome: return state")
    ran = checked(cli, file, "--using", using, hunt=50)
    assert (ran.code, ran.json["hunted"], ran.err) == (0, 50, "")


def test_an_endless_reroll_is_a_trap(cli, dice):
    assert violation(checked(cli, dice(rolling="return state")))["check"] == "ending"


def test_laws_see_a_roll_but_step_laws_do_not(cli, dice):
    step_law = "STEP_LAWS = {'a card': lambda before, move, after: move in after.pile}"
    assert checked(cli, dice(more=step_law), *PYTHON, hunt=20).code == 0
    file = dice(more="LAWS = {'low': lambda state: state.pips < 12}")
    assert "'roll 12' breaks the law" in violation(checked(cli, file, games=30))["message"]


@pytest.mark.slow
def test_a_leak_through_a_roll_is_found(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sound = EXAMPLE.read_text() + "\nREVEALS = []\n"
    (file := Path("leak.py")).write_text(sound)
    assert checked(cli, file, games=3).code == 0
    file.write_text(sound.replace("total=total", "total=total + state.stock[0].rank"))
    assert violation(checked(cli, file, games=3))["check"] == "secrecy"


@BOTH
def test_a_study_has_the_true_probabilities(cli, dice, using):
    deals = 2000 if using == "spec" else 200_000
    ran = cli("study", dice(more=TOTALS), "--deals", deals, "--jobs", 1, "--using", using, "--json")
    rows = {row["measure"]: row for row in ran.json["rows"]}
    assert ran.json["handed_back"] is None
    for total in range(2, 13):
        chance = (6 - abs(total - 7)) / 36
        assert abs(rows[str(total)]["estimate"]["value"] - chance) < 4 * (chance / deals) ** 0.5


def test_both_sides_get_the_same_rolls(cli, dice):
    file = dice(ranks="23", more="MEASURES = {'total': lambda state: state.pips}")
    ran = cli("study", file, "--against", "goal=3", "--deals", 50, "--jobs", 1, *PYTHON, "--json")
    [row] = [row for row in ran.json["rows"] if row["measure"] == "total"]
    assert row["estimate"] == row["against"]


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("--against", "sides=8"), ("--policy", "0=search:6"), ("--solve",)])
def test_compiled_studies_match_python(cli, flags):
    command = "study", EXAMPLE, "--deals", 20, "--jobs", 1, "--json", *flags
    compiled = cli(*command).json
    assert (compiled["rows"], compiled["handed_back"]) == (cli(*command, *PYTHON).json["rows"], None)


@BOTH
def test_searches_try_each_outcome_once(cli, dice, using):
    flags = "--deal", "2c", "--using", using
    lucky = cli("solve", dice(), *flags)
    assert ("rolls included" in lucky.out, "roll 12, 0 2c" in lucky.out) == (True, True)
    dead = cli("solve", dice(), *flags, "--set", "goal=13", "--json").json
    assert (dead["verdict"], dead["states"]) == ("dead", 1 + 11 + 11)


@BOTH
def test_chance_is_against_a_forced_win(cli, dice, using):
    flags = "--force", "win", "--deal", "2c", "--using", using, "--json"
    answers = [cli("search", dice(), *flags, "--set", f"goal={goal}").json["forced"] for goal in (2, 3)]
    assert [bool(each[0]) for each in answers] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("part", ["outcomes", "value"])
@pytest.mark.parametrize("rank", [2, 3])
def test_states_that_only_a_roll_tells_apart_are_not_merged(cli, dice, part, rank):
    luck = f"12 * (state.note == {rank} and [card.rank for card in state.hand] == [4, 5])"
    parts = {"outcomes": f"[{luck}]"} if part == "outcomes" else {"outcomes": "[0]", "value": luck}
    file = dice(ranks="2345", applying="state = replace(state, note=card.rank)", **parts)
    ran = cli("solve", file, "--deal", "2c 3c 4c 5c", "--json")
    assert (ran.json["verdict"], ran.err) == ("winnable", "")


@pytest.mark.slow
def test_the_cross_check_catches_wrong_weights(cli, dice, monkeypatch):
    monkeypatch.setitem(expressions.OPERATIONS, ast.BitXor, layout.OR)
    ran = cli(
        "study", dice(outcomes="{2: 1, 12: 5 ^ state.rules.players}"), "--deals", 2000, "--jobs", 1, "--json"
    )
    assert "disagree on `to_roll`" in ran.json["handed_back"]


def test_a_position_reads_back_and_a_wrong_roll_is_refused(cli, dice):
    file, at = dice(ranks="23"), Path("at.txt")
    at.write_text("deal: 2c 3c")
    ran = cli("judge", file, "--position", at, "--moves", "Roll 7, 2c", "--json").json
    assert (ran["legal"], ran["standing"]) == (True, "A roll with 11 outcomes is due.")
    at.write_text(ran["position"])
    for moves, rule in (
        ("roll 13", "roll.outcome"),
        ("3c", "turn.order"),
        ("roll 2, roll 2", "roll.outcome"),
    ):
        assert cli("judge", file, "--position", at, "--moves", moves, "--json").json["rule"] == rule
    assert cli("perft", file, "--position", at, "--depth", 2, *PYTHON, "--json").json["nodes"] == [0, 0]


def test_a_seat_may_have_a_move_called_roll(dice):
    board = cardproof.board(dice(moves="['roll', 'roll 7']", applying="card = state.hand[0]"), seed=0)
    assert [board.push("roll 7").seat, board.push("roll 7").seat] == [None, 0]
    assert board.from_position(board.position()).is_game_over()


def test_the_board(dice):
    board = cardproof.board(dice(), seed=0)
    assert (board.is_roll_due(), board.to_act, board.legal_moves) == (True, None, [])
    assert board.rolls[board.parse_move("roll 7")] == Fraction(1, 6)
    with pytest.raises(IllegalMove):
        board.push("roll 1")
    assert board.copy().roll(seed=1) == board.roll(seed=1)
    assert pickle.loads(pickle.dumps(board)).position() == board.position()
    with pytest.raises(BadInput, match="no roll is due"):
        board.roll()


def test_the_environment_rolls_by_itself(dice):
    pytest.importorskip("pettingzoo")
    game = env(dice(outcomes="{12: 10**6, 2: 1}"))
    game.reset(seed=0)
    game.step(int(game.last()[0]["action_mask"].argmax()))
    assert (*game.terminations.values(), *game.rewards.values()) == (True, 1)


def test_conform_sends_rolls(dice):
    class Loaded(SpecEngine):
        def move(self, request):
            if (move := request["move"])["type"] == "roll":
                move["text"] = f"roll {min(move['value'], 6)}"
            return super().move(request)

    spec = find_entry(file := str(dice(ranks="23"))).game.spec
    assert check(file, SpecEngine(spec), levels=["round"], examples=10).ok
    assert check(file, Loaded(spec), levels=["round"], examples=10).failures


@pytest.mark.slow
def test_the_compiled_engine_keeps_step(cli):
    assert cli("verify", EXAMPLE, "--examples", 10, "--jobs", 1, "--seed", 0).code == 0
