"""Tichu's suite catches each planted bug that changes a move list."""

from functools import cache

import pytest

from cardproof.games import ENTRIES
from cardproof.tools.conform.connections import ObjectConnection
from cardproof.tools.conform.lister import EngineLister
from cardproof.tools.perft.external import follow
from cardproof.tools.perft.suite import read_suite
from tests.sampling import some_in_each_run
from tests.tools.conform.bugs import BUGS
from tests.tools.conform.crowds import CHANGES, engine_with
from tests.tools.conform.hits import PLAN, failing

SPEC = PLAN.game.spec
# Only making or judging a move shows these.
NOT_IN_LISTS = {
    *(bug for bug, (level, _, _) in BUGS.items() if level in ("round", "score")),
    "dragon straight",  # the engine lists its plays without trying the Dragon in one
    "phoenix of any rank",
    "one card twice",
    "a bomb out of turn need not be held",
    "the first lead must have the mah jong",
} - {"no wish on the mah jong"}


@cache
def starts():
    """Smallest first, and no deeper than a default run goes."""
    suite = sorted(read_suite(ENTRIES["tichu"].perft).values(), key=lambda each: each.nodes[0])
    return [
        (SPEC.read_state(each.position), 2 if each.nodes[0] <= 250 else 1)
        for each in suite
        if "rules:" not in each.position
    ]


def is_caught(engine):
    lister = EngineLister(PLAN, ObjectConnection(engine))
    return any(follow(SPEC, lister, state, depth).first for state, depth in starts())


@pytest.mark.parametrize("bug", some_in_each_run([bug for bug in CHANGES if bug not in NOT_IN_LISTS], 3))
def test_the_suite_catches_it(bug):
    assert is_caught(engine_with([bug]))


def test_the_suite_catches_a_leader_who_dodges_the_wish_with_a_bomb():
    assert is_caught(engine_with(["a leader dodges the wish with a bomb"]))


@pytest.mark.slow
def test_the_sound_engine_passes():
    assert not is_caught(engine_with([]))


@pytest.mark.slow
@pytest.mark.parametrize("bug", sorted(NOT_IN_LISTS))
def test_the_others_change_no_list_of_conform(bug):
    assert next(failing(engine_with([bug]), "list"), None) is None
