"""Follow-up requests that help to explain a run's failures, within a budget."""

from time import monotonic

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import TIME_OUTS, NotSupported
from cardproof.tools.conform.levels import examine, moves_unasked
from cardproof.tools.conform.shrinker import Spent

MOST_RESTARTS = 20
_MOST_TIME_OUTS = 3


class Asking:
    """The limits are request counts, which keeps runs repeatable, unless the user has set a time."""

    def __init__(self, connection: Connection, requests: int, deadline: float) -> None:
        self._connection, self._deadline = connection, deadline
        self._limit = self._last_request = connection.requests + requests
        self._last_start = connection.starts + MOST_RESTARTS
        self._time_outs = 0

    def allow(self, requests: int) -> None:
        """Sets the budget for the next task, capped at what is left."""
        self._limit = min(self._connection.requests + requests, self._last_request)

    @property
    def is_spent(self) -> bool:
        return (
            self._connection.requests >= self._last_request
            or self._connection.starts >= self._last_start
            or self._time_outs >= _MOST_TIME_OUTS
            or monotonic() > self._deadline
        )

    def attempt(self, conformance: Conformance[R, S, M], case: Case[S, M]) -> list[Finding[S, M]] | None:
        """None if nothing was asked, or the engine declined. Raises Spent."""
        if self.is_spent or self._connection.requests >= self._limit:
            raise Spent
        try:
            found = examine(conformance, self._connection, case)
        except NotSupported:
            return None
        self._time_outs += any(finding.rule in TIME_OUTS for finding in found or ())
        return found

    def passes(self, conformance: Conformance[R, S, M], case: Case[S, M]) -> bool:
        """The last move must be among those sent to the engine."""
        return moves_unasked(conformance, case) == 0 and self.attempt(conformance, case) == []
