"""Score swings and game length, with and without Tichu Chaos."""

from collections import Counter
from random import Random
from typing import Literal, TypedDict

from cardproof.base.intervals import Estimate, mean, share
from cardproof.games.tichu.conversion import switches_of
from cardproof.workers.audit import Audit
from cardproof_engine.tichu.policies import play_game
from cardproof_spec.tichu import VARIANTS

POLICIES = ("plain", "random")
ABOUT_400 = range(300, 501)
_WIDEST_SWING = 1200  # more than a double victory and every seat's Grand Tichu can make


class ChaosRow(TypedDict):
    study: Literal["chaos"]
    variant: str
    policy: str
    games: int
    swing: Estimate | None
    swing_300_to_500: Estimate
    ended: Estimate
    rounds_to_end: Estimate | None


def count_games(
    variant: str, policy: str, most_rounds: int, seed: int, start: int, stop: int
) -> Counter[str]:
    """Swings are measured in first rounds only, since whether a later round is played depends on them."""
    counts, switches = Counter[str](), switches_of(VARIANTS[variant])
    for number in range(start, stop):
        totals, ended = play_game(
            Random(f"game {seed} {number}").getrandbits(64), switches, policy == "plain", most_rounds
        )
        swing, rounds = abs(totals[0][0] - totals[0][1]), len(totals) * ended
        counts.update(swing=swing, swing_squared=swing**2, about_400=int(swing in ABOUT_400))
        counts.update(ended=int(ended), rounds=rounds, rounds_squared=rounds**2)
    return counts


def audit_games(most_rounds: int, audit: Audit) -> None:
    swing = audit.sums("swing", audit.deals, 0, _WIDEST_SWING, "swing_squared")
    audit.tally("about_400", min(audit.deals, swing // ABOUT_400.start))
    audit.sums("rounds", audit.tally("ended"), 1, most_rounds, "rounds_squared")


def row_of(variant: str, policy: str, counts: Counter[str], games: int, most_rounds: int) -> ChaosRow:
    return {
        "study": "chaos",
        "variant": variant,
        "policy": policy,
        "games": games,
        "swing": mean(counts["swing"], counts["swing_squared"], games, 0, _WIDEST_SWING),
        "swing_300_to_500": share(counts["about_400"], games),
        "ended": share(counts["ended"], games),
        "rounds_to_end": mean(counts["rounds"], counts["rounds_squared"], counts["ended"], 1, most_rounds),
    }
