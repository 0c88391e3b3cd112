"""How figures are laid out in a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cardproof.base.figures import Definitions, Figure, Plot, Table

_PIECE = re.compile(r"(?P<word>\S+)(?: (?P<interval>\([-+\d][^()]{0,30}\))(?!\S))?")


def in_page_order(figures: Sequence[Figure]) -> list[Figure]:
    """Plots at the very end move up to follow the opening sentence."""
    shown: list[Figure] = [each for each in figures if not isinstance(each, Definitions)]
    cut = len(shown) - len(list(takewhile(_is_plot, reversed(shown))))
    return [*shown[:cut][:1], *shown[cut:], *shown[1:cut]]


def _is_plot(figure: Figure) -> bool:
    return isinstance(figure, Plot)


def terms_used(figures: Sequence[Figure]) -> dict[str, str]:
    """The terms that are always shown, and then those that the figures use, in order of first use."""
    text = "\n".join(text for each in in_page_order(figures) for text in _texts(each))
    always: dict[str, str] = {}
    others: dict[str, str] = {}
    for terms in (each for each in figures if isinstance(each, Definitions)):
        (always if terms.are_all_shown else others).update(terms.meanings)
    places = {
        term: use.start() for term in others if term not in always and (use := _use_of(term).search(text))
    }
    return always | {term: others[term] for term in sorted(places, key=places.__getitem__)}


def _use_of(term: str) -> re.Pattern[str]:
    """A term in lower case may also begin a sentence."""
    return re.compile(rf"(?<![\w-]){re.escape(term)}(?![\w-])", re.IGNORECASE if term.islower() else 0)


def _texts(figure: Figure) -> Iterator[str]:
    if isinstance(figure, Plot):
        yield from (figure.title, figure.unit, *(figure.line or ())[:1], *_texts(figure.table))
    elif isinstance(figure, Table):
        yield from (str(cell) for row in (_header(figure), *figure.rows) for cell in row)
    elif isinstance(figure, str):
        yield figure


def _header(table: Table) -> list[str]:
    """A terminal does without the headings of a plain list of estimates."""
    return [text or ("estimate" if column else "measure") for column, text in enumerate(table.header)]


def grid(table: Table) -> tuple[list[str], list[tuple[str, Sequence[object]]]]:
    """The column headings, and each row's heading and cells. The columns that name a row become one."""
    cut, header = table.naming, _header(table)
    rows = [(", ".join(map(str, row[:cut])), row[cut:]) for row in table.rows]
    return [", ".join(header[:cut]), *header[cut:]], rows


def is_glossary(table: Table) -> bool:
    """Whether each row ends in a sentence, which gets its own line on a phone."""
    return all(str(row[-1]).endswith(".") for row in table.rows)


def pieces(cell: object) -> list[tuple[str, str]]:
    """A cell's words, each with the interval that follows it, if any."""
    return _PIECE.findall(str(cell))
