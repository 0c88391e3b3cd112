"""The report says what it never compared."""

import pytest

from cardproof.conform import check
from cardproof.games import GAMES
from cardproof.tools.conform.junit import junit
from cardproof.tools.conform.page import conformance_page
from tests.tools.conform.planting import planted


def gaps_of(engine, *levels, examples=2):
    return check("tichu", engine, levels=levels, examples=examples).never_compared


def reporting(*fields):
    engine = planted()
    state = engine.state
    engine.state = lambda: {name: value for name, value in state().items() if name in fields}
    return engine


def test_every_form_of_the_report_says_that_scoring_was_not_reached():
    report, game = check("tichu", planted(), levels=["judge"], examples=2), GAMES["tichu"]
    gaps = report.to_json()["never_compared"]
    assert (report.ok, gaps["result"]) == (True, True)
    assert {"score.last", "dragon.gift"} < set(gaps["rules"])
    assert "beat.same-shape" not in gaps["rules"]
    for text in (str(report), junit(report), conformance_page(game, game.rules(), report.to_json(), "")):
        assert "Never compared: the result" in text
        assert "score.last" in text


def test_scores_count_as_compared_only_if_the_engine_reports_them():
    silent, told = gaps_of(reporting("turn"), "round"), gaps_of(reporting("turn", "scores"), "round")
    assert (silent.result, "scores" in silent.fields, "score.last" in silent.rules) == (True, True, True)
    assert (told.result, "scores" in told.fields, "score.last" in told.rules) == (False, False, False)
    assert "hands" in told.fields


def test_an_engine_that_fails_before_any_round_ends_has_no_scoring_compared():
    engine = planted(loads=False)
    engine.move = lambda request: {"legal": False}
    gaps = gaps_of(engine, "round", examples=1)
    assert (gaps.result, "score.last" in gaps.rules) == (True, True)


def test_declined_cases_compare_nothing():
    def decline(request):
        raise NotImplementedError

    engine = planted()
    assert not gaps_of(engine, "name", "score").result
    engine.score = decline
    assert gaps_of(engine, "name", "score").result


@pytest.mark.slow
def test_a_default_run_compares_every_rule_of_the_example_engine():
    gaps = gaps_of(planted(), examples=100)
    assert (gaps.rules, gaps.result) == ([], False)
