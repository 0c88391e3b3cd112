"""Each bug is caught, and put under its rule. A shorter run has some of the cases of the default one.

With CARDPROOF_FULL_RUNS=1 each gets a whole default run instead, which takes some minutes in all.
"""

import os

import pytest

from cardproof.conform import check
from tests.tools.conform.bugs import ON_NO_LIST, SEEN_IN_PUBLIC_ENGINES
from tests.tools.conform.planting import planted, with_wish_step

FULL = bool(os.environ.get("CARDPROOF_FULL_RUNS"))
BUGS = SEEN_IN_PUBLIC_ENGINES | ON_NO_LIST


def rules_broken(engine, level):
    for options in [{}] if FULL else [{"levels": [level], "examples": examples} for examples in (6, 25, 100)]:
        if failures := check("tichu", engine, **options).failures:
            return [failure.rule for failure in failures]
    return []


@pytest.mark.parametrize("bug", BUGS)
def test_it_is_caught_under_its_rule(bug):
    level, rule, changes = BUGS[bug]
    found = rules_broken(planted(*changes), level)
    assert rule in found


@pytest.mark.parametrize("bug", [bug for bug in SEEN_IN_PUBLIC_ENGINES if BUGS[bug][0] == "round"])
@pytest.mark.skipif(not FULL, reason="whole rounds are slow")
def test_it_is_caught_in_an_engine_that_only_plays_from_a_deal(bug):
    _, rule, changes = BUGS[bug]
    found = rules_broken(planted(*changes, loads=False, levels=["round"]), "round")
    assert rule in found


@pytest.mark.parametrize("fault", [{"forced": True}, {"waits": False}])
def test_a_wish_step_must_wait_and_may_be_declined(fault):
    assert rules_broken(with_wish_step(planted(), **fault), "round") == ["wish.make"]


def test_the_engine_without_a_fault_passes():
    for engine, levels in ((planted(), []), (with_wish_step(planted()), ["round"])):
        report = check("tichu", engine, levels=levels, examples=100 if FULL else 6)
        assert report.ok, str(report)
        assert all(tally.passed for tally in report.levels.values())
