import pytest

from cardproof.tools.check import shrinker
from tests.loaders.file.tutorial import line_with
from tests.native.games import edited
from tests.sampling import some_in_each_run

SPENT = "    spent = (*state.spent"
SIX_TIES = "goofspiel", SPENT, f"    assert len(prizes) < 6\n{SPENT}"
ONLY_POINTS = "hearts", "if not points_of(card)] or hand", "if not points_of(card)]"

AS_SETS = (
    *ONLY_POINTS[:1],
    "[card for card in hand if not points_of(card)] or hand",
    "set(hand) - POINTS",
    "MOON = 26",
    "MOON, POINTS = 26, {QUEEN_OF_SPADES, *standard_deck(suits='h')}",
)


def checked(cli, file, *flags):
    return cli("check", file, "--games", 1, "--failures", file.parent / "failures", "--json", *flags).json


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("edits", "check"), [(SIX_TIES, "crash"), (ONLY_POINTS, "progress"), (AS_SETS, "progress")]
)
def test_a_rare_hole_is_found_by_default(as_released, cli, tmp_path, edits, check, seed):
    found = checked(cli, edited(tmp_path, *edits), "--seed", seed)
    assert [hole["check"] for hole in found["failures"]] == [check]


def test_the_hunt_climbs_to_a_hole_that_random_games_miss(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(shrinker, "_EFFORT", 20)
    file = edited(tmp_path, *SIX_TIES)
    assert checked(cli, file, "--seed", 2, "--hunt", 0)["ok"]
    found = checked(cli, file, "--seed", 2, "--hunt", 30_000, "--html", tmp_path / "hole.html")
    [hole] = found["failures"]
    assert hole["place"] == line_with("assert len", file)
    assert (
        "seat {}: {} fails".format(*hole["moves"][-1].split(" ", 1)) in (tmp_path / "hole.html").read_text()
    )
    assert cli("check", file, "--replay", hole["record"]).code == 1


@pytest.mark.parametrize("flags", [("--hunt", 2000), ("--hunt", 100, "--using", "spec")])
def test_the_lines_that_no_game_reached_are_listed(cli, game, flags):
    never = '    if move == "draw" and seat > 5:\n        return state.pile\n    if move == "draw":\n'
    file = game(
        '    if move == "draw":\n', never, "turn=(seat + 1) %", "turn=(seat + 1 if hand else 0) %"
    ).resolve()
    found = checked(cli, file, "--seed", 1, *flags)
    assert found["unreached"] == [line_with("return state.pile", file)]
    assert found["partly_reached"] == [line_with("if hand else 0", file)]
    assert checked(cli, game().resolve(), "--seed", 1, *flags)["unreached"] == []


@pytest.mark.parametrize("when", ["True", "len(state.pile) == 9"], ids=["always", "late"])
def test_python_fuzzes_what_does_not_compile(cli, game, when):
    more = "def never(state):\n    return state.stock"
    lines = f"    if {when}:\n        print(end='')\n    if state.turn > 5:\n        return never(state)\n"
    file = game("def moves(state):\n", f"def moves(state):\n{lines}", more=more).resolve()
    ran = cli("check", file, "--games", 1, "--seed", 1, "--hunt", 150, "--json")
    assert (ran.code, ran.json["hunted"], line_with("print(", file) in ran.err) == (0, 150, True)
    assert ran.json["unreached"] == [line_with("return never", file), line_with("return state.stock", file)]
    assert ran.json["hunted_in_python"] == 150 or when != "True"


@pytest.mark.slow
def test_the_fuzzer_climbs_in_python_too(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(shrinker, "_EFFORT", 20)
    file = edited(tmp_path, "goofspiel", SPENT, f"    assert len(prizes) < 4\n{SPENT}")
    found = checked(cli, file, "--seed", 1, "--using", "spec", "--hunt", 1500)
    assert [hole["place"] for hole in found["failures"]] == [line_with("assert len", file)]
    assert found["hunted_in_python"] == found["hunted"] > 0


def test_games_that_share_an_opening_replay_as_they_were_played(cli, game, monkeypatch):
    monkeypatch.setattr("cardproof.tools.check.mutation._SLOW_OPENING", 0)
    file = game("def moves(state):\n", "def moves(state):\n    assert len(state.pile) != 9\n")
    found = checked(cli, file, "--seed", 1, "--using", "spec", "--hunt", 500)
    assert ([each["check"] for each in found["failures"]], found["hunted"] > 0) == (["crash"], True)


def test_slow_rules_get_fewer_games_by_default(cli, game, monkeypatch):
    monkeypatch.setattr("cardproof.tools.check.run.GAMES", 6)
    file = game("def moves(state):\n", "def moves(state):\n    [0 for _ in range(20_000)]\n")
    found = cli("check", file, "--seed", 1, "--json").json
    assert (found["games"], 0 < found["hunted"] < 500) == (2, True)


@pytest.mark.parametrize(
    "more",
    some_in_each_run(
        [
            "def scores(state):\n    return [1 // (len(state.pile) != 9)] * 2",
            "MEASURES = {'m': lambda state: 'many' if len(state.pile) == 9 else 0}",
            "def view(state, seat):\n    return 1 // (len(state.pile) != 9 or seat)",
            "def view(state, seat):\n    return 1 // (winners(state) is None)",
            "def scores(state):\n    return state.no_such_field",
            "def scores(state):\n    [0, 0]",
        ],
        3,
    ),
)
def test_scores_measures_and_views_are_asked_for(cli, game, more):
    found = cli("check", game(more=more), "--games", 1, "--seed", 0, "--json").json
    assert [each["check"] in ("crash", "interface") for each in found["failures"]] == [True]


def test_a_view_that_does_not_compile_does_not_end_the_hunt(cli, game):
    ran = cli("check", game(more="def view(state, seat):\n    return id(None)"), "--games", 1, "--json")
    assert (ran.json["hunted"] >= 500, "id()" in ran.err) == (True, True)
    assert ran.json["hunted_in_python"] > 0
