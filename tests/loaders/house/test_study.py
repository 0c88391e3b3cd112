"""`study --against`, for house rules and for switches."""

import ast
import json

import pytest

from cardproof.games import ENTRIES, find_entry
from cardproof.jit import layout
from cardproof.jit.codegen import expressions
from cardproof.tools.study.match import MatchOptions
from cardproof.tools.study.sides import Side
from cardproof.tools.study.spec_match import SpecMatch
from cardproof.workers.tasks import StartOver
from tests.loaders.house.samples import JACK, PHOENIX, SAMPLES, written


@pytest.fixture
def study(cli):
    def run(*words, deals=10, jobs=1):
        result = cli("study", *words, "--deals", deals, "--jobs", jobs, "--json").json
        return result | {row["measure"]: row for row in result.get("rows", ())}

    return run


def test_a_rule_that_changes_nothing_plays_the_very_same_games(study, tmp_path):
    found = study(written(tmp_path, "same", "teech", "def covers(a, b, usual): return usual(a, b)"))
    assert (found["a"]["game"], found["b"]["game"], found["played_differently"]["value"]) == (
        "teech+same",
        "teech",
        0,
    )
    assert found["seat 0 wins"]["change"]["low"] < 0 < found["seat 0 wins"]["change"]["high"]


def test_a_known_change_is_measured(study):
    found = study("tichu", "--against", "double_win=300")
    gain = sum(found[f"points of seats {seats}"]["change"]["value"] for seats in ("0 and 2", "1 and 3"))
    doubles = found["double wins"]["estimate"]["value"]
    assert (gain, found["played_differently"]["value"]) == (pytest.approx(100 * doubles), doubles)
    assert (doubles > 0, found["moves"]["change"]["value"]) == (True, 0)


def compiled_and_plain(sides, policies=(), whole_games=False):
    """The same deals, of a study that is long enough to compile."""
    match = SpecMatch(sides, MatchOptions(policies, 10_000, whole_games, most_moves=250))
    runs = (next(match.play(compiles, 0, 1, 4)) for compiles in (True, False))
    return [[(side.games, side.remark) for side in run] for run in runs]


def sides_of(path):
    entry = find_entry(str(path))
    return [Side.of(each.space, each.game.rules()) for each in (entry, entry.original)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant", "policy"),
    [("tichu", "chaos", "random"), ("teech", "first-draft", "random"), ("tower-siege", "add-up", "keeper")],
)
def test_a_compiled_spec_plays_the_same_games(name, variant, policy):
    sides = [Side.of(ENTRIES[name].space, ENTRIES[name].game.rules(each)) for each in (None, variant)]
    compiled, plain = compiled_and_plain(sides, [policy], whole_games=True)
    assert compiled == plain


@pytest.mark.parametrize(
    "name",
    [each if each == "equal_covers" else pytest.param(each, marks=pytest.mark.slow) for each in SAMPLES],
)
def test_a_house_rule_compiles_and_plays_the_same_games(tmp_path, name):
    compiled, plain = compiled_and_plain(sides_of(written(tmp_path, name)))
    assert compiled == plain


@pytest.mark.slow
def test_a_house_rule_that_does_not_compile_is_played_in_python(tmp_path):
    rule = "def covers(a, b, usual):\n    with open(__file__):\n        return usual(a, b)"
    compiled, plain = compiled_and_plain(sides_of(written(tmp_path, "opens", "teech", rule)))
    assert [games for games, _ in compiled] == [games for games, _ in plain]
    assert "opens.py, line 3: the compiler does not support `with`" in compiled[0][1]


@pytest.mark.slow
def test_python_notices_a_wrongly_compiled_house_rule(tmp_path, monkeypatch):
    monkeypatch.setitem(expressions.ORDERINGS, ast.GtE, layout.GREATER)
    rule = "def covers(play, table): return len(play.cards) >= len(table.cards)"
    with pytest.raises(StartOver, match="disagree on how a game goes"):
        compiled_and_plain(sides_of(written(tmp_path, "longer", "teech", rule)))


def test_games_that_are_cut_off_widen_the_intervals(study):
    found = study(JACK, "--moves", 3)
    assert found["unfinished"]["estimate"]["value"] == 1
    assert found["seat 0 wins"]["change"] == {"value": 0, "low": -1, "high": 1}
    assert (found["seat 0 wins"]["estimate"]["high"], found["moves"]["estimate"]["value"]) == (1, 3)


def test_a_switch_between_rounds_brings_whole_games(study):
    found = study("teech", "--against", "points_to_win=1", deals=3)
    assert (found["unit"], found["moves"]["change"]["value"] < 0) == ("game", True)


def test_sides_with_other_numbers_of_players(study):
    row = study("tower-siege", "--against", "players=3", deals=2)["seat 2 wins"]
    assert (row["estimate"], row["change"], row["against"] is None) == (None, None, False)


@pytest.mark.slow
def test_workers_play_the_house_rule(study):
    alone = study(PHOENIX, deals=12)
    assert (study(PHOENIX, deals=12, jobs=2), alone["played_differently"]["value"] > 0) == (alone, True)


def test_a_checkpoint_resumes_and_is_tied_to_the_rule(study, tmp_path):
    path, kept = written(tmp_path, "points_by_cards"), tmp_path / "kept.jsonl"
    assert study(path, "--checkpoint", kept) == study(path, "--checkpoint", kept)
    header, piece = kept.read_text().splitlines()
    moves = json.dumps(json.loads(piece)).replace('"change all moves": 0', '"change all moves": 1')
    kept.write_text(f"{header}\n{moves}\n")
    assert "change" in study(path, "--checkpoint", kept)["error"]
    kept.write_text(f"{header}\n{piece}\n")
    path.write_text(path.read_text().replace("len(left)", "2"))
    assert "code" in study(path, "--checkpoint", kept)["error"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("teech", "--against", "standard"), "changes nothing"),
        (("teech", "--against", "frist-draft"), "did you mean first-draft?"),
        (("teech", "--variant", "long"), "there is no --against or --policy"),
        (("tichu", "--against", "chaos", "--games", 5), "leave out --games"),
        (("tichu", "--against", PHOENIX), "a house rule comes first"),
        ((JACK, "--whole-games"), "`study --whole-games` is not available"),
        ((PHOENIX, "--policy", "greedy"), "there is no tichu policy 'greedy'"),
    ],
)
def test_refusals(study, words, message):
    assert message in study(*words)["error"]
