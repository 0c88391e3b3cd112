"""Reading a long list of integers from compiled code, without decoding each one."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from cardproof.jit import layout as at
from cardproof.native import shared
from cardproof.native.runner import NativeRunner
from cardproof.search.runner import Algorithm, Fallback


def noted_numbers(
    runner: NativeRunner, algorithm: Algorithm, rules: object, *arguments: object
) -> NDArray[np.int64] | None:
    """Runs an algorithm that calls `tree.note((None, numbers))`, and gives the list as it was left.

    That holds after a fallback too. None if the algorithm did not get as far as the note.
    """
    if not runner.program:
        return None
    heap = runner.program.executable.heap
    heap[shared.NOTE] = 0  # a run that cannot begin leaves the previous note
    with suppress(Fallback):
        runner.run(algorithm, rules, *arguments)
    if not heap[shared.NOTE]:
        return None
    start = heap.items(heap[shared.NOTE])[1] - at.SEQUENCE - heap.base
    return np.frombuffer(heap.bytes, np.int64, heap[start] >> 32, heap[start + at.ITEMS] - heap.base) >> 1
