"""Connecting to an external engine from the command line."""

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from cardproof.cli.output import say_wrapped
from cardproof.core.lister import WrongMove
from cardproof.entry import SomeEntry
from cardproof.tools.conform.connections import CommandConnection, Connection
from cardproof.tools.conform.lister import EngineLister
from cardproof.tools.conform.plan import Plan
from cardproof_spec.errors import BadInput

EngineCommand = Annotated[
    list[str] | None,
    typer.Argument(metavar="-- COMMAND...", help="The command that starts your engine. No shell is used."),
]
Python = Annotated[
    str | None,
    typer.Option(metavar="FILE[:NAME]", help="Use a Python object as the engine instead of a command."),
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for each reply.")]


def connection_to(command: Sequence[str] | None, python: str | None, timeout: float) -> Connection | None:
    if not 0 < timeout <= 3600:
        raise BadInput(f"--timeout is above 0 and at most 3600 seconds, not {timeout:g}")
    if python and command:
        raise BadInput("give a command or --python, not both")
    if python:
        return CommandConnection.hosting(python, timeout)
    return CommandConnection(command, timeout) if command else None


@contextmanager
def lister_of(
    entry: SomeEntry, connection: Connection, variant: str | None, settings: Sequence[str]
) -> Iterator[EngineLister[object, object, object]]:
    with exiting_cleanly_on_signals(), closing(connection):
        yield EngineLister(Plan(entry.game, entry.conformance, variant, settings), connection)


def say_wrong(position: str | None, wrong: Sequence[WrongMove]) -> None:
    if position:
        say_wrapped("; ".join(position.splitlines()), "  ", "position: ")
    for each in wrong:
        say_wrapped(f"{each.message} [{each.rule}]", "  ")


@contextmanager
def exiting_cleanly_on_signals() -> Iterator[None]:
    """Turns fatal signals into exits, so that cleanup kills the engine's separate process group."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
