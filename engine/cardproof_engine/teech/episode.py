"""Teech kernels for the RL environment. `cardproof_engine/episodes.py` defines the terms."""

from cardproof_engine.episodes import SPELLING, Chosen, Numbers, clear, goes_on, show_chosen, show_seat
from cardproof_engine.jit import Words, kernel, unchecked
from cardproof_engine.matches import MoveBuffer
from cardproof_engine.teech.cards import PLAIN_BITS, RANKS, size_of
from cardproof_engine.teech.game import HANDS, PLAYED, TABLE, TURN, in_play, list_turn, make_move
from cardproof_engine.teech.moves import KIND_SHIFT, PASS, RANK_SHIFT, TRIPLE_SEQUENCE
from cardproof_engine.teech.plays import MOST_MOVES

buffers = MoveBuffer(MOST_MOVES + SPELLING)

_COMMIT, _PASS = RANKS, RANKS + 1
_LOWEST_RANK = 5


@kernel
def _spell(actions: Words, move: int) -> int:
    if move == PASS:
        actions[0] = _PASS
        return 1
    length = 0
    for rank in range(RANKS):
        for _ in range(move >> 4 * rank & 15):
            actions[length] = rank
            length += 1
    actions[length], actions[length + 1] = _COMMIT, _PASS + (move >> KIND_SHIFT)
    return length + 2


@unchecked
@kernel
def to_ask(state: Words, out_of_turn: bool) -> int:
    return int(state[TURN]) + 1 if in_play(state) else 0


@unchecked
@kernel
def choose(state: Words, seat: int, chosen: Chosen, mask: Numbers, out: Words) -> bool:
    clear(mask)
    actions, fitting, move = out[-SPELLING:], 0, PASS
    for index in range(list_turn(state, out)):
        if goes_on(chosen, actions, _spell(actions, out[index]), mask):
            fitting, move = fitting + 1, out[index]
    is_made = fitting == 1 and len(chosen) > 0 and chosen[len(chosen) - 1] >= _COMMIT
    if is_made:
        make_move(state, move)
    return is_made


@kernel
def _show_counts(seen: Numbers, start: int, cards: int) -> int:
    for rank in range(RANKS):
        seen[start + rank] = cards >> 4 * rank & 15
    return start + RANKS


@unchecked
@kernel
def observe(state: Words, seat: int, chosen: Chosen, seen: Numbers) -> None:
    theirs, table = state[HANDS + (seat ^ 1)], state[TABLE]
    at = _show_counts(seen, 0, state[HANDS + seat]) + 1
    at = _show_counts(seen, at, theirs & ~PLAIN_BITS)
    seen[at] = size_of(theirs & PLAIN_BITS)
    at = _show_counts(seen, _show_counts(seen, at + 1, table), state[PLAYED])
    if table:
        seen[at + (table >> KIND_SHIFT) - 1] = 1
        seen[at + TRIPLE_SEQUENCE] = (table >> RANK_SHIFT & 15) + _LOWEST_RANK
    at += TRIPLE_SEQUENCE + 1
    show_seat(seen, at, state[TURN], seat, 2)
    show_chosen(seen, at + 2, chosen)
