"""`check` on a house rule."""

from dataclasses import replace

import pytest

from cardproof.games import find_game
from tests.loaders.house.samples import JACK, SAMPLES, written


@pytest.fixture
def check(cli, tmp_path):
    return lambda path, games=4: cli(
        "check", path, "--games", games, "--seed", 1, "--failures", tmp_path / "failures", "--json"
    )


@pytest.mark.parametrize(
    "name",
    [name if name == "points_by_cards" else pytest.param(name, marks=pytest.mark.slow) for name in SAMPLES],
)
def test_a_sound_rule_has_no_hole_and_makes_a_difference(check, tmp_path, name):
    is_rare = name in ("no_bombs", "no_stairs")
    found = check(written(tmp_path, name), 20 if is_rare else 6).json
    assert (found["ok"], found["differing_positions"] > 0) == (True, True)
    assert bool(found["waived"]) == (name in ("aces_score", "points_by_cards", "winner_leads"))


def test_a_rule_that_never_matters_is_said_to(cli, tmp_path):
    path = written(tmp_path, "same", "teech", "def covers(play, table, usual): return usual(play, table)")
    assert "made no difference" in cli("check", path, "--games", 2).out


def test_a_crash_is_saved_and_fails_until_it_is_mended(cli, check, tmp_path):
    code = (
        "def covers(play, table, usual):\n    return usual(play, table) and 1 / (len(play.cards) - {}) > -9"
    )
    path = written(tmp_path, "rule", "teech", code.format(1))
    [hole] = (ran := check(path)).json["failures"]
    assert (ran.code, hole["check"], hole["place"]) == (1, "crash", f"{path}, line 3")
    assert cli("check", path, "--replay", hole["record"]).code == 1
    assert "a record of 'teech+rule'" in cli("check", JACK, "--replay", hole["record"]).err
    assert "there is no game 'teech+rule'" in "".join(cli("replay", hole["record"]).err.splitlines())
    written(tmp_path, "rule", "teech", code.format(99))
    assert cli("check", path, "--replay", hole["record"]).code == 0


@pytest.mark.parametrize(
    ("name", "short_cuts"),
    [
        ("gapped_runs", ["groups"]),
        pytest.param("three_of_a_suit", ["groups"], marks=pytest.mark.slow),
        pytest.param("longer_covers", ["playable", "playable_bombs"], marks=pytest.mark.slow),
    ],
)
def test_a_short_cut_left_in_is_found(check, monkeypatch, tmp_path, name, short_cuts):
    path = written(tmp_path, name)
    for each in short_cuts:
        monkeypatch.delitem(find_game(str(path)).rules().hooks, each)
    [hole] = check(path, 6).json["failures"]
    assert (hole["check"], "is accepted, but not listed" in hole["message"]) == ("listing", True)


def _losing_the_aside(spec):
    apply = spec.apply
    return "apply", lambda state, move: replace(apply(state, move), aside=())


def _listing_a_pass(spec):
    moves = spec.legal_moves
    return "legal_moves", lambda state, seat: moves(state, seat) or [spec.read_move("pass", state, seat)]


def _showing_both_hands(spec):
    view = spec.view
    return "view", lambda state, seat: (view(state, seat), state.hands)


PLANTED = {
    "conservation": _losing_the_aside,
    "listing": _listing_a_pass,
    "secrecy": _showing_both_hands,
    "progress": lambda spec: ("legal_moves", lambda state, seat: []),
    "ending": lambda spec: ("LONGEST_ROUND", 3),
}


@pytest.mark.parametrize("law", PLANTED)
def test_a_planted_fault_breaks_its_law_and_replays(cli, check, tmp_path, law):
    path = written(tmp_path, "equal_covers")
    spec = find_game(str(path)).spec  # an object that no other test uses
    setattr(spec, *PLANTED[law](spec))
    [hole] = check(path, 1).json["failures"]
    assert hole["check"] == law
    assert cli("check", path, "--replay", hole["record"], "--json").json["failures"][0]["check"] == law
