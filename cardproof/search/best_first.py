"""Searching for a win in the order of the game's own hint."""

from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S
from cardproof.core.tree import Line, PlayerTree, Root
from cardproof.search.playouts import reached
from cardproof.search.steps import after, choices, is_new, moves_in
from cardproof.search.winnable import DEAD, UNKNOWN, WINNABLE

_PATIENCE = 4000  # states between restarts, at least
_RUNS_PER_DOUBLING = 16  # of the states made, roughly, so that the runs get longer
_RUNS_PER_RETURN = 3  # to the best of all states


@dataclass
class _Candidate(Generic[S]):
    """A node of a pairing heap, which needs no array that would have to grow."""

    hint: float
    state: S
    line: Line
    child: "_Candidate[S] | None" = None
    sibling: "_Candidate[S] | None" = None
    younger: "_Candidate[S] | None" = None
    is_open: bool = True  # not yet expanded


def _melded(old: _Candidate[S] | None, new: _Candidate[S]) -> _Candidate[S]:
    if old is None:
        return new
    top, below = (old, new) if old.hint < new.hint else (new, old)
    below.sibling, top.child = top.child, below
    return top


def _without_top(top: _Candidate[S]) -> _Candidate[S] | None:
    pairs, one = None, top.child
    while one is not None:
        other = one.sibling
        following = None if other is None else other.sibling
        pair = _melded(other, one)
        pair.sibling, pairs, one = pairs, pair, following
    heap = None
    while pairs is not None:
        pair, pairs = pairs, pairs.sibling
        heap = _melded(heap, pair)
    return heap


@dataclass
class _Frontier(Generic[S]):
    """The states that are yet to be expanded. Each is in one of the two heaps, and in a list by age."""

    heap: _Candidate[S] | None
    oldest: _Candidate[S]
    newest: _Candidate[S]
    set_aside: _Candidate[S] | None = None

    def add(self, candidate: _Candidate[S]) -> None:
        self.newest.younger, self.newest = candidate, candidate
        self.heap = _melded(self.heap, candidate)

    def best(self) -> _Candidate[S] | None:
        while True:
            if self.heap is None:
                self.heap, self.set_aside = self.set_aside, None
            if (found := self.heap) is None:
                return None
            self.heap = _without_top(found)
            if found.is_open:
                return found

    def restart(self, from_oldest: bool) -> _Candidate[S] | None:
        """Goes on from the oldest state and its descendants alone, or else from the best of all."""
        if self.heap is not None:
            self.set_aside, self.heap = _melded(self.set_aside, self.heap), None
        while not self.oldest.is_open and self.oldest.younger is not None:
            self.oldest = self.oldest.younger
        return self.oldest if from_oldest and self.oldest.is_open else self.best()


def best_first(tree: PlayerTree[S, M], root: Root, states: int, hint: str) -> tuple[str, int]:
    """As `decide`, from an empty table. It goes on from the state with the lowest hint.

    A hint can lead into a large region with no win, so it now and then starts again from an early state.
    No state is dropped, so the hint decides only how soon a win is found.
    """
    state, line = reached(tree, root)
    is_new(tree, state)
    if tree.winners(state):
        return WINNABLE, 1
    first = tree.arena.keep(_Candidate(0, state, line))
    frontier = _Frontier(first, first, first)
    spent, restarts, restart, mark = 1, 0, _PATIENCE, tree.arena.mark()
    while True:
        if spent < restart:
            best = frontier.best()
        else:
            restarts, restart = restarts + 1, spent + _PATIENCE + spent // _RUNS_PER_DOUBLING
            best = frontier.restart(restarts % _RUNS_PER_RETURN > 0)
        if best is None:
            return DEAD, spent
        best.is_open = False
        tree.note(best.line)
        moves = moves_in(tree, best.state)
        for choice in choices(tree, best.state, moves):
            if spent >= states:
                return UNKNOWN, spent
            spent += 1
            state = after(tree, best.state, moves, line := (best.line, choice))
            if not is_new(tree, state):
                continue
            if winners := tree.winners(state):
                return WINNABLE, spent
            if winners is None:
                value = tree.queries.measure(hint, state)
                assert isinstance(value, int | float)  # or else Python reports it
                frontier.add(tree.arena.keep(_Candidate(value, state, line)))
        tree.arena.release(mark)
