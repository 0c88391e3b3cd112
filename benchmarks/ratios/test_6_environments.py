"""The environments, beside RLCard's and beside those of an earlier cardproof."""

import subprocess
import sys
from functools import partial
from random import Random
from time import process_time

import pytest

from benchmarks import episodes

each_game = pytest.mark.parametrize("name", ["tichu", "teech", "tower-siege"])


def ours(name):
    return f"A step and an observation in the `{name}` environment", partial(episodes.cost_of_a_step, name)


@each_game
def test_beside_rlcard(race, name):
    rlcard = pytest.importorskip("rlcard", reason="needs the extra bench")
    table, rng = rlcard.make("doudizhu", config={"seed": 0}), Random(0)

    def theirs():
        """Its resets are left out."""
        seconds = steps = 0
        while steps < 300:
            state, started = table.reset()[0], process_time()
            while not table.is_over():
                state = table.step(rng.choice([*state["legal_actions"]]))[0]
                steps += 1
            seconds += process_time() - started
        return seconds / steps

    race(*ours(name), "RLCard's `env.step`", theirs, target="1")


@pytest.fixture(scope="module")
def earlier(earlier_checkout):
    command, pipe = [sys.executable, episodes.__file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=earlier_checkout) as child:

        def cost(name):
            print(name, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield cost


@each_game
def test_beside_an_earlier_cardproof(race, earlier, name):
    earlier(name)
    race(*ours(name), "The earlier checkout", partial(earlier, name), target="10")
