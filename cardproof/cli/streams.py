"""Handling write errors on standard output and standard error."""

import os
import signal
import sys
from typing import TextIO, cast


class OutputLost(BaseException):
    """Not an OSError, which Typer would swallow, nor an Exception, which would be blamed on a game."""

    def __init__(self, cause: OSError) -> None:
        self.cause = cause


class _Stream:
    def __init__(self, stream: TextIO, is_vital: bool) -> None:
        self._stream, self._is_vital = stream, is_vital

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
            return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())  # or Python tries again at exit
        if self._is_vital:
            raise OutputLost(error)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def guard_streams() -> None:
    """SIGPIPE stays ignored, because by default it would silently kill the command when a worker dies."""
    for name in ("stdout", "stderr"):
        if stream := getattr(sys, name):
            stream.reconfigure(errors="backslashreplace")
            setattr(sys, name, cast(TextIO, _Stream(stream, is_vital=name == "stdout")))


def end_as_by_sigpipe() -> None:
    """Exits like other Unix commands do when a reader such as `head` closes the pipe."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
