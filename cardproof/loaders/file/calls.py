"""Running a user's code so that any error is reported at their source line."""

import signal
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import FrozenInstanceError
from typing import TypeVar

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof.core.violations import Fault
from cardproof.loaders.file.imports import UserModules
from cardproof.loaders.file.kit import Unmet
from cardproof_spec.errors import BadInput, IllegalMove

T = TypeVar("T")

MOST_SECONDS = 10.0  # of processor time, in one call
_TICK = 0.1  # seconds between checks on a long call


class GameFault(Fault, BadInput):
    """A bug in a user's code. Outside `check`, it ends a command like any other bad input."""

    def __init__(self, check: str, place: str | None, problem: str, rule: str | None = None) -> None:
        super().__init__(check, rule, problem, place)
        self.args = check, place, problem, rule


class _Overdue(BaseException):
    """Not an Exception, which the game's own handlers might swallow."""


class _Timer:
    seconds = used_at_first = most_seconds = 0.0
    memory: MemoryLimit | None = None

    def tick(self, *_: object) -> None:
        self.seconds += _TICK
        if self.seconds >= self.most_seconds:
            raise _Overdue(f"after {self.most_seconds:g} seconds")
        used = self.memory.used() if self.memory else 0
        if self.seconds == _TICK:
            self.used_at_first = used
        elif used > 1:  # blame this call only if it used much of that itself
            raise (
                _Overdue("after reaching the --memory limit")
                if used - self.used_at_first > 0.4
                else OutOfMemory
            )


_timer = _Timer()


class Caller:
    """Calls the functions of the game in `file`. `text` is its source, unless it is one of the `modules`."""

    def __init__(
        self, file: str, is_timed: bool = True, modules: UserModules | None = None, text: str | None = None
    ) -> None:
        self.file, self.modules, self._text = file, modules or UserModules(None), text
        self._is_timed = is_timed and hasattr(signal, "setitimer")
        self._has_handler = False
        self.memory: MemoryLimit | None = None  # of a search that is under way
        self.most_seconds: float | None = None  # in place of the usual limit

    def place_of(self, function: object) -> str:
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        if code is None or not self.is_theirs(code.co_filename):
            return self.file
        return f"{code.co_filename}, line {code.co_firstlineno}"

    def __call__(self, function: Callable[..., T], *arguments: object, at: object = None) -> T:
        """`at` is the function to blame if the traceback has none of the user's lines."""
        is_main = threading.current_thread() is threading.main_thread()
        timed = is_main and self._is_timed
        stdout, outer = sys.stdout, self.modules.enter()
        try:
            if is_main:
                sys.stdout = sys.stderr  # what the game prints must not spoil --json
            if timed:
                self._start_timer()
            try:
                return function(*arguments)
            finally:
                if timed:
                    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except OutOfMemory:
            raise
        except (Exception, SystemExit, _Overdue) as error:
            raise self._fault(error, at or function) from None
        finally:
            self.modules.leave(outer)
            if is_main:
                sys.stdout = stdout

    def _start_timer(self) -> None:
        if not self._has_handler:
            signal.signal(signal.SIGVTALRM, _timer.tick)
            self._has_handler = True
        _timer.seconds, _timer.memory = 0, self.memory
        _timer.most_seconds = self.most_seconds or MOST_SECONDS
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)

    def texts(self) -> dict[str, str]:
        """The user's code, by file."""
        helpers = {module.file: module.text for module in self.modules.texts.values()}
        return helpers if self._text is None else {self.file: self._text, **helpers}

    def is_theirs(self, file: str) -> bool:
        return file == self.file or file in self.texts()

    def _fault(self, error: BaseException, function: object) -> GameFault:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if self.is_theirs(f.filename)]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self.place_of(function)
        named = [frame.name for frame in frames if not frame.name.startswith("<")]
        inside = f" in {named[-1]}()" if named else ""
        if isinstance(error, SyntaxError) and error.lineno and self.is_theirs(error.filename or ""):
            return GameFault("crash", f"{error.filename}, line {error.lineno}", error.msg)
        if isinstance(error, _Overdue):
            return GameFault("time-limit", place, f"still running{inside} {error}")
        if isinstance(error, Unmet | IllegalMove):
            return GameFault("refusal", place, str(error))
        if isinstance(error, FrozenInstanceError):
            advice = "return dataclasses.replace(state, ...) with the new value"
            return GameFault("in-place", place, f"{error}: a state never changes, so {advice}")
        if isinstance(error, BadInput):
            return GameFault("crash", place, str(error))
        detail = f": {error}" if str(error) else ""
        return GameFault("crash", place, f"{type(error).__name__}{inside}{detail}")
