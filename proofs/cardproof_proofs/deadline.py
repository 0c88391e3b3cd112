"""Answering a question under a hard deadline. This module does not import Z3."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Event, Lock
from time import monotonic
from types import ModuleType
from typing import NamedTuple

from cardproof_engine import cache
from cardproof_proofs.answers import Answer, ProofFault, Step, Undecided
from cardproof_proofs.children import follow_parent
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.errors import BadInput

_starting = Lock()
_KILLED = (-9, -15)  # by SIGKILL or SIGTERM, and so from outside


def check_timeout(seconds: float, name: str) -> None:
    if not 0 < seconds <= 86_400:
        raise BadInput(f"{name} is more than 0 and at most 86400 seconds, not {seconds:g}")


class ProcessEnded(Exception):
    """The child process exited. The argument is its exit code."""


def ask(
    question: NamedQuestion,
    rules: object,
    seconds: float,
    on_query: Callable[[str], None] | None = None,
    stop: Event | None = None,
    on_verdict: Callable[[bool], None] | None = None,
) -> Answer:
    """Z3 can overrun its own time-out, so it runs in a child process that can be killed.

    `on_query` gets each query as SMT-LIB 2 text before Z3 starts on it, and `on_verdict` then gets whether it
    is satisfiable. Another thread may set `stop`.
    """
    steps: list[Step] = []
    try:
        with closing(messages(_work, (question, rules, bool(on_query)), seconds, stop)) as sent:
            for message in sent:
                match message:
                    case Answer():
                        return message
                    case Step():
                        steps.append(message)
                    case str() if on_query:
                        on_query(message)
                    case bool() if on_verdict:
                        on_verdict(message)
                    case Undecided():
                        return Answer("unknown", "bounded", f"Z3 gave up ({message}).", tuple(steps))
                    case Exception():
                        raise message
    except ProcessEnded as ended:
        if ended.args[0] in _KILLED:
            return Answer(
                "unknown", "bounded", "Z3's process was killed, perhaps for lack of memory.", tuple(steps)
            )
        raise ProofFault("the solver's process died without an answer") from None
    return Answer("unknown", "bounded", f"It was not settled within {seconds:g} seconds.", tuple(steps))


class _Compiling(NamedTuple):
    has_begun: bool


class _Clock:
    """It stands still while the child compiles an engine."""

    def __init__(self, seconds: float) -> None:
        self._left, self._since, self._is_paused = seconds, monotonic(), False

    def left(self) -> float:
        return self._left if self._is_paused else self._left - (monotonic() - self._since)

    def pause(self, is_paused: bool) -> None:
        self._left, self._since, self._is_paused = self.left(), monotonic(), is_paused


def messages(
    work: Callable[..., None], arguments: tuple[object, ...], seconds: float, stop: Event | None
) -> Generator[object, None, None]:
    """Yields what `work` sends through its last argument, until time is up. Closing it kills the process."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(*arguments, sender), daemon=True)
    _start(child)
    sender.close()
    clock = _Clock(seconds)
    try:
        while (left := clock.left()) > 0 and not (stop and stop.is_set()):
            if not receiver.poll(min(left, 0.2)):
                continue
            if isinstance(message := receiver.recv(), _Compiling):
                clock.pause(message.has_begun)
                cache.announce(message.has_begun)
            else:
                yield message
    except (EOFError, ConnectionError):
        child.join(1)
        raise ProcessEnded(child.exitcode) from None
    finally:
        child.kill()
        child.join()
        receiver.close()


def _start(child: BaseProcess) -> None:
    """A spawned process would run the user's script again, so the script is hidden while it starts."""
    with _starting:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            with _ctrl_c_held_back():
                child.start()
        finally:
            sys.modules["__main__"] = script


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Blocks Ctrl-C. A child inherits this, so it prints no traceback before it can ignore the signal."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it later would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(question: NamedQuestion, rules: object, wants_queries: bool, sender: Connection) -> None:
    follow_parent()
    from cardproof_proofs import solver

    cache.listeners.append(lambda has_begun: sender.send(_Compiling(has_begun)))
    solver.step_listeners.append(sender.send)
    if wants_queries:
        solver.query_listeners.append(sender.send)
        solver.verdict_listeners.append(sender.send)
    try:
        sender.send(question(rules))
    except (Undecided, BadInput) as error:
        sender.send(error)
    except Exception as error:
        sender.send(ProofFault(f"{type(error).__name__}: {error}"))
