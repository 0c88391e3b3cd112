"""Intervals hold the truth as often as they say, and a winner is named only when there is one."""

import numpy as np
import pytest

from cardproof.base.intervals import difference, mean, share
from cardproof.games.tower_siege.findings import contenders, findings, unluckiest_seats
from cardproof.tools.study.ranges import Extremes, assumed_range

TRIALS = 4000
ENOUGH = 0.94  # three standard errors below 95%


def coverage(estimate, chances, deals):
    values, shares = np.array([0, *chances]), [1 - sum(chances.values()), *chances.values()]
    samples = np.random.default_rng(0).multinomial(deals, shares, TRIALS)
    found = [estimate(int(sample @ values), int(sample @ values**2), deals) for sample in samples]
    assert all(each.low < each.high for each in found)
    return np.mean([each.low <= values @ shares <= each.high for each in found])


def test_known_values():
    assert share(50, 100).percent() == "50.0% (40.4-59.6)"
    assert (share(0, 100).low, share(100, 100).high) == (0, 1)
    assert share(50, 100, undecided=10).percent() == "50.0% (40.4-69.1)"
    assert mean(200 * 6, 200 * 14, 600, 1, 3).plain(3) == "2.000 (1.931 to 2.069)"


@pytest.mark.parametrize("deals", [5, 30, 1000])
@pytest.mark.parametrize(
    ("gain", "loss"), [(0.0002, 0), (0.001, 0), (0.0035, 0), (0.002, 0.001), (0.1, 0), (0.3, 0.2), (0.5, 0.5)]
)
def test_a_change_in_a_share(deals, gain, loss):
    assert coverage(difference, {1: gain, -1: loss}, deals) > ENOUGH


@pytest.mark.parametrize("deals", [20, 1000])
@pytest.mark.parametrize("chances", [{12: 0.001}, {-12: 0.003, 1: 0.01}, {-3: 0.3, 2: 0.4, 12: 0.05}])
def test_a_change_in_a_mean(deals, chances):
    assert coverage(lambda *sums: difference(*sums, step=12), chances, deals) > ENOUGH


@pytest.mark.parametrize("deals", [4, 20, 1000])
@pytest.mark.parametrize("chances", [{1: 0.001}, {1: 0.02, 2: 0.002}, {5: 0.5, 8: 0.3, 20: 0.2}])
def test_a_mean(deals, chances):
    assert coverage(lambda *sums: mean(*sums, 0, max(chances)), chances, deals) > ENOUGH


@pytest.mark.parametrize("deals", [100, 300, 3000])
@pytest.mark.parametrize(
    "chances", [{26: 0.01}, {26: 0.01, 1: 0.5}, {-26: 0.01, 1: 0.5}, {500: 0.001, 1: 0.9}]
)
def test_a_skewed_mean(deals, chances):
    assert coverage(lambda *sums: mean(*sums, min(0, *chances), max(chances)), chances, deals) > ENOUGH


@pytest.mark.parametrize(
    "chances", [{26: 0.01}, {26: 0.01, 1: 0.5}, {26: 0.01, 5: 0.3, 13: 0.2}, {5: 0.5, 20: 0.2}]
)
def test_a_range_that_is_taken_from_the_sample(chances):
    values, shares, hits = np.array([0, *chances]), [1 - sum(chances.values()), *chances.values()], 0
    for sample in np.random.default_rng(0).multinomial(300, shares, TRIALS):
        extremes = Extremes()
        for value in values[sample > 0]:
            extremes.add({"score": value})
        found = mean(
            int(sample @ values), int(sample @ values**2), 300, *assumed_range(extremes.counts(), "score")
        )
        hits += found.low <= values @ shares <= found.high
    assert hits / TRIALS > ENOUGH


def test_a_common_change_is_not_blurred():
    assert coverage(difference, {1: 0.3, -1: 0.2}, 1000) < 0.97


def rows_of(wins_by_variant, deals):
    return [
        {"variant": name, "players": 4, "deals": deals, "policies": {"greedy": {"wins": wins}}}
        for name, wins in wins_by_variant.items()
    ]


def test_among_equal_variants_none_is_best():
    rng, kept = np.random.default_rng(0), 0
    for _ in range(200):
        wins = {f"v{number}": rng.multinomial(1000, [0.25] * 4).tolist() for number in range(11)}
        kept += len(contenders(unluckiest_seats(rows_of(wins, 1000)))) == 11
    assert kept >= 190


@pytest.mark.parametrize(
    ("hundreds", "verdict"), [(10, "Too close to call: a and "), (10_000, "Best here is a: ")]
)
def test_a_small_lead_needs_many_deals(hundreds, verdict):
    shares = {"b": [24, 25, 25, 26], "a": [25] * 4, "c": [5, 5, 5, 85]}
    wins = {name: [hundreds * share for share in seats] for name, seats in shares.items()}
    [found] = findings(rows_of(wins, 100 * hundreds))
    assert (found.startswith(verdict), " b" in found, " c " in found) == (True, True, False)
