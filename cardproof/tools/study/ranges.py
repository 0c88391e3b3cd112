"""The range of values that the interval of a mean assumes."""

from collections import Counter
from collections.abc import Iterator, Mapping

from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Counts

_KEPT, _SEEN = "ranges kept", "seen "  # counts are added up, so an extreme goes in a count's name

Range = tuple[float, float]


class Extremes:
    """The least and the most of each measure in one piece, on either side."""

    def __init__(self) -> None:
        self._ends: dict[str, tuple[int, int]] = {}

    def add(self, values: Mapping[str, int]) -> None:
        for name, value in values.items():
            least, most = self._ends.get(name, (value, value))
            self._ends[name] = min(least, value), max(most, value)

    def counts(self) -> Counter[str]:
        ends = {f"{_SEEN}{end} {name}" for name, both in self._ends.items() for end in both}
        return Counter([_KEPT, *sorted(ends)])


def has_extremes(counts: Counts) -> bool:
    return _KEPT in counts


def only_extremes(counts: Counts) -> dict[str, int]:
    return {name: count for name, count in counts.items() if name.startswith(_SEEN)}


def audit_extremes(audit: Audit) -> None:
    audit.tally(_KEPT, 1)
    for name in only_extremes(audit.counts):
        audit.tally(name, 1)
        audit.require(name.split(" ")[1].removeprefix("-").isdecimal(), f"'{name}' has no number")


def assumed_range(totals: Counts, measure: str, unit: int = 1) -> Range:
    """Twice as far from 0 as any value that was seen, which leaves room for some that were not."""
    named = (name.split(" ", 2) for name in only_extremes(totals))
    seen = [0, *(int(words[1]) for words in named if words[2:] == [measure])]
    return (2 * min(seen) / unit, 2 * max(seen) / unit) if any(seen) else (-1, 1)


def sentences(ranges: Mapping[str, Range]) -> Iterator[str]:
    parts = [f"{name} from {_plain(least)} to {_plain(most)}" for name, (least, most) in ranges.items()]
    if parts:
        yield (
            f"The intervals of the means assume these ranges: {'; '.join(parts)}. A rare value outside "
            "its range could put the mean outside its interval."
        )


def _plain(number: float) -> str:
    return f"{number:,f}".rstrip("0").rstrip(".")
