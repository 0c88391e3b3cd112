"""The moves of a seat in the play phase, by trying every subset of its hand."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import Rows, Words, kernel
from cardproof_engine.oracle.list_comparison import drop_repeats
from cardproof_engine.tichu.cards import DECK, DRAGON, FULL_HAND, PHOENIX, SUITED
from cardproof_engine.tichu.combinations import covers, readings
from cardproof_engine.tichu.moves import BOMB, GIVE, PASS, SINGLE, TAKE, TICHU
from cardproof_engine.tichu.rules import (
    BOMB_ON_EMPTY_TABLE,
    DRAGON_TO_ACTIVE,
    WISH_BINDS_BOMBS,
    WISH_FREES_BOMB_LEAD,
)
from cardproof_engine.tichu.state import State, state_in


@kernel
def every_lead(hand: int, switches: int, out: Words) -> int:
    count, cards = 0, hand
    while cards:
        for play in readings(cards, 0, switches):
            out[count] = play
            count += play != 0
        cards = cards - 1 & hand
    return count


@kernel
def _bind_to_wish(state: State, moves: Words) -> int:
    """Keep the moves that the wish allows on turn, and return their number."""
    wished, playable, kept = 15 << 4 * (state.wish - 1), 0, 0
    for move in moves:
        playable |= move
    if not playable & wished:
        return len(moves)
    may_bomb = (
        state.switches & WISH_BINDS_BOMBS == 0 if state.table else state.switches & WISH_FREES_BOMB_LEAD != 0
    )
    for move in moves:
        moves[kept] = move
        kept += move & wished != 0 or (may_bomb and move >= BOMB)
    return kept


@kernel
def _moves(state: State, seat: int, leads: Words, out: Words) -> int:
    table, count = state.table, 0
    is_on_turn = seat == state.turn and seat != state.owner
    may_bomb = table != 0 or state.switches & BOMB_ON_EMPTY_TABLE != 0
    for lead in leads:
        play = readings(PHOENIX, table, state.switches)[0] if lead & DECK == PHOENIX else lead
        if (is_on_turn or (may_bomb and play >= BOMB)) and (not table or covers(play, table)):
            out[count] = play
            count += 1
    if is_on_turn and table:
        out[count] = PASS
        count += 1
    if is_on_turn and state.wish:
        count = _bind_to_wish(state, out[:count])
    if seat == state.turn == state.owner:
        out[count] = TAKE
        count += table & DRAGON == 0
        for opponent in ((seat + 1) % 4, (seat + 3) % 4):
            may_get = state.hands[opponent] != 0 or state.switches & DRAGON_TO_ACTIVE == 0
            out[count] = GIVE | opponent
            count += may_get and table & DRAGON != 0
    out[count] = TICHU
    return count + (popcount(state.hands[seat]) == FULL_HAND and not state.calls[seat])


@kernel
def expect(states: Rows, seat: int, leads: Words, out: Words, starts: Words) -> None:
    """The seat's moves in each state, concatenated. In every state it holds the hand with these leads."""
    for index in range(len(states)):
        start = starts[index]
        starts[index + 1] = start + _moves(state_in(states[index]), seat, leads, out[start:])


@kernel
def _in_lowest_suits(play: int, alike: int) -> int:
    """The play with its cards among `alike` swapped for the lowest such cards of their ranks."""
    left, play = play & alike, play & ~alike
    while left:
        spare = alike & ~play & 15 << (popcount((left & -left) - 1) & ~3)
        play |= spare & -spare
        left &= left - 1
    return play


@kernel
def merge(hand: int, leads: Words, moves: Words, starts: Words, slots: Words) -> None:
    """Reduces each list in place to one play of each equivalence class, as merging suits should."""
    alike = hand & SUITED
    for lead in leads:
        if lead >= BOMB and popcount(lead & DECK) > 4:
            alike &= ~lead
    start = 0
    for index in range(len(starts) - 1):
        kept, count = moves[starts[index] :], starts[index + 1] - start
        for place in range(count):
            move = moves[start + place]
            kept[place] = _in_lowest_suits(move, alike) if move >= SINGLE else move
        start += count
        starts[index + 1] = starts[index] + drop_repeats(kept[:count], slots)
