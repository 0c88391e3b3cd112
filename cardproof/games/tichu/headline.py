"""The two headline speeds of the Tichu engine, measured on far more hands than fit in a cache."""

from cardproof.tools.bench.timer import timed
from cardproof_engine import tichu as engine

HANDS, ROUNDS = 400_000, 50_000


def measure(seed: int = 0) -> tuple[dict[str, object], str]:
    """Returns fields for --json, and a sentence."""
    hands = engine.random_hands(HANDS, seed)
    leads_time, leads = timed(lambda: engine.count_leads(hands))
    rounds_time, rounds = timed(lambda: engine.random_rounds(ROUNDS, seed))
    fields: dict[str, object] = {
        "leads_ns_per_hand": round(leads_time / HANDS * 1e9, 1),
        "leads_per_hand": round(leads / HANDS, 1),
        "rounds_per_s": round(ROUNDS / rounds_time),
        "moves_per_round": round(float(rounds[:, 2].mean()), 1),
    }
    sentence = (
        "Over {hands:,} different hands, the {leads_per_hand} leads of an average one take "
        "{leads_ns_per_hand:,.0f} ns. It plays {rounds_per_s:,.0f} random rounds a second."
    )
    return fields, sentence.format(hands=HANDS, **fields)
