"""An engine's process: writes and reads lines, and diagnoses why a reply is missing."""

import array
import os
import selectors
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from cardproof.base.files import reason
from cardproof.tools.conform.errors import EngineError, ErrorKind
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote

LONGEST_LINE = 8_000_000  # bytes; the longest list of moves takes under a million
_TAIL = 2000  # bytes of standard error that are kept
_GRACE_PERIOD = 1.0  # seconds for an engine to exit after its input is closed


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        if os.name != "posix":
            raise BadInput("running an engine's command needs Linux, macOS or WSL; use a Python object here")
        # Keeping the read end open shows whether the engine reads, and prevents a broken pipe.
        self._unread, self._input = os.pipe()
        try:
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(
                command, stdin=self._unread, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            os.close(self._unread)
            os.close(self._input)
            hint = "; no shell is used, so give each argument separately" if " " in command[0] else ""
            raise BadInput(f"cannot run {quote(command[0])}: {reason(error)}{hint}") from None
        assert self._child.stdout
        assert self._child.stderr
        os.set_blocking(self._input, False)
        self._output, self._errors = self._child.stdout.fileno(), self._child.stderr.fileno()
        self._selector = selectors.DefaultSelector()
        for stream in (self._output, self._errors):
            self._selector.register(stream, selectors.EVENT_READ)
        self._unsent, self._received, self._tail = b"", bytearray(), b""
        self._ended = False
        self.error_bytes = 0

    def exchange(self, line: bytes, patience: float) -> bytes:
        self._unsent += line + b"\n"
        return self._line(patience) or self._diagnose(patience)

    def close(self) -> None:
        """Gives the engine a moment to exit, then kills it and its child processes."""
        try:
            self._end_input()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(0.2)
        finally:
            self.kill()
            with self._child:
                self._selector.close()
                os.close(self._unread)

    def kill(self) -> None:
        """Kills the engine and its child processes. Safe while another thread waits for a reply."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)

    def _end_input(self) -> None:
        if self._input >= 0:
            os.close(self._input)
        self._input, self._unsent = -1, b""

    def _line(self, patience: float) -> bytes | None:
        """The next line that is not blank, or None if time or the output runs out."""
        deadline, searched = monotonic() + patience, 0
        while True:
            if (end := self._received.find(b"\n", searched)) >= 0:
                line, searched = bytes(self._received[:end]).strip(), 0
                self._received = self._received[end + 1 :].lstrip()
                if line:
                    return line
                continue
            searched = len(self._received)
            if searched > LONGEST_LINE:
                raise EngineError(
                    ErrorKind.ENDLESS, f"it sent an endless line, of over {LONGEST_LINE:,} bytes"
                )
            if self._ended or (left := deadline - monotonic()) <= 0:
                return None
            self._pump(left)

    def _pump(self, seconds: float) -> None:
        if self._unsent:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        gone = self._child.poll() is not None  # a child of its own may be holding the output open
        ready = [key.fd for key, _ in self._selector.select(min(seconds, 0.001 if self._unsent else 0.1))]
        self._ended |= gone and self._output not in ready
        for stream in ready:
            if not (data := os.read(stream, 1 << 16)):
                self._selector.unregister(stream)
                self._ended |= stream == self._output
            elif stream == self._output:
                self._received += data
            else:
                self._tail = (self._tail + data)[-_TAIL:]
                self.error_bytes += len(data)

    def _diagnose(self, patience: float) -> NoReturn:
        waited = f"no reply came in {patience:g} s"
        if not self._ended and self._line(min(patience, 5)):
            raise EngineError(ErrorKind.LATE, f"it answered late: {waited}, and then one did")
        if self._ended:
            raise EngineError(ErrorKind.DIED, self._death())
        if self._received.strip():
            raise EngineError(ErrorKind.ENDLESS, f"it began a line and never ended it: {self._begun()}")
        if self._has_unread_input():
            raise EngineError(ErrorKind.DEAF, f"it never read the request: {waited}{self._last_errors()}")
        self._end_input()
        if self._line(_GRACE_PERIOD):
            raise EngineError(
                ErrorKind.UNFLUSHED, "it never flushed its reply, which came only when its input ended"
            )
        raise EngineError(ErrorKind.HUNG, f"it hangs: it read the request, and {waited}{self._last_errors()}")

    def _has_unread_input(self) -> bool:
        import fcntl
        import termios

        waiting = array.array("i", [0])
        fcntl.ioctl(self._unread, termios.FIONREAD, waiting)
        return waiting[0] > 0

    def _death(self) -> str:
        deadline = monotonic() + _GRACE_PERIOD
        while monotonic() < deadline and (self._child.poll() is None or self._selector.select(0)):
            self._pump(0.01)
        if (code := self._child.poll()) is None:
            how = "it closed its standard output"
        else:
            how = f"it died ({signal.strsignal(-code)})" if code < 0 else f"it exited with code {code}"
        when = f"in mid-line, after {self._begun()}" if self._received.strip() else "without answering"
        return f"{how} {when}{self._last_errors()}"

    def _begun(self) -> str:
        return quote(self._received[:200].decode(errors="replace"))

    def _last_errors(self) -> str:
        lines = [line[:200] for line in self._tail.decode(errors="replace").splitlines() if line.strip()]
        return "; its standard error ends:\n" + "\n".join(lines[-8:]) if lines else ""
