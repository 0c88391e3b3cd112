"""How unevenly the wins are spread over the seats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from cardproof.base.intervals import Estimate, difference
from cardproof.tools.study.match import NumberGroup
from cardproof.workers.audit import Audit

WON = "won"  # the count of games that somebody won


def _pairs(winners: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Two outcomes that each name a winner, and the name of their count."""
    return ((one, other, f"{one} minus {other}") for one, other in combinations(winners, 2))


def add_wins(counts: Counter[str], wins: NumberGroup, winners: Sequence[str]) -> None:
    if wins.has.any():
        own = {name: wins.numbers[name][wins.has] for name in winners}
        counts[WON] += int(sum(own.values()).astype(bool).sum())  # type: ignore[union-attr]
        for one, other, name in _pairs(winners):
            lead = own[one] - own[other]
            counts.update({name: int(lead.sum()), f"{name} squared": int(lead @ lead)})


def audit_wins(audit: Audit, winners: Sequence[str]) -> None:
    won = audit.tally(WON)
    for *_, name in _pairs(winners):
        audit.sums(name, won, -1, 1)


def unfairness(counts: Counter[str], winners: Sequence[str], among: int) -> Estimate | None:
    """The largest share of the won games minus the smallest. `among` counts the pairs of a whole study.

    Which seats those are is unknown, so every pair gets an interval, and all of them hold together. The
    largest gap then lies between the largest of their near ends and the largest of their far ends.
    """
    won, gaps = counts[WON], []
    for *_, name in _pairs(winners) if won else ():
        total = abs(counts[name])
        gap = difference(total, counts[f"{name} squared"], won, 1 + total / won, among)
        gaps.append(gap or Estimate(total / won, 0, 1))
    if not gaps:
        return None
    low, high = max(0.0, *(gap.low for gap in gaps)), min(1.0, max(gap.high for gap in gaps))
    return Estimate(max(gap.value for gap in gaps), low, high)
