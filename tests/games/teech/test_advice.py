"""`solve teech --seen-by`."""

from functools import partial
from itertools import combinations

import pytest

from cardproof.games.teech.solver import winning_moves
from cardproof_spec import teech as spec
from cardproof_spec.teech.position import read_sketch

MINE = "hand 0: 5 6 7 K 2; played: 2 2 2 X 5 5 6 6 7 7 8 8 8 9 9 T T J J J Q Q"
UNSEEN = "9 T Q K K A A A"


@pytest.fixture
def solve(solve_position):
    return partial(solve_position, "teech")


def test_the_chances_are_those_of_solving_each_hand(solve):
    found = solve(f"{MINE}; hand 1: ? ? X", "--seen-by", 0, "--json").json
    states = [
        spec.read_state(f"{MINE}; hand 1: X {' '.join(two)}") for two in combinations(UNSEEN.split(), 2)
    ]
    wins = [spec.write_move(move)[2:] for state in states for move in winning_moves(state)]
    chances = {move["text"]: move["mean"] for move in found["moves"]}
    assert chances == pytest.approx({text: wins.count(text) / 28 for text in chances})
    assert (" ".join(found["unseen"]), found["chance"]) == (UNSEEN, max(chances.values()))
    assert {move["text"] for move in found["best_moves"]} == {
        t for t in chances if chances[t] == found["chance"]
    }
    assert len(set(chances.values())) > 1


def test_the_ranking_does_not_peek(solve):
    others = ["? ? X", "???", "9 T X", "A A X; aside: 9 T Q K K A", "? ? X; aside: ??????"]
    assert len({solve(f"{MINE}; hand 1: {each}", "--seen-by", 0, "--redeals", 6).out for each in others}) == 1


def test_an_unseen_hand_gets_the_wild_cards_that_are_missing():
    sketch = read_sketch("hand 0: 5 2 2 X; hand 1: ? ? ? ?")
    assert ([card.name for card in sketch.state.hands[1][1:]], len(sketch.spare)) == (["2", "2", "X"], 28)


@pytest.mark.parametrize(
    ("position", "flags", "complaint"),
    [
        ("hand 0: 5\nhand 1: ?", [], "line 2: hand 1 has a ?"),
        ("hand 0: 5; hand 1: ? ?", ["--seen-by", 0], "wild cards 2 2 2 2 X X are not named"),
        ("hand 0: ?; hand 1: ?", ["--seen-by", 0], "both hands"),
        (f"{MINE}; hand 1: ? X", ["--seen-by", 1], "sees its own hand"),
        (f"{MINE}; hand 1: A X; aside: ?", ["--seen-by", 0], "hand 1 has none"),
        (f"{MINE}; hand 1: A X", ["--seen-by", 1], "no move here"),
        (f"{MINE}; hand 1: A X", ["--seen-by", 2], "seat 0 or seat 1"),
        (f"{MINE}; hand 1: A X", ["--time", 5], "leave out --time"),
    ],
)
def test_bad_input(solve, position, flags, complaint):
    ran = solve(position, *flags)
    assert (ran.code, complaint in ran.err) == (2, True), ran.err
