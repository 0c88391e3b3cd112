"""The cases as a file of JSON lines, with the right answers, for a test suite in any language."""

import json
from collections.abc import Iterator
from typing import Any, cast

from cardproof.tools.conform.conformance import Dialect, fullest_dialect
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import EngineError
from cardproof.tools.conform.examining import questions
from cardproof.tools.conform.protocol import VERSION
from cardproof.tools.conform.running import Plan, cases_of, greet, switches_of
from cardproof_spec.errors import BadInput

FORMAT = 1


def dialect_for(plan: Plan, connection: Connection | None) -> Dialect:
    """In an engine's own conventions, or else in those that leave nothing out."""
    if not connection:
        return fullest_dialect(plan.conformance, plan.game, plan.game.rules(plan.variant, plan.settings))
    try:
        return greet(plan, connection)
    except EngineError as trouble:
        raise BadInput(f"in the engine's handshake {trouble}") from None
    finally:
        connection.close()


def vector_lines(plan: Plan, dialect: Dialect) -> Iterator[str]:
    header = {
        "format": FORMAT,
        "protocol": VERSION,
        "game": plan.game.name,
        "switches": switches_of(plan.game, dialect.rules),
        "conventions": {name: getattr(dialect.conventions, name) for name, _ in dialect.CONVENTIONS},
    }
    yield json.dumps(header)
    for level in dialect.LEVELS:
        if level in dialect.conventions.levels and (not plan.levels or level in plan.levels):
            for name, case in cases_of(
                cast(Any, plan.conformance), plan.game, dialect.rules, level, plan.seed, plan.examples
            ).items():
                if not plan.only or name in plan.only:
                    steps = [{"request": q.request, "expect": q.expected()} for q in questions(dialect, case)]
                    if steps:
                        yield json.dumps({"id": name, "level": level, "steps": steps}, separators=(",", ":"))
