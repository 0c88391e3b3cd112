"""The memory that kernels work in."""

from typing import Any

import numpy as np

from cardproof_engine.matches import MoveBuffer
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.state import LAYOUT

buffers = MoveBuffer(BUFFER_SIZE)


def state_from(data: bytes = bytes(LAYOUT.itemsize)) -> Any:
    """A record over a copy of these bytes. Kernels change it in place; Python reads it as `state["turn"]`."""
    return np.frombuffer(bytearray(data), dtype=LAYOUT)[0]
