"""The base of each game's `Match`: one array of machine words, and a buffer for its moves."""

import threading
from array import array
from typing import Self

import numpy as np

from cardproof_engine.jit import Words


class MoveBuffer(threading.local):
    """One for each thread."""

    def __init__(self, size: int) -> None:
        plain = array("q", bytes(8 * size))
        self.moves = np.frombuffer(plain, dtype=np.int64)
        self.both_ways = self.moves, plain  # Python slices the second in a fifth of the time


class BaseMatch:
    __slots__ = ("words",)

    words: Words

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.words = self.words.copy()
        return twin

    def to_act(self) -> int | None:
        raise NotImplementedError

    def listed(self, seat: int) -> "array[int]":
        """A seat's legal moves, with no Python object for each."""
        raise NotImplementedError

    def legal_moves(self, seat: int) -> list[int]:
        return self.listed(seat).tolist()

    def push(self, seat: int, move: int) -> None:
        """Raises Refused for an illegal move, leaving the state unchanged."""
        raise NotImplementedError
