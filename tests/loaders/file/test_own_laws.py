import pickle
from pathlib import Path

import pytest

from cardproof.games import find_entry
from cardproof.loaders.file.calls import GameFault
from cardproof.tools.check import shrinker
from cardproof.tools.check.referee import Referee
from cardproof.tools.check.stallers import stalled_games
from tests.loaders.file.tutorial import line_with
from tests.native.games import edited
from tests.tables import ROOT

slow = pytest.mark.slow
SMALL = "--set", "ranks=23", "--set", "hand=2"
IN_PYTHON = "--using", "spec"
BOTH_WAYS = pytest.mark.parametrize("way", [IN_PYTHON, pytest.param((), marks=slow)])
SHORT_PILE = "LAWS = {'a short pile / heap': lambda state: len(state.pile) < 4}"
NO_DRAW = "STEP_LAWS = {'no draw': lambda before, move, after: move != 'draw'}"
SOUND = """
def has_a_pile(state):
    if not state.pile:
        return False
    return state.pile
LAWS = {'a pile': has_a_pile}
STEP_LAWS = {'one card': lambda before, move, after: after.pile == before.pile or after.pile[-1] == move}
"""


@pytest.fixture(autouse=True)
def short_shrinking(monkeypatch):
    monkeypatch.setattr(shrinker, "_EFFORT", 60)


def failures(cli, file, *flags, games=5):
    return cli("check", file, "--games", games, "--hunt", 0, "--seed", 1, "--json", *flags).json["failures"]


@pytest.mark.parametrize(
    ("code", "law", "moves"), [(SHORT_PILE, "a short pile / heap", 3), (NO_DRAW, "no draw", 1)]
)
def test_a_broken_law_is_shrunk_and_saved(cli, game, code, law, moves):
    [found] = failures(cli, file := game(more=code))
    assert (found["check"], found["rule"], found["place"]) == ("law", law, line_with("LAWS", file))
    assert len(found["moves"]) == moves
    assert cli("check", file, "--replay", found["record"]).code == 1
    assert cli("check", game(), "--replay", found["record"]).code == 0


def test_lost_chips_break_a_law(cli, game):
    code = (ROOT / "tests/data/faults/lost_chips.py").read_text()
    (file := Path("chips.py")).write_text(f"{code}\nLAWS = {{'sum': lambda state: not chips_leak(state)}}")
    assert [each["rule"] for each in failures(cli, file, "--set", "bug=1")] == ["sum"]
    assert failures(cli, file) == []


def test_two_laws_on_one_line_are_two_violations(cli, game):
    code = "LAWS = {'a': lambda s: s.pile[0].rank < 4, 'b': lambda s: s.pile[0].rank >= 4}"
    found = failures(cli, game(more=code), games=20)
    assert sorted((each["rule"], each["moves"]) for each in found) == [("a", []), ("b", [])]


def test_a_fault_keeps_its_law_in_another_process():
    assert pickle.loads(pickle.dumps(GameFault("law", "f.py", "broken", "fair"))).rule == "fair"


def test_a_shuffle_is_checked_by_laws_but_not_by_step_laws(cli, game):
    shuffles = """
def to_shuffle(state):
    return state.stock if list(state.stock) != sorted(state.stock) else ()
def shuffled(state, order):
    return replace(state, stock=tuple(sorted(order)))
"""
    step_law = "STEP_LAWS = {'next': lambda before, move, after: before.turn != after.turn}"
    assert failures(cli, game(more=shuffles + step_law)) == []
    law = "LAWS = {'mixed': lambda state: list(state.stock) != sorted(state.stock) or len(state.stock) < 5}"
    assert failures(cli, game(more=shuffles + law))[0]["rule"] == "mixed"


