"""The cases of a run. A longer run has those of a shorter one, and more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from random import Random

from cardproof.tools.conform.cases import Case

DEFAULT_EXAMPLES = 100
_ORDERS = 100  # shuffles of the hands


@dataclass(frozen=True)
class Family:
    """Cases are drawn from `random`, not Hypothesis, whose draws change between its releases."""

    name: str
    count: int  # in a default run
    make: Callable[[Random], Iterable[Case]]


def draw(families: Sequence[Family], seed: int, examples: int) -> Iterator[Case]:
    for family in families:
        orders = Random(f"{seed} {family.name} orders")
        cases = family.make(Random(f"{seed} {family.name}"))
        for case in islice(cases, ceil(family.count * examples / DEFAULT_EXAMPLES)):
            yield replace(case, order=orders.randint(1, _ORDERS))


def repeatedly(make: Callable[[Random], Iterable[Case]]) -> Callable[[Random], Iterator[Case]]:
    """It gives up on a maker that has stopped finding cases."""

    def cases(rng: Random) -> Iterator[Case]:
        barren = 0
        while barren < 200:
            barren += 1
            for case in make(rng):
                barren = 0
                yield case

    return cases
