"""The counts and estimates of a user's own measures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.loaders.file.measures import LARGEST
from cardproof.tools.study.match import UNIT
from cardproof.tools.study.ranges import Range, assumed_range
from cardproof.workers.audit import Audit

_OWN = "own"  # the second word of these counts' names


def label_in(row: str, labels: Sequence[str]) -> str:
    """Of the measure that a row shows."""
    return row if row in labels else row.rpartition(" of seat ")[0]


def extreme_name(label: str) -> str:
    """For `Extremes`."""
    return f"{_OWN} {label}"


def range_of(totals: Counter[str], label: str) -> Range:
    return assumed_range(totals, extreme_name(label), UNIT)


def rows_in(counts: Mapping[str, int]) -> list[str]:
    names = (name.split(" ", 3) for name in counts)
    return list(
        dict.fromkeys(words[3] for words in names if words[1:3] == [_OWN, "games"] and len(words) == 4)
    )


def audit_values(audit: Audit, sides: Sequence[str]) -> None:
    most = 2 * LARGEST * UNIT
    for side, row in ((side, row) for side in sides for row in rows_in(audit.counts)):
        games, bools, total, size, squares = count_names(side, row)
        number = audit.tally(games)
        audit.tally(bools, number)
        audit.tally(size, number * most, abs(audit.sums(total, number, -most, most, squares)))


def count_names(side: str, row: str) -> Iterator[str]:
    return (f"{side} {_OWN} {what} {row}" for what in ("games", "bools", "sum", "size", "squares"))


def is_share(totals: Counter[str], row: str) -> bool:
    names = (count_names(side, row) for side in "01")
    return all(totals[games] == totals[bools] for games, bools, *_ in names)


def estimate_of(totals: Counter[str], side: str, row: str, ends: Range) -> Estimate | None:
    """`side` may be "change"."""
    games, _, total, _, squares = (totals[name] for name in count_names(side, row))
    if games and side != "change" and is_share(totals, row):
        return share(total // UNIT, games)
    least, most = (0, UNIT) if is_share(totals, row) else (end * UNIT for end in ends)
    if side == "change":
        found = difference(total, squares, games, most - least)
    else:
        found = mean(total, squares, games, least, most)
    return found and found.times(1 / UNIT)