@pytest.mark.parametrize(
    ("code", "check", "words"),
    [
        ("LAWS = {'x': lambda state: state.nope}", "crash", "AttributeError"),
        ("LAWS = {'x': lambda state: None}", "interface", "lack a return"),
        ("LAWS = {'x': lambda state: (not hand for hand in state.hands)}", "interface", "lack all()"),
        ("LAWS = {'x': lambda state: setattr(state, 'turn', 5)}", "in-place", "never changes"),
        ("LAWS = {'x': lambda s: not object.__setattr__(s, 'turn', 1)}", "in-place", "LAWS['x'] changes"),
        ("STEP_LAWS = {'x': lambda b, m, a: not object.__setattr__(a, 'pile', ())}", "in-place", "`pile`"),
        ("STEP_LAWS = {'x': lambda b, m, a: not object.__setattr__(b, 'pile', ())}", "in-place", "`pile`"),
    ],
)
def test_a_faulty_law_is_reported_at_its_line(cli, game, code, check, words):
    found = failures(cli, file := game(more=code), games=1)[0]
    assert (found["check"], found["place"]) == (check, line_with("LAWS", file))
    assert words in found["message"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("LAWS = {'x': lambda: True}", "LAWS['x'] must take (state)"),
        ("STEP_LAWS = {'x': lambda state: True}", "must take (before, move, after)"),
        ("LAWS = {'x': lambda state: True, 'y': True}", "LAWS['y'] must be a function"),
        ("LAWS = {1: lambda state: True}", "one line of text"),
        ("LAWS = {'ending': lambda state: True}", "built-in check"),
        ("LAWS = {'x': lambda state: True}; STEP_LAWS = {'x': lambda b, m, a: True}", "both have a law"),
    ],
)
def test_a_bad_dict_is_refused_at_its_line(cli, game, code, words):
    ran = cli("deal", file := game(more=code))
    assert (ran.code, words in ran.err, line_with("LAWS", file) in ran.err) == (2, True, True)


@pytest.mark.parametrize("value", ["'of Hoyle'", "{'revoke': 2}", "[len]", "{'revoke': Rules}"])
def test_the_name_may_mean_something_else(cli, game, value):
    ran = cli("check", game(more=f"LAWS = {value}"), "--games", 1, "--hunt", 0)
    assert (ran.code, "LAWS is not a dict of functions" in ran.out) == (0, True)


def test_side_moves_are_checked(cli, game, monkeypatch):
    monkeypatch.setattr("cardproof.loaders.file.examination.examine", lambda position: None)
    assert [each["rule"] for each in failures(cli, game(more=NO_DRAW))] == ["no draw"]


def test_stalled_games_are_checked(game):
    space = find_entry(str(game(more=NO_DRAW))).space
    [found] = stalled_games(Referee(space, space.game.rules()), None, games=5, seed=1)
    assert found.rule == "no draw"


@BOTH_WAYS
@pytest.mark.parametrize("code", [SHORT_PILE, NO_DRAW])
@pytest.mark.parametrize(
    "command",
    [
        ("search", "--dead", *SMALL),
        ("search", "--reach", "is_blocked", *SMALL),
        ("search", "--force", "win", "--seed", 2),
        ("solve", "--deal", "2c 3d 3c 4d 4c 5d 5h 2d 2h 3h 4h 5c"),
        ("study", "--deals", 10, "--jobs", 1),
    ],
)
def test_a_broken_law_stops_a_search_or_study(cli, game, command, code, way):
    ran = cli(command[0], game(more=code), *command[1:], *way)
    assert (ran.code, "breaks the law" in ran.err, "deal:" in ran.err) == (2, True, True)


@slow
@pytest.mark.parametrize("command", [("search", "--dead", *SMALL), ("study", "--deals", 200, "--jobs", 1)])
def test_laws_that_hold_stay_compiled_and_change_no_answer(cli, game, command):
    plain = cli(command[0], game(), *command[1:])
    assert cli(command[0], game(more=SOUND), *command[1:]) == plain


@BOTH_WAYS
def test_the_way_to_a_given_position_is_checked(cli, game, way):
    position = "rules: players=2 hand=2 ranks=23\ndeal: 2c 3c 2d 3d 3h 2h\nmoves: 0 draw, 1 3c"
    Path("at.txt").write_text(position)
    ran = cli("search", game(more=NO_DRAW), "--position", "at.txt", "--reach", "is_blocked", *way)
    assert (ran.code, "breaks the law" in ran.err) == (2, True)


