"""Estimates with 95% intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.value, factor * self.low, factor * self.high)

    def percent(self, digits: int = 1) -> str:
        return "{:z.{d}f}% ({:z.{d}f}-{:z.{d}f})".format(
            100 * self.value, 100 * self.low, 100 * self.high, d=digits
        )

    def plain(self, digits: int = 1) -> str:
        return "{:z.{d}f} ({:z.{d}f} to {:z.{d}f})".format(self.value, self.low, self.high, d=digits)


def _z_among(intervals: int) -> float:
    """Bonferroni's correction."""
    return NormalDist().inv_cdf(1 - 0.025 / intervals)


def _wilson(hits: int, trials: int, z: float = Z) -> tuple[float, float]:
    centre = (hits + z**2 / 2) / (trials + z**2)
    reach = z * sqrt(hits * (trials - hits) / trials + z**2 / 4) / (trials + z**2)
    return (centre - reach if hits else 0.0), (centre + reach if hits < trials else 1.0)


def share(hits: int, trials: int, undecided: int = 0) -> Estimate:
    """Wilson's interval. Undecided trials count as misses for the low end and as hits for the high end."""
    return Estimate(hits / trials, _wilson(hits, trials)[0], _wilson(hits + undecided, trials)[1])


def share_among(hits: int, trials: int, shares: int) -> Estimate:
    """One of several proportions whose intervals must hold simultaneously."""
    return Estimate(hits / trials, *_wilson(hits, trials, _z_among(shares)))


def mean(total: int, squares: int, count: int, least: float, most: float) -> Estimate | None:
    """A mean from the sum of the values and the sum of their squares. None for fewer than two values.

    The interval is valid for skewed data too, provided that all values lie between `least` and `most`.
    """
    if count < 2:
        return None
    value = total / count
    below, above = (_reach(total, squares, count, max(step, 0)) for step in (value - least, most - value))
    return Estimate(value, max(value - below, min(least, value)), min(value + above, max(most, value)))


def difference(total: int, squares: int, count: int, step: float = 1, among: int = 1) -> Estimate | None:
    """The mean of paired differences, each at most `step` in size. None for fewer than two pairs.

    `among` is the number of means whose intervals must hold simultaneously.
    """
    if count < 2:
        return None
    reach = _reach(total, squares, count, max(step, 1), _z_among(among))
    return Estimate(total / count, total / count - reach, total / count + reach)


def contrast(value: float, variance: float, count: float, step: float, among: int) -> Estimate:
    """An estimate with this variance, which rests on as much data as a mean of `count` values would."""
    reach = _score_reach(variance, count, step, _z_among(among))
    return Estimate(value, value - reach, value + reach)


def _reach(total: int, squares: int, count: int, step: float, z: float = Z) -> float:
    """The width of one side of a score interval, like Wilson's.

    A sample that missed a rare event also understates the variance. If the true mean is `reach` away, the
    sample missed values, which at worst lie `step` away and add `step * reach` to the variance. So this
    solves `count * reach**2 == z**2 * (variance + step * reach)`.
    """
    variance = (count * squares - total**2) / (count * (count - 1))
    return _score_reach(variance / count, count, step, z)


def _score_reach(variance_of_mean: float, count: float, step: float, z: float) -> float:
    slack = z**2 * step / (2 * max(count - 2, 1))  # tiny samples need a little more slack
    return slack + sqrt(slack**2 + z**2 * variance_of_mean)


def estimates_in(row: Mapping[str, object]) -> dict[str, Estimate]:
    return {name: value for name, value in row.items() if isinstance(value, Estimate)}
