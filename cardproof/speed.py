"""Measuring the Tichu engine on one thread."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import process_time
from typing import TypeVar

from cardproof_engine import tichu as engine

T = TypeVar("T")

HANDS, ROUNDS, REPEATS = 400_000, 50_000, 5


@dataclass(frozen=True)
class Speed:
    leads_ns_per_hand: float
    leads_per_hand: float
    rounds_per_s: float
    moves_per_round: float


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The median processor time of several runs, and the work's result."""
    times = []
    for _ in range(REPEATS):
        started = process_time()
        result = work()
        times.append(process_time() - started)
    return median(times), result


def measure(seed: int = 0) -> Speed:
    hands = engine.random_hands(HANDS, seed)
    leads_time, leads = timed(lambda: engine.count_leads(hands))
    rounds_time, rounds = timed(lambda: engine.random_rounds(ROUNDS, seed))
    return Speed(
        leads_ns_per_hand=round(leads_time / HANDS * 1e9, 1),
        leads_per_hand=round(leads / HANDS, 1),
        rounds_per_s=round(ROUNDS / rounds_time),
        moves_per_round=round(float(rounds[:, 2].mean()), 1),
    )
