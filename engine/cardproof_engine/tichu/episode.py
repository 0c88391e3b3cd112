"""Tichu kernels for the RL environment. `cardproof_engine/episodes.py` defines the terms."""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.episodes import (
    SPELLING,
    Chosen,
    Numbers,
    clear,
    goes_on,
    show_bits,
    show_chosen,
    show_seat,
    spell_bits,
)
from cardproof_engine.jit import Words, inline_kernel, kernel, unchecked
from cardproof_engine.matches import MoveBuffer
from cardproof_engine.tichu.cards import DECK, DOG, DRAGON, MAH_JONG, PHOENIX, SUITED
from cardproof_engine.tichu.combinations import phoenix_halves
from cardproof_engine.tichu.game import list_moves, make_move, to_act
from cardproof_engine.tichu.legality import KIND_NAMES, brings_wish, named_kind
from cardproof_engine.tichu.moves import (
    BOMB,
    EXCHANGE,
    GIVE,
    PAIR,
    SINGLE,
    TAKE,
    gift_number,
    rank_of,
)
from cardproof_engine.tichu.opening import judge_tichu
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.rules import BOMB_ON_EMPTY_TABLE, LEGAL
from cardproof_engine.tichu.state import GRAND_PHASE, PHASE_NAMES, PLAY_PHASE, State, state_in

buffers = MoveBuffer(BUFFER_SIZE + SPELLING)

_CARDS, _KINDS, _PHASES, _WISHES = 56, len(KIND_NAMES), len(PHASE_NAMES), 13
_COMMIT, _WAIT, _PASS, _TAKE, _GIVE_NEXT, _GIVE_PREVIOUS = range(_CARDS, _CARDS + 6)
_AS_BOMB = _GIVE_PREVIOUS + 4  # after grand, decline and tichu
_AS_NO_BOMB = _AS_BOMB + 1  # the Phoenix's ranks follow, from 1
_NO_WISH = _AS_NO_BOMB + 15  # the wishes follow, from 2
_SMALLEST_BOMB = 4


@kernel
def _lowest_first(cards: int) -> int:
    """The same cards with the Dog in bit 0, and the Dragon and the Phoenix last."""
    low = (cards & DOG) >> 1 | (cards & MAH_JONG) << 1
    return low | (cards & SUITED) >> 2 | (cards & DRAGON) << 51 | (cards & PHOENIX) << 53


@kernel
def _gift(exchange: int, index: int) -> int:
    return trailing_zeros(_lowest_first(1 << gift_number(exchange, index)))


@inline_kernel
def _spell(actions: Words, seat: int, move: int, wish: int) -> int:
    if move >= SINGLE:
        length = spell_bits(actions, 0, _lowest_first(move))
        actions[length], actions[length + 1] = _COMMIT, _AS_BOMB if move >= BOMB else _AS_NO_BOMB
        length += 2
        if move >= PAIR and move & PHOENIX:
            actions[length] = _AS_NO_BOMB + phoenix_halves(move) // 2
            length += 1
        actions[length] = _NO_WISH + max(0, wish - 1)
        return length + 1
    if move >= EXCHANGE:
        for index in range(3):
            actions[index] = _gift(move, index)
        actions[3] = _COMMIT
        return 4
    if move & ~3 == GIVE:
        actions[0] = _GIVE_NEXT if move & 3 == seat + 1 & 3 else _GIVE_PREVIOUS
    else:
        actions[0] = _PASS + rank_of(move) + (move > TAKE)
    return 1


@unchecked
@kernel
def to_ask(words: Words, out_of_turn: bool) -> int:
    """Every seat with enough cards for a bomb is asked, so the order leaks nothing."""
    state = state_in(words)
    seats = to_act(state) + 1
    if out_of_turn and state.phase == PLAY_PHASE:
        bombs_are_open = state.table or state.switches & BOMB_ON_EMPTY_TABLE
        for steps in range(3, 0, -1):
            seat = state.turn + steps & 3
            may_bomb = bombs_are_open and popcount(state.hands[seat]) >= _SMALLEST_BOMB
            if may_bomb or judge_tichu(state, seat) == LEGAL:
                seats = seats << 3 | seat + 1
    return seats


@unchecked
@kernel
def choose(words: Words, seat: int, chosen: Chosen, mask: Numbers, out: Words) -> bool:
    clear(mask)
    state, actions = state_in(words), out[-SPELLING:]
    fitting = move = wish = 0
    for index in range(list_moves(state, seat, out)):
        listed = out[index]
        for form in range(1 + _WISHES * (listed >= SINGLE and brings_wish(listed, state.switches))):
            wished = form + (form != 0)
            if goes_on(chosen, actions, _spell(actions, seat, listed, wished), mask):
                fitting, move, wish = fitting + 1, listed, wished
    is_made = fitting == 1 and len(chosen) > 0 and chosen[len(chosen) - 1] >= _COMMIT
    if is_made:
        make_move(state, seat, move, wish)
    return is_made


@kernel
def _show_cards(state: State, seat: int, seen: Numbers) -> int:
    gifts, table = state.gifts, state.table & DECK
    all_have_given = gifts[0] != 0 and gifts[1] != 0 and gifts[2] != 0 and gifts[3] != 0
    at = 0
    for steps in range(4):
        known = hand = state.hands[seat + steps & 3] & ~state.unseen
        if steps:
            known &= all_have_given << gift_number(gifts[seat], steps - 1)
        show_bits(seen, at, _lowest_first(known))
        seen[at + _CARDS] = popcount(hand ^ known)
        at += _CARDS + 1
    for pile in (table, state.trick & ~table):
        show_bits(seen, at, _lowest_first(pile))
        at += _CARDS
    for steps in range(4):
        show_bits(seen, at, _lowest_first(state.tricks[seat + steps & 3]))
        at += _CARDS
    for index in range(3):
        if gifts[seat]:
            seen[at + _gift(gifts[seat], index)] = index + 1
        if all_have_given:
            seen[at + _CARDS + _gift(gifts[seat + index + 1 & 3], 2 - index)] = index + 1
    return at + 2 * _CARDS


@unchecked
@kernel
def observe(words: Words, seat: int, chosen: Chosen, seen: Numbers) -> None:
    state = state_in(words)
    at, table = _show_cards(state, seat, seen), state.table
    if table:
        seen[at + named_kind(table)] = 1
        seen[at + _KINDS] = 2 * rank_of(table) + (table & DECK == PHOENIX)
    at += _KINDS + 1
    show_seat(seen, at, state.owner, seat, 4)
    show_seat(seen, at + 4, state.turn, seat, 4)
    seen[at + 8 + state.phase] = 1
    at += 8 + _PHASES
    if state.wish:
        seen[at + state.wish - 2] = 1
    at += _WISHES
    for steps in range(4):
        other = seat + steps & 3
        is_undecided = state.phase == GRAND_PHASE and not state.ready >> other & 1
        seen[at + 4 * steps + (0 if is_undecided else 1 + state.calls[other])] = 1
        seen[at + 16 + steps] = state.gifts[other] != 0
    at += 20
    for place in range(state.out_count):
        seen[at + (state.out[place] - seat & 3)] = place + 1
    show_chosen(seen, at + 4, chosen)
