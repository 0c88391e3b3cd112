"""Checks the distributions of random play and of the study's deals."""

from collections import Counter
from math import comb
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.teech import generators
from cardproof.games.teech.conversion import cards_of, move_of, position_of
from cardproof_engine.chance import generator
from cardproof_engine.teech.deals import random_deal
from cardproof_engine.teech.game import random_move
from cardproof_engine.teech.plays import MOST_MOVES
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import DECK, FULL_HAND, PLAIN, WILD, pile, without

_DRAWS = 200  # for each legal move
_POSITIONS, _DEALS = 20, 1500


def _try_draws(rng: Random) -> None:
    state = generators.any_start(rng)
    options = [*map(spec.write_move, spec.legal_moves(state, state.turn))]
    words, out = np.array(position_of(state), dtype=np.int64), np.empty(MOST_MOVES, dtype=np.int64)
    engine_rng = generator(rng.getrandbits(64))
    drawn = Counter(random_move(words, engine_rng, out) for _ in range(_DRAWS * len(options)))
    moves = {spec.write_move(move_of(state.turn, word)): hits for word, hits in drawn.items()}
    Expect("random-play", History[object, object](state)).uniform("a random move", moves, options)


def _try_deals(seed: int) -> None:
    expect, model = Expect[object, object]("deals"), spec.start(DECK, spec.Rules()).hands[0]
    deals = [[*map(cards_of, random_deal(seed, number))] for number in range(_DEALS)]
    for hands in deals:
        wilds = [[card for card in hand if card in WILD] for hand in (*hands, model)]
        is_dealt = {*map(len, hands)} == {FULL_HAND} and wilds[0] == wilds[1] == wilds[2]
        expect.that(is_dealt and not without(pile(hands[0] + hands[1]), DECK), f"{hands} is no deal")
    plain, share = 3 * len(PLAIN), sum(card in PLAIN for card in model)
    due = {held: comb(3, held) * comb(plain - 3, share - held) / comb(plain, share) for held in range(4)}
    for card in PLAIN:
        for seat in range(2):
            expect.chances(
                f"the number of {card}s dealt", Counter(deal[seat].count(card) for deal in deals), due
            )


def _run(number: int, rng: Random) -> int:
    _try_deals(rng.getrandbits(32))
    for _ in range(_POSITIONS):
        _try_draws(rng)
    return _POSITIONS


RANDOM_PLAY = Check(
    "random-play", "random play picks legal moves uniformly, and deals are fair", "position", _run, jobs=2
)
