"""Checks that the counts read from a checkpoint are possible for their deals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from cardproof_spec.text import quote


class Impossible(Exception):
    pass


class Audit:
    """A task passes each of its counts to one of these methods, which raise `Impossible` on failure."""

    def __init__(self, counts: Mapping[str, int], deals: int) -> None:
        self.counts, self.deals = Counter(counts), deals
        self._unread = set(counts)

    def require(self, condition: bool, problem: str) -> None:
        if not condition:
            raise Impossible(problem)

    def tally(self, name: str, most: int | None = None, least: int = 0) -> int:
        """A count of deals, by default at most all of them."""
        return self.within(name, max(least, 0), self.deals if most is None else most)

    def notes(self, *prefixes: str, most: int) -> None:
        """The counts whose names carry a text after one of these prefixes."""
        for name in [name for name in self.counts if name.startswith(prefixes)]:
            self.tally(name, most)

    def split(self, names: Iterable[str]) -> list[int]:
        """Counts that partition the deals."""
        found = {name: self.tally(name) for name in names}
        listed = ", ".join(map(quote, found))
        self.require(sum(found.values()) == self.deals, f"{listed} must add up to {self.deals:,}")
        return list(found.values())

    def sums(self, name: str, count: int, low: int, high: int, squares: str | None = None) -> int:
        """The sum of `count` integers from `low` to `high`, stored alongside the sum of their squares."""
        total = self.within(name, count * low, count * high)
        each, left = divmod(total, count or 1)
        evenest = count * each**2 + left * (2 * each + 1)
        self.within(squares or f"{name} squared", evenest, (low + high) * total - count * low * high)
        return total

    @contextmanager
    def part(self, prefix: str) -> Iterator["Audit"]:
        """For the counts whose names begin with the prefix, under the rest of their names."""
        names = [name for name in self.counts if name.startswith(prefix)]
        self._unread.difference_update(names)
        yield (part := Audit({name.removeprefix(prefix): self.counts[name] for name in names}, self.deals))
        part.finish()

    def finish(self) -> None:
        if self._unread:
            raise Impossible(f"this study does not count {quote(min(self._unread))}")

    def within(self, name: str, least: int, most: int) -> int:
        self._unread.discard(name)
        due = f"{least:,}" if least == most else f"from {least:,} to {most:,}"
        self.require(least <= self.counts[name] <= most, f"{quote(name)} must be {due}")
        return self.counts[name]
