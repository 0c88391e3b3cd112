"""Timing two pieces of work by turns, so that a drift in the machine's speed touches both."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import process_time

from cardproof.tools.explorer.speeds import Ratios

Cost = Callable[[], float]  # does some work, and returns the seconds that a unit of it took

HEADER = "| Work | cardproof | Beside | Its time | Times as fast | Target |\n|---|--:|---|--:|--:|--:|"


def cost_of(work: Callable[[], int], clock: Callable[[], float] = process_time) -> Cost:
    """For work that returns how many units it did."""

    def cost() -> float:
        started = clock()
        units = work()
        return (clock() - started) / units

    return cost


def spell(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((each for each in units if seconds >= each[1]), ("ns", 1e-9))
    return f"{float(f'{seconds / size:.3g}'):g} {unit}"


@dataclass
class Race:
    """Each call adds a row to the table of results. One with a `label` is also plotted in the report."""

    rows: list[str]
    plotted: list[Ratios]
    turns: int

    def __call__(
        self,
        work: str,
        ours: Cost,
        rival: str = "",
        theirs: Cost | None = None,
        target: str = "",
        label: str = "",
    ) -> None:
        ours()  # so that no turn includes compiling or imports
        pairs = [(ours(), theirs() if theirs else 0.0) for _ in range(self.turns)]
        our_time, their_time = map(median, zip(*pairs, strict=True))
        if label:
            self.plotted.append(Ratios(label, rival, [float(f"{other / own:.3g}") for own, other in pairs]))
        ratio = their_time / our_time
        cells = [work, spell(our_time), *([rival, spell(their_time)] if theirs else ["", ""])]
        cells += [(f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2f}") if theirs else "", target]
        if any(row.startswith(f"| {work} |") for row in self.rows):  # its time is given once
            cells[1] = cells[3] = ""
        self.rows.append(f"| {' | '.join(cells)} |")
