"""The memory that kernels work in."""

import threading
from typing import cast

import numpy as np

from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.state import LAYOUT, State

_RECORD = np.dtype((np.record, LAYOUT))  # gives Python the fields as attributes, as kernels have them


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.moves = np.zeros(BUFFER_SIZE, dtype=np.int64)


buffers = _PerThread()


def state_from(data: bytes = bytes(LAYOUT.itemsize)) -> State:
    """A record over a copy of these bytes. Kernels change it in place."""
    return cast(State, np.frombuffer(bytearray(data), dtype=_RECORD)[0])


def bytes_of(state: State) -> bytes:
    return cast(np.void, state).tobytes()
