"""Printing, progress and exit codes."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from functools import cache

import typer

from cardproof.games import Entry
from cardproof.games.parts import LoadEngine


class Exit(IntEnum):
    FINE = 0
    FOUND_WRONG = 1
    BAD_INPUT = 2
    OWN_FAULT = 3
    UNKNOWN = 4


def printable(text: str) -> str:
    """Text from files cannot steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(text: str = "", err: bool = False) -> None:
    typer.echo(printable(text), err=err)


def say_wrapped(text: str, indent: str = "", label: str = "") -> None:
    width = min(100, shutil.get_terminal_size((100, 0)).columns)
    first, rest = indent + label, indent + " " * len(label)
    lines = textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    say(lines.replace("\u00a0", " "))


def say_moves(moves: Iterable[str], indent: str = "") -> None:
    """Lines break between moves, never inside one."""
    say_wrapped(", ".join(move.replace(" ", "\u00a0") for move in moves), indent, "moves: ")


def write_json(fields: Mapping[str, object]) -> None:
    typer.echo(json.dumps(fields))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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


@cache
def load_engine(game: Entry) -> LoadEngine:
    from cardproof_engine import cache as builds

    if game.has_engine and sys.stderr.isatty() and not builds.is_compiled(game.folder):
        lasting = "once" if builds.folder() else "each time until CARDPROOF_CACHE_DIR names a writable folder"
        typer.echo(f"Compiling the {game.name} engine. This takes some seconds, {lasting}.", err=True)
    return game.engine()
