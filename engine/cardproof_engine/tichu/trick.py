"""Making a play, a pass or a take that is known to be legal."""

from cardproof_engine.jit import inline_kernel, kernel
from cardproof_engine.tichu.cards import DECK, DOG, DRAGON, of_rank
from cardproof_engine.tichu.moves import GIVE
from cardproof_engine.tichu.rules import DRAGON_TO_ACTIVE, LAST_DRAGON_KEPT
from cardproof_engine.tichu.scoring import score_round
from cardproof_engine.tichu.state import LAST_GIFT_PHASE, NOBODY, State


@kernel
def move_turn(state: State, seat: int) -> None:
    """Give the turn to the first from `seat` on who holds cards or owns the table."""
    for _ in range(3):
        if state.hands[seat & 3] or seat & 3 == state.owner:
            break
        seat += 1
    state.turn = seat & 3


@kernel
def sweep(state: State, seat: int) -> None:
    state.tricks[seat] |= state.trick
    state.trick = state.table = 0
    state.owner = NOBODY


@inline_kernel
def play_cards(state: State, seat: int, play: int, wish: int) -> None:
    state.hands[seat] &= ~play
    state.trick |= play & DECK
    state.table = play
    state.owner = seat
    if wish or (state.wish and play & of_rank(state.wish)):
        state.wish = wish
    if not state.hands[seat]:
        state.out[state.out_count] = seat
        state.out_count += 1
        if state.out_count == 3 and play & DRAGON and not state.switches & LAST_DRAGON_KEPT:
            state.phase = LAST_GIFT_PHASE
            state.turn = seat
            return
        if state.out_count == 3 or not state.hands[seat ^ 2]:
            sweep(state, seat)
            score_round(state)
            return
    if play & DOG:
        sweep(state, seat)
        seat += 1
    move_turn(state, seat + 1)


@inline_kernel
def gift_to(state: State, opponent: int) -> int:
    """The gift of the Dragon's trick to this opponent, or to the other if this one may not have it."""
    if state.switches & DRAGON_TO_ACTIVE and not state.hands[opponent]:
        return GIVE | opponent ^ 2
    return GIVE | opponent


@kernel
def take_trick(state: State, seat: int, receiver: int) -> None:
    sweep(state, receiver)
    if state.phase == LAST_GIFT_PHASE:
        score_round(state)
    else:
        move_turn(state, seat)
