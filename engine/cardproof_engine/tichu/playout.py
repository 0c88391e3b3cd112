"""Random play inside compiled code.

Plays, passes, gifts, wishes and exchanges are uniform, and nobody calls unless Tichu Chaos forces it.
Before each move of a trick the other seats are asked in order, and one that can bomb does so half the time.
"""

import numpy as np

from cardproof_engine.bits import nth_bit, popcount, trailing_zeros
from cardproof_engine.chance import below, shuffle_draws
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.tichu.cards import FULL_HAND
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.game import list_bombs_out_of_turn, make_move, to_act
from cardproof_engine.tichu.moves import DECLINE, EXCHANGE, GRAND
from cardproof_engine.tichu.opening import clear_round, deal_card, judge_grand
from cardproof_engine.tichu.quiet_play import is_quiet, play_quietly
from cardproof_engine.tichu.random_move import (
    draw_take,
    draw_turn,
    draw_wish,
    note,
)
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import GRAND_PHASE, LAST_GIFT_PHASE, PLAY_PHASE, State

TRACE_SIZE = 3 * 300  # seat, move and wish, for more moves than a round can have


@kernel
def deal_at_random(state: State, rng: Words, out: Words) -> None:
    """Leaves the cards in `out[:56]`, in the order dealt."""
    shuffle_draws(rng, out, 56)
    for place in range(56):
        other = np.uint64(out[place])
        out[place] = out[other]
        out[other] = 1 << place
    clear_round(state)
    for first in range(0, 56, FULL_HAND):
        eight = six = 0
        for place in range(8):
            eight |= out[first + place]
        for place in range(8, FULL_HAND):
            six |= out[first + place]
        deal_card(state, first, eight)
        deal_card(state, first + 8, six)


@inline_kernel
def opening_move(state: State, seat: int, rng: Words) -> int:
    if state.phase == GRAND_PHASE:
        return DECLINE if judge_grand(state, seat, DECLINE) == LEGAL else GRAND
    hand, move = state.hands[seat], EXCHANGE
    for index in range(3):
        card = nth_bit(hand, below(rng, popcount(hand)))
        hand ^= card
        move |= trailing_zeros(card) << 8 * index
    return move


@inline_kernel
def turn_move(state: State, rng: Words, out: Words) -> int:
    return draw_take(state, rng) if state.turn == state.owner else draw_turn(state, rng, out)


@kernel
def interruption(state: State, bombers: int, rng: Words, out: Words) -> tuple[int, int]:
    """A seat and its bomb out of turn, or no bomb. A seat that is to take the trick is asked last."""
    for steps in range(1, 5 if state.turn == state.owner else 4):
        seat = state.turn + steps & 3
        if bombers >> seat & 1:
            count = list_bombs_out_of_turn(state, seat, out)
            if count and below(rng, 2):
                return seat, out[below(rng, count)]
    return 0, 0


@kernel
def play_out(state: State, rng: Words, out: Words, trace: Words) -> int:
    """Finish the round and return the number of moves. As many as fit are written to `trace`."""
    steps = 0
    while state.phase < PLAY_PHASE:
        seat = to_act(state)
        move = opening_move(state, seat, rng)
        note(trace, steps, seat, move, 0)
        make_move(state, seat, move, 0)
        steps += 1

    bombers = 0
    for seat in range(4):
        bombers |= has_bomb(state.hands[seat]) << seat
    while state.phase <= LAST_GIFT_PHASE:
        if not bombers and is_quiet(state):
            steps = play_quietly(state, rng, out, trace, steps)
            continue
        seat = move = wish = 0
        if bombers and state.phase == PLAY_PHASE:
            seat, move = interruption(state, bombers, rng, out)
        if not move:
            seat, move = state.turn, turn_move(state, rng, out)
            wish = draw_wish(move, state.switches, rng)
        note(trace, steps, seat, move, wish)
        make_move(state, seat, move, wish)
        steps += 1
        if bombers >> seat & 1 and not has_bomb(state.hands[seat]):
            bombers ^= 1 << seat
    return steps
