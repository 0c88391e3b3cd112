"""The kernels that bots call, on one row of words. Unlike the others, they check their sizes and seats."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import Row, Words, kernel
from cardproof_engine.tichu import game
from cardproof_engine.tichu.bots.memory import (
    ROW_SIZE,
    cards_played,
    make_and_remember,
    memory_in,
    start_memory,
)
from cardproof_engine.tichu.bots.redeal import redeal_hidden
from cardproof_engine.tichu.bots.suit_symmetry import merge_suits
from cardproof_engine.tichu.cards import DECK, is_hand
from cardproof_engine.tichu.legality import named_kind
from cardproof_engine.tichu.moves import BOMB, SINGLE
from cardproof_engine.tichu.moves import rank_of as rank_of_play
from cardproof_engine.tichu.playout import deal_at_random, opening_move, play_out, turn_move
from cardproof_engine.tichu.plays import BUFFER_SIZE, list_leads
from cardproof_engine.tichu.rules import LEGAL, WRONG_PHASE
from cardproof_engine.tichu.state import NOBODY, PLAY_PHASE, state_in


@kernel
def _check(state: Row, seat: int) -> None:
    if len(state) != ROW_SIZE or state.strides[0] != 8:
        raise ValueError("a state is the `state` of a Round, a row of a Batch's `states`, or a copy")
    if not 0 <= seat <= 3:
        raise ValueError("a seat is 0, 1, 2 or 3")


@kernel
def _check_buffer(out: Words) -> None:
    if len(out) < BUFFER_SIZE:
        raise ValueError("a buffer for moves must come from new_buffer()")


@kernel
def _check_generator(rng: Words) -> None:
    if len(rng) != 1:
        raise ValueError("a generator must come from new_generator()")


@kernel
def begin(state: Row) -> None:
    """Make a row ready, once its first words hold a state."""
    start_memory(state_in(state), memory_in(state))


@kernel
def deal(state: Row, rng: Words, out: Words) -> None:
    """Start a new round under the same rules, from scores of 0."""
    _check(state, 0)
    _check_generator(rng)
    _check_buffer(out)
    fields = state_in(state)
    fields.scores[0] = fields.scores[1] = 0
    deal_at_random(fields, rng, out)
    begin(state)


@kernel
def copy_state(target: Row, source: Row) -> None:
    _check(target, 0)
    _check(source, 0)
    for index in range(ROW_SIZE):
        target[index] = source[index]


@kernel
def to_act(state: Row) -> int:
    _check(state, 0)
    return game.to_act(state_in(state))


@kernel
def hand(state: Row, seat: int) -> int:
    _check(state, seat)
    return int(state_in(state).hands[seat] & ~state_in(state).unseen)


@kernel
def played(state: Row, seat: int) -> int:
    _check(state, seat)
    return cards_played(memory_in(state), seat)


@kernel
def tricks(state: Row, seat: int) -> int:
    _check(state, seat)
    return int(state_in(state).tricks[seat])


@kernel
def call(state: Row, seat: int) -> int:
    _check(state, seat)
    return int(100 * state_in(state).calls[seat])


@kernel
def score(state: Row, seat: int) -> int:
    _check(state, seat)
    return int(state_in(state).scores[seat & 1])


@kernel
def table(state: Row) -> tuple[int, int]:
    _check(state, 0)
    return state_in(state).table, state_in(state).owner


@kernel
def wish(state: Row) -> int:
    _check(state, 0)
    return int(state_in(state).wish)


@kernel
def cards_of(move: int) -> int:
    return move & DECK if move >= SINGLE else 0


@kernel
def size_of(cards: int) -> int:
    return popcount(cards)


@kernel
def kind_of(move: int) -> int:
    return named_kind(move) if move >= SINGLE else -1


@kernel
def rank_of(move: int) -> int:
    return rank_of_play(move) if move >= SINGLE else -1


@kernel
def is_bomb(move: int) -> bool:
    return move >= BOMB


@kernel
def leads(cards: int, out: Words) -> int:
    _check_buffer(out)
    if not is_hand(cards):
        raise ValueError("a hand is at most 14 of the 56 cards")
    return list_leads(out, cards, 0)


@kernel
def legal_moves(state: Row, seat: int, merged: bool, out: Words) -> int:
    """The seat NOBODY stands for the one to act."""
    seat = to_act(state) if seat == NOBODY else seat
    if seat == NOBODY:
        return 0
    _check(state, seat)
    _check_buffer(out)
    count = game.list_moves(state_in(state), seat, out)
    return merge_suits(out, count, state_in(state).hands[seat]) if merged else count


@kernel
def try_move(state: Row, seat: int, move: int, wished: int) -> int:
    """LEGAL, or the rule that the move breaks. The seat NOBODY stands for the one to act."""
    seat = to_act(state) if seat == NOBODY else seat
    if seat == NOBODY:
        return WRONG_PHASE
    _check(state, seat)
    verdict = game.judge(state_in(state), seat, move, wished)
    if verdict == LEGAL:
        make_and_remember(state_in(state), memory_in(state), seat, move, wished)
    return verdict


@kernel
def push(state: Row, seat: int, move: int, wished: int) -> None:
    if try_move(state, seat, move, wished) != LEGAL:
        raise ValueError("the move is illegal")


@kernel
def random_move(state: Row, rng: Words, out: Words) -> int:
    """A move of the seat to act, as in random play; 0 once the round is over."""
    seat = to_act(state)
    _check_generator(rng)
    _check_buffer(out)
    if state_in(state).phase < PLAY_PHASE:
        return opening_move(state_in(state), seat, rng)
    return 0 if seat == NOBODY else turn_move(state_in(state), rng, out)


@kernel
def redeal(state: Row, seat: int, rng: Words) -> None:
    _check(state, seat)
    _check_generator(rng)
    redeal_hidden(state_in(state), memory_in(state), seat, rng)


@kernel
def finish(state: Row, rng: Words, out: Words) -> None:
    """Plays at random to the end of the round. The memory is not updated, since nothing is left to guess."""
    _check(state, 0)
    _check_generator(rng)
    _check_buffer(out)
    play_out(state_in(state), rng, out, out[:0])
