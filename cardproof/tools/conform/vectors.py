"""The cases as a file of JSON lines, with the right answers, for a test suite in any language."""

import json
from collections.abc import Hashable, Iterator, Sequence

from cardproof.base.values import fields_of
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.conformance import Conformance, fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import EngineError
from cardproof.tools.conform.levels import Query, known_facts, queries
from cardproof.tools.conform.plain import state_fields
from cardproof.tools.conform.plan import Plan, greet, switches_of
from cardproof.tools.conform.protocol import VERSION, Message
from cardproof.tools.conform.schedule import chosen_cases
from cardproof.tools.conform.wire import as_json
from cardproof_spec.errors import BadInput

FORMAT = 1


def conformance_for(plan: Plan[R, S, M], connection: Connection | None) -> Conformance[R, S, M]:
    """Uses the engine's conventions, or else those that exclude no case."""
    if not connection:
        return fullest(plan.conformance, plan.game, plan.game.rules(plan.variant, plan.settings))
    try:
        return greet(plan, connection)
    except EngineError as trouble:
        raise BadInput(f"in the engine's handshake {trouble}") from None
    finally:
        connection.close()


def vector_lines(plan: Plan[R, S, M], conformance: Conformance[R, S, M]) -> Iterator[str]:
    header = {
        "format": FORMAT,
        "protocol": VERSION,
        "game": plan.game.spec.NAME,
        **({} if plan.game.name == plan.game.spec.NAME else {"house_rule": plan.game.name}),
        "switches": switches_of(plan.game, conformance.rules),
        "conventions": dict(conformance.declared),
        "rules": {name: as_json(value) for name, value in fields_of(conformance.rules).items()},
        "unordered": sorted({*conformance.wire.unordered, *_sets(conformance)}),
        "kinds": dict(conformance.naming.words) if conformance.naming else {},
    }
    yield json.dumps(header)
    for level in conformance.levels:
        if level in conformance.hello.levels and (not plan.levels or level in plan.levels):
            for name, case in chosen_cases(plan, conformance, level).items():
                if steps := [_step(conformance, query) for query in queries(conformance, case)]:
                    yield json.dumps({"id": name, "level": level, "steps": steps}, separators=(",", ":"))


def _sets(conformance: Conformance[R, S, M]) -> Iterator[str]:
    """The fields of a state that are sets, or hold sets."""
    state = conformance.spec.start(conformance.game.deal(conformance.rules, 0), conformance.rules)
    for name, value in state_fields(state).items():
        parts = value if isinstance(value, tuple) else [value]
        yield from [name] * any(isinstance(part, frozenset | set) for part in parts)


def _step(conformance: Conformance[R, S, M], query: Query[S, M]) -> Message:
    """The fullest correct reply, plus what a test runner needs to accept any other correct reply."""
    step: Message = {"request": query.request, "expect": query.expected()}
    case, matching = query.case, conformance.matching
    if (
        case.level == "round"
        and query.shown is not None
        and (others := conformance.conventions.alternatives(case, query.shown))
    ):
        step["other_states"] = [known_facts(conformance, other) for other in others]
    elif case.level == "name" and conformance.naming:
        step |= _needs(conformance, case.start, conformance.naming.readings(case.start, case.moves[0]))
    elif case.level == "list":
        legal = conformance.conventions.must_list(case.start, case.seat)
        needed = [
            move
            for key, move in {matching.stands_for(case.start, m): m for m in legal}.items()
            if key is not None
        ]
        expected = set(needed)
        spare = [move for move in conformance.spec.legal_moves(case.start, case.seat) if move not in expected]
        if spare:
            step["other_moves"] = [conformance.wire.move(case.start, move, 0) for move in spare]
            step |= _needs(conformance, case.start, [*needed, *spare], among=set(legal))
    return step


def _needs(
    conformance: Conformance[R, S, M], state: S, moves: Sequence[M], among: set[M] | None = None
) -> Message:
    """Moves with the same number are interchangeable. Omitted if no two moves are."""
    numbers: dict[Hashable, int] = {}
    keys = [
        conformance.matching.stands_for(state, move) if among is None or move in among else None
        for move in moves
    ]
    needs = [None if key is None else numbers.setdefault(key, len(numbers)) for key in keys]
    return {} if needs == list(range(len(moves))) else {"needs": needs}
