"""An engine's level `list`, for the tools that count and time move generators."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Generic

from cardproof.core.lister import CheckedList, NoAnswer, WrongMove
from cardproof.core.parts import M, R, S
from cardproof.tools.conform import comparison
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import EngineError, ErrorKind, NotSupported
from cardproof.tools.conform.levels import queries
from cardproof.tools.conform.plan import Plan, greet
from cardproof.tools.conform.protocol import Message, Moves, Seated, Timed, parse
from cardproof_spec.errors import BadInput


class EngineLister(Generic[R, S, M]):
    """A `Lister`. Its `rules` are those that the engine declares, amended by the plan's."""

    def __init__(self, plan: Plan[R, S, M], connection: Connection) -> None:
        try:
            self._conformance, self._connection = greet(plan, connection), connection
        except EngineError as error:
            raise BadInput(f"the engine did not answer hello: {error}") from None
        hello, self.rules = self._conformance.hello, self._conformance.rules
        if "list" not in hello.levels:
            raise BadInput("the engine does not declare the level `list`, so it has no moves to count")
        self.name, self.times_itself = hello.name, hello.times_moves

    def check(self, state: S, seat: int) -> CheckedList | None:
        if seat != self._conformance.spec.to_act(state) and not self._conformance.declared.get("out_of_turn"):
            return None
        case = Case[S, M]("list", state, seat=seat, order=1)  # an engine must not rely on a sorted hand
        for query in queries(self._conformance, case):
            try:
                with _as_no_answer():
                    reply = self._connection.ask(query.request)
                    entries, findings = parse(reply, Moves).moves, list(query.differences(reply))
            except NotSupported:
                return None
            suspects = self._conformance.cases.suspects
            wrong = [WrongMove(found.rule or suspects(found)[0], found.message) for found in findings]
            surplus = comparison.surplus(self._conformance, case, entries) if wrong else 0
            return CheckedList(len(entries), surplus, wrong)
        return None

    def timer(self, states: Sequence[S]) -> Callable[[int], tuple[float, int]]:
        cases = [
            Case[S, M]("list", state, seat=self._conformance.spec.to_act(state) or 0) for state in states
        ]
        requests = [query.request for case in cases for query in queries(self._conformance, case)]
        timing = self._by_its_own_clock if self.times_itself else self._through_the_pipe

        def timer(repeat: int) -> tuple[float, int]:
            try:
                with _as_no_answer():
                    return timing(requests, repeat)
            except NotSupported:
                raise NoAnswer(
                    ErrorKind.MALFORMED, "it declines to time positions whose moves it has listed"
                ) from None

        return timer

    def _by_its_own_clock(self, requests: Sequence[Message], repeat: int) -> tuple[float, int]:
        positions = [{name: request[name] for name in Seated.__struct_fields__} for request in requests]
        started = perf_counter()
        timed = parse(
            self._connection.ask({"op": "time_moves", "positions": positions, "repeat": repeat}), Timed
        )
        if timed.seconds > (waited := perf_counter() - started) * 1.1 + 0.02:
            message = f"it says that it took {timed.seconds:.3g} seconds, and replied in {waited:.3g}"
            raise NoAnswer(ErrorKind.MALFORMED, message)
        return timed.seconds, timed.count

    def _through_the_pipe(self, requests: Sequence[Message], repeat: int) -> tuple[float, int]:
        started, replies = perf_counter(), []
        for _ in range(repeat):
            replies = list(map(self._connection.ask, requests))
        return perf_counter() - started, sum(len(parse(reply, Moves).moves) for reply in replies)


@contextmanager
def _as_no_answer() -> Iterator[None]:
    try:
        yield
    except (EngineError, BadInput) as error:
        raise NoAnswer(getattr(error, "kind", ErrorKind.MALFORMED), str(error)) from None
