"""Checks that a solver answers alike with its shortcuts (pruning rules and position merges) on and off.

A fault that changes one small position in 3,000 escapes 15,000 independent ones in under 1% of runs. To
afford that many, shortcuts are switched off a group at a time, and singly only to name the one at fault.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Generic, NoReturn, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check, S
from cardproof.core.violations import History

_S_out = TypeVar("_S_out", covariant=True)


@dataclass(frozen=True)
class Answers:
    """Only the bits of `words` that are set in `decided` count."""

    words: NDArray[np.int64]
    decided: NDArray[np.int64]
    work: int  # by any measure that a shortcut changes when it fires
    bits: int = 1  # of one answer

    def conflicts(self, other: "Answers") -> NDArray[np.int64]:
        return (self.words ^ other.words) & self.decided & other.decided


class Sample(Protocol[_S_out]):
    """Positions that are solved together."""

    @property
    def groups(self) -> Sequence[int]:
        """Disjoint masks of the shortcuts to switch off together."""

    def solve(self, off: int, /) -> Answers: ...

    def describe(self, index: int, bit: int, word: int, /) -> tuple[_S_out, str]:
        """The position behind a bit of the word at this index, and what the word says of it."""


@dataclass(frozen=True)
class Shortcuts(Generic[S]):
    names: Mapping[int, str]  # by their bits
    samples: Callable[[Random], Iterable[Sample[S]]]  # those of one job

    def check(self, jobs: int) -> Check:
        claim = "switching off the solver's pruning rules and position merges changes no answer"
        return Check("solver-shortcuts", claim, "position", self._run, jobs)

    def _run(self, number: int, rng: Random) -> int:
        return sum(map(self._compare, self.samples(rng)))

    def _compare(self, sample: Sample[S]) -> int:
        """Returns the number of answers that every setting decided."""
        usual = sample.solve(0)
        decided = usual.decided
        for group in sample.groups:
            plain = sample.solve(group)
            if usual.conflicts(plain).any():
                self._blame(sample, group)
            decided = decided & plain.decided
        return int(np.bitwise_count(decided.view(np.uint64)).sum()) // usual.bits

    def _blame(self, sample: Sample[S], group: int) -> NoReturn:
        """The culprit is the first shortcut without which all settings agree, or else the whole group.

        Switching off a sound shortcut can hide or expose another's fault, as it changes the order of search.
        """
        solve = cache(sample.solve)
        for bit in (bit for bit in self.names if bit & sum(sample.groups)):
            if not any(solve(bit).conflicts(solve(bit | other)).any() for other in sample.groups):
                for off in (0, group):
                    self._expect_alike(sample, bit, solve(off), solve(off | bit))
        self._expect_alike(sample, group, solve(0), solve(group))
        Expect[S, None]("solver").fail("it answers differently when it is asked again")

    def _expect_alike(self, sample: Sample[S], shortcuts: int, on: Answers, off: Answers) -> None:
        conflicts = on.conflicts(off)
        if conflicts.any():
            index = int(np.flatnonzero(conflicts)[0])
            bit = int(conflicts.view(np.uint64)[index]).bit_length() - 1
            (state, found), (_, due) = (sample.describe(index, bit, int(a.words[index])) for a in (on, off))
            names = " and ".join(name for each, name in self.names.items() if each & shortcuts)
            Expect[S, None]("solver", History(state)).fail(f"it finds {found}, but without {names}, {due}")
