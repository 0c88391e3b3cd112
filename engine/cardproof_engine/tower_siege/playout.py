"""Whole games inside compiled code, by policies that read only their own hand and the open cards."""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.chance import below
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tower_siege.cards import same_rank
from cardproof_engine.tower_siege.chores import A_SHUFFLE, settle
from cardproof_engine.tower_siege.game import (
    ASSAULT,
    ATTACK,
    CARDS,
    DISCARD,
    END,
    LINE_SHIFT,
    PICK,
    SORT_BITS,
    is_over,
    list_moves,
    make_move,
)
from cardproof_engine.tower_siege.state import NONE, Game, State

POLICY_NAMES = ("random", "greedy", "keeper")
RANDOM, GREEDY, KEEPER = range(3)
STALLED, CUT_OFF = 4, 5  # endings, after those of the four seats' wins


@kernel
def shuffle_into_order(game: Game, cards: int, rng: Words) -> None:
    for index in range(popcount(cards)):
        other = below(rng, index + 1)
        game.order[index] = game.order[other]
        game.order[other] = trailing_zeros(cards)
        cards &= cards - 1


@kernel
def merit(state: State, move: int, policy: int) -> int:
    """Ending the turn is worth 0. Anything worth less is never chosen."""
    sort, line, cards = move & SORT_BITS, move >> LINE_SHIFT & 7, move & CARDS
    hand = state.hands[state.turn]
    winning = hand & same_rank(state.guard) if state.guard != NONE else 0
    if policy == RANDOM or sort == END:
        return 0
    if sort == ASSAULT:
        return 1000 if winning or (state.guard == NONE and hand) else -1
    if sort == PICK:
        return state.heads[line] == NONE or not hand & same_rank(state.heads[line])
    if policy == KEEPER and winning and not winning & ~cards:
        return -1
    if sort == DISCARD:
        return popcount(cards)
    if policy == KEEPER and sort == ATTACK and not winning and popcount(hand ^ cards) < 2:
        return -1
    return 200 - 2 * state.lengths[line] - popcount(cards)


@kernel
def choose(game: Game, state: State, policy: int, rng: Words, out: Words) -> int:
    """A uniformly random move among those with the highest merit."""
    best = ties = 0
    for index in range(list_moves(game, state, out)):
        worth = merit(state, out[index], policy)
        if worth > best:
            best, ties = worth, 0
        if worth == best:
            out[ties] = out[index]
            ties += 1
    return int(out[below(rng, ties)])


@kernel
def _reshuffle(game: Game, state: State, rng: Words) -> int:
    shuffle_into_order(game, state.discards, rng)
    state.pile, state.discards, state.drawn = state.discards, 0, 0
    return settle(game, state)


@kernel
def play_game(
    game: Game, state: State, policy: int, most_turns: int, rng: Words, out: Words
) -> tuple[int, int]:
    """The ending, and the number of the turn in which it came. Reshuffles overwrite `game.order`."""
    turns, waiting = 1, settle(game, state)
    while not is_over(game, state):
        if waiting == A_SHUFFLE:
            waiting = _reshuffle(game, state, rng)
            continue
        move = choose(game, state, policy, rng, out)
        ends_turn = move & SORT_BITS in (END, DISCARD)
        if move & SORT_BITS == ASSAULT:
            spare = popcount(state.pile | state.discards) - (state.guard == NONE)
            ends_turn = game.assault_ends_turn != 0 or spare == 0
        waiting = make_move(game, state, move)
        if move & SORT_BITS == ASSAULT and waiting == A_SHUFFLE:  # the guard, yet to be drawn, may fall
            waiting = _reshuffle(game, state, rng)
        if ends_turn and state.winner == NONE:
            if turns == most_turns and not is_over(game, state):
                return CUT_OFF, turns
            turns += 1
    return (STALLED if state.winner == NONE else state.winner), turns
