"""Putting one case to an engine. Each level is a series of questions, which the test vectors are too."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cardproof.tools.conform import comparing, protocol
from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import EngineError, Kind, NotSupported
from cardproof.tools.conform.protocol import Message, parse
from cardproof.tools.conform.wire import as_json, shuffled
from cardproof_spec.errors import BadInput, IllegalMove

_MOST_SLIPS = 3  # illegal moves that an engine may accept in one round, each costing a replay


@dataclass(frozen=True)
class Question:
    case: Case  # as far as this question
    request: Message
    expected: Callable[[], Message]
    differences: Callable[[Message], Iterator[Finding]]


def questions(dialect: Dialect, case: Case) -> Iterator[Question]:
    """None, if the engine's conventions rule the case out."""
    begun = dialect.begin(case)
    if begun and (case.level in ("round", "list") or dialect.fits(case.level, begun.start, begun.moves[0])):
        yield from _QUESTIONS[case.level](dialect, begun)


def asks_last(dialect: Dialect, case: Case) -> bool:
    """Whether the questions get as far as the case's last move."""
    begun = dialect.begin(case)
    return any(begun and question.case.moves == begun.moves for question in questions(dialect, case))


def examine(
    dialect: Dialect, connection: Connection, case: Case, go_on: bool = False
) -> list[Finding] | None:
    """None if nothing was asked. Raises NotSupported if the engine declines before it goes wrong.

    A round ends at its first difference. With `go_on`, one where that was an accepted move is tried again
    without the moves that break that rule.
    """
    found, asked = [], False
    for question in questions(dialect, case):
        asked, reply = True, None
        try:
            reply = connection.ask(question.request)
            found = list(question.differences(reply))
        except (EngineError, BadInput) as error:
            kind = getattr(error, "kind", Kind.MALFORMED)
            found = [Finding(question.case, "trouble", str(error), rule=kind)]
        if found:
            found = [replace(finding, exchange=(question.request, reply)) for finding in found]
            break
    if go_on and found and case.level == "round":
        found += _examine_rest(dialect, connection, found[0], dialect.begin(case) or case)
    return found if asked else None


def _examine_rest(dialect: Dialect, connection: Connection, slip: Finding, case: Case) -> list[Finding]:
    found: list[Finding] = []
    while slip.check == "accepts" and len(found) < _MOST_SLIPS:
        moves = [move for _, move, after in course(dialect, case) if getattr(after, "rule", 0) != slip.rule]
        if len(moves) == len(case.moves):
            break
        try:
            more = examine(dialect, connection, case := replace(case, moves=tuple(moves)))
        except NotSupported:
            break
        if not more:
            break
        found.append(slip := more[0])
    return found


def course(dialect: Dialect, case: Case) -> Iterator[tuple[Any, Any, Any]]:
    """Each move between the state before it and the state after, or its refusal."""
    state = case.start
    for move in case.moves:
        yield state, move, (after := dialect.verdict(state, move))
        state = state if isinstance(after, IllegalMove) else after


def _name(dialect: Dialect, case: Case) -> Iterator[Question]:
    def expected() -> Message:
        readings = (dialect.move(case.start, move, 0) for move in dialect.readings(case.start, case.moves[0]))
        fields = protocol.Reading.__struct_fields__
        return {"readings": [{name: each[name] for name in fields if name in each} for each in readings]}

    def differences(reply: Message) -> Iterator[Finding]:
        return comparing.readings(dialect, case, parse(reply, protocol.Named).readings)

    cards = shuffled(as_json(case.moves[0].cards), case.order)
    yield Question(case, {"op": "name", "cards": cards}, expected, differences)


def _about(dialect: Dialect, case: Case, seat: int) -> Message:
    position = dialect.position(case.start, case.order)
    return {"op": case.level, "seat": seat, "hand": dialect.hand(position, seat), "position": position}


