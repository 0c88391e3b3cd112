"""How well does the report tell apart many bugs in one engine?

python -m tests.tools.conform.crowds [SEED...]
"""

# ruff: noqa: T201

import shlex
import sys
from random import Random

from cardproof.conform import check
from tests.tools.conform.bugs import BUGS, WITH_MANY_SYMPTOMS
from tests.tools.conform.planting import planted

CHANGES = {name: changes for name, (_, _, changes) in BUGS.items()} | WITH_MANY_SYMPTOMS


def engine_with(bugs):
    return planted(*(text for bug in bugs for text in CHANGES[bug]))


def crowd(seed, size=13):
    """Bugs that can all be planted in one engine, three of them with many symptoms."""
    rng, bugs = Random(seed), []
    for pool, wanted in ((WITH_MANY_SYMPTOMS, 3), (BUGS, size)):
        for bug in rng.sample(list(pool), len(pool)):
            try:
                bugs += [bug] if len(bugs) < wanted and engine_with([*bugs, bug]) else []
            except AssertionError:  # an earlier bug has changed the same text
                continue
    return bugs


def case_of(example):
    """As its `again:` command names it."""
    words = shlex.split(example.reproduce)
    return words[words.index("--case") + 1]


def culprits(report, bugs):
    """Each cause's rule and example, with the bugs that fail that example by themselves."""
    engines = {bug: engine_with([bug]) for bug in bugs}
    for failure in report.failures:
        for example in failure.examples:
            cases = [case_of(example)]
            failing = [bug for bug, engine in engines.items() if check("tichu", engine, cases=cases).failures]
            yield failure.rule, example, failing


if __name__ == "__main__":
    for seed in map(int, sys.argv[1:] or range(4)):
        bugs = crowd(seed)
        report = check("tichu", engine_with(bugs))
        found = list(culprits(report, bugs))
        for rule, example, failing in found:
            print(f"  {rule} ({len(example.cases)}): {'; '.join(failing) or 'only several bugs together'}")
        unshown = [bug for bug in bugs if not any(bug in failing for _, _, failing in found)]
        print(f"{len(found)} causes ({report.untraced} untraced) for {len(bugs)} bugs.")
        print(f"Without an example: {unshown}", flush=True)
