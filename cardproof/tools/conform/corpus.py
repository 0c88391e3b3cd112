"""The cases of a run. A longer run has those of a shorter one, and more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from random import Random
from typing import Generic

from cardproof.core.parts import M, S
from cardproof.tools.conform.cases import Case

DEFAULT_EXAMPLES = 100
_ORDERS = 100  # shuffles of the hands


@dataclass(frozen=True)
class Family(Generic[S, M]):
    """Cases are drawn from `random`, not Hypothesis, whose draws change between its releases."""

    name: str
    count: int  # in a default run
    make: Callable[[Random], Iterable[Case[S, M]]]


def draw(families: Sequence[Family[S, M]], seed: int, examples: int) -> Iterator[Case[S, M]]:
    for family in families:
        orders = Random(f"{seed} {family.name} orders")
        cases = family.make(Random(f"{seed} {family.name}"))
        for case in islice(cases, ceil(family.count * examples / DEFAULT_EXAMPLES)):
            yield replace(case, order=orders.randint(1, _ORDERS))


def repeatedly(make: Callable[[Random], Iterable[Case[S, M]]]) -> Callable[[Random], Iterator[Case[S, M]]]:
    """It gives up on a maker that has stopped finding cases."""

    def cases(rng: Random) -> Iterator[Case[S, M]]:
        barren = 0
        while barren < 200:
            barren += 1
            for case in make(rng):
                barren = 0
                yield case

    return cases
