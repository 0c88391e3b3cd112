"""Batches on two threads, by the wall clock. Two processes show what the machine allows without any GIL."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from time import perf_counter

import pytest

from benchmarks.racing import cost_of
from cardproof.tichu import Batch
from cardproof.workers import all_cores

pytestmark = pytest.mark.skipif(all_cores() < 2, reason="needs two cores")


def stepped(seed):
    batch, steps = Batch(10_000, seed=seed), 400
    for _ in range(steps):
        batch.step(batch.random_moves())
        batch.restart_finished()
    return steps * len(batch)


def played_out(seed):
    batch = Batch(10_000, seed=seed)
    return sum(len(batch.play_out()) for _ in range(10))


def on(pool, count, work):
    return cost_of(lambda: sum(pool.map(work, range(count))), perf_counter)


@pytest.mark.parametrize(
    ("name", "work"), [("A step in a `Batch`", stepped), ("A round played out in one", played_out)]
)
def test_two_threads(race, name, work):
    with ThreadPoolExecutor(2) as pool:
        race(f"{name}, on two threads", on(pool, 2, work), "One thread", on(pool, 1, work), target="1.8")


def test_two_processes(race):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        race("The same on two processes", on(pool, 2, played_out), "One process", on(pool, 1, played_out))
