"""Solving deals and playing them by policy: memory management and time slicing around the kernels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.tower_siege import game, search
from cardproof_engine.tower_siege.playout import POLICY_NAMES, play_game
from cardproof_engine.tower_siege.position import Position, new_game, new_state, pack, unpack
from cardproof_engine.tower_siege.state import NONE, STATE_LAYOUT

Verdict = Literal["reached", "exhausted", "limit"]

ANYONE_WINS = 15
# A state, its links, and up to six words of hash table while the table is being doubled.
BYTES_PER_NODE = STATE_LAYOUT.itemsize + 8 * search.LINK_SIZE + 48
_FIRST_ROOM = 1 << 10
_LONGEST_SLICE = 1 << 19  # nodes per kernel call, so that Ctrl-C stays responsive


class Solver:
    """For one set of switches. Its memory is reserved once, and touched only as searches need it."""

    def __init__(self, switches: Mapping[str, int], most_nodes: int) -> None:
        self._game, self._most_nodes = new_game(switches), max(1, most_nodes)
        self._states = np.empty(self._most_nodes + 1, dtype=STATE_LAYOUT)
        self._links = np.empty(search.LINK_SIZE * len(self._states), dtype=np.int64)
        self._progress = np.zeros(search.PROGRESS_SIZE, dtype=np.int64)
        self._out = np.empty(game.MOST_MOVES, dtype=np.int64)

    def _deal(self, cards: Sequence[int], state: Any) -> None:
        if sorted(cards) != list(range(4 * self._game["ranks"])):
            raise ValueError("a deal has each card of the deck once")
        self._game["order"][: len(cards)] = cards
        game.deal(self._game, state)

    def search(self, deal: Sequence[int], goal: int = ANYONE_WINS, any_pile: bool = False) -> Verdict:
        """`goal` is a mask of the seats that may win, or A_STALL. `any_pile` lets it order the pile."""
        self._deal(deal, self._states[0])
        return self._search(goal, any_pile)

    def search_from(self, position: Position, goal: int = ANYONE_WINS, any_pile: bool = False) -> Verdict:
        self._game, self._states[0] = pack(position)
        return self._search(goal, any_pile)

    def _search(self, goal: int, any_pile: bool) -> Verdict:
        self._states["unordered"][0] = any_pile
        search.to_fork(self._game, self._states[0])
        self._progress[:] = 0
        self._progress[search.BUCKETS : search.VISITS] = NONE
        room, table = _FIRST_ROOM, np.zeros(2 * _FIRST_ROOM, dtype=np.int64)
        if search.admit(self._game, self._states, self._links, table, self._progress, goal):
            return "reached"
        while True:
            memory = (self._game, self._states, self._links, table, self._progress)
            status = search.expand(*memory, goal, min(room, self._most_nodes), self._out)
            if status != search.FULL:
                return "reached" if status == search.REACHED else "exhausted"
            if room >= self._most_nodes:
                return "limit"
            room += min(room, _LONGEST_SLICE)
            if 2 * min(room, self._most_nodes) > len(table):
                old, table = table, np.zeros(2 * len(table), dtype=np.int64)
                search.rehash(old, table)

    @property
    def node_count(self) -> int:
        return int(self._progress[search.COUNT])

    def path(self) -> list[int]:
        """The moves and the draws from shuffled piles that reached the goal."""
        node, moves = int(self._progress[search.FOUND]), []
        while node:
            node, move, _ = self._links[search.LINK_SIZE * node :][: search.LINK_SIZE].tolist()
            moves.append(move)
        return moves[::-1]

    def forks(self) -> Iterator[tuple[Position, bool]]:
        """Each position that the last search kept, and whether its pile is unordered."""
        for state in self._states[: self.node_count]:
            yield unpack(self._game, state), bool(state["unordered"])

    def play(self, deal: Sequence[int], policy: str, most_turns: int, seed: int) -> tuple[int, int]:
        """One game with this policy in every seat: its ending and last turn. Invalidates the last search."""
        if most_turns < 1:
            raise ValueError("a game has at least one turn")
        state = new_state()
        self._progress[: search.BUCKETS] = 0
        self._deal(deal, state)
        return play_game(
            self._game, state, POLICY_NAMES.index(policy), most_turns, generator(seed), self._out
        )
