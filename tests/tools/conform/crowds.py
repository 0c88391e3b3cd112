"""How well does the report tell apart many bugs in one engine?

python -m tests.tools.conform.crowds [SEED...]
"""

from random import Random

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
