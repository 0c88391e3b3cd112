"""How many cases of a default run does each planted bug fail, at its own level alone?

python -m tests.tools.conform.hits [BUG...]
"""

# ruff: noqa: T201

import sys
from functools import cache
from itertools import islice
from random import Random

from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform.connections import ObjectConnection, answer_of
from cardproof.tools.conform.levels import examine
from cardproof.tools.conform.plan import Plan, greet
from cardproof.tools.conform.schedule import cases_of
from tests.tools.conform.bugs import BUGS
from tests.tools.conform.planting import planted

PLAN = Plan(GAMES["tichu"], ENTRIES["tichu"].conformance)
ENOUGH = 25


@cache
def recorded(level):
    """Each case with the lines that the sound engine exchanges in it."""
    connection, found = ObjectConnection(planted()), []
    conformance = greet(PLAN, connection)
    for name, case in cases_of(PLAN.conformance, PLAN.game, conformance.rules, level, 0, 100).items():
        lines = []
        connection.trace = lambda line, lines=lines: lines.append(line[2:])
        assert not examine(conformance, connection, case), name
        found.append((name, case, list(zip(lines[::2], lines[1::2], strict=True))))
    return Random(0).sample(found, len(found))


def failing(engine, level):
    """A case that gets the sound engine's very replies has passed. Any other is examined in full."""
    connection = ObjectConnection(engine)
    conformance = greet(PLAN, connection)
    for name, case, lines in recorded(level):
        if any(answer_of(engine, line) != reply for line, reply in lines) and examine(
            conformance, connection, case
        ):
            yield name


def hits(bug, enough=ENOUGH):
    level, _, changes = BUGS[bug]
    return len(list(islice(failing(planted(*changes), level), enough)))


if __name__ == "__main__":
    for bug in sys.argv[1:] or BUGS:
        print(f"{(found := hits(bug)):3}{'+' if found == ENOUGH else ' '} {bug}", flush=True)
