"""The elements of a result, for a terminal or a web page: sentences, tables, plots and terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardproof.base.intervals import Estimate


class Prose(str):
    """A sentence of ours, in which backticks mark code. A page shows any other sentence as it is."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    naming: int = 1  # how many of the first columns name a row


@dataclass(frozen=True)
class Plot:
    """One estimate per row and series. Plots appear only on web pages."""

    title: str
    unit: str
    rows: Mapping[str, Mapping[str, Estimate | None]]
    in_percent: bool = True
    logarithmic: bool = False
    line: tuple[str, float] | None = None  # a value to compare with, and its name
    rows_are: str = "measure"

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows.values() for name, found in row.items() if found))

    @property
    def table(self) -> Table:
        def cell(estimate: Estimate | None) -> str:
            if not estimate:
                return "-"
            return (
                estimate.percent()
                if self.in_percent
                else estimate.plain(2 if abs(estimate.value) < 10 else 1)
            )

        rows = [(label, *(cell(row.get(name)) for name in self.series)) for label, row in self.rows.items()]
        return Table((self.rows_are, *self.series), rows)


@dataclass(frozen=True)
class Definitions:
    """What words mean. A web page explains those that its other figures use, and a terminal none."""

    meanings: Mapping[str, str]
    are_all_shown: bool = False  # even those that the other figures do not use


Figure = str | Table | Plot | Definitions
