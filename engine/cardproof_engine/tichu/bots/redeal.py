"""Redeals the cards that a seat cannot see, uniformly over the deals that fit everything it knows."""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.chance import below, some_bits
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tichu.bots.memory import Memory, cards_played, fits_denials
from cardproof_engine.tichu.cards import DECK, of_rank
from cardproof_engine.tichu.moves import EXCHANGE, gift_number
from cardproof_engine.tichu.playout import opening_move
from cardproof_engine.tichu.state import EXCHANGE_PHASE, GRAND_PHASE, PLAY_PHASE, SCORED_PHASE, State

_MOST_TRIES = 10_000_000  # the true deal fits, so only a damaged row can use them up


@kernel
def gift_cards(gifts: int) -> int:
    return (
        1 << gift_number(gifts, 0) | 1 << gift_number(gifts, 1) | 1 << gift_number(gifts, 2) if gifts else 0
    )


@kernel
def deal_hidden(state: State, memory: Memory, hidden: int, rng: Words) -> None:
    """The wished cards go first, each to any free place outside the void hands. `room`: one byte per seat."""
    room = places = 0
    for seat in range(4):
        count = popcount(state.hands[seat] & hidden)
        room |= count << 8 * seat
        places += 0 if memory.void >> seat & 1 else count
        state.hands[seat] &= ~hidden
    wished = hidden & of_rank(memory.wished) if memory.void else 0
    hidden ^= wished
    while wished:
        place = below(rng, places)
        for seat in range(4):
            count = 0 if memory.void >> seat & 1 else room >> 8 * seat & 255
            if 0 <= place < count:
                state.hands[seat] |= wished & -wished
                room -= 1 << 8 * seat
            place -= count
        places -= 1
        wished &= wished - 1
    for seat in range(4):
        cards = some_bits(rng, hidden, room >> 8 * seat & 255)
        state.hands[seat] |= cards
        hidden ^= cards


@kernel
def redraw_gifts(state: State, memory: Memory, seat: int, rng: Words) -> None:
    """A gift between two other seats may have been any card that its receiver held after the exchange."""
    unclaimed = DECK & ~(state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3])
    for index in range(memory.count):
        unclaimed &= ~memory.plays[index]  # what is left was played before the memory began
    taken = gift_cards(state.gifts[seat])
    for steps in range(1, 4):
        taken |= 1 << gift_number(state.gifts[seat + steps & 3], 3 - steps)
    for steps in range(1, 4):
        receiver = seat + steps & 3
        held = state.hands[receiver] | cards_played(memory, receiver) | unclaimed
        for index in range(3):
            giver = receiver - index - 1 & 3
            if giver != seat:
                card = some_bits(rng, held & ~taken, 1)
                taken |= card
                others = state.gifts[giver] & ~(63 << 8 * index)
                state.gifts[giver] = others | trailing_zeros(card) << 8 * index


@kernel
def redeal_hidden(state: State, memory: Memory, seat: int, rng: Words) -> None:
    if state.phase >= SCORED_PHASE:
        return
    known = state.hands[seat] & ~state.unseen
    if state.phase >= PLAY_PHASE:
        known |= gift_cards(state.gifts[seat]) | memory.shown
    hidden = (state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]) & ~known
    for _ in range(_MOST_TRIES):
        deal_hidden(state, memory, hidden, rng)
        fits = True
        for steps in range(1, 4 if memory.wished else 0):
            fits = fits and fits_denials(memory, seat + steps & 3, state.hands[seat + steps & 3])
        if fits:
            break
    else:
        raise ValueError("no deal fits this state, so it has been damaged")

    if state.phase >= PLAY_PHASE and state.gifts[seat]:  # a typed position may have none
        redraw_gifts(state, memory, seat, rng)
    elif state.phase == GRAND_PHASE:
        state.unseen = 0
        for other in range(4):
            state.unseen |= some_bits(rng, state.hands[other] & hidden, 6)
    for other in range(4 if state.phase == EXCHANGE_PHASE else 0):
        if other != seat and state.gifts[other]:
            state.gifts[other] = opening_move(state, other, rng) - EXCHANGE
