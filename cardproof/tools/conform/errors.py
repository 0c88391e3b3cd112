"""The ways in which an engine can fail to answer at all."""

from collections.abc import Mapping

from cardproof_spec.errors import Rulebook


class ErrorKind(Rulebook):
    """In a report, these take the place of a rule of the game."""

    ERROR = "engine.error", "An engine answers every request without failing. A failure is not a refusal."
    DIED = "engine.died", "An engine runs until its input ends, and finishes each line that it begins."
    HUNG = "engine.hung", "An engine answers each request within the time limit."
    LATE = "engine.late", "An engine answers each request within the time limit, which --timeout sets."
    UNFLUSHED = "engine.unflushed", "An engine answers each line as it comes, and flushes its output."
    DEAF = "engine.not-reading", "An engine reads its requests from standard input."
    NOISE = "engine.noise", "Standard output is for replies alone. Anything else goes to standard error."
    ENDLESS = "engine.endless-line", "A reply is one line, and ends in a line break."
    WRONG_ID = "engine.wrong-id", "Each request gets one reply, with that request's id."
    MALFORMED = "engine.malformed", "A reply has the fields that the protocol gives for its request."
    CUT_SHORT = (
        "engine.list-cut-short",
        "A list has every legal move, however many. A hand can have thousands.",
    )
    CHANGED = "engine.refusal-changes-state", "A move that is refused leaves the state as it was."


TIME_OUTS = (ErrorKind.HUNG, ErrorKind.LATE, ErrorKind.UNFLUSHED, ErrorKind.DEAF, ErrorKind.ENDLESS)
IN_STEP = (ErrorKind.ERROR, ErrorKind.MALFORMED)  # the engine can go on after these without a restart


class EngineError(Exception):
    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class HandshakeError(EngineError):
    """A restarted engine failed at `hello`, so the request that was due was never sent."""

    def __init__(self, cause: EngineError, request: Mapping[str, object]) -> None:
        super().__init__(cause.kind, f"in the handshake after a restart {cause}")
        self.request = request


class NotSupported(Exception):
    """The engine declined a request."""
