"""How figures are laid out in a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from cardproof.base.figures import Figure, Plot, Table

_PIECE = re.compile(r"(?P<word>\S+)(?: (?P<interval>\([-+\d][^()]{0,30}\))(?!\S))?")


def blocks(figures: Sequence[Figure]) -> Iterator[Figure | list[Figure]]:
    """Consecutive plots form one block. Plots at the very end move up to follow the opening sentence."""
    cut = len(figures) - len(list(takewhile(_is_plot, reversed(figures))))
    for are_plots, run in groupby([*figures[:cut][:1], *figures[cut:], *figures[1:cut]], _is_plot):
        alike = list(run)
        yield from [alike] if are_plots else alike


def _is_plot(figure: Figure) -> bool:
    return isinstance(figure, Plot)


def is_glossary(table: Table) -> bool:
    """Whether each row ends in a sentence, which gets its own line on a phone."""
    return all(str(row[-1]).endswith(".") for row in table.rows)


def pieces(cell: object) -> list[tuple[str, str]]:
    """A cell's words, each with the interval that follows it, if any."""
    return _PIECE.findall(str(cell))
