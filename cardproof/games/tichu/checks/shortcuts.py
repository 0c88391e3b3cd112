"""Checks the endgame solver against itself with its shortcuts off."""

from random import Random

import numpy as np

from cardproof.core.shortcuts import Answers, Shortcuts
from cardproof.games.tichu.checks.endgames import random_endgames
from cardproof.games.tichu.conversion import state_of
from cardproof_engine.tichu.oracle.leads import leads_of
from cardproof_engine.tichu.position import unpack
from cardproof_engine.tichu.solver import shortcuts as cuts
from cardproof_engine.tichu.solver.search import OPEN
from cardproof_spec.tichu.state import State

_ENDGAMES_IN_A_JOB, _SIZES = 4000, range(4, 9)
_MOST_NODES = 1000  # for one endgame; about one in five takes more without the shortcuts

_ON_MOVES = cuts.BOMBLESS_SEATS | cuts.FORCED_MOVES | cuts.EQUAL_SUITS | cuts.SPENT_WISHES


class _Endgames:
    """The lead under best play."""

    groups = (_ON_MOVES, sum(cuts.SHORTCUTS) - _ON_MOVES)

    def __init__(self, rng: Random) -> None:
        self._states = random_endgames(rng, _ENDGAMES_IN_A_JOB, _SIZES)
        self._guesses = np.zeros(_ENDGAMES_IN_A_JOB, dtype=np.int64)

    def solve(self, off: int) -> Answers:
        """The usual answers serve as guesses for the others, which saves searches and proves nothing."""
        leads, nodes = leads_of(self._states, self._guesses * bool(off), off, _MOST_NODES)
        if not off:
            self._guesses = leads
        return Answers(leads, -1 * (leads != OPEN), nodes, bits=64)

    def describe(self, index: int, bit: int, word: int) -> tuple[State, str]:
        return state_of(unpack(self._states[index])), f"a lead of {word}"


def _endgames(rng: Random) -> list[_Endgames]:
    return [_Endgames(rng)]


SHORTCUTS = Shortcuts(cuts.SHORTCUTS, _endgames)
CHECK = SHORTCUTS.check(jobs=5)
