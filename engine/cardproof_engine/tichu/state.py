"""A game's whole state, as one flat record that kernels change in place."""

from typing import Annotated, Protocol

import numba
import numpy as np

from cardproof_engine.jit import record_view

GRAND_PHASE, EXCHANGE_PHASE, PLAY_PHASE, LAST_GIFT_PHASE, SCORED_PHASE, OVER_PHASE = range(6)
PHASE_NAMES = ("grand", "exchange", "play", "last-gift", "scored", "over")

NO_CALL, TICHU_CALL, GRAND_CALL = range(3)  # each is its stake in hundreds
ALL_SEATS = 15
NOBODY = -1

LAYOUT = np.dtype(
    [
        ("hands", np.int64, 4),
        ("tricks", np.int64, 4),
        ("unseen", np.int64),
        ("table", np.int64),
        ("trick", np.int64),
        ("scores", np.int32, 2),
        ("gifts", np.int32, 4),
        ("calls", np.int8, 4),
        ("out", np.int8, 3),
        ("out_count", np.int8),
        ("phase", np.int8),
        ("ready", np.int8),
        ("turn", np.int8),
        ("owner", np.int8),
        ("wish", np.int8),
        ("switches", np.int64),
    ],
    align=True,
)


class Fields(Protocol):
    hands: list[int]  # all 14 cards from the deal on
    tricks: list[int]
    unseen: int  # the cards of `hands` that come after the Grand Tichu decisions
    table: int  # the play to cover, or 0
    trick: int  # every card of the open trick
    scores: list[int]
    gifts: list[int]  # each seat's exchange, less its action bits; 0 until it has given
    calls: list[int]
    out: list[int]
    out_count: int
    phase: int
    ready: int  # a bit for each seat that has decided on Grand Tichu, or given
    turn: int
    owner: int  # who made the play on the table, or NOBODY
    wish: int  # 0 for none
    switches: int


State = Annotated[Fields, numba.from_dtype(LAYOUT)]

STATE_WORDS = LAYOUT.itemsize // 8
state_in = record_view(LAYOUT, 0)
