"""Two ways to reach an engine: as a command that speaks JSON lines, and as a Python object."""

import json
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import cast

from cardproof.tools.conform.errors import IN_STEP, EngineError, ErrorKind, HandshakeError, NotSupported
from cardproof.tools.conform.process import Process
from cardproof.tools.conform.protocol import LEVELS, VERSION, Hello, Message, parse_hello
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote

START_UP = 3  # multiplies the timeout for the reply to hello

Trace = Callable[[str], None]


class Connection:
    """Sends `hello` before the first request, and again after each restart."""

    def __init__(self) -> None:
        self.greeting: Message = {}
        self.trace: Trace | None = None
        self.requests = self.starts = self.error_bytes = 0
        self._hello: Hello | None = None

    @property
    def arguments(self) -> list[str]:
        """The command-line arguments that name this engine."""
        raise NotImplementedError

    def another(self) -> "Connection":
        """A new connection to the same engine, in a separate process."""
        raise BadInput("jobs need an engine that runs as a command, since an object has one state")

    def interrupt(self) -> None:
        """Wakes another thread that is waiting for a reply."""

    @property
    def _greet(self) -> Message:
        return {"op": "hello", "protocol": VERSION, **self.greeting}

    def hello(self) -> Hello:
        if not self._hello:
            self.starts += 1
            try:
                self._hello = parse_hello(self._ask(self._greet))
            except NotSupported:
                raise EngineError(
                    ErrorKind.MALFORMED, "it does not support hello, which every engine must"
                ) from None
        return self._hello

    def ask(self, request: Message) -> Message:
        """The reply without its id. Raises EngineError or NotSupported."""
        try:
            self.hello()
        except EngineError as trouble:
            self.close()
            raise HandshakeError(trouble, self._greet) from None
        try:
            return self._ask(request)
        except EngineError as trouble:
            if trouble.kind not in IN_STEP:
                self.close()
            raise

    def close(self) -> None:
        self._hello = None

    def _ask(self, request: Message) -> Message:
        self.requests += 1
        line = json.dumps({"id": self.requests, **request})
        if self.trace:
            self.trace(f"> {line}")
        answer = self._exchange(line, request["op"] == "hello")
        if self.trace:
            self.trace(f"< {answer}")
        reply = None
        with suppress(ValueError, RecursionError):
            reply = json.loads(answer)
        if not isinstance(reply, dict):
            what = "a banner" if request["op"] == "hello" else "a line"
            raise EngineError(
                ErrorKind.NOISE, f"it printed {what} that is not a JSON object: {quote(answer)}"
            )
        if (found := reply.pop("id", None)) != self.requests or isinstance(found, bool):
            given = "no id" if found is None else f"the wrong id, {json.dumps(found):.20}"
            raise EngineError(ErrorKind.WRONG_ID, f"its reply to request {self.requests} has {given}")
        if (error := reply.pop("error", None)) is not None:
            raise EngineError(ErrorKind.ERROR, f"it failed: {error!s:.500}")
        if reply.pop("unsupported", None):
            raise NotSupported
        return reply

    def _exchange(self, line: str, is_hello: bool) -> str:
        raise NotImplementedError


class CommandConnection(Connection):
    def __init__(self, command: Sequence[str], patience: float, shown: Sequence[str] = ()) -> None:
        super().__init__()
        self._command, self._patience, self._shown = command, patience, shown
        self._process: Process | None = None

    @classmethod
    def hosting(cls, target: str, patience: float) -> "CommandConnection":
        """A Python object in a process of its own, where it can hang or print and do no harm."""
        return cls(
            [sys.executable, "-m", "cardproof.tools.conform.host", target], patience, ["--python", target]
        )

    @property
    def arguments(self) -> list[str]:
        return list(self._shown or ["--", *self._command])

    def another(self) -> "CommandConnection":
        other = CommandConnection(self._command, self._patience, self._shown)
        other.greeting, other.trace = self.greeting, self.trace
        return other

    def interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def close(self) -> None:
        super().close()
        process, self._process = self._process, None
        if process:
            self.error_bytes += process.error_bytes
            process.close()

    def _exchange(self, line: str, is_hello: bool) -> str:
        self._process = self._process or Process(self._command)
        answer = self._process.exchange(line.encode(), self._patience * (START_UP if is_hello else 1))
        return answer.decode("utf-8-sig", errors="replace")


class ObjectConnection(Connection):
    def __init__(self, engine: object) -> None:
        super().__init__()
        self._engine = engine

    @property
    def arguments(self) -> list[str]:
        maker = type(self._engine)
        if file := getattr(self._engine, "__file__", None):
            return ["--python", file]
        file = getattr(sys.modules.get(maker.__module__), "__file__", maker.__module__)
        return ["--python", f"{file}:{maker.__qualname__}"]

    def _exchange(self, line: str, is_hello: bool) -> str:
        return answer_of(self._engine, line)


def answer_of(engine: object, line: str) -> str:
    """An object has a method for each op that it supports. Without `hello`, those determine its levels."""
    request = json.loads(line)
    op, envelope = request["op"], {"id": request["id"]}
    method = _method(engine, op)
    try:
        if op == "hello":
            has = [level for level in LEVELS if _method(engine, "start" if level == "round" else level)]
            envelope |= {
                "protocol": VERSION,
                "levels": has,
                "times_moves": bool(_method(engine, "time_moves")),
            }
            method = method or (lambda request: {})
        if not method:
            raise NotImplementedError
        if not isinstance(reply := method(request), dict):
            return json.dumps({**envelope, "error": f"{op}() returned {type(reply).__name__}, not a dict"})
        return json.dumps(envelope | reply, default=_plain)
    except NotImplementedError:
        return json.dumps({"id": request["id"], "unsupported": True})
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        message = f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
        return json.dumps({"id": request["id"], "error": message})


def _method(engine: object, op: str) -> Callable[[Message], object] | None:
    """A function called `list` would shadow the built-in, so `list_moves` is accepted too."""
    found = (getattr(engine, name, None) for name in (["list_moves", op] if op == "list" else [op]))
    method = next(filter(callable, found), None)
    if not method and op == "time_moves" and (listing := _method(engine, "list")):
        return partial(_time_moves, listing)
    return method


def _time_moves(listing: Callable[[Message], object], request: Message) -> Message:
    """For an object with no `time_moves` of its own. This times its adapter too."""
    count, started = 0, perf_counter()
    for _ in range(request["repeat"]):
        replies = [cast(Message, listing({"op": "list", **each})) for each in request["positions"]]
        if declined := next((reply for reply in replies if "moves" not in reply), None):
            return declined
        count = sum(len(list(reply["moves"])) for reply in replies)
    return {"seconds": perf_counter() - started, "count": count}


def _plain(value: object) -> object:
    """Converts NumPy values, sets and generators to JSON types."""
    return value.tolist() if hasattr(value, "tolist") else list(cast(Iterable[object], value))
