"""The games' generators as Hypothesis strategies.

A generator builds a valid case from choices that it asks of a `Random`. Here Hypothesis makes each of those
choices, so it can shrink them one at a time and replay them from its database. `conform` and the bulk checks
hand the same generators a seeded `Random`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from random import Random
from typing import TypeVar

from hypothesis import strategies as st

from cardproof.core.game import Game
from cardproof.core.parts import Generators, M, R, S
from cardproof.tools.verify.trial import Trial
from cardproof_spec.cards import Card

T = TypeVar("T")

# Hypothesis draws uniformly below this. Above it, it favours small numbers and the constants of whichever
# modules are imported, so a seed would not repeat a run in another process.
_WIDEST_DRAW = 100
_WEIGHT_STEPS = _WIDEST_DRAW**2


@st.composite
def drawn(draw: st.DrawFn, generator: Callable[[Random], T]) -> T:
    """The generator's cases. They shrink towards the first option of each choice, and the smallest number."""
    return generator(DrawnChoices(draw))


@st.composite
def moves_among(draw: st.DrawFn, trial: Trial[R, S, M], state: S, legal: Sequence[M]) -> M:
    """One of the listed moves, by the game's weights, with or without an optional argument such as a wish."""
    rng = DrawnChoices(draw)
    [move] = rng.choices(legal, [trial.generators.weight(state, move) for move in legal])
    return rng.choice(trial.subject.game.spec.variations(state, move))


@st.composite
def some_moves(draw: st.DrawFn, game: Game[R, S, M], state: S, legal: Sequence[M], most: int) -> list[M]:
    rng = DrawnChoices(draw)
    return [
        rng.choice(game.spec.variations(state, move)) for move in rng.sample(legal, min(most, len(legal)))
    ]


@st.composite
def near_misses(draw: st.DrawFn, generators: Generators[S, M], state: S, legal: Sequence[M]) -> list[M]:
    return generators.near_misses(state, legal, DrawnChoices(draw))


def orders(cards: Sequence[Card]) -> st.SearchStrategy[list[Card]]:
    return drawn(lambda rng: rng.sample(cards, len(cards)))


def chance_moves(game: Game[R, S, M], state: S) -> st.SearchStrategy[M]:
    """The shuffle or the roll that is due. A rare roll is drawn as often as any other."""
    if rolls := game.rolls(state):
        return st.sampled_from(list(rolls))
    return orders(game.spec.to_shuffle(state)).map(game.spec.shuffled)


SEEDS = drawn(lambda rng: rng.getrandbits(63))


class DrawnChoices(Random):
    """Like `st.randoms()`, but unbiased: the generators rely on their own odds to reach the rare rules."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def _randbelow(self, limit: int) -> int:
        """`Random` builds `choice`, `randint`, `randrange` and `shuffle` on this."""
        if limit <= _WIDEST_DRAW:
            return self._draw(_below(limit)) if limit > 1 else 0
        size = -(-limit // _WIDEST_DRAW)
        start = size * self._randbelow(-(-limit // size))
        return start + self._randbelow(min(size, limit - start))

    def getrandbits(self, k: int, /) -> int:
        return self._randbelow(1 << k)

    def random(self) -> float:
        """Shrinks upwards, so that `rng.random() < chance` shrinks to False."""
        return 1 - (self._randbelow(_WIDEST_DRAW) + 0.5) / _WIDEST_DRAW

    def sample(self, population: Sequence[T], k: int) -> list[T]:  # type: ignore[override]
        rest = list(population)
        return [rest.pop(self._randbelow(len(rest))) for _ in range(k)]

    def choices(  # type: ignore[override]
        self, population: Sequence[T], weights: Sequence[float] | None = None, *, k: int = 1
    ) -> list[T]:
        """Picks a weight and then an option that has it, since there may be thousands of light options."""
        if weights is None:
            return [self.choice(population) for _ in range(k)]
        alike = defaultdict(list)
        for option, weight in zip(population, weights, strict=True):
            alike[weight].append(option)
        groups, totals = list(alike.values()), list(accumulate(w * len(each) for w, each in alike.items()))

        def group() -> list[T]:
            point = self._randbelow(_WEIGHT_STEPS) / _WEIGHT_STEPS * totals[-1]
            return next(each for each, total in zip(groups, totals, strict=True) if point < total)

        return [self.choice(group() if len(groups) > 1 else groups[0]) for _ in range(k)]


@cache
def _below(limit: int) -> st.SearchStrategy[int]:
    return st.integers(0, limit - 1)
