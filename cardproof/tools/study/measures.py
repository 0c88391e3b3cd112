"""The counts and estimates of a user's own measures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.loaders.file.measures import LARGEST
from cardproof.tools.study.ranges import Range, assumed_range
from cardproof.workers.audit import Audit

_UNIT = 10**6  # a value is counted in millionths, so that sums are exact
_OWN = "own"  # the second word of these counts' names


def label_in(row: str, labels: Sequence[str]) -> str:
    """Of the measure that a row shows."""
    return row if row in labels else row.rpartition(" of seat ")[0]


def in_units(label: str, value: float) -> dict[str, int]:
    """For `Extremes`."""
    return {f"{_OWN} {label}": round(value * _UNIT)}


def range_of(totals: Counter[str], label: str) -> Range:
    return assumed_range(totals, f"{_OWN} {label}", _UNIT)


def add_values(counts: Counter[str], side: str, values: Mapping[str, float]) -> None:
    for row, value in values.items():
        number = round(value * _UNIT)
        amounts = {
            "games": 1,
            "bools": isinstance(value, bool),
            "sum": number,
            "size": abs(number),
            "squares": number**2,
        }
        for what, amount in amounts.items():
            counts[f"{side} {_OWN} {what} {row}"] += amount


def rows_in(counts: Mapping[str, int]) -> list[str]:
    names = (name.split(" ", 3) for name in counts)
    return list(
        dict.fromkeys(words[3] for words in names if words[1:3] == [_OWN, "games"] and len(words) == 4)
    )


def audit_values(audit: Audit, sides: Sequence[str]) -> None:
    most = 2 * LARGEST * _UNIT
    for side, row in ((side, row) for side in sides for row in rows_in(audit.counts)):
        games, bools, total, size, squares = _names(side, row)
        number = audit.tally(games)
        audit.tally(bools, number)
        audit.tally(size, number * most, abs(audit.sums(total, number, -most, most, squares)))


def _names(side: str, row: str) -> Iterator[str]:
    return (f"{side} {_OWN} {what} {row}" for what in ("games", "bools", "sum", "size", "squares"))


def is_share(totals: Counter[str], row: str) -> bool:
    return all(totals[games] == totals[bools] for games, bools, *_ in (_names(side, row) for side in "01"))


def estimate_of(totals: Counter[str], side: str, row: str, ends: Range) -> Estimate | None:
    """`side` may be "change"."""
    games, _, total, _, squares = (totals[name] for name in _names(side, row))
    if games and side != "change" and is_share(totals, row):
        return share(total // _UNIT, games)
    least, most = (0, _UNIT) if is_share(totals, row) else (end * _UNIT for end in ends)
    if side == "change":
        found = difference(total, squares, games, most - least)
    else:
        found = mean(total, squares, games, least, most)
    return found and found.times(1 / _UNIT)
