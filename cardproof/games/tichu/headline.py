"""The two figures by which the Tichu engine is quoted, on far more hands than a cache can hold."""

from dataclasses import dataclass

from cardproof.tools.bench.timer import timed
from cardproof_engine import tichu as engine

HANDS, ROUNDS = 400_000, 50_000


@dataclass(frozen=True)
class Headline:
    leads_ns_per_hand: float
    leads_per_hand: float
    rounds_per_s: float
    moves_per_round: float


def measure(seed: int = 0) -> Headline:
    hands = engine.random_hands(HANDS, seed)
    leads_time, leads = timed(lambda: engine.count_leads(hands))
    rounds_time, rounds = timed(lambda: engine.random_rounds(ROUNDS, seed))
    return Headline(
        leads_ns_per_hand=round(leads_time / HANDS * 1e9, 1),
        leads_per_hand=round(leads / HANDS, 1),
        rounds_per_s=round(ROUNDS / rounds_time),
        moves_per_round=round(float(rounds[:, 2].mean()), 1),
    )
