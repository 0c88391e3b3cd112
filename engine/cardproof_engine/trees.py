"""Many positions at once, for perft and benchmarks. A row is the words of a `Match`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.jit import Rows, Words

_ROOM = 1 << 15  # rows per depth; more than any position's moves, even with a wish for each rank


@dataclass(frozen=True)
class Tree:
    """A game's four kernels. The last argument of each is a buffer for moves."""

    # Counts the moves of all seats, with each form of a move counted separately.
    count_moves: Callable[[Rows, Words], int]
    # Writes the resulting positions, while all of a row's fit. Returns the rows read and the rows written.
    expand: Callable[[Rows, Rows, Words], tuple[int, int]]
    # Lists the moves of the seat to act, repeatedly. Returns the number of moves in one pass.
    list_turns: Callable[[Rows, int, Words], int]
    # Deals and plays random rounds under the rules in the given state. Returns the number of moves.
    play_rounds: Callable[[Words, int, Words, Words], int]
    buffer_size: int

    def lines(self, words: Words, depth: int) -> Iterator[tuple[int, int]]:
        """Yields (depth, partial count) pairs, which add up to perft's counts."""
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
