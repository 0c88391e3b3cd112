"""Estimates with 95% intervals."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def percent(self, digits: int = 1) -> str:
        return "{:.{d}f}% ({:.{d}f}-{:.{d}f})".format(
            100 * self.value, 100 * self.low, 100 * self.high, d=digits
        )

    def plain(self, digits: int = 1) -> str:
        return "{:.{d}f} ({:.{d}f} to {:.{d}f})".format(self.value, self.low, self.high, d=digits)


def _wilson(hits: int, trials: int) -> tuple[float, float]:
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    reach = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return (centre - reach if hits else 0.0), (centre + reach if hits < trials else 1.0)


def share(hits: int, trials: int, undecided: int = 0) -> Estimate:
    """Wilson's interval. Undecided trials count as misses at its low end, and as hits at its high end."""
    return Estimate(hits / trials, _wilson(hits, trials)[0], _wilson(hits + undecided, trials)[1])


def mean(total: int, squares: int, count: int) -> Estimate | None:
    """The normal interval of a mean, from the sums of values and of squares. None without two values."""
    if count < 2:
        return None
    reach = Z * sqrt((count * squares - total**2) / (count - 1)) / count
    return Estimate(total / count, total / count - reach, total / count + reach)
