"""Checks random play's counts and draws against move lists that are known to be right."""

from cardproof_engine.bits import popcount
from cardproof_engine.chance import below
from cardproof_engine.jit import Rows, Words, kernel
from cardproof_engine.oracle.list_comparison import NONE_WRONG
from cardproof_engine.tichu.bots.rows import copy_state, random_move
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.lead_count import count_groups, count_stairs, count_straights
from cardproof_engine.tichu.moves import TICHU
from cardproof_engine.tichu.playout import play_out
from cardproof_engine.tichu.state import state_in
from cardproof_engine.tichu.wish import can_grant

_MOST_DRAWS = 16


@kernel
def is_counted(hand: int, switches: int, leads: int) -> bool:
    """Whether random play counts this many leads. It does not count them for a hand with a bomb."""
    if has_bomb(hand):
        return True
    return leads == popcount(hand) + count_groups(hand) + count_stairs(hand) + count_straights(hand, switches)


@kernel
def first_misdrawn(states: Rows, seat: int, moves: Words, starts: Words, rng: Words, out: Words) -> int:
    """The first state with the seat on turn where a draw is not what its number picks from the list."""
    for index in range(len(states)):
        state, start = state_in(states[index]), starts[index]
        if seat != state.turn or seat == state.owner:
            continue
        count = starts[index + 1] - start - (moves[starts[index + 1] - 1] == TICHU)
        for _ in range(min(count, _MOST_DRAWS)):
            seed = rng[0]
            drawn = random_move(states[index], rng, out)
            rng[0] = seed
            if drawn != moves[start + below(rng, count)]:
                return index
    return NONE_WRONG


@kernel
def trace_playouts(start: Words, spare: Words, rng: Words, out: Words, traces: Words, width: int) -> None:
    """Fills a buffer with the traces of consecutive playouts, all from one start."""
    for first in range(0, len(traces), width):
        copy_state(spare, start)
        play_out(state_in(spare), rng, out, traces[first : first + width])


@kernel
def mark_granting(hands: Words, table: int, wish: int, marks: Words) -> None:
    for index in range(len(hands)):
        marks[index] |= can_grant(hands[index], table, wish)
