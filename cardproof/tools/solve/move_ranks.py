"""Ranks moves by solving each in the same redeals, with confidence intervals."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import comb
from operator import mul
from random import Random
from time import monotonic
from typing import Generic

from cardproof.base.intervals import Estimate, difference
from cardproof.core.parts import M, S
from cardproof.tools.solve.redeals import Redeals

Bounds = tuple[int, int]  # the minimum and maximum, which are equal once a move is decided
Row = Sequence[Bounds]

_TIME_SHARE = 10  # one hard redeal may take a tenth of the time


@dataclass(frozen=True)
class Choice(Generic[S, M]):
    """What a game supplies. Values are from the seat's point of view, so higher is better."""

    moves: Sequence[M]
    redeals: Redeals[S]
    solve: Callable[[S, float], Row]  # each move's value in a redeal, by a `monotonic` deadline
    span: Bounds  # of any value


@dataclass(frozen=True)
class Placing(Generic[M]):
    move: M
    value: Estimate  # midway between its bounds, if some redeals are undecided
    behind: Estimate | None  # the first move's value minus this one's; None for the first
    undecided: int  # redeals


@dataclass(frozen=True)
class Ranking(Generic[M]):
    placings: Sequence[Placing[M]]  # highest value first
    redeals: int
    undecided: int  # redeals in which some move is undecided
    is_complete: bool  # every redeal was solved, so there is no sampling error
    ran_out: bool  # time ran out before the last redeal

    @property
    def contenders(self) -> list[M]:
        """The moves that are not shown to be worse than the first."""
        return [each.move for each in self.placings if not each.behind or each.behind.low <= 0]

    @property
    def best(self) -> list[M]:
        """Empty unless every move is shown to be either worse than the first, or exactly as good."""
        gaps = [each.behind for each in self.placings if each.behind]
        return self.contenders if all(gap.low > 0 or gap.low == gap.high for gap in gaps) else []


def rank(
    choice: Choice[S, M],
    redeals: int,
    seconds: float,
    seed: int,
    report: Callable[[int], None] = lambda done: None,
) -> Ranking[M]:
    """Uses all redeals if there are no more than requested, or else a sample."""
    rng, end = Random(seed), monotonic() + seconds
    every = choice.redeals.each() if choice.redeals.are_at_most(redeals) else []
    rng.shuffle(every)  # so that those reached in time are a sample
    wanted, done = len(every) or redeals, 0
    solved, times = dict[S, Row](), Counter[S]()
    while done < wanted and ((left := end - monotonic()) > 0 or not done):
        state = every[done] if every else choice.redeals.draw(rng)
        if state not in solved:
            allowed = min(left, max(seconds / _TIME_SHARE, left / (wanted - done)))
            solved[state] = choice.solve(state, monotonic() + allowed)
            report(len(solved))
        times[state] += 1
        done += 1
    rows = [(solved[state], count) for state, count in times.items()]
    undecided = sum(count for row, count in rows if any(low < high for low, high in row))
    placings = placings_of(choice.moves, rows, choice.span, done == len(every))
    return Ranking(placings, done, undecided, done == len(every), done < wanted)


def placings_of(
    moves: Sequence[M], rows: Sequence[tuple[Row, int]], span: Bounds, is_complete: bool
) -> list[Placing[M]]:
    """Takes each row with its count. The data pick the top move, so the intervals allow for every pair."""
    results, counts = zip(*rows, strict=True)
    redeals, width = sum(counts), span[1] - span[0]

    def total(values: Iterable[int]) -> int:
        return sum(map(mul, values, counts))

    def estimate(values: Row, limits: Bounds, among: int) -> Estimate:
        """An undecided redeal counts at its worst for the low end, and at its best for the high end."""
        lows, highs = zip(*values, strict=True)
        middle = (total(lows) + total(highs)) / (2 * redeals)
        if is_complete:
            return Estimate(middle, total(lows) / redeals, total(highs) / redeals)
        worst, best = (
            difference(total(ends), total(end**2 for end in ends), redeals, width, among)
            for ends in (lows, highs)
        )
        if not (worst and best):
            return Estimate(middle, *limits)
        return Estimate(middle, max(worst.low, limits[0]), min(best.high, limits[1]))

    columns = sorted(
        zip(moves, zip(*results, strict=True), strict=True), key=lambda each: -total(map(sum, each[1]))
    )
    placings: list[Placing[M]] = []
    for move, values in columns:
        gaps = [(top[0] - own[1], top[1] - own[0]) for top, own in zip(columns[0][1], values, strict=True)]
        behind = estimate(gaps, (-width, width), comb(len(moves), 2)) if placings else None
        placings.append(
            Placing(move, estimate(values, span, 1), behind, total(low < high for low, high in values))
        )
    return placings
