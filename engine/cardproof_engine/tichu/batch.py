"""Many hands or rounds in one call."""

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.jit import Words, batch_kernel
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.cards import DECK, FULL_HAND
from cardproof_engine.tichu.playout import deal_at_random, play_out
from cardproof_engine.tichu.plays import list_leads
from cardproof_engine.tichu.state import State

_SLICE = 20_000  # rounds per kernel call, so that Ctrl-C works within a fraction of a second


@batch_kernel
def _fill_hands(state: State, rng: Words, out: Words, hands: Words) -> None:
    for index in range(len(hands)):
        if index & 3 == 0:
            deal_at_random(state, rng, out)
        hands[index] = state.hands[index & 3]


@batch_kernel
def _list_all_leads(hands: Words, switches: int, out: Words) -> int:
    total = 0
    for index in range(len(hands)):
        total += list_leads(out, hands[index], switches)
    return total


@batch_kernel
def _play_rounds(state: State, rng: Words, out: Words, results: Words) -> None:
    for row in range(0, len(results), 3):
        state.scores[0] = state.scores[1] = 0
        deal_at_random(state, rng, out)
        results[row + 2] = play_out(state, rng, out, out[:0])
        results[row], results[row + 1] = state.scores[0], state.scores[1]


def random_hands(count: int, seed: int) -> Words:
    hands = np.zeros(count, dtype=np.int64)
    _fill_hands(state_from(), generator(seed), buffers.moves, hands)
    return hands


def count_leads(hands: Words, switches: int = 0) -> int:
    """Write out every lead of each hand in turn, and return how many there were."""
    if (hands & ~DECK).any() or (np.bitwise_count(hands) > FULL_HAND).any():
        raise ValueError("a hand is at most 14 of the 56 cards")
    return _list_all_leads(hands, switches, buffers.moves)


def random_rounds(count: int, seed: int, switches: int = 0) -> Words:
    """A row for each round, from the deal to the score: both teams' points and the number of moves."""
    results = np.zeros((count, 3), dtype=np.int64)
    state, rng = state_from(), generator(seed)
    state["switches"] = switches
    for start in range(0, count, _SLICE):
        _play_rounds(state, rng, buffers.moves, results[start : start + _SLICE].reshape(-1))
    return results
