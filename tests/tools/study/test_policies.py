from statistics import mean

import pytest

from cardproof.games import find_game
from cardproof.tools.study.dealer import FileStudyTree
from cardproof.tools.study.file_play import PlayTerms, play_deal
from cardproof.tools.study.keyed_random import seed_key
from cardproof.workers.tasks import Piece, Task
from tests.native.games import edited

# Seat 0 picks one of its two cards, and seat 1 then guesses it, or the top of the stock.
GUESS = """
from dataclasses import dataclass, replace
from cardproof import standard_deck

@dataclass(frozen=True)
class State:
    stock: tuple
    said: tuple = ()
    turn: int = 0

ZONES = {"stock": SEEN_BY}
view = lambda state, seat: {}
deck = lambda rules: standard_deck("2", "cd")
start = lambda deal, rules: State(deal)
moves = lambda state: ["c", "d"]
apply = lambda state, move: replace(state, said=(*state.said, move), turn=1)
winners = lambda state: [int(state.said[1] == TARGET)] if len(state.said) == 2 else None
"""


def rows(cli, file, *flags):
    ran = cli("study", file, "--jobs", 1, "--json", *flags)
    assert (ran.code, ran.json["handed_back"]) == (0, None)
    return {row["measure"]: row for row in ran.json["rows"]}


@pytest.mark.parametrize(
    ("seen_by", "target", "more", "share"),
    [
        ("everyone", "state.stock[0].suit", "", 1),
        ("nobody", "state.stock[0].suit", "", 0.5),
        ("nobody", "state.said[0]", "", 0.5),
        ("nobody", "state.said[0]", "view = lambda state, seat: state.said", 1),
    ],
)
def test_the_player_uses_what_it_sees_and_nothing_else(cli, tmp_path, seen_by, target, more, share):
    (file := tmp_path / "guess.py").write_text(
        GUESS.replace("SEEN_BY", repr(seen_by)).replace("TARGET", target) + more
    )
    found = rows(cli, file, "--deals", 100, "--policy", "1=search:4", "--using", "spec")
    assert found["seat 1 wins"]["estimate"]["value"] == pytest.approx(share, abs=0.15 * (share < 1))


@pytest.mark.slow
def test_the_player_beats_random_play(cli, tmp_path):
    found = rows(cli, edited(tmp_path, "goofspiel"), "--deals", 40, "--policy", "1=search:60")
    assert found["seat 1 wins"]["estimate"]["low"] > 0.5


@pytest.mark.parametrize(
    ("policies", "said"),
    [
        (["2=search"], "a seat"),
        (["search", "random"], "every seat has a --policy"),
        (["search:none"], "playouts"),
    ],
)
def test_a_bad_policy(cli, game, policies, said):
    ran = cli("study", game(), *(word for each in policies for word in ("--policy", each)))
    assert (ran.code, said in ran.err) == (2, True)


def test_a_function_of_the_files_keeps_its_name(cli, game):
    file = game(more="search = lambda state, moves, rng: moves[0]")
    assert (
        cli("study", file, "--deals", 6, "--jobs", 1, "--policy", "search", "--json").json["policy"]
        == "search"
    )


MEASURED = """
scores = lambda state: [-len(hand) for hand in state.hands]
MEASURES = {
    "the stock ran out": lambda state: not state.stock,
    "mean rank played": lambda state: sum(card.rank for card in state.pile) / len(state.pile),
    "left, if blocked": lambda state: len(state.hands[0]) if is_blocked(state) else None,
}
"""


def test_scores_and_measures_are_the_means_over_the_games(cli, game):
    file = game(more=MEASURED)
    own, found = find_game(str(file)), rows(cli, file, "--deals", 60, "--against", "hand=4")

    def ends(*settings):
        tree = FileStudyTree(own.definition, own.rules(None, settings))
        terms = PlayTerms(seed_key(0), (None, None), (), 99, False, True)
        return [play_deal(tree, terms, number, [0] * 5, 0)[0].state for number in range(60)]

    three, four = ends(), ends("hand=4")
    score = [mean(-len(end.hands[1]) for end in side) for side in (three, four)]
    row = found["score of seat 1"]
    assert [row[key]["value"] for key in ("estimate", "against", "change")] == pytest.approx(
        [*score, score[1] - score[0]]
    )
    assert row["estimate"]["low"] < score[0] < row["estimate"]["high"]
    assert found["the stock ran out"]["estimate"]["value"] == pytest.approx(
        mean(not end.stock for end in three)
    )
    ranks = mean(mean(card.rank for card in end.pile) for end in three)
    assert found["mean rank played"]["estimate"]["value"] == pytest.approx(ranks, abs=1e-5)


def test_a_measure_of_the_wrong_shape_and_a_helper_called_scores(cli, game):
    ran = cli("study", game(more="MEASURES = {'top': lambda state: state.pile[-1]}"), "--jobs", 1)
    assert (ran.code, "MEASURES['top'] must give a number" in ran.err) == (2, True)
    assert "score of seat 0" not in rows(cli, game(more="scores = lambda card: card.rank"), "--deals", 6)


def test_pieces_of_another_size_are_resumed():
    done = [Piece("games", 0, 50), Piece("games", 100, 150), Piece("other", 50, 60), Piece("games", 250, 300)]
    pieces = Task("games", print, 290, 120, print).pieces(done)
    assert [piece[1:] for piece in pieces] == [(0, 50), (50, 100), (100, 150), (150, 240), (240, 290)]
