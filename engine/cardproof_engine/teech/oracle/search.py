"""Who wins with open cards, by trying every move. It prunes nothing, and shares no code with the solver."""

import numpy as np

from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import CARD_BITS, FULL_HAND
from cardproof_engine.teech.plays import MOST_MOVES, list_moves

LOSES, WINS, UNDECIDED = range(3)

_DEEPEST = 4 * FULL_HAND + 1  # each play spends a card, and draws at most one pass
_MINE, _THEIRS, _TABLE, _NEXT, _END, _FRAME = range(6)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _slot(memory: Words, mine: int, theirs: int) -> int:
    mixed = np.uint64(mine) * _SCATTER
    mixed = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(theirs)) * _SCATTER
    return int(np.int64(mixed >> np.uint64(32))) & len(memory) - 2


@kernel
def _search(
    mine: int,
    theirs: int,
    table: int,
    multiples: bool,
    steps: int,
    memory: Words,
    frames: Words,
    moves: Words,
) -> int:
    """A slot of `memory` holds a whole position and its result. A collision simply overwrites it."""
    top, result = 0, UNDECIDED
    for _ in range(steps):
        if result == UNDECIDED:  # enter the position
            key = mine | table & ~CARD_BITS
            slot = _slot(memory, key, theirs)
            if not theirs:
                result = LOSES
            elif memory[slot] == key and memory[slot + 1] >> 1 == theirs:
                result = memory[slot + 1] & 1
            else:
                start = frames[top - _FRAME + _END] if top else 0
                frames[top + _MINE], frames[top + _THEIRS], frames[top + _TABLE] = mine, theirs, table
                frames[top + _NEXT], frames[top + _END] = (
                    start,
                    list_moves(moves, start, mine, table, multiples),
                )
                top += _FRAME
        if not top:
            return result
        frame = top - _FRAME
        mine, theirs, table = frames[frame + _MINE], frames[frame + _THEIRS], frames[frame + _TABLE]
        if result == LOSES or frames[frame + _NEXT] == frames[frame + _END]:
            result, key = WINS if result == LOSES else LOSES, mine | table & ~CARD_BITS
            slot = _slot(memory, key, theirs)
            memory[slot], memory[slot + 1] = key, theirs << 1 | result
            top = frame
        else:
            table = moves[frames[frame + _NEXT]]
            frames[frame + _NEXT] += 1
            mine, theirs, result = theirs, mine - (table & CARD_BITS), UNDECIDED
    return UNDECIDED


class PlainSearch:
    """Caches positions between calls, so each instance is for one setting of `multiples`."""

    def __init__(self, multiples: bool, slots_log2: int) -> None:
        self._multiples, self._memory = multiples, np.zeros(2 << slots_log2, dtype=np.int64)
        self._frames = np.empty(_FRAME * _DEEPEST, dtype=np.int64)
        self._moves = np.empty(MOST_MOVES * _DEEPEST, dtype=np.int64)

    def wins(self, mine: int, theirs: int, table: int, steps: int) -> bool | None:
        """Can the player to move force a win? None if the step limit is reached."""
        result = _search(mine, theirs, table, self._multiples, steps, self._memory, self._frames, self._moves)
        return None if result == UNDECIDED else result == WINS
