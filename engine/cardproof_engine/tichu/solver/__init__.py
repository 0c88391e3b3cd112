"""The lead in a round's points under best play with open cards. `search.py` describes the method."""

from copy import copy
from dataclasses import dataclass
from math import gcd, inf
from time import monotonic
from typing import Any

import numpy as np

from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.match import Match, Position
from cardproof_engine.tichu.moves import TICHU
from cardproof_engine.tichu.rules import double_win_of
from cardproof_engine.tichu.solver import search
from cardproof_engine.tichu.solver.bounds import first_bounds
from cardproof_engine.tichu.solver.choices import ALL_WAITED
from cardproof_engine.tichu.solver.move_ordering import HINTS
from cardproof_engine.tichu.solver.table import ENTRY_LAYOUT, move_entries
from cardproof_engine.tichu.state import LAST_GIFT_PHASE, LAYOUT, PLAY_PHASE

_FIRST_TABLE = 1 << 12  # entries
_LONGEST_SLICE = 1 << 17  # positions per kernel call, between checks for Ctrl-C and the deadline
_FIRST_PATIENCE = 1 << 22  # positions for one goal, before an easier one is tried


@dataclass(frozen=True)
class Limits:
    memory: int = 10**9  # bytes for the transposition table; too few only cost time
    nodes: float = inf
    deadline: float = inf  # by `monotonic`


@dataclass
class Node:
    """A position, and the bounds that have been proved on the lead of seats 0 and 2 from there."""

    match: Match
    waited: int  # as in `choices.py`
    low: int
    high: int


class Solver:
    """Solves one position and its descendants, and no others. It checks its arguments."""

    def __init__(self, position: Position, limits: Limits) -> None:
        if position.phase not in (PLAY_PHASE, LAST_GIFT_PHASE):
            raise ValueError("only a round in play can be solved")
        self._start, self._limits = Match(position._replace(scores=(0, 0))), limits
        self._step = gcd(5, double_win_of(position.switches))  # every lead is a multiple of this
        room = limits.memory * 2 // 3 // ENTRY_LAYOUT.itemsize  # resizing briefly needs both copies
        self._most_entries = max(2, 1 << room.bit_length() >> 1)
        self._table = np.zeros(min(_FIRST_TABLE, self._most_entries), dtype=ENTRY_LAYOUT)
        self._hints = np.zeros(HINTS, dtype=np.int64)
        self._job = np.zeros(1, dtype=search.JOB_LAYOUT)[0]
        self._states = np.empty(search.DEEPEST, dtype=LAYOUT)
        self._frames = np.empty(search.DEEPEST, dtype=search.FRAME_LAYOUT)
        self._options = np.empty(search.MOST_OPTIONS, dtype=search.OPTION_LAYOUT)

    @property
    def nodes(self) -> int:
        return int(self._job["nodes"])

    def at_start(self) -> Node:
        return _node(self._start, 0)

    def waiting(self, node: Node, seats: int) -> Node:
        """The same position, after the given number of seats behind the one on turn have declined to bomb."""
        if not 0 <= seats <= ALL_WAITED:
            raise ValueError(f"up to three seats can wait, not {seats}")
        return _node(node.match, seats)

    def after(self, node: Node, seat: int, move: int, wish: int = 0) -> Node:
        """Raises Refused."""
        if move == TICHU:
            raise ValueError("the calls are taken as made")
        match = copy(node.match)
        match.push(seat, move, wish)
        return _node(match, 0)

    def settle(self, node: Node, guess: int | None = None) -> None:
        """Narrows the node's bounds until they meet, or a limit is reached."""
        least, most, patience, step = node.low, node.high, _FIRST_PATIENCE, self._step
        while node.low < node.high and self._may_go_on():
            ends = [most] * (node.high == most) + [least + step] * (node.low == least)
            width = (node.high - node.low) // step
            parts = [node.low + step * (width * eighths // 8 + 1) for eighths in (4, 2, 6, 1, 7)]
            goals = [guess, guess + step] if guess is not None else []
            goals = [goal for goal in dict.fromkeys(goals + ends + parts) if node.low < goal <= node.high]
            if not any(self._test(node, goal, patience) for goal in goals):
                patience *= 4

    def is_as_good(self, node: Node, lead: int, team: int) -> bool | None:
        """For team 0, whether the node's lead is at least this; for team 1, at most. None past the limits."""
        goal = lead + self._step * team
        if node.low < goal <= node.high and not self._test(node, goal, inf):
            return None
        return (node.low >= goal) != team

    def _may_go_on(self) -> bool:
        return self.nodes < self._limits.nodes and monotonic() < self._limits.deadline

    def _test(self, node: Node, goal: int, patience: float) -> bool:
        """Narrow the node's bounds to one side of the goal. False if a limit comes first."""
        last = min(self._limits.nodes, self.nodes + patience)
        self._states[0] = _state_of(node.match)
        search.begin(self._job, self._frames[0], _state_of(self._start), goal, node.waited)
        while self.nodes < last and self._may_go_on():
            stop = int(min(last, self.nodes + self._next_slice()))
            memory = self._states, self._frames, buffers.moves, self._options, self._table, self._hints
            bound = search.search(self._job, *memory, stop)
            if bound != search.OPEN:
                node.low, node.high = (bound, node.high) if bound >= goal else (node.low, bound)
                return True
        return False

    def _next_slice(self) -> int:
        """The transposition table grows with the work done, as a small one is faster to clear and use."""
        if len(self._table) <= self.nodes and len(self._table) < self._most_entries:
            try:
                larger = np.zeros(min(4 * len(self._table), self._most_entries), dtype=ENTRY_LAYOUT)
            except MemoryError:
                self._most_entries = len(self._table)
            else:
                for start in range(0, len(self._table), _LONGEST_SLICE):
                    move_entries(self._table[start : start + _LONGEST_SLICE], larger)
                self._table = larger
        return min(_LONGEST_SLICE, max(len(self._table), _FIRST_TABLE) // 2)


def _state_of(match: Match) -> Any:
    return match.words.view(LAYOUT)[0]


def _node(match: Match, waited: int) -> Node:
    return Node(match, waited, *first_bounds(_state_of(match)))
