"""Each bug is caught under its rule, most as one cause. A shorter run is part of the default one."""

import pytest

from cardproof.conform import check
from tests.sampling import some_in_each_run
from tests.tools.conform.bugs import BUGS, SEEN_IN_PUBLIC_ENGINES
from tests.tools.conform.hits import hits
from tests.tools.conform.planting import planted, with_wish_step

# The rules of the further causes that a bug is taken for.
ALSO_BLAMED = {
    "straight with a gap": ["phoenix.wild", "phoenix.wild", "play.no-combination"],
    "straight with a pair": ["phoenix.wild", *["play.no-combination"] * 2],
    "phoenix of any rank": ["beat.same-shape"],
    "one card twice": ["engine.error"],
    "trick ends a pass early": ["turn.order"],
    "the wish binds three of a rank and the phoenix": ["wish.must-grant"],
    "phoenix grants the wish": ["wish.must-grant"],
    "tens score five": ["score.last"],
}


def rules_blamed(engine, level):
    """One for each cause."""
    for examples in (6, 25, 100):
        if failures := check("tichu", engine, levels=[level], examples=examples).failures:
            return sorted(failure.rule for failure in failures for _ in failure.examples)
    return []


@pytest.mark.parametrize("bug", some_in_each_run(BUGS, 5))
def test_it_is_caught_under_its_rule_and_no_other(bug):
    level, rule, changes = BUGS[bug]
    assert rules_blamed(planted(*changes), level) == sorted([rule, *ALSO_BLAMED.get(bug, ())])


@pytest.mark.parametrize(
    "bug", some_in_each_run([bug for bug in SEEN_IN_PUBLIC_ENGINES if BUGS[bug][0] == "round"], 5)
)
def test_it_is_caught_in_an_engine_that_only_plays_from_a_deal(bug):
    _, rule, changes = BUGS[bug]
    blamed = rules_blamed(planted(*changes, loads=False, levels=["round"]), "round")
    assert blamed == sorted([rule, *ALSO_BLAMED.get(bug, ())])


@pytest.mark.slow
@pytest.mark.parametrize("bug", BUGS)
def test_a_default_run_hits_it_ten_times(bug):
    assert hits(bug, enough=10) == 10


@pytest.mark.parametrize("fault", [{"forced": True}, {"waits": False}])
def test_a_wish_step_must_wait_and_may_be_declined(fault):
    assert rules_blamed(with_wish_step(planted(), **fault), "round") == ["wish.make"]


def test_the_engine_without_a_fault_passes():
    for engine, levels in ((planted(), []), (with_wish_step(planted()), ["round"])):
        report = check("tichu", engine, levels=levels, examples=6)
        assert report.ok, str(report)
        assert all(tally.passed for tally in report.levels.values())
