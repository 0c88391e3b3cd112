"""Running one case on an engine. Each level is a series of queries, as are the test vectors."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, cast

from cardproof.core.parts import M, R, S
from cardproof.tools.conform import comparison, protocol
from cardproof.tools.conform.cases import Case, Finding, Ruled, Step, course, without_refusals
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import IN_STEP, EngineError, ErrorKind, NotSupported
from cardproof.tools.conform.protocol import Message, parse
from cardproof.tools.conform.wire import as_json, shuffled
from cardproof_spec.errors import BadInput, IllegalMove

_MOST_SLIPS = 3  # reruns of a round, to find differences that the first one hid

# Yields requests, and receives each reply or error. This lets one thread run many dialogues.
Dialogue = Generator[Message, Message, list[Finding[S, M]] | None]


@dataclass(frozen=True)
class Query(Generic[S, M]):
    case: Case[S, M]  # as far as this query
    request: Message
    expected: Callable[[], Message]
    differences: Callable[[Message], Iterator[Finding[S, M]]]
    shown: S | None = None  # the state that the reply is compared with
    moments: Sequence[Ruled[S, M]] = ()  # the moves that the reply depends on, and no earlier one did


Note = Callable[[Query[S, M], Message], None]  # is told of each reply that was compared


def queries(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    """None, if the engine's conventions rule the case out."""
    begun = conformance.conventions.adapt(case)
    if begun and (
        case.level in ("round", "list")
        or conformance.conventions.may_ask(case.level, begun.start, begun.moves[0])
    ):
        by_level = {"name": _name, "judge": _judge, "list": _list, "round": _round, "score": _score}
        yield from by_level[case.level](conformance, begun)


def moves_unasked(conformance: Conformance[R, S, M], case: Case[S, M]) -> int | None:
    """How many moves lie beyond the last query. None if there is no query."""
    begun, asked = (
        conformance.conventions.adapt(case),
        [len(q.case.moves) for q in queries(conformance, case)],
    )
    return len(begun.moves) - asked[-1] if begun and asked else None


def examine(
    conformance: Conformance[R, S, M],
    connection: Connection,
    case: Case[S, M],
    note: Note[S, M] | None = None,
) -> list[Finding[S, M]] | None:
    """Runs `dialogue` with one engine, and returns its result."""
    talk = dialogue(conformance, case, note)
    try:
        request = next(talk)
        while True:
            try:
                reply = connection.ask(request)
            except (EngineError, NotSupported, BadInput) as error:
                request = talk.throw(error)
            else:
                request = talk.send(reply)
    except StopIteration as end:
        return cast(list[Finding[S, M]] | None, end.value)


def dialogue(conformance: Conformance[R, S, M], case: Case[S, M], note: Note[S, M] | None) -> Dialogue[S, M]:
    """Returns None if no request was sent. Raises NotSupported if the engine declines before it fails.

    A round ends at its first difference. In the main run, which has a `note`, if an illegal move caused that
    difference, the round is rerun without such moves.
    """
    found = yield from _once(conformance, case, note)
    if not found or case.level != "round":
        return found
    found = [(yield from _traced_to_a_refusal(conformance, found[0]))]
    case = conformance.conventions.adapt(case) or case
    while note and len(found) <= _MOST_SLIPS and (rest := _without_slip(conformance, case, found[-1])):
        try:
            more = yield from _once(conformance, case := rest, note)
        except NotSupported:
            break
        if not more:
            break
        found.append((yield from _traced_to_a_refusal(conformance, more[0])))
    return found


def _once(
    conformance: Conformance[R, S, M], case: Case[S, M], note: Note[S, M] | None = None
) -> Dialogue[S, M]:
    asked = False
    for query in queries(conformance, case):
        asked, request, reply = True, query.request, None
        try:
            reply = yield query.request
            found = list(query.differences(reply))
            if note:
                note(query, reply)
        except (EngineError, BadInput) as error:
            kind, request = getattr(error, "kind", ErrorKind.MALFORMED), getattr(error, "request", request)
            found = [Finding(query.case, "trouble", str(error), query.case.start, kind)]
        if found:
            return [replace(finding, exchange=(request, reply)) for finding in found]
    return [] if asked else None


def _traced_to_a_refusal(
    conformance: Conformance[R, S, M], finding: Finding[S, M]
) -> Generator[Message, Message, Finding[S, M]]:
    """An engine need not report its state after a refusal, so a failing round is rerun without refusals."""
    if finding.check == "changes" or (finding.check == "trouble" and finding.rule not in IN_STEP):
        return finding
    plain = without_refusals(conformance.spec, finding.case, keep_from=-1)
    with suppress(NotSupported):
        if plain.moves != finding.case.moves and (yield from _once(conformance, plain)) == []:
            message = f"{finding.message}; it passes if the moves that it refused earlier are omitted"
            return replace(finding, check="changes", message=message, rule=ErrorKind.CHANGED, fields=())
    return finding


def _without_slip(
    conformance: Conformance[R, S, M], case: Case[S, M], slip: Finding[S, M]
) -> Case[S, M] | None:
    if slip.check == "changes":
        rest = without_refusals(conformance.spec, case)
    elif slip.check == "accepts":
        steps, sort = course(conformance.spec, case), (type(slip.move), slip.rule)
        kept = (move for _, move, after in steps if (type(move), getattr(after, "rule", None)) != sort)
        rest = replace(case, moves=tuple(kept))
    else:
        return None
    return rest if len(rest.moves) < len(case.moves) else None


