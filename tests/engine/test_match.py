"""The engine beneath the board: no input reaches a kernel unchecked, and random play is as documented."""

from collections import Counter
from copy import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardproof.games.tichu import generators
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.conversion import position_of
from cardproof_engine.tichu import Match, Position, count_leads, random_hands
from cardproof_engine.tichu.cards import DECK
from cardproof_engine.tichu.state import LAYOUT
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DECK as CARDS
from tests.drawing import drawn

words = st.integers(-3, 16) | st.integers(0, DECK) | st.integers(-(2**64), 2**64)


@given(drawn(generators.any_start), st.data())
def test_a_damaged_position_is_refused_or_plays_to_its_end(state, data):
    for name in Position._fields:
        sound = position_of(state)
        old = getattr(sound, name)
        new = data.draw(words if isinstance(old, int) else st.lists(words, max_size=5).map(tuple))
        try:
            match = Match(sound._replace(**{name: new}))
        except ValueError:
            continue
        assert all(
            match.refusal(seat, move) is None for seat in range(4) for move in match.legal_moves(seat)[:50]
        )
        assert len(match.play_out(0)) <= spec.LONGEST_ROUND
        assert match.to_act() is None


@pytest.mark.parametrize("hand", [-1, DECK, 1 << 56, (1 << 15) - 1])
def test_a_batch_refuses_what_is_no_hand(hand):
    with pytest.raises(ValueError, match="at most 14"):
        count_leads(np.array([hand]))


def test_the_state_fits_136_bytes():
    assert LAYOUT.itemsize <= 136


def test_random_hands_are_uniform():
    hands = random_hands(40_000, seed=1)
    assert (np.bitwise_count(hands) == 14).all()
    assert all(abs((hands[::4] >> bit & 1).mean() - 0.25) < 0.02 for bit in range(56))


def first_moves(start, skip=0):
    engine = Adapter(spec.read_state(start) if isinstance(start, str) else start)
    return Counter(engine.copy().play_out(seed)[skip] for seed in range(4000))


def shares(moves):
    return {spec.write_move(move): round(count / 1000) / 4 for move, count in moves.items()}


def test_random_play_is_uniform_and_bombs_half_the_time():
    moves = first_moves("hand 0: Kj; hand 1: 3j; hand 2: 2 2 2 2; hand 3: 4j; table: 9j")
    assert shares(moves) == {"2 four-bomb: 2j 2s 2p 2t": 0.5, "0 single: Kj": 0.25, "0 pass": 0.25}
    moves = first_moves("hand 0: Kj; hand 1: 3j; hand 2: 2j; hand 3: 4j; table: DRG; played by: 0")
    assert shares(moves) == {"0 give 1": 0.5, "0 give 3": 0.5}


def test_random_play_draws_every_wish_and_most_exchanges():
    wishes = first_moves("hand 0: MAH; hand 1: 3j; hand 2: 2j; hand 3: 4j")
    assert len(wishes) == 14
    assert max(wishes.values()) < 1.4 * min(wishes.values())
    assert len(first_moves(spec.start(CARDS, spec.Rules()), skip=4)) > 1750  # 1,834 expected of 2,184


def test_a_copy_is_its_own():
    match = Match(position_of(spec.start(CARDS, spec.Rules())))
    before = match.position()
    copy(match).play_out(0)
    assert match.position() == before
