"""Teech and Tower Siege in compiled code."""

import numba
import numpy as np

from benchmarks.racing import cost_of
from cardproof.games.tower_siege.conversion import switches_of
from cardproof_engine.chance import generator
from cardproof_engine.teech import Position, game, plays
from cardproof_engine.teech.deals import random_deal
from cardproof_engine.tower_siege import game as siege
from cardproof_engine.tower_siege import playout
from cardproof_engine.tower_siege.position import new_game, new_state
from cardproof_spec.tower_siege import Rules

DEALS = 10_000


@numba.njit
def teech(starts, whole_hands, rng, out):
    state, moves = starts[0].copy(), 0
    for start in starts:
        for place in range(len(start)):
            state[place] = start[place]
        if not whole_hands:
            moves += plays.list_moves(out, 0, state[game.HANDS], 0, False)
        while whole_hands and game.in_play(state):
            game.make_move(state, game.random_move(state, rng, out))
            moves += 1
    return moves


def test_teech(race):
    starts = np.array([Position(*random_deal(0, number)) for number in range(DEALS)])
    memory = generator(0), np.empty(plays.MOST_MOVES, dtype=np.int64)

    def work(whole_hands):
        assert teech(starts, whole_hands, *memory) > 10 * DEALS
        return DEALS

    work(True)
    race("Teech: all leads of a random hand", cost_of(lambda: work(False)))
    race("Teech: a random hand, once dealt", cost_of(lambda: work(True)))


@numba.njit
def siege_turns(rules, state, rng, out):
    turns = 0
    for _ in range(DEALS // 10):
        playout.shuffle_into_order(rules, siege.CARDS, rng)
        siege.deal(rules, state)
        turns += playout.play_game(rules, state, playout.RANDOM, 20, rng, out)[1]
    return turns


def test_tower_siege(race):
    memory = (
        new_game(switches_of(Rules())),
        new_state(),
        generator(0),
        np.empty(siege.MOST_MOVES, dtype=np.int64),
    )
    assert siege_turns(*memory) > DEALS
    race("Tower Siege: a random turn, of a game's first 20", cost_of(lambda: siege_turns(*memory)))
