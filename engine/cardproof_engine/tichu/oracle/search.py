"""An endgame's lead by plain alpha-beta: no transposition table, bounds, move ordering or merging."""

from typing import Annotated, Any

import numba
import numpy as np

from cardproof_engine.jit import Rows, Words, kernel
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.game import list_moves, try_move
from cardproof_engine.tichu.match import Position
from cardproof_engine.tichu.moves import TICHU
from cardproof_engine.tichu.position import pack
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import LAYOUT, SCORED_PHASE

_States = Annotated[Any, numba.from_dtype(LAYOUT)[::1]]

_FAR, _GAVE_UP = 5000, 9999
_DEEPEST = 1200
# A row holds the search's progress at one depth, followed by the moves there.
_WAITED, _ALPHA, _BETA, _COUNT, _NEXT, _WISH, _MOVES = range(7)
_MOST_MOVES = 200


@kernel
def _lead(states: _States, rows: Rows, out: Words, steps: int) -> int:
    depth, is_new = 0, True
    for _ in range(steps):
        state, row = states[depth], rows[depth]
        seat = state.turn + row[_WAITED] + 1 & 3
        if is_new and state.phase < SCORED_PHASE:
            row[_COUNT], row[_NEXT], row[_WISH] = list_moves(state, seat, out), 0, 0
            if row[_COUNT] > _MOST_MOVES:
                return _GAVE_UP
            for index in range(row[_COUNT]):
                row[_MOVES + index] = out[index]
        is_new = False
        may_wait = seat != state.turn
        if state.phase >= SCORED_PHASE or row[_ALPHA] >= row[_BETA] or row[_NEXT] >= row[_COUNT] + may_wait:
            lead = state.scores[0] - state.scores[1]
            lead = lead if state.phase >= SCORED_PHASE else row[_BETA if seat & 1 else _ALPHA]
            if depth == 0:
                return int(lead)
            depth -= 1
            if states[depth].turn + rows[depth, _WAITED] + 1 & 1:
                rows[depth, _BETA] = min(rows[depth, _BETA], lead)
            else:
                rows[depth, _ALPHA] = max(rows[depth, _ALPHA], lead)
            continue
        states[depth + 1], child = state, rows[depth + 1]
        child[_WAITED], child[_ALPHA], child[_BETA] = 0, row[_ALPHA], row[_BETA]
        if row[_NEXT] == row[_COUNT]:
            child[_WAITED], is_new = row[_WAITED] + 1, True
            row[_NEXT] += 1
        else:
            move, wish = row[_MOVES + row[_NEXT]], row[_WISH]
            is_new = move != TICHU and try_move(states[depth + 1], seat, move, wish) == LEGAL
            row[_WISH] = max(wish + 1, 2) if is_new and wish < 14 and move & 1 else 0
            row[_NEXT] += row[_WISH] == 0
        depth += is_new
    return _GAVE_UP


class PlainSearch:
    def __init__(self) -> None:
        self._states = np.zeros(_DEEPEST, dtype=LAYOUT)
        self._rows = np.zeros((_DEEPEST, _MOVES + _MOST_MOVES), dtype=np.int64)

    def lead(self, position: Position, waited: int, steps: int) -> int | None:
        """What the position's scores will differ by, or None if that takes more steps."""
        self._states[0], self._rows[0, :_COUNT] = pack(position), (waited, -_FAR, _FAR)
        lead = _lead(self._states, self._rows, buffers.moves, steps)
        return None if lead == _GAVE_UP else lead