# Play never reads `log`, so without the laws the solver would merge all states of one depth.
MERGED = """
from dataclasses import dataclass, replace
from cardproof import Card
@dataclass(frozen=True)
class State:
    pile: tuple
    log: int = 0
    depth: int = 0
    turn: int = 0
ZONES = {"pile": "everyone"}
def deck(rules): return [Card("a")]
def start(deal, rules): return State(deal)
def moves(state): return [0, 1]
def apply(state, move): return replace(state, log=2 * state.log + move, depth=state.depth + 1)
def winners(state): return [] if state.depth == 12 else None
"""


@pytest.mark.parametrize(
    "code",
    [
        "STEP_LAWS = {'x': lambda before, move, after: after.log != 2730}",
        pytest.param("STEP_LAWS = {'x': lambda before, move, after: before.log != 1365}", marks=slow),
        pytest.param("STEP_LAWS = {'x': lambda *step: step[2].log != 2730}", marks=slow),
        pytest.param("LAWS = {'x': lambda state: state.log != 2730}", marks=slow),
    ],
)
def test_merging_states_hides_no_violation(cli, tmp_path, code):
    (file := tmp_path / "merged.py").write_text(MERGED + code)
    ran = cli("solve", file, "--seed", 0)
    assert (ran.code, "breaks the law 'x'" in ran.err) == (2, True)


@slow
def test_a_move_to_a_known_state_is_checked(cli, tmp_path):
    code = "STEP_LAWS = {'x': lambda before, move, after: (after.depth, move) != (300, 1)}"
    (file := tmp_path / "merged.py").write_text(
        MERGED.replace("2 * state.log + move", "0").replace("12", "300") + code
    )
    assert "breaks the law 'x'" in cli("search", file, "--reach", "win").err


def fuzzed(cli, tmp_path, code):
    file = edited(tmp_path, "goofspiel", "SEALED = is_bidding", f"SEALED = is_bidding\n{code}")
    flags = "--games", 1, "--seed", 2, "--hunt", 30_000, "--failures", tmp_path, "--json"
    return cli("check", file, *flags).json


@slow
def test_the_fuzzer_checks_the_laws_that_compile_beside_one_that_does_not(cli, tmp_path):
    code = "LAWS = {'odd': lambda state: id(state) > 0, 'ties': lambda state: len(state.prizes) < 6}"
    assert [each["rule"] for each in fuzzed(cli, tmp_path, code)["failures"]] == ["ties"]


@slow
@pytest.mark.parametrize(
    "code",
    [
        "STEP_LAWS = {'ties': lambda before, move, after: len(after.prizes) < 6}",
        "LAWS = {'ties': lambda state: id(state) and len(state.prizes) < 6}",
        "LAWS = {'ties': lambda state: len(state.prizes) < 6 or None}",
        "LAWS = {'ties': lambda state: len(state.prizes) < 6 or [False]}",
    ],
)
def test_the_fuzzer_finds_a_rare_violation(cli, tmp_path, code):
    assert [each["rule"] for each in fuzzed(cli, tmp_path, code)["failures"]] == ["ties"]


@slow
@pytest.mark.parametrize(
    "law",
    [
        "lambda state: id(state) > 0",
        "functools.partial(lambda least, state: id(state) > least, 0)",
        "type('Law', (), {'__call__': lambda self, state: id(state) > 0})()",
        "eval('lambda state: True')",
    ],
)
def test_a_law_that_does_not_compile_is_named(cli, game, law):
    file = game(more=f"import functools\nLAWS = {{'odd': {law}, 'plain': lambda state: True}}")
    found = cli("check", file, "--games", 1, "--json").json
    assert (found["ok"], found["hunted"] >= 500, found["laws_not_compiled"]) == (True, True, ["odd"])


@slow
def test_the_lines_of_a_law_are_not_listed_as_unreached(cli, game):
    found = cli("check", game(more=SOUND), "--games", 1, "--seed", 1, "--hunt", 2000, "--json").json
    assert (found["laws"], found["unreached"], found["partly_reached"]) == (["a pile", "one card"], [], [])
