"""Tichu's compiled loops on one thread, beside plain C and beside the floor."""

import json
import subprocess

import numba
import numpy as np
import pytest

from benchmarks.racing import cost_of
from cardproof.kernels import tichu
from cardproof_engine import tichu as engine
from cardproof_engine.tichu.bots.memory import ROW_SIZE
from cardproof_engine.tichu.state import LAYOUT

HANDS, ROUNDS = 400_000, 100_000  # as many as the yardstick does
LEADS = "All leads of a random hand, written out, in a batch"


@pytest.fixture(scope="module")
def hands():
    return engine.random_hands(HANDS, seed=0)


def listing(hands):
    def work():
        assert round(engine.count_leads(hands) / HANDS) == 61
        return HANDS

    return cost_of(work)


def test_beside_the_c_yardstick(race, hands, build):
    program = build("tichu_limit.c")

    def theirs():
        said = json.loads(subprocess.check_output(program))
        assert round(said["leads_per_hand"]) == 61
        return said

    race(
        LEADS,
        listing(hands),
        "C yardstick",
        lambda: theirs()["ns_per_hand"] / 1e9,
        target="5",
        label="Leads in a batch",
    )
    rounds = cost_of(lambda: len(engine.random_rounds(ROUNDS, 0)))
    race(
        "A random round",
        rounds,
        "C yardstick",
        lambda: 1 / theirs()["rounds_per_s"],
        target="4",
        label="A random round",
    )


@numba.njit
def store(hands, counts, out):
    for index in range(len(hands)):
        hand = hands[index]
        for place in range(counts[index]):
            out[place] = hand + place
    return len(hands)


def test_beside_the_floor(race, hands):
    out = tichu.new_buffer()
    counts = np.array([tichu.leads(hand, out) for hand in hands.tolist()])
    store(hands, counts, out)
    assert out[counts[-1] - 1] == hands[-1] + counts[-1] - 1
    race(LEADS, listing(hands), "Only storing as many words", cost_of(lambda: store(hands, counts, out)))


def test_memory(report):
    assert LAYOUT.itemsize <= 136
    report(f"A Tichu state is {LAYOUT.itemsize} bytes, and {8 * ROW_SIZE} with what the seats have seen.")
