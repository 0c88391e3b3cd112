"""The random streams, the arrays of results and their sums."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from cardproof.native.runtime import splitmix
from cardproof.tools.study import columns, file_play
from cardproof.tools.study.dealer import FileStudyTree
from cardproof.tools.study.keyed_random import seed_key

MEASURED = """
scores = lambda state: {seat: -len(hand) / 3 for seat, hand in enumerate(state.hands)}
MEASURES = {
    "huge": lambda state: 10**9 - len(state.pile),
    "sometimes": lambda state: None if state.stock else len(state.pile) > 9,
    "falls back": lambda state: len(state.pile) if len(state.pile) % 3 else print(end="") or -1.5,
}
def coin(state, moves, rng):
    return rng.choice([*moves, *rng.choices(moves, k=330)])
"""


def test_the_generator_is_splitmix64():
    assert [splitmix.word(1234567, index) for index in range(2)] == [6457827717110365317, 3203168211198807973]


def test_the_orders_of_neighbouring_deals_are_uniform_and_independent():
    tree = FileStudyTree.__new__(FileStudyTree)
    orders = [file_play._shuffled(tree, (0, 1, 2), tree.rng_key(seed_key(0), n)) for n in range(14_400)]
    pairs = Counter(zip(orders[::2], orders[1::2], strict=True))
    every = list(permutations(range(3)))
    assert sum((pairs[one, other] - 200) ** 2 / 200 for one in every for other in every) < 67  # p = 0.001


def test_a_limit_that_does_not_divide_the_range_has_no_bias():
    """Without rejection, a number that is 2 modulo 3 would have 2 chances in 8."""
    draws = [splitmix.below(1, index, 3 << 29) % 3 for index in range(6000)]
    assert draws.count(2) / len(draws) == pytest.approx(1 / 3, abs=0.025)


def test_sums_are_exact_beyond_64_bits():
    numbers = [2 * 10**15 - 1, -(2**21), 7, 0, -(10**15)] * 20_000
    due = sum(numbers), sum(map(abs, numbers)), sum(each**2 for each in numbers)
    assert columns._sums(np.array(numbers)) == due


def test_compiled_deals_and_those_that_fall_back_add_up_as_in_python(cli, game):
    flags = ("--deals", 70, "--jobs", 1, "--json", "--against", "players=3", "--policy", "0=coin")
    compiled, plain = (
        cli("study", game(more=MEASURED), *flags, *more).json for more in ([], ["--using", "spec"])
    )
    assert ("print" in compiled["handed_back"], compiled["rows"]) == (True, plain["rows"])
