"""Each bug is caught, and put under its rule. A shorter run has some of the cases of the default one."""

import pytest

from cardproof.conform import check
from tests.tools.conform.bugs import ON_NO_LIST, SEEN_IN_PUBLIC_ENGINES
from tests.tools.conform.planting import planted, with_wish_step

BUGS = SEEN_IN_PUBLIC_ENGINES | ON_NO_LIST


# The other rules that each bug's cases break: a lost straight bomb, say, can no longer grant a wish.
ALSO_BLAMED = {
    "straight with a gap": {"phoenix.wild"},
    "straight with a pair": {"phoenix.wild", "special.alone"},
    "phoenix of any rank": {"beat.same-shape"},
    "one card twice": {"engine.error"},
    "bomb needs a sorted hand": {"wish.must-grant"},
    "full house with its pair below": {"wish.must-grant"},
    "overlapping stairs": {"phoenix.wild", "wish.must-grant"},
    "phoenix pair on a single": {"wish.must-grant"},
    "trick ends a pass early": {"turn.order"},
    "bomber acts again": {"straight-bomb"},
    "tens score five": {"score.last"},
}


def rules_broken(engine, level):
    for examples in (6, 25, 100):
        if failures := check("tichu", engine, levels=[level], examples=examples).failures:
            return {failure.rule for failure in failures}
    return set()


@pytest.mark.parametrize("bug", BUGS)
def test_it_is_caught_under_its_rule_and_no_other(bug):
    level, rule, changes = BUGS[bug]
    assert rules_broken(planted(*changes), level) == {rule, *ALSO_BLAMED.get(bug, ())}


@pytest.mark.parametrize("bug", [bug for bug in SEEN_IN_PUBLIC_ENGINES if BUGS[bug][0] == "round"])
def test_it_is_caught_in_an_engine_that_only_plays_from_a_deal(bug):
    _, rule, changes = BUGS[bug]
    found = rules_broken(planted(*changes, loads=False, levels=["round"]), "round")
    # No deal of these brings the straight bomb with which a loaded position shows that bug again.
    assert found == {rule, *ALSO_BLAMED.get(bug, ())} - {"straight-bomb"}


@pytest.mark.parametrize("fault", [{"forced": True}, {"waits": False}])
def test_a_wish_step_must_wait_and_may_be_declined(fault):
    assert rules_broken(with_wish_step(planted(), **fault), "round") == {"wish.make"}


def test_the_engine_without_a_fault_passes():
    for engine, levels in ((planted(), []), (with_wish_step(planted()), ["round"])):
        report = check("tichu", engine, levels=levels, examples=6)
        assert report.ok, str(report)
        assert all(tally.passed for tally in report.levels.values())
