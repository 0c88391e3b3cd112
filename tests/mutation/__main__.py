"""How many mutants of Tichu's spec or engine does `conform` catch? It needs the `mutation` extra.

python -m tests.mutation spec
python -m tests.mutation engine --sample 200
"""

# ruff: noqa: T201

import argparse
import os
import signal
import sys
from collections import Counter
from dataclasses import fields
from random import Random

from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform.connections import ObjectConnection, answer_of
from cardproof.tools.conform.levels import examine
from cardproof.tools.conform.plan import Plan, greet
from cardproof.tools.conform.schedule import cases_of
from tests.mutation.mutants import mutants_of
from tests.mutation.recompiling import watch_compiling
from tests.mutation.subjects import FILES, engine_with, spec_with

TICHU, CONFORMANCE = GAMES["tichu"], ENTRIES["tichu"].conformance
EVERY_SWITCH = [field.name for field in fields(TICHU.rules()) if isinstance(field.default, bool)]
EVERY_SWITCH.remove("no_grand")  # it cannot go with chaos
PLANS = [Plan(TICHU, CONFORMANCE), Plan(TICHU, CONFORMANCE, settings=EVERY_SWITCH, examples=30)]
VERDICTS = ("survived", "caught", "does not load")
PATIENCE = 60  # seconds of processor time, after which it counts as a hang


def connected(plan, engine):
    connection = ObjectConnection(engine)
    return greet(plan, connection), connection


def recorded(serve):
    """Each case with the lines that the sound subject exchanges in it, shuffled so that mutants fail soon."""
    found = []
    for number, plan in enumerate(PLANS):
        conformance, connection = connected(plan, serve(None))
        for level in conformance.levels:
            for case in cases_of(
                CONFORMANCE, TICHU, conformance.rules, level, plan.seed, plan.examples
            ).values():
                lines = []
                connection.trace = lambda line, lines=lines: lines.append(line[2:])
                if differences := examine(conformance, connection, case):
                    sys.exit(f"it fails with no mutant: {differences[0].message}")
                found.append((number, case, list(zip(lines[::2], lines[1::2], strict=True))))
    Random(0).shuffle(found)
    return found


def verdict_on(serve, mutant, record):
    """A case that gets the sound subject's very replies has passed. Any other is examined in full."""
    try:
        engine = serve(mutant)
    except Exception:
        return "does not load"
    engines = [engine, type(engine)(engine.spec, engine.readings, engine.scored)]
    connections = [connected(plan, each) for plan, each in zip(PLANS, engines, strict=True)]
    for number, case, lines in record:
        if any(answer_of(engines[number], line) != reply for line, reply in lines) and examine(
            *connections[number], case
        ):
            return "caught"
    return "survived"


def in_child(work):
    """A mutant may crash or hang, and `conform` reports either."""
    if not (child := os.fork()):
        watch_compiling(lambda: os._exit(VERDICTS.index("does not load")))
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        os._exit(VERDICTS.index(work()))
    status = os.waitpid(child, 0)[1]
    return VERDICTS[os.WEXITSTATUS(status)] if os.WIFEXITED(status) else "caught"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=FILES)
    parser.add_argument("--sample", type=int, help="only so many, drawn with a fixed seed")
    parser.add_argument("--at", nargs="+", metavar="FILE:LINE", help="only those on these lines")
    options = parser.parse_args()
    serve = spec_with if options.subject == "spec" else engine_with
    mutants = [mutant for path in FILES[options.subject] for mutant in mutants_of(path)]
    mutants = [mutant for mutant in mutants if not options.at or mutant.place.endswith(tuple(options.at))]
    Random(0).shuffle(mutants)
    print(f"{len(mutants)} mutants", flush=True)
    record, tally = recorded(serve), Counter()
    for mutant in mutants[: options.sample]:
        verdict = in_child(lambda mutant=mutant: verdict_on(serve, mutant, record))
        tally[verdict] += 1
        if verdict == "survived":
            print(f"survivor {tally[verdict]} of {tally.total()}: {mutant}", flush=True)
    print(", ".join(f"{tally[verdict]} {verdict}" for verdict in VERDICTS))


if __name__ == "__main__":
    main()
