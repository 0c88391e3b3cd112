"""Judging, making and listing moves of every sort."""

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.tichu.cards import FULL_HAND, of_rank
from cardproof_engine.tichu.legality import judge_pass, judge_play, judge_take
from cardproof_engine.tichu.moves import (
    ACTION_BITS,
    DECLINE,
    EXCHANGE,
    GIVE,
    GRAND,
    PASS,
    SINGLE,
    TAKE,
    TICHU,
)
from cardproof_engine.tichu.opening import decide_grand, exchange, judge_exchange, judge_grand, judge_tichu
from cardproof_engine.tichu.plays import SCRATCH, add_bombs, add_copies, list_covers, list_leads
from cardproof_engine.tichu.rules import BOMB_ON_EMPTY_TABLE, LEGAL, WISH_MAKE, WRONG_PHASE
from cardproof_engine.tichu.state import (
    EXCHANGE_PHASE,
    GRAND_PHASE,
    LAST_GIFT_PHASE,
    NOBODY,
    PLAY_PHASE,
    TICHU_CALL,
    State,
)
from cardproof_engine.tichu.trick import move_turn, play_cards, take_trick
from cardproof_engine.tichu.wish import keeps_wish

_EXCHANGE_BITS = 0x3F3F3F


@kernel
def to_act(state: State) -> int:
    if state.phase < PLAY_PHASE:
        return trailing_zeros(~state.ready)
    return state.turn if state.phase <= LAST_GIFT_PHASE else NOBODY


@kernel
def judge(state: State, seat: int, move: int, wish: int) -> int:
    """Safe for any word: one that encodes no move belongs to no phase."""
    if move >= SINGLE:
        return judge_play(state, seat, move, wish)
    verdict = WRONG_PHASE
    if move == PASS:
        verdict = judge_pass(state, seat)
    elif move == TAKE or move & ~3 == GIVE:
        verdict = judge_take(state, seat, move)
    elif move in (GRAND, DECLINE):
        verdict = judge_grand(state, seat, move)
    elif move == TICHU:
        verdict = judge_tichu(state, seat)
    elif move & ~_EXCHANGE_BITS == EXCHANGE:
        verdict = judge_exchange(state, seat, move)
    return WISH_MAKE if wish and verdict == LEGAL else verdict


@inline_kernel
def make_move(state: State, seat: int, move: int, wish: int) -> None:
    """The move must be legal."""
    action = move & ACTION_BITS
    if move >= SINGLE:
        play_cards(state, seat, move, wish)
    elif action == PASS:
        move_turn(state, seat + 1)
    elif action <= GIVE:
        take_trick(state, seat, seat if action == TAKE else move & 3)
    elif action == TICHU:
        state.calls[seat] = TICHU_CALL
    elif action == EXCHANGE:
        exchange(state, seat, move)
    else:
        decide_grand(state, seat, move)


@kernel
def try_move(state: State, seat: int, move: int, wish: int) -> int:
    verdict = judge(state, seat, move, wish)
    if verdict == LEGAL:
        make_move(state, seat, move, wish)
    return verdict


@kernel
def list_turn(state: State, out: Words) -> int:
    """The plays of the seat on turn, and its pass if it has one."""
    hand, table, wish = state.hands[state.turn], state.table, state.wish
    if table:
        n = list_covers(out, hand, table, state.switches)
        out[n] = PASS
        n += 1
    else:
        n = list_leads(out, hand, state.switches)
    if not wish or not hand & of_rank(wish):
        return n
    playable = 0
    for i in range(n):
        playable |= out[i]
    if not playable & of_rank(wish):
        return n
    kept = 0
    for i in range(n):
        out[kept] = out[i]
        kept += keeps_wish(out[i], table, wish, state.switches)
    return kept


@kernel
def list_bombs_out_of_turn(state: State, seat: int, out: Words) -> int:
    allowed = state.table or state.switches & BOMB_ON_EMPTY_TABLE
    return add_bombs(out, 0, state.hands[seat], state.table) if allowed else 0


@kernel
def list_exchanges(hand: int, out: Words) -> int:
    """For each first card, lays out the other 13 as thirds, then copies them without each second card."""
    n, firsts = 0, hand
    while firsts:
        others = hand ^ firsts & -firsts
        for place in range(FULL_HAND - 1):
            out[SCRATCH + place] = EXCHANGE | trailing_zeros(firsts) | trailing_zeros(others) << 16
            others &= others - 1
        for place in range(FULL_HAND - 1):
            second = out[SCRATCH + place] >> 8 & 63 << 8
            n = add_copies(out, n, SCRATCH, place, second)
            n = add_copies(out, n, SCRATCH + place + 1, FULL_HAND - 2 - place, second)
        firsts &= firsts - 1
    return n


@kernel
def list_moves(state: State, seat: int, out: Words) -> int:
    n = 0
    if state.phase == EXCHANGE_PHASE and not state.ready >> seat & 1:
        n = list_exchanges(state.hands[seat], out)
    elif state.phase == PLAY_PHASE and seat == state.turn and seat != state.owner:
        n = list_turn(state, out)
    elif state.phase == PLAY_PHASE:
        n = list_bombs_out_of_turn(state, seat, out)
    if seat == state.owner:
        for move in (TAKE, GIVE | seat ^ 1, GIVE | seat ^ 3):
            out[n] = move
            n += judge_take(state, seat, move) == LEGAL
    if state.phase == GRAND_PHASE:
        for move in (DECLINE, GRAND):
            out[n] = move
            n += judge_grand(state, seat, move) == LEGAL
    out[n] = TICHU
    return n + (judge_tichu(state, seat) == LEGAL)
