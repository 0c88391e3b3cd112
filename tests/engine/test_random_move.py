"""Random play counts moves instead of listing them, and must pick what the list would."""

import os
import subprocess
import sys
from random import Random

from hypothesis import given, settings

from cardproof.games.tichu.conversion import position_of
from cardproof_engine.chance import below, generator
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_engine.tichu.game import list_turn
from cardproof_engine.tichu.lead_count import count_groups, count_stairs, count_straights
from cardproof_engine.tichu.plays import list_leads
from cardproof_engine.tichu.position import pack
from cardproof_engine.tichu.random_move import draw_turn
from tests import drawing


def test_leads_are_counted_as_they_are_listed():
    """Half the hands come from a few ranks, which makes stairs and full houses."""
    rng, counted = Random(0), 0
    for number in range(20_000):
        low = 4 * rng.randrange(1, 8)
        cards = [0, 1, 2, 3, *(range(low, low + 28) if number % 2 else range(4, 56))]
        hand, switches = sum(1 << card for card in rng.sample(cards, rng.randint(1, 14))), rng.getrandbits(8)
        if not has_bomb(hand):
            count = (
                hand.bit_count() + count_groups(hand) + count_stairs(hand) + count_straights(hand, switches)
            )
            assert count == list_leads(buffers.moves, hand, switches)
            counted += 1
    assert counted > 15_000


@settings(max_examples=150)
@given(drawing.positions())
def test_a_draw_is_the_listed_move_of_its_number(start):
    if start.turn != start.played_by:
        state = pack(position_of(start))
        listed = buffers.moves[: list_turn(state, buffers.moves)].tolist()
        drawn = [draw_turn(state, generator(seed), buffers.moves) for seed in range(100)]
        assert drawn == [listed[below(generator(seed), len(listed))] for seed in range(100)]


PROBE = """
import numba
from cardproof_engine.bits import nth_bit
nth = numba.njit(lambda word, index: nth_bit(word, index))
print([nth(0b1010_0110, index) for index in range(5)], "pdep" in nth.inspect_llvm(nth.signatures[0]))
"""


def test_a_processor_without_the_instruction_finds_the_nth_bit_too():
    environment = os.environ | {"NUMBA_CPU_NAME": "generic"}
    said = subprocess.check_output([sys.executable, "-c", PROBE], env=environment, text=True)
    assert said == "[2, 4, 32, 128, 0] False\n"
