"""Two flat records: a game's switches and pile order, which a search shares, and its state, which it copies.

Card number 4 * r + s has rank r (0 for the Two, 12 for the Ace) and suit s. A set of cards is a mask.
"""

from typing import Annotated, Protocol

import numba
import numpy as np

from cardproof_engine.jit import record_view

CARD_NAMES = tuple(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")
FIRST_SUIT = (1 << 52) // 15
ACE = 12
NONE = -1
MOST_LINES = 8

# Each switch's settings, in the order of their numbers.
SETTINGS = {
    "refill": ("start", "end"),
    "strengthen": (
        "round",
        "round-if-attacked",
        "turn-end-clockwise",
        "turn-end-shortest",
        "turn-start-shortest",
    ),
    "guard": ("round", "fresh", "standing", "until-revealer"),
    "two_card_attack": ("none", "surround", "sum", "sum-same-suit", "same-suit"),
    "discard": ("none", "if-no-attack", "up-to-two"),
    "duplicates": ("keep", "redraw", "gap"),
}
AT_START, AT_END = range(2)
EACH_ROUND, IF_ATTACKED, CLOCKWISE, END_SHORTEST, START_SHORTEST = range(5)
FOR_THE_ROUND, FRESH, STANDING, UNTIL_REVEALER = range(4)
PAIRS_ONLY, SURROUND, SUM, SUM_SAME_SUIT, SAME_SUIT = range(5)
NEVER, IF_NO_ATTACK, UP_TO_TWO = range(3)
KEEP, REDRAW, GAP = range(3)

# A chore is a task plus a line.
TASK_NAMES = (
    "set-up",
    "refill",
    "lay",
    "turn-guard",
    "pick-line",
    "face-guard",
    "drop-guard",
    "end-turn",
    "next-turn",
)
SET_UP, REFILL, LAY, TURN_GUARD, PICK_LINE, FACE_GUARD, DROP_GUARD, END_TURN, NEXT_TURN = range(0, 72, 8)
MOST_CHORES = 16

SWITCH_NAMES = (
    "players",
    "hand_size",
    "lines",
    "line_length",
    "ranks",
    "assault_ends_turn",
    "rotate_start",
    *SETTINGS,
)
GAME_LAYOUT = np.dtype([*((name, np.int64) for name in SWITCH_NAMES), ("order", np.int8, 56)])

FLAG_NAMES = ("guard", "turn", "winner", "starter", "next_line", "revealer", "attacked", "head_fell")
STATE_LAYOUT = np.dtype(
    [
        ("hands", np.int64, 4),
        ("pile", np.int64),
        ("discards", np.int64),
        ("beneath", np.int8, 52),
        ("heads", np.int8, MOST_LINES),
        ("lengths", np.int8, MOST_LINES),
        ("chores", np.int8, MOST_CHORES),
        *((name, np.int8) for name in ("chore_count", "drawn", "unordered", *FLAG_NAMES)),
    ],
    align=True,
)


class GameFields(Protocol):
    players: int
    hand_size: int
    lines: int
    line_length: int
    ranks: int
    assault_ends_turn: int
    rotate_start: int
    refill: int
    strengthen: int
    guard: int
    two_card_attack: int
    discard: int
    duplicates: int
    order: list[int]  # the pile as it was last shuffled, from the top


class StateFields(Protocol):
    hands: list[int]
    pile: int
    discards: int
    beneath: list[int]  # a line is a linked list: for each of its cards, the one under it
    heads: list[int]
    lengths: list[int]
    chores: list[int]  # a stack, with the next one last
    chore_count: int
    drawn: int  # how much of `order` is used up
    unordered: int  # set by a search, which then chooses each card drawn
    guard: int
    turn: int
    winner: int
    starter: int
    next_line: int
    revealer: int
    attacked: int
    head_fell: int


Game = Annotated[GameFields, numba.from_dtype(GAME_LAYOUT)]
State = Annotated[StateFields, numba.from_dtype(STATE_LAYOUT)]

# A match keeps the two in one array, the game first.
GAME_WORDS = GAME_LAYOUT.itemsize // 8
game_in, state_in = record_view(GAME_LAYOUT, 0), record_view(STATE_LAYOUT, GAME_WORDS)
