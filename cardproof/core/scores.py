"""Itemised scores."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from cardproof.base.figures import Table


@dataclass(frozen=True)
class ScoreItem:
    side: int
    points: int
    text: str
    rule: str | None = None


@dataclass(frozen=True)
class Score:
    """`before` and `after` are the spec's totals. In a settled score, the items sum to the difference."""

    sides: Sequence[Sequence[int]]  # the seats of each
    before: Sequence[int]
    items: Sequence[ScoreItem]
    after: Sequence[int]
    settled: bool  # if not, the items are the points collected so far

    def to_json(self) -> dict[str, object]:
        return asdict(self)

    @property
    def gains(self) -> list[int]:
        return [new - old for old, new in zip(self.before, self.after, strict=True)]

    @property
    def ahead(self) -> Sequence[int]:
        """The seats of the side that gained most; none after a tie."""
        most = max(self.gains)
        return self.sides[self.gains.index(most)] if self.gains.count(most) == 1 else ()

    @property
    def table(self) -> Table:
        def row(item: ScoreItem) -> tuple[str, ...]:
            cells = (f"{item.points:+}" if side == item.side else "" for side in range(len(self.sides)))
            return (item.text, *cells, item.rule or "")

        header = ("score" if self.settled else "score so far", *map(seats_named, self.sides), "rule")
        first, last = ("before", "total") if self.settled else ("total", None)
        rows = [
            (first, *self.before, ""),
            *map(row, self.items),
            *([(last, *self.after, "")] if last else []),
        ]
        shown = len(header) - (not any(item.rule for item in self.items))
        return Table(header[:shown], [cells[:shown] for cells in rows])


def winning(seats: Sequence[int]) -> str:
    """The start of a sentence."""
    who = seats_named(seats) if seats else "nobody"
    return f"{who.capitalize()} {'win' if len(seats) > 1 else 'wins'}"


def with_scores(sentence: str, scores: Sequence[float | None]) -> str:
    """Adds each seat's final score, if there are any."""
    told = [f"seat {seat} has {score:.12g}" for seat, score in enumerate(scores) if score is not None]
    return f"{sentence} Scores: {', '.join(told)}." if told else sentence


def seats_named(seats: Sequence[int]) -> str:
    *most, last = map(str, seats)
    return f"seats {', '.join(most)} and {last}" if most else f"seat {last}"
