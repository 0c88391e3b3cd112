"""Tichu's kernels, for your own Numba code. Moves are integers: read them with `cards_of` and the like."""

import numpy as np
from numpy.typing import NDArray

from cardproof.tools.board.arguments import seed_or_chance
from cardproof_engine.chance import generator
from cardproof_engine.tichu.bots.rows import (
    call,
    cards_of,
    copy_state,
    deal,
    finish,
    hand,
    is_bomb,
    kind_of,
    leads,
    legal_moves,
    played,
    push,
    random_move,
    rank_of,
    redeal,
    score,
    size_of,
    table,
    to_act,
    tricks,
    wish,
)
from cardproof_engine.tichu.cards import CARD_NAMES as CARDS
from cardproof_engine.tichu.cards import points
from cardproof_engine.tichu.legality import KIND_NAMES as KINDS
from cardproof_engine.tichu.moves import DECLINE, GRAND, PASS, TAKE, TICHU
from cardproof_engine.tichu.plays import BUFFER_SIZE

__all__ = [
    "CARDS", "DECLINE", "GRAND", "KINDS", "PASS", "TAKE", "TICHU", "call", "cards_of", "copy_state", "deal",
    "finish", "hand", "is_bomb", "kind_of", "leads", "legal_moves", "new_buffer", "new_generator", "played",
    "points", "push", "random_move", "rank_of", "redeal", "score", "size_of", "table", "to_act", "tricks",
    "wish",
]  # fmt: skip


def new_buffer() -> NDArray[np.int64]:
    """A buffer for any move list, also used as scratch space by the kernels. Each thread needs its own."""
    return np.zeros(BUFFER_SIZE, dtype=np.int64)


def new_generator(seed: int | None = None) -> NDArray[np.int64]:
    return generator(seed_or_chance(seed))
