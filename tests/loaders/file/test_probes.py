"""Counting branches changes no result, and shows what did not run."""

from cardproof.loaders.file.probes import BranchCounters

CODE = '''
from contextlib import suppress
class Tally:
    def __init__(self, n):
        self.__n = n or 0  # never
    def unused(self):
        return 1
def play(n):
    """Its docstring."""
    total = 0
    def add(k):
        nonlocal total
        total += k
    with suppress(KeyError):
        add({k: k for k in range(n) if k}[1])
    try:
        match n:
            case 7 if n > 0:
                return Tally(n)  # never
            case _:
                add(n if n < 9 else -n)  # partly
    except ValueError:
        total = 0  # never
    else:
        add(sum(map(lambda k: k and 1, [k for k in range(n)])))
    return total, play.__doc__
'''


def test_results_and_lines():
    counters, plain, counted = BranchCounters(), {}, {}
    exec(CODE, plain)
    counters.execute(CODE, "game.py", counted)
    assert [counted["play"](n) for n in range(4)] == [plain["play"](n) for n in range(4)]
    lines = list(enumerate(CODE.splitlines(), start=1))
    due = [[("game.py", n) for n, line in lines if line.endswith(mark)] for mark in ("never", "partly")]
    assert list(counters.unreached(set(counters.visits), set(), [counted["play"]])) == due
