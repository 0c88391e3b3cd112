"""Checking a certificate that a deal is dead.

It is a list of forks, none of them won. The start is among them or is locked, and so is each branch of each.
So play never leaves the list, except into the lock.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from cardproof_spec.tower_siege.futures import Fork, branches, essence, next_fork
from cardproof_spec.tower_siege.lock import frozen_ranks
from cardproof_spec.tower_siege.state import State


class BadCertificate(Exception):
    pass


@dataclass(frozen=True)
class Doom:
    """How the play of a dead deal ends."""

    forks: int
    locks: int  # branches that lock the table
    stalls: int  # forks with no branch, though not locked
    can_circle: bool  # can play go on for ever without locking?
    frozen: Counter[int]  # for each rank, the locks that it is part of
    first_lock: State | None


def check_dead(start: State, forks: Sequence[Fork], any_pile: bool = False) -> Doom:
    """With `any_pile`, in whatever order the pile lies at the start."""
    numbers: dict[Hashable, int] = {essence(fork): number for number, fork in enumerate(forks)}
    graph: dict[int, list[int]] = {}
    frozen: Counter[int] = Counter()
    locks, stalls, first_lock = 0, 0, None
    for number, fork in enumerate([None, *forks], start=-1):
        if fork and (fork.state.winner is not None or fork.state.rules != start.rules):
            raise BadCertificate(f"position {number + 1} is won, or is under other rules")
        following = list(branches(fork)) if fork else [next_fork(start, any_pile)]
        stalls += not following
        graph[number] = []
        for branch in following:
            key = essence(branch)
            if key is None:
                locks += 1
                frozen.update(frozen_ranks(branch.state))
                if not first_lock or len(branch.state.pile) > len(first_lock.pile):
                    first_lock = branch.state
            elif key in numbers:
                graph[number].append(numbers[key])
            else:
                origin = f"position {number + 1}" if fork else "the deal"
                raise BadCertificate(f"{origin} leads to a position that is neither listed nor locked")
    return Doom(len(forks), locks, stalls, _has_cycle(graph), frozen, first_lock)


def _has_cycle(graph: dict[int, list[int]]) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False
