"""The deal, the calls and the exchange."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import FULL_HAND, MAH_JONG
from cardproof_engine.tichu.moves import EXCHANGE, GRAND, gift_number
from cardproof_engine.tichu.rules import (
    BAD_EXCHANGE,
    CALL_GRAND,
    CALL_TICHU,
    CHAOS,
    LEGAL,
    NO_CALL_AFTER_FIRST_OUT,
    NO_GRAND,
    NOT_HELD,
    ONE_CALL_A_TEAM,
    WRONG_PHASE,
)
from cardproof_engine.tichu.state import (
    ALL_SEATS,
    EXCHANGE_PHASE,
    GRAND_CALL,
    GRAND_PHASE,
    NO_CALL,
    NOBODY,
    PLAY_PHASE,
    TICHU_CALL,
    State,
)


@kernel
def clear_round(state: State) -> None:
    """Keep the scores and switches, and wait for `deal_card` to fill the hands."""
    for seat in range(4):
        state.hands[seat] = state.tricks[seat] = state.gifts[seat] = state.calls[seat] = 0
    state.unseen = state.table = state.trick = state.out_count = state.ready = state.turn = state.wish = 0
    state.owner = NOBODY
    state.phase = EXCHANGE_PHASE if state.switches & NO_GRAND else GRAND_PHASE


@kernel
def deal_card(state: State, place: int, card: int) -> None:
    state.hands[place // FULL_HAND] |= card
    if place % FULL_HAND >= 8 and not state.switches & NO_GRAND:
        state.unseen |= card


@kernel
def house_forbids(state: State, seat: int, call: int) -> bool:
    if state.switches & ONE_CALL_A_TEAM and state.calls[seat ^ 2] != NO_CALL:
        return True
    if call == GRAND_CALL:
        return state.switches & NO_GRAND != 0
    return state.switches & NO_CALL_AFTER_FIRST_OUT != 0 and state.out_count != 0


@kernel
def judge_grand(state: State, seat: int, move: int) -> int:
    if state.phase != GRAND_PHASE:
        return WRONG_PHASE
    if state.ready >> seat & 1:
        return CALL_GRAND
    if state.switches & CHAOS:
        earlier = (1 << seat) - 1
        shirked = state.ready >> (seat ^ 2) & 1 and state.calls[seat ^ 2] == NO_CALL
        if state.ready & earlier != earlier or (shirked and move != GRAND):
            return CALL_GRAND
    return CALL_GRAND if move == GRAND and house_forbids(state, seat, GRAND_CALL) else LEGAL


@kernel
def decide_grand(state: State, seat: int, move: int) -> None:
    state.calls[seat] = GRAND_CALL if move == GRAND else NO_CALL
    state.ready |= 1 << seat
    if state.ready == ALL_SEATS:
        state.phase = EXCHANGE_PHASE
        state.ready = state.unseen = 0


@kernel
def judge_tichu(state: State, seat: int) -> int:
    if not EXCHANGE_PHASE <= state.phase <= PLAY_PHASE:
        return WRONG_PHASE
    if state.calls[seat] != NO_CALL or popcount(state.hands[seat]) != FULL_HAND:
        return CALL_TICHU
    return CALL_TICHU if house_forbids(state, seat, TICHU_CALL) else LEGAL


@kernel
def judge_exchange(state: State, seat: int, move: int) -> int:
    if state.phase != EXCHANGE_PHASE:
        return WRONG_PHASE
    cards = 1 << gift_number(move, 0) | 1 << gift_number(move, 1) | 1 << gift_number(move, 2)
    if popcount(cards & state.hands[seat]) != 3:
        return NOT_HELD
    return BAD_EXCHANGE if state.ready >> seat & 1 else LEGAL


@kernel
def exchange(state: State, seat: int, move: int) -> None:
    state.gifts[seat] = move - EXCHANGE
    state.ready |= 1 << seat
    if state.ready != ALL_SEATS:
        return
    for giver in range(4):
        for index in range(3):
            card = 1 << gift_number(state.gifts[giver], index)
            state.hands[giver] ^= card
            state.hands[giver + index + 1 & 3] ^= card
    for holder in range(4):
        if state.hands[holder] & MAH_JONG:
            state.turn = holder
    state.phase = PLAY_PHASE
    state.ready = 0
