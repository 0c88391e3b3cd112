"""Random episodes in an environment. As a script, it times those of whichever cardproof it imports."""

import sys
from random import Random
from time import process_time

import numpy as np

from cardproof.envs import env

STEPS = 1000


def cost_of_a_step(name):
    """The same episodes each time, with their resets."""
    table, rng, steps = env(name, max_moves=200), Random(0), 0
    started = process_time()
    while steps < STEPS:
        table.reset(seed=rng.getrandbits(32))
        for _ in table.agent_iter():
            allowed = np.flatnonzero(table.last()[0]["action_mask"])
            table.step(rng.choice(allowed) if len(allowed) else None)
            steps += 1
    return (process_time() - started) / steps


if __name__ == "__main__":
    for line in sys.stdin:
        print(cost_of_a_step(line.strip()), flush=True)
