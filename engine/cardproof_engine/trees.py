"""Many positions at once, for perft and benchmarks. A row is the words of a `Match`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.jit import Rows, Words

_ROOM = 1 << 15  # rows for each depth. No position has so many moves, even with a wish for each rank.


@dataclass(frozen=True)
class Tree:
    """A game's four kernels. The last argument of each is a buffer for moves."""

    # The moves of all seats, each form of a move on its own.
    count_moves: Callable[[Rows, Words], int]
    # Writes what those moves lead to, while all of a row's fit. Returns the rows read and the rows written.
    expand: Callable[[Rows, Rows, Words], tuple[int, int]]
    # Writes out the list of the seat to act, so many times over. Returns the moves in one pass.
    list_turns: Callable[[Rows, int, Words], int]
    # Deals and plays so many rounds at random, under the rules of the words. Returns their moves.
    play_rounds: Callable[[Words, int, Words, Words], int]
    buffer_size: int

    def lines(self, words: Words, depth: int) -> Iterator[tuple[int, int]]:
        """Pairs of a depth and some lines of that length, which add up to perft's counts."""
        return self._lines(words.reshape(1, -1), 1, depth, self._buffer())

    def _lines(self, rows: Rows, depth: int, last: int, out: Words) -> Iterator[tuple[int, int]]:
        if depth == last:
            yield depth, self.count_moves(rows, out)
            return
        children = np.empty((_ROOM, rows.shape[1]), dtype=np.int64)
        while len(rows):
            read, written = self.expand(rows, children, out)
            assert read
            rows = rows[read:]
            yield depth, written
            yield from self._lines(children[:written], depth + 1, last, out)

    def lister(self, positions: list[Words]) -> Callable[[int], int]:
        rows, out = np.stack(positions), self._buffer()
        return lambda repeat: self.list_turns(rows, repeat, out)

    def player(self, words: Words) -> Callable[[int], int]:
        out = self._buffer()
        return lambda rounds: self.play_rounds(words.copy(), rounds, generator(0), out)

    def _buffer(self) -> Words:
        return np.empty(self.buffer_size, dtype=np.int64)