def _name(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    naming = conformance.naming
    assert naming

    def expected() -> Message:
        readings = (
            conformance.wire.move(case.start, move, 0) for move in naming.readings(case.start, case.moves[0])
        )
        fields = protocol.Reading.__struct_fields__
        return {"readings": [{name: each[name] for name in fields if name in each} for each in readings]}

    def differences(reply: Message) -> Iterator[Finding[S, M]]:
        return comparison.readings(conformance, naming, case, parse(reply, protocol.Named).readings)

    cards = shuffled([card.name for card in conformance.spec.cards_of(case.moves[0])], case.order)
    yield Query(case, {"op": "name", "cards": cards}, expected, differences)


def _about(conformance: Conformance[R, S, M], case: Case[S, M], seat: int) -> Message:
    position = conformance.wire.position(case.start, case.order)
    hands = position.get("hands")
    hand = hands[seat] if isinstance(hands, list) and seat < len(hands) else []
    return {"op": case.level, "seat": seat, "hand": hand, "position": position}


def _judge(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    [(state, move, after)] = course(conformance.spec, case)
    step = Step[S](
        conformance.wire.move(state, move, case.order), after if isinstance(after, IllegalMove) else None
    )
    yield Query(
        case,
        {**_about(conformance, case, conformance.spec.seat_of(move) or 0), "move": step.move},
        lambda: _verdict(conformance, step),
        lambda reply: comparison.verdicts(conformance, case, state, step, parse(reply, protocol.Judged)),
        moments=[(state, move, after)],
    )


def _list(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    def expected() -> Message:
        needed = {
            conformance.matching.stands_for(case.start, m): m
            for m in conformance.conventions.must_list(case.start, case.seat)
        }
        return {
            "moves": [
                conformance.wire.move(case.start, move, 0) for key, move in needed.items() if key is not None
            ]
        }

    def differences(reply: Message) -> Iterator[Finding[S, M]]:
        return comparison.lists(conformance, case, parse(reply, protocol.Moves).moves)

    yield Query(case, _about(conformance, case, case.seat), expected, differences)


def _score(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    [(before, move, after)] = course(conformance.spec, case)
    if isinstance(after, IllegalMove) or (
        conformance.spec.LONGEST_ROUND and conformance.spec.to_act(after) is not None
    ):
        return
    facts = conformance.wire.facts(after)
    results = {name: facts[name] for name in conformance.wire.results if name in facts}

    def differences(reply: Message) -> Iterator[Finding[S, M]]:
        scored = parse(reply, protocol.Scored)
        given = {name: getattr(scored, name) for name in results if getattr(scored, name) is not None}
        if (needed := next(iter(results))) not in given:
            raise EngineError(ErrorKind.MALFORMED, f"a reply to score needs `{needed}`")
        return comparison.states(conformance, case, before, after, given)

    request = {
        "op": "score",
        "position": conformance.wire.position(conformance.wire.unscored(before, after), case.order),
    }
    yield Query(case, request, lambda: _known(results), differences, after, [(before, move, after)])


def _round(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Query[S, M]]:
    bare = replace(case, moves=())
    yield Query(
        bare,
        {
            "op": "start",
            "position": conformance.wire.position(case.start, case.order),
            "deal": as_json(case.deal),
        },
        lambda: {"state": known_facts(conformance, case.start)},
        lambda reply: _shown(conformance, bare, case.start, case.start, parse(reply, protocol.Started).state),
        case.start,
    )
    moments: list[Ruled[S, M]] = []
    for count, (state, move, after) in enumerate(course(conformance.spec, case), start=1):
        if conformance.conventions.may_ask("round", state, move):
            moments.append((state, move, after))
            so_far = replace(case, moves=case.moves[:count])
            for step in conformance.conventions.steps(state, move, after, case.order):
                request, differences = (
                    {"op": "move", "move": step.move},
                    partial(_moved, conformance, so_far, state, step),
                )
                if step.after is not None and not step.refusal:  # the engine may go on by itself
                    moments[-1:] = [(state, move, step.after)]
                yield Query(
                    so_far, request, partial(_verdict, conformance, step), differences, step.after, moments
                )
                moments = []
        elif not isinstance(after, IllegalMove):
            return


def _moved(
    conformance: Conformance[R, S, M], case: Case[S, M], before: S, step: Step[S], reply: Message
) -> Iterator[Finding[S, M]]:
    moved = parse(reply, protocol.Moved)
    yield from comparison.verdicts(conformance, case, before, step, moved)
    if step.after is None or moved.legal == bool(step.refusal):
        return
    if moved.legal:
        yield from _shown(conformance, case, before, step.after, moved.state or {})
    elif moved.state:
        yield from comparison.states(conformance, case, before, step.after, moved.state, refused=True)


def _shown(
    conformance: Conformance[R, S, M], case: Case[S, M], before: S, after: S, state: Message
) -> Iterator[Finding[S, M]]:
    if "turn" not in state:
        raise EngineError(
            ErrorKind.MALFORMED, f"the reply needs a `state` with `turn`, and has {json.dumps(state):.80}"
        )
    return comparison.states(conformance, case, before, after, state)


def _verdict(conformance: Conformance[R, S, M], step: Step[S]) -> Message:
    verdict: Message = {"legal": False, "rule": step.refusal.rule} if step.refusal else {"legal": True}
    return verdict | ({} if step.after is None else {"state": known_facts(conformance, step.after)})


def known_facts(conformance: Conformance[R, S, M], state: S) -> Message:
    return _known(conformance.wire.facts(state))


def _known(facts: dict[str, object]) -> Message:
    return {name: as_json(value) for name, value in facts.items() if value is not ...}