def _judge(dialect: Dialect, case: Case) -> Iterator[Question]:
    [(state, move, after)] = course(dialect, case)
    step = Step(dialect.move(state, move, case.order), after if isinstance(after, IllegalMove) else None)
    yield Question(
        case,
        {**_about(dialect, case, move.seat), "move": step.move},
        lambda: _verdict(dialect, step),
        lambda reply: comparing.verdicts(dialect, case, state, step, parse(reply, protocol.Judged)),
    )


def _list(dialect: Dialect, case: Case) -> Iterator[Question]:
    def expected() -> Message:
        needed = {dialect.stands_for(case.start, m): m for m in dialect.moves_of(case.start, case.seat)}
        return {
            "moves": [dialect.move(case.start, move, 0) for key, move in needed.items() if key is not None]
        }

    def differences(reply: Message) -> Iterator[Finding]:
        return comparing.lists(dialect, case, parse(reply, protocol.Moves).moves)

    yield Question(case, _about(dialect, case, case.seat), expected, differences)


def _score(dialect: Dialect, case: Case) -> Iterator[Question]:
    [(before, _, after)] = course(dialect, case)
    if isinstance(after, IllegalMove) or (
        dialect.spec.LONGEST_ROUND and dialect.spec.to_act(after) is not None
    ):
        return
    results = dialect.results(after)

    def differences(reply: Message) -> Iterator[Finding]:
        scored = parse(reply, protocol.Scored)
        given = {name: getattr(scored, name) for name in results if getattr(scored, name) is not None}
        if (needed := next(iter(results))) not in given:
            raise EngineError(Kind.MALFORMED, f"a reply to score needs `{needed}`")
        return comparing.states(dialect, case, before, after, given)

    request = {"op": "score", "position": dialect.position(dialect.unscored(before, after), case.order)}
    yield Question(case, request, lambda: _known(results), differences)


def _round(dialect: Dialect, case: Case) -> Iterator[Question]:
    bare = replace(case, moves=())
    yield Question(
        bare,
        {"op": "start", "position": dialect.position(case.start, case.order), "deal": as_json(case.deal)},
        lambda: {"state": _known(dialect.facts(case.start))},
        lambda reply: _shown(dialect, bare, case.start, case.start, parse(reply, protocol.Started).state),
    )
    for count, (state, move, after) in enumerate(course(dialect, case), start=1):
        if dialect.fits("round", state, move):
            so_far = replace(case, moves=case.moves[:count])
            for step in dialect.steps(state, move, after, case.order):
                request, differences = (
                    {"op": "move", "move": step.move},
                    partial(_moved, dialect, so_far, state, step),
                )
                yield Question(so_far, request, partial(_verdict, dialect, step), differences)
        elif not isinstance(after, IllegalMove):
            return


def _moved(dialect: Dialect, case: Case, before: Any, step: Step, reply: Message) -> Iterator[Finding]:
    moved = parse(reply, protocol.Moved)
    yield from comparing.verdicts(dialect, case, before, step, moved)
    if moved.legal and step.after is not None:
        yield from _shown(dialect, case, before, step.after, moved.state or {})


def _shown(dialect: Dialect, case: Case, before: Any, after: Any, state: Message) -> Iterator[Finding]:
    if "turn" not in state:
        raise EngineError(
            Kind.MALFORMED, f"the reply needs a `state` with `turn`, and has {json.dumps(state):.80}"
        )
    return comparing.states(dialect, case, before, after, state)


def _verdict(dialect: Dialect, step: Step) -> Message:
    if step.refusal:
        return {"legal": False, "rule": step.refusal.rule}
    return {"legal": True} | ({} if step.after is None else {"state": _known(dialect.facts(step.after))})


def _known(facts: dict[str, Any]) -> Message:
    return {name: as_json(value) for name, value in facts.items() if value is not ...}


_QUESTIONS = {"name": _name, "judge": _judge, "list": _list, "round": _round, "score": _score}
