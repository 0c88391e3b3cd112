"""The ranking, on made-up values whose true means are known."""

from collections import Counter
from random import Random

import pytest

from cardproof.tools.solve import move_ranks
from cardproof.tools.solve.move_ranks import Choice, Ranking, placings_of, rank
from cardproof.tools.solve.redeals import Redeals
from cardproof_spec.teech.notation import read_pile

SPAN = (-200, 200)


def ranked(rows, is_complete=False):
    bounds = [tuple(value if isinstance(value, tuple) else (value, value) for value in row) for row in rows]
    placings = placings_of(range(len(rows[0])), [*Counter(bounds).items()], SPAN, is_complete)
    return Ranking(placings, len(rows), 0, is_complete, False)


def test_among_equal_moves_few_are_ruled_out():
    rng = Random(1)
    found = [ranked([rng.choices([-200, 200], k=8) for _ in range(60)]) for _ in range(150)]
    assert sum(len(each.contenders) < 8 for each in found) <= 7
    assert sum(each.placings[0].value.low <= 0 for each in found) < 150  # the luckiest of eight can mislead


@pytest.mark.parametrize("redeals", [2, 10, 40, 150])
def test_a_rare_disaster_does_not_make_a_false_best(redeals):
    """The first move gains 5 almost always, and is the worse by 3."""
    rng = Random(redeals)
    found = [
        ranked([(-200, 200) if rng.random() < 0.02 else (5, 0) for _ in range(redeals)]) for _ in range(300)
    ]
    gaps = [each.placings[1] for each in found]
    assert sum(each.best == [0] for each in found) <= 7
    assert sum(gap.behind.low <= (-3.1 if gap.move else 3.1) <= gap.behind.high for gap in gaps) >= 285


def test_pairing_finds_a_gap_that_the_luck_of_the_deal_hides():
    rng = Random(2)
    found = ranked([(luck, luck + 10) for luck in rng.choices([-200, 150], k=300)])
    first, second = (each.value for each in found.placings)
    assert (found.best, first.low < second.high) == ([1], True)


def test_a_tie_is_called_only_over_every_redeal():
    rows = [(10, 10, 0), (20, 20, 20)] * 50
    assert (ranked(rows, is_complete=True).best, ranked(rows).best) == ([0, 1], [])


@pytest.mark.parametrize("is_complete", [False, True])
def test_undecided_redeals_count_against_the_first_move(is_complete):
    decided = [(30, 0)] * 900
    assert ranked(decided, is_complete).best == [0]
    found = ranked(decided + [(SPAN, SPAN)] * 100, is_complete)
    assert (found.best, found.contenders, found.placings[0].undecided) == ([], [0, 1], 100)


def fives(pool, size):
    redeals = Redeals(read_pile(pool), {"hand": size}, lambda shares: tuple(sorted(shares["hand"])))
    return Choice(
        ["only"], redeals, lambda hand, deadline: [(held := hand.count(redeals.pool[0]), held)], (0, 3)
    )


def test_equal_cards_weigh_as_often_as_they_are_dealt():
    exact, sampled = (rank(fives("5 5 5 6 7 7", 2), redeals, 100, 0) for redeals in (5, 4))
    assert (exact.is_complete, exact.redeals, exact.placings[0].value.value) == (True, 15, 1)
    assert (sampled.is_complete, sampled.redeals) == (False, 4)
    value = rank(fives("555 666 777 888 999 TTT JJJ QQQ KKK AAA", 10), 2000, 100, 0).placings[0].value
    assert 0.9 < value.low < 1 < value.high < 1.1


def test_what_time_cuts_short_is_only_a_sample(monkeypatch):
    monkeypatch.setattr(move_ranks, "monotonic", iter(range(1000)).__next__)
    found = rank(fives("5 6 7 8 9 T", 3), 100, 10, 0)
    value = found.placings[0].value
    assert (found.ran_out, found.is_complete, found.redeals < 20, value.low < value.high) == (
        True,
        False,
        True,
        True,
    )
