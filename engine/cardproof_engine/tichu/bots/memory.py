"""The public history of a round that its state no longer shows.

A row of `ROW_SIZE` words is a state followed by this memory.
"""

from typing import Annotated, Protocol

import numba
import numpy as np

from cardproof_engine.jit import Words, inline_kernel, kernel, record_view
from cardproof_engine.tichu.cards import DECK, MAH_JONG, of_rank
from cardproof_engine.tichu.game import make_move
from cardproof_engine.tichu.moves import PASS, SINGLE
from cardproof_engine.tichu.state import EXCHANGE_PHASE, STATE_WORDS, State
from cardproof_engine.tichu.wish import can_grant, keeps_wish

_MEMORY_LAYOUT = np.dtype(
    [
        *((name, np.int16) for name in ("count", "wished", "void", "shown")),
        ("seats", np.int8, 56),
        ("plays", np.int64, 56),
    ],
    align=True,
)
DENIED = 4  # times a seat's bit, in `seats`


class Fields(Protocol):
    count: int  # of plays
    wished: int  # the rank of the wish, which stays here once it is granted
    void: int  # a bit for each seat that has shown that it holds no card of that rank
    shown: int  # the Mah Jong, if the first lead has shown who holds it
    seats: list[int]  # who made each play, and the seats that could not grant the wish on it
    plays: list[int]


Memory = Annotated[Fields, numba.from_dtype(_MEMORY_LAYOUT)]

ROW_SIZE = STATE_WORDS + _MEMORY_LAYOUT.itemsize // 8
memory_in = record_view(_MEMORY_LAYOUT, STATE_WORDS)


def upgraded(rows: Words) -> Words:
    """Converts pickled rows to the current layout. The first release had a switches byte before `phase`."""
    if rows.shape[-1] == ROW_SIZE:
        return rows
    small_fields = rows[..., STATE_WORDS - 2]
    rows = np.insert(rows, STATE_WORDS - 1, small_fields & 255, axis=-1)
    rows[..., STATE_WORDS - 2] = small_fields >> 8
    return rows


@kernel
def start_memory(state: State, memory: Memory) -> None:
    """For a state whose past is unknown."""
    held = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    leads_first = held == DECK and state.hands[state.turn] & MAH_JONG != 0
    memory.shown = MAH_JONG if state.phase <= EXCHANGE_PHASE or leads_first else 0
    memory.wished = memory.void = 0
    memory.plays[0], memory.seats[0] = state.table, state.owner & 3
    memory.count = state.table != 0


@inline_kernel
def _remember(
    memory: Memory, seat: int, move: int, wish: int, binding: int, table: int, switches: int
) -> None:
    if binding and (move >= SINGLE or move == PASS) and not keeps_wish(move, table, binding, switches):
        memory.wished, cards = binding, of_rank(binding)
        if can_grant(cards & -cards, table, binding):  # any one card would have done
            memory.void |= 1 << seat
        else:
            memory.seats[memory.count - 1] |= DENIED << seat
    if wish:  # a typed position can have a wish before the Mah Jong's
        memory.wished = memory.void = 0
        for index in range(memory.count):
            memory.seats[index] &= 3
    if move >= SINGLE:
        memory.plays[memory.count], memory.seats[memory.count] = move, seat
        memory.count += 1


@kernel
def note_move(row: Words, seat: int, move: int, wish: int, binding: int, table: int, switches: int) -> None:
    """Leaves the row's state alone. `binding` is the wish that stood, if the move was the seat's turn."""
    _remember(memory_in(row), seat, move, wish, binding, table, switches)


@kernel
def make_and_remember(state: State, memory: Memory, seat: int, move: int, wish: int) -> None:
    """The move must be legal."""
    binding = state.wish if seat == state.turn != state.owner else 0
    _remember(memory, seat, move, wish, binding, state.table, state.switches)
    make_move(state, seat, move, wish)


@kernel
def cards_played(memory: Memory, seat: int) -> int:
    cards = 0
    for index in range(memory.count):
        cards |= memory.plays[index] if memory.seats[index] & 3 == seat else 0
    return cards & DECK


@kernel
def fits_denials(memory: Memory, seat: int, hand: int) -> bool:
    """Could a seat that now holds this hand have left the wish ungranted each time that it did?"""
    for index in range(memory.count - 1, -1, -1):
        if memory.seats[index] & DENIED << seat and can_grant(hand, memory.plays[index], memory.wished):
            return False
        if memory.seats[index] & 3 == seat:
            hand |= memory.plays[index] & DECK
    return True
