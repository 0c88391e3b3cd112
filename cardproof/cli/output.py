"""Printing, progress and exit codes."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum

import typer

from cardproof.base.escape import printable
from cardproof.base.figures import Figure, Table
from cardproof.base.text import unbroken, wrapped


class Exit(IntEnum):
    FINE = 0
    FOUND_WRONG = 1
    BAD_INPUT = 2
    INTERNAL_ERROR = 3
    UNKNOWN = 4


def say(text: str = "", err: bool = False) -> None:
    typer.echo(printable(text), err=err)


def _width() -> int:
    return min(100, shutil.get_terminal_size((100, 0)).columns)


def say_wrapped(text: str, indent: str = "", label: str = "") -> None:
    typer.echo(wrapped(text, _width(), indent + label, indent + " " * len(label)))


def say_moves(moves: Iterable[str], indent: str = "") -> None:
    """Lines break between moves, never inside one."""
    say_wrapped(", ".join(map(unbroken, moves)), indent, "moves: ")


def say_table(table: Table) -> None:
    """Wraps the last column, if at least half of the terminal's width is left for it."""
    lines = [[str(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for *first, last in filter(any, lines):
        start = "".join(cell.ljust(width + 2) for cell, width in zip(first, widths, strict=False))
        if len(start) <= _width() // 2 and len(start + last) > _width():
            say_wrapped(last, label=start)
        else:
            say((start + last).rstrip())


def say_figures(figures: Iterable[Figure]) -> None:
    """Separates figures with blank lines, except after a sentence ending in a colon. Skips plots."""
    is_due_gap = False
    for figure in figures:
        if isinstance(figure, str | Table):
            if is_due_gap:
                say()
            say_table(figure) if isinstance(figure, Table) else say_wrapped(figure)
            is_due_gap = isinstance(figure, Table) or not figure.endswith(":")


def write_json(fields: object) -> None:
    typer.echo(json.dumps(fields))


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """A spinner on standard error, if that is a terminal. Yields a function that changes its text."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(text)) as status:
        yield lambda text: status.update(Text(text))
