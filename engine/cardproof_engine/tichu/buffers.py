"""The memory that kernels work in."""

import threading
from typing import Any

import numpy as np

from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.state import LAYOUT


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.moves = np.zeros(BUFFER_SIZE, dtype=np.int64)


buffers = _PerThread()


def state_from(data: bytes = bytes(LAYOUT.itemsize)) -> Any:
    """A record over a copy of these bytes. Kernels change it in place; Python reads it as `state["turn"]`."""
    return np.frombuffer(bytearray(data), dtype=LAYOUT)[0]
