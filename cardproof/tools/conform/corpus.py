"""The cases of a run. A longer run includes all the cases of a shorter one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from random import Random
from typing import Generic, TypeVar

from cardproof.core.parts import M, S
from cardproof.tools.conform.cases import Case

DEFAULT_EXAMPLES = 100
_ORDERS = 100  # shuffles of the hands

T = TypeVar("T")


@dataclass(frozen=True)
class Family(Generic[S, M]):
    """Cases are drawn from `random`, not Hypothesis, whose draws change between its releases."""

    name: str
    count: int  # in a default run
    make: Callable[[Random], Iterable[Case[S, M]]]
    edition: int = 1  # that added it; the known-failures files of earlier editions cannot list its cases
    share: float = 1  # weight in the time budget: higher for a family that finds bugs faster

    def size(self, examples: int) -> int:
        return ceil(self.count * examples / DEFAULT_EXAMPLES)

    def draw(self, seed: int, examples: int) -> Iterator[Case[S, M]]:
        orders = Random(f"{seed} {self.name} orders")
        for case in islice(self.make(Random(f"{seed} {self.name}")), self.size(examples)):
            yield replace(case, order=orders.randint(1, _ORDERS), family=self.name, edition=self.edition)


def in_turn(
    classes: Sequence[T], make: Callable[[T, Random], Iterable[Case[S, M]]]
) -> Callable[[Random], Iterator[Case[S, M]]]:
    """Every class comes once, in a shuffled order, before any comes again."""
    return repeatedly(
        lambda rng: (case for each in rng.sample(classes, len(classes)) for case in make(each, rng))
    )


def repeatedly(make: Callable[[Random], Iterable[Case[S, M]]]) -> Callable[[Random], Iterator[Case[S, M]]]:
    """Gives up on a generator that has stopped finding cases."""

    def cases(rng: Random) -> Iterator[Case[S, M]]:
        barren = 0
        while barren < 200:
            barren += 1
            for case in make(rng):
                barren = 0
                yield case

    return cases
