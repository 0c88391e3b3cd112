"""A fast path for random play, while nobody holds a bomb or the wished rank: nineteen moves in twenty.

It makes the same draws as `playout.py`. But whether a seat plays or passes is unpredictable, so both use the
same branch-free arithmetic, and there is only one branch misprediction per trick.
"""

import numpy as np

from cardproof_engine.bits import nth_bit, popcount, trailing_zeros
from cardproof_engine.chance import below
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.tichu.cards import DECK, DRAGON, PHOENIX, above, of_rank
from cardproof_engine.tichu.moves import PAIR, PASS, RANK_SHIFT, SINGLE, TAKE, rank_of
from cardproof_engine.tichu.random_move import LATE, draw_cover, draw_lead, draw_take, draw_wish, note
from cardproof_engine.tichu.state import PLAY_PHASE, State
from cardproof_engine.tichu.trick import move_turn, play_cards, sweep

# By a single's bit, with the Phoenix and the Dragon moved up by LATE: the bits that can still cover.
_LATE_BITS = (PHOENIX | DRAGON) << LATE
_STILL_COVER = np.array([above(bit // 4 + 1) | _LATE_BITS for bit in range(56)] + [-1, -1, -1, 0] + [-1] * 5)


@inline_kernel
def is_quiet(state: State) -> bool:
    held = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    return state.phase == PLAY_PHASE and not (state.wish and held & of_rank(state.wish))


@inline_kernel
def _seats_in(state: State) -> int:
    """A bit for each seat that holds cards or owns the table, doubled so that a shift acts as a rotation."""
    seats = 1 << state.owner
    for seat in range(4):
        seats |= (state.hands[seat] != 0) << seat
    return seats * 0x11


@inline_kernel
def _next_seat(seats: int, seat: int) -> int:
    return seat + 1 + trailing_zeros(seats >> seat + 1) & 3


@inline_kernel
def _single(card: int, covering: int) -> int:
    """The play of a card, from what can still cover it."""
    return SINGLE | min(trailing_zeros(covering) >> 2, 15) << RANK_SHIFT | card


@inline_kernel
def _follow_single(state: State, rng: Words, trace: Words, steps: int) -> int:
    turn, owner, top, seats = int(state.turn), int(state.owner), state.table & DECK, _seats_in(state)
    covering = 0 if top == DRAGON else above(rank_of(state.table)) | _LATE_BITS
    trick = state.trick
    while turn != owner:
        hand = state.hands[turn & 3]
        if hand:
            options = (hand | hand << LATE) & covering
            bit = nth_bit(options, below(rng, popcount(options) + 1))
            covering &= _STILL_COVER[np.uint64(trailing_zeros(bit))]
            card = (bit | bit >> LATE) & DECK
            if len(trace):
                note(trace, steps, turn, _single(card, covering) if card else PASS, 0)
            steps += 1
            if card == hand:
                state.trick = trick
                play_cards(state, turn, _single(card, covering), 0)
                return steps
            state.hands[turn & 3], trick, plays = hand ^ card, trick | card, -bit >> 63
            top, owner = top & ~plays | card, owner ^ (owner ^ turn) & plays
        turn = _next_seat(seats, turn)
    state.turn, state.owner, state.table, state.trick = turn, owner, _single(top, covering), trick
    return steps


@kernel
def _follow_other(state: State, rng: Words, out: Words, trace: Words, steps: int) -> int:
    turn, owner, table, seats = int(state.turn), int(state.owner), state.table, _seats_in(state)
    while turn != owner:
        hand = state.hands[turn & 3]
        if hand:
            move = draw_cover(hand, table, state.switches, rng, out)
            note(trace, steps, turn, move, 0)
            steps += 1
            if not hand & ~move:
                play_cards(state, turn, move, 0)
                return steps
            state.hands[turn & 3], plays = hand & ~move, -move >> 63
            state.trick |= move & DECK
            table, owner = table & ~plays | move, owner ^ (owner ^ turn) & plays
        turn = _next_seat(seats, turn)
    state.turn, state.owner, state.table = turn, owner, table
    return steps


@kernel
def play_quietly(state: State, rng: Words, out: Words, trace: Words, steps: int) -> int:
    """Play on while `is_quiet`, and return the number of moves so far. Nobody may hold a bomb."""
    while is_quiet(state):
        if state.table:
            if state.table < PAIR:
                steps = _follow_single(state, rng, trace, steps)
            else:
                steps = _follow_other(state, rng, out, trace, steps)
            if state.turn != state.owner or state.phase != PLAY_PHASE:  # a seat went out
                continue
            seat, move = state.turn, draw_take(state, rng)
            note(trace, steps, seat, move, 0)
            steps += 1
            sweep(state, seat & 3 if move == TAKE else move & 3)
            move_turn(state, seat)
        move = draw_lead(state.hands[state.turn & 3], state.switches, rng, out)
        wish = draw_wish(move, state.switches, rng)
        note(trace, steps, state.turn, move, wish)
        steps += 1
        play_cards(state, state.turn & 3, move, wish)
    return steps
