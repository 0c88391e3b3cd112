"""Whole games played by a simple policy, for studies. Nobody calls unless Tichu Chaos forces it.

Under the plain policy a seat gives its two lowest cards to the opponents, and its best to the partner unless
it has called. It leads its longest play, covers with its lowest, bombs only on turn and as a last resort, and
never wishes. It does not cover its partner. Until someone is out, a caller's partner passes whenever it may,
and leads its shortest play, the Dog first.
"""

import numpy as np

from cardproof_engine.bits import leading_zeros, popcount, trailing_zeros
from cardproof_engine.chance import generator
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.cards import DECK, DRAGON, PHOENIX, SUITED
from cardproof_engine.tichu.game import list_turn, to_act, try_move
from cardproof_engine.tichu.moves import BOMB, EXCHANGE, PASS, TAKE, rank_of
from cardproof_engine.tichu.playout import deal_at_random, opening_move, play_out
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import EXCHANGE_PHASE, GRAND_PHASE, NO_CALL, OVER_PHASE, SCORED_PHASE, State
from cardproof_engine.tichu.trick import gift_to


@kernel
def best_card(hand: int) -> int:
    if hand & (DRAGON | PHOENIX):
        return DRAGON if hand & DRAGON else PHOENIX
    return 1 << 63 - leading_zeros(hand)


@kernel
def plain_exchange(hand: int, has_called: bool) -> int:
    suited = hand & SUITED
    rest = suited & suited - 1
    third = rest & rest - 1
    to_partner = trailing_zeros(third if has_called else best_card(hand))
    return EXCHANGE | trailing_zeros(suited) | to_partner << 8 | trailing_zeros(rest) << 16


@kernel
def plain_move(state: State, seat: int, rng: Words, out: Words) -> int:
    if state.phase == GRAND_PHASE:
        return opening_move(state, seat, rng)
    if state.phase == EXCHANGE_PHASE:
        return plain_exchange(state.hands[seat], state.calls[seat] != NO_CALL)
    if seat == state.owner:
        return gift_to(state, seat ^ 1) if state.table & DRAGON else TAKE
    helping = state.calls[seat ^ 2] != NO_CALL and state.out_count == 0
    best, least = PASS, 1 << 20
    for index in range(list_turn(state, out)):
        move, length = out[index], popcount(out[index] & DECK)
        cost = rank_of(move) + 16 * (length if helping or move >= BOMB else -length) + 1000 * (move >= BOMB)
        if move == PASS:
            cost = -1000 if helping or state.owner == seat ^ 2 else 2000
        if cost < least:
            best, least = move, cost
    return best


@kernel
def _play_game(state: State, plain: bool, rng: Words, out: Words, scores: Words) -> int:
    """The number of rounds, or -1 if the policy broke a rule. `scores` gets both totals after each."""
    rounds = 0
    while state.phase != OVER_PHASE and 2 * rounds < len(scores):
        deal_at_random(state, rng, out)
        if not plain:
            play_out(state, rng, out, out[:0])
        while state.phase < SCORED_PHASE:
            seat = to_act(state)
            if try_move(state, seat, plain_move(state, seat, rng, out), 0) != LEGAL:
                return -1
        scores[2 * rounds], scores[2 * rounds + 1] = state.scores[0], state.scores[1]
        rounds += 1
    return rounds


def play_game(seed: int, switches: int, plain: bool, most_rounds: int) -> tuple[list[list[int]], bool]:
    """Both teams' totals after each round, and whether the game ended. If not `plain`, play is random."""
    state, scores = state_from(), np.zeros((most_rounds, 2), dtype=np.int64)
    state["switches"] = switches
    rounds = _play_game(state, plain, generator(seed), buffers.moves, scores.reshape(-1))
    if rounds < 0:
        raise RuntimeError("the plain policy made an illegal move")
    return scores[:rounds].tolist(), bool(state["phase"] == OVER_PHASE)
