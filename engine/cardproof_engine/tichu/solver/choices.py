"""Who decides next, and among which moves.

Before each move of the seat on turn, the three seats after it are asked in order whether they bomb. `waited`
counts those that have declined, and any move resets it to 0.
"""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.tichu.bots.suit_symmetry import merge_suits
from cardproof_engine.tichu.cards import DECK, DRAGON, PHOENIX, above, of_rank, ranks_held_twice
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.game import list_bombs_out_of_turn, list_turn
from cardproof_engine.tichu.moves import EXCHANGE, KIND_BITS, ONE_RANK, PAIR, SINGLE, TAKE, rank_of
from cardproof_engine.tichu.solver.shortcuts import BOMBLESS_SEATS, EQUAL_SUITS, FORCED_MOVES, SPENT_WISHES
from cardproof_engine.tichu.state import PLAY_PHASE, State
from cardproof_engine.tichu.trick import gift_to, move_turn, take_trick

WAIT = EXCHANGE + ONE_RANK  # the word after the game's own actions
ALL_WAITED = 3


@inline_kernel
def decider(state: State, waited: int) -> int:
    return state.turn + waited + 1 & 3


@inline_kernel
def cards_held(state: State) -> int:
    return state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]


@inline_kernel
def may_cover(hand: int, table: int) -> bool:
    """False only if the hand has no cover but bombs."""
    higher, kind = hand & above(rank_of(table)), table & KIND_BITS
    if kind == SINGLE:
        return (higher | hand & (DRAGON | PHOENIX) != 0) & (table & DRAGON == 0)
    if kind == PAIR:
        return (higher if hand & PHOENIX else ranks_held_twice(higher)) != 0
    return (higher | hand & PHOENIX != 0) & (popcount(hand) >= popcount(table & DECK))


@inline_kernel
def go_to_choice(state: State, waited: int, bombers: int, off: int) -> int:
    """Make the passes and takes that are plainly forced, and return `waited` at the next choice.

    `bombers` has a bit for each seat that holds a bomb, and may have more.
    """
    while state.phase == PLAY_PHASE:
        if off & BOMBLESS_SEATS and waited < ALL_WAITED:
            return waited
        while bombers and waited < ALL_WAITED:
            if has_bomb(state.hands[decider(state, waited)]):
                return waited
            waited += 1
        seat, hand = state.turn, state.hands[state.turn]
        if not state.table or off & FORCED_MOVES or (bombers and has_bomb(hand)):
            break
        if seat == state.owner and not state.table & DRAGON:
            take_trick(state, seat, seat)
        elif seat != state.owner and not may_cover(hand, state.table):
            move_turn(state, seat + 1)
        else:
            break
        waited = 0
    return ALL_WAITED


@inline_kernel
def list_choices(state: State, waited: int, out: Words, off: int) -> int:
    seat = decider(state, waited)
    hand = state.hands[seat]
    if waited == ALL_WAITED and seat != state.owner:
        count = list_turn(state, out)
        return merge_suits(out, count, hand) if ranks_held_twice(hand) and not off & EQUAL_SUITS else count
    count = list_bombs_out_of_turn(state, seat, out)
    if waited == ALL_WAITED and state.table & DRAGON:
        one, other = gift_to(state, seat ^ 1), gift_to(state, seat ^ 3)
        out[count], out[count + 1] = one, other
        return count + 1 + (one != other)
    out[count] = TAKE if waited == ALL_WAITED else WAIT
    return count + 1


@kernel
def wishes_to_try(state: State, play: int, off: int) -> int:
    """A bit for each rank, and bit 0 for no wish. A wish for a spent rank only cancels an older wish."""
    left, wishes = cards_held(state) & ~play, 1
    for rank in range(2, 15):
        if state.wish or left & of_rank(rank) or off & SPENT_WISHES:
            wishes |= 1 << rank
    return wishes
