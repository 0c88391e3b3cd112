"""An engine for a user's game: fuzzed cases, near misses, short examples and the file's own spelling."""

import re

import pytest

from cardproof.conform import check
from cardproof.games import find_game
from tests.tables import ROOT
from tests.tools.conform.crowds import case_of
from tests.tools.conform.reference import Ending

GAMES = ROOT / "tests/data/games"
BIG_TWO, KUHN = str(GAMES / "big_two.py"), str(ROOT / "examples/kuhn.py")
# The lists with a fold among the cases from random play, which stored files name by these ids.
KUHN_FOLDS = [
    f"list-{digits}"
    for digits in [
        "1d17aec44b",
        "2db99ccbe6",
        "37ab3d6826",
        "4fa17afb09",
        "66b38f20d3",
        "b47d74564d",
        "fd1eac7abd",
    ]
]


def big_two(*bug, **options):
    return check(BIG_TWO, ["node", GAMES / "big_two_adapter.js", *bug], timeout=60, **options)


def first_example(report):
    return report.failures[0].examples[0]


def test_a_rare_bug_gets_a_short_example_in_the_files_spelling():
    example = first_example(big_two("sf", levels=["list"], examples=5))
    assert re.search(r"straight_flush( [3-9TJQKA][dchs]){5}'", example.message)
    [moves] = [line for line in example.position if line.startswith("moves:")]
    assert moves.count(",") < 8
    assert first_example(big_two("sf", cases=[case_of(example)])).message == example.message
    assert big_two(cases=[case_of(example)]).ok


@pytest.mark.slow
def test_a_near_miss_finds_a_straight_that_the_game_does_not_have():
    example = first_example(big_two("jqka2", levels=["judge"]))
    assert re.match(r"it accepts '\d straight(_flush)? J. Q. K. A. 2.'", example.message)
    assert first_example(big_two("jqka2", cases=[case_of(example)])).request == example.request


@pytest.mark.slow
@pytest.mark.parametrize("bug", ["none", "jqka2", "sf", "fullhouse"])
def test_a_default_run_fails_only_a_faulty_engine(bug):
    report = big_two(bug)
    assert (report.ok, report.causes <= 2, report.untraced) == (bug == "none", True, 0)


def test_an_illegal_move_keeps_its_spelling():
    game = find_game(BIG_TWO)
    start = game.spec.start(game.spec.deck(game.rules()), game.rules())
    assert game.spec.write_move(game.spec.read_move("2 Bid ah TS", start)) == "2 Bid Ah Ts"


def test_moves_out_of_turn_are_one_cause():
    class AnySeat(Ending):
        def judge(self, request):
            reply = super().judge(request)
            return {"legal": reply["legal"] or reply["rule"] == "turn.order"}

    report = check(KUHN, AnySeat(find_game(KUHN).spec, cites_rules=False), levels=["judge"], examples=2)
    assert ([failure.rule for failure in report.failures], report.causes) == (["turn.order"], 1)


@pytest.mark.slow
def test_a_known_file_without_the_fuzzed_cases_covers_those_of_its_causes(tmp_path):
    class NoFolds(Ending):
        def list(self, request):
            return {"moves": [move for move in super().list(request)["moves"] if "fold" not in move]}

    def checked(*cases):
        (known := tmp_path / "known.txt").write_text("\n".join(["# cases of edition 2", *cases]))
        return check(KUHN, NoFolds(find_game(KUHN).spec), levels=["list"], examples=1, known=known)

    report = checked(*KUHN_FOLDS)
    assert (report.ok, set(report.known) > set(KUHN_FOLDS)) == (True, True)
    assert not checked(*KUHN_FOLDS[1:]).ok
