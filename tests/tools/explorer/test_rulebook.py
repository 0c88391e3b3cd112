"""What the report shows of each rule is what the spec says and does."""

import re
from pathlib import Path

import pytest

import cardproof_spec
from cardproof import catalogue
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.explorer.excerpts import excerpts
from cardproof.tools.explorer.rulebook import Listing, book_of, show_rule
from cardproof_spec.tichu import Rule

HANDS = "hand 0: 7j 7s 8p; hand 1: 2t; hand 2: 3t; hand 3: 4t"


@pytest.fixture(scope="module", params=GAMES)
def book(request):
    return book_of(GAMES[request.param], ENTRIES[request.param].showcase)


def test_each_example_is_about_its_rule(book):
    astray = [s.rule for s in book.rules if s.rule not in s.legal.at_work and s.illegal.refused_by != s.rule]
    assert astray == (["deck"] if book.game == "teech" else [])  # its example shows the order of the ranks


def test_the_code_is_the_source(book):
    root = Path(cardproof_spec.__file__).parents[1]
    assert [shown.rule for shown in book.rules if not shown.code] == []
    for excerpt in (excerpt for shown in book.rules for excerpt in shown.code):
        lines = (root / excerpt.file).read_text().splitlines()
        assert "\n".join(lines[excerpt.line - 1 :]).startswith(excerpt.source)


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        (Rule.PHOENIX_SINGLE, ["lone_phoenix", "combination_of", "require_cover"]),
        (Rule.DOUBLE_WIN, ["is_double_win", "card_score", "after_play"]),
    ],
)
def test_what_cites_a_rule_is_shown_before_what_only_refuses_by_it(rule, names):
    assert [re.match(r"(?:def )?(\w+)", excerpt.source)[1] for excerpt in excerpts(rule)] == names


def test_every_question_bears_on_some_rule(book):
    cited = {name for shown in book.rules for name in shown.theorems}
    assert cited == {name for name, question in catalogue.questions().items() if question.game == book.game}


@pytest.mark.parametrize(
    ("listing", "complaint"),
    [
        (Listing("7j 8p", "7j 8p", position=HANDS), "refuses the legal example"),
        (Listing("7j 7s", "8p", position=HANDS), "allows the illegal one"),
        (Listing("7j 7s", wrong="turn: 1", position=HANDS), "allows the illegal one"),
    ],
)
def test_a_false_example_is_not_shown(listing, complaint):
    with pytest.raises(ValueError, match=complaint):
        show_rule(GAMES["tichu"], Rule.PAIR, listing)
