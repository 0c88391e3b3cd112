"""What the studies with two sides on the same deals share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import floor, log10
from typing import NotRequired, TypedDict

from cardproof.base.intervals import Estimate, difference, estimates_in

Measures = dict[str, int]


class OutcomeRow(TypedDict):
    measure: str
    estimate: Estimate | None
    against: NotRequired[Estimate | None]
    change: NotRequired[Estimate | None]


def add(counts: Counter[str], side: str, measures: Measures | None) -> None:
    counts[f"{side} finished"] += measures is not None
    for name, value in (measures or {}).items():
        counts[f"{side} {name}"] += value
        counts[f"{side} {name} squared"] += value * value


def change_of_share(total: int, squares: int, finished: int, deals: int) -> Estimate | None:
    """From the deals that both sides finished. The others might have gone either way."""
    if not (found := difference(total, squares, finished)):
        return None
    unfinished = 1 - finished / deals
    low, high = max(found.low, -1), min(found.high, 1)
    return Estimate(found.value, low - unfinished * (1 + low), high + unfinished * (1 - high))


def cells(row: OutcomeRow, columns: Iterable[str], is_share: bool, digits: int = 1) -> Iterator[str]:
    for column in columns:
        if (estimate := estimates_in(row).get(column)) is None:
            yield "-"
        elif column == "change":
            yield signed(estimate.times(100), "%") if is_share else signed(estimate, "")
        else:
            yield estimate.percent() if is_share else estimate.plain(digits)


def signed(change: Estimate, unit: str) -> str:
    digits = max(
        1, -floor(log10((change.high - change.low) / 2))
    )  # enough for the interval to show its width
    nearest = max(change.low, -change.high)
    if 0 < nearest < 0.5 / 10**digits:  # and to show that it excludes 0
        digits = min(-floor(log10(nearest)), digits + 3)
    return f"{change.value:+z.{digits}f}{unit} ({change.low:+z.{digits}f} to {change.high:+z.{digits}f})"
