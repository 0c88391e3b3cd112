"""What the general player plays for, and how well."""

import pytest

from tests.tables import ROOT

# Seat 0 picks the number that scores, and the winners follow from it.
PICK = """
from dataclasses import dataclass, replace
from cardproof import standard_deck

@dataclass(frozen=True)
class State:
    stock: tuple
    picked: int = 0
    turn: int = 0

ZONES = {"stock": "nobody"}
deck = lambda rules: standard_deck("2", "cd")
start = lambda deal, rules: State(deal)
moves = lambda state: [1, 2, 4, 5, 9]
apply = lambda state, move: replace(state, picked=move)
scores = lambda state: [state.picked, 3]
winners = lambda state: [int(state.picked LOSES 3)] if state.picked else None
"""


def studied(cli, game, *flags):
    ran = cli("study", game, "--jobs", 1, "--json", *flags)
    assert ran.code == 0
    return {row["measure"]: row["estimate"] for row in ran.json["rows"]}, ran.json["remarks"]


@pytest.mark.parametrize(("loses", "score"), [("<", 9), (">", 1)])
def test_it_plays_for_the_best_score_and_not_just_for_a_win(cli, tmp_path, loses, score):
    (file := tmp_path / "pick.py").write_text(PICK.replace("LOSES", loses))
    rows, remarks = studied(cli, file, "--deals", 5, "--policy", "search:15", "--using", "spec")
    assert rows["score of seat 0"]["value"] == score
    assert any("low score" in each for each in remarks) == (score == 1)


def test_in_a_patience_it_gets_further_than_random_play(cli):
    flags = ROOT / "examples/black_hole.py", "--deals", 12, "--using", "spec", "--policy"
    random, search = (studied(cli, *flags, each)[0]["moves"] for each in ("random", "search:6"))
    assert search["value"] > 1.4 * random["value"]


@pytest.mark.slow
def test_it_gets_over_half_of_hanabis_score(cli):
    rows, _ = studied(cli, ROOT / "tests/data/games/hanabi.py", "--policy", "search", "--deals", 60)
    assert rows["score of seat 0"]["value"] > 5


@pytest.mark.slow
def test_it_learns_to_win_a_game_that_random_play_hardly_ever_wins(cli):
    flags = "--variant", "add-up-7-any", "--deals", 12, "--moves", 150, "--policy"
    wins = [
        sum(rows[f"seat {seat} wins"]["value"] for seat in (0, 1))
        for rows, _ in (studied(cli, "tower-siege", *flags, policy) for policy in ("random", "search:30"))
    ]
    assert wins[0] < 0.1
    assert wins[1] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("game", ["black_hole", "goofspiel", "shut_the_hand"])
def test_compiled_code_chooses_as_python_does(cli, game):
    flags = ROOT / f"examples/{game}.py", "--policy", "search:3", "--deals", 3
    assert studied(cli, *flags) == studied(cli, *flags, "--using", "spec")
