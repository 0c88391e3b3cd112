"""The cases as a file of JSON lines, with the right answers, for a test suite in any language."""

import json
from collections.abc import Iterator

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.conformance import Conformance, fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import EngineError
from cardproof.tools.conform.examining import queries
from cardproof.tools.conform.protocol import VERSION
from cardproof.tools.conform.running import Plan, cases_of, greet, switches_of
from cardproof_spec.errors import BadInput

FORMAT = 1


def conformance_for(plan: Plan[R, S, M], connection: Connection | None) -> Conformance[R, S, M]:
    """In an engine's own conventions, or else in those that leave nothing out."""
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
        "game": plan.game.name,
        "switches": switches_of(plan.game, conformance.rules),
        "conventions": dict(conformance.declared),
    }
    yield json.dumps(header)
    for level in conformance.levels:
        if level in conformance.hello.levels and (not plan.levels or level in plan.levels):
            for name, case in cases_of(
                plan.conformance, plan.game, conformance.rules, level, plan.seed, plan.examples
            ).items():
                if not plan.only or name in plan.only:
                    steps = [
                        {"request": q.request, "expect": q.expected()} for q in queries(conformance, case)
                    ]
                    if steps:
                        yield json.dumps({"id": name, "level": level, "steps": steps}, separators=(",", ":"))
