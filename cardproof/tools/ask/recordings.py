"""Conditions on many of the engine's random rounds at once."""

import operator
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial, reduce
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardproof.core.parts import M, R, S
from cardproof_proofs.conditions import Condition, evaluate, events_of, fold

Column = NDArray[np.bool_]
ELEMENTWISE = partial(reduce, operator.and_), partial(reduce, operator.or_), operator.invert

_S_out = TypeVar("_S_out", covariant=True)
_M_out = TypeVar("_M_out", covariant=True)


class Recording(Protocol[_S_out, _M_out]):
    """A row per move, and an idle row after each round. Each predicate is a method that returns a column."""

    @property
    def is_move(self) -> Column: ...

    @property
    def manner(self) -> str:
        """How the rounds were played, if that is not the usual random play."""

    def ends_trick(self) -> Column: ...

    def state(self, row: int) -> _S_out: ...

    def move(self, row: int) -> _M_out: ...


# Takes the rules, a seed, a number of rows, and the names of the predicates that will be evaluated.
Recorder = Callable[[R, int, int, Collection[str]], Recording[S, M]]


class RandomRounds:
    def __init__(self, recording: Recording[object, object]) -> None:
        self.recording = recording
        self.ends = np.flatnonzero(~recording.is_move)
        self.starts = np.concatenate(([0], self.ends[:-1] + 1))
        self._column = cache(lambda predicate: evaluate(predicate, recording))

    def meet(self, condition: Condition) -> Column:
        """For each round."""
        met: Column = fold(condition, self._meaning, *ELEMENTWISE)
        return met

    def _meaning(self, predicate: Condition) -> Column:
        if not events_of(predicate):
            at_the_lead: Column = self._column(predicate)[self.starts]
            return at_the_lead
        scope, is_move = predicate.arguments[0], self.recording.is_move
        cuts = np.flatnonzero(~is_move if scope == "round" else is_move & self.recording.ends_trick())
        rows = [
            np.flatnonzero(fold(event, self._column, *ELEMENTWISE) & is_move)
            for event in events_of(predicate)
        ]
        reached = _in_order(rows, cuts)
        if scope == "last trick":
            reached = reached[~is_move[cuts[np.searchsorted(cuts, reached)] + 1]]
        return np.bincount(np.searchsorted(self.ends, reached), minlength=len(self.ends)) > 0


def _in_order(events: Sequence[NDArray[np.intp]], cuts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The rows of the last event that follow all the others, with no cut between. A cut follows its row."""
    reached = events[0]
    for rows in events[1:]:
        rows = rows[rows > reached[0]] if len(reached) else reached
        nearest = reached[np.searchsorted(reached, rows) - 1]
        reached = rows[np.searchsorted(cuts, nearest) == np.searchsorted(cuts, rows)]
    return reached
