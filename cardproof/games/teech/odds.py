"""Exact figures: the odds of whole games from those of one hand, and the number of deals."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from math import comb

from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import PLAIN, PLAIN_SHARE
from cardproof_spec.teech.game import next_dealer
from cardproof_spec.teech.state import other

LeadRule = Callable[[Sequence[int], int], int]  # from the scores and the last winner, who leads next

LEAD_RULES: dict[str, LeadRule] = {
    "trailing player": lambda scores, winner: other(next_dealer(scores, winner, Rules())),
    "in turn": lambda scores, winner: sum(scores) % 2,
    "last winner": lambda scores, winner: winner,
}


def final_scores(
    leader_wins: float, target: int, rule: LeadRule, scores: tuple[int, int] = (0, 0), leader: int = 0
) -> dict[tuple[int, int], float]:
    """The chance of each result, since hands are dealt independently."""
    going, ended = {(scores, leader): 1.0}, dict[tuple[int, int], float]()
    while going:
        before, going = going, {}
        for ((first, second), seat), chance in before.items():
            for winner, after in enumerate([(first + 1, second), (first, second + 1)]):
                reached = chance * (leader_wins if winner == seat else 1 - leader_wins)
                if target in after:
                    ended[after] = ended.get(after, 0) + reached
                else:
                    key = after, rule(after, winner)
                    going[key] = going.get(key, 0) + reached
    return ended


def game_odds(leader_wins: float, target: int, rule: LeadRule) -> dict[str, float]:
    results = final_scores(leader_wins, target, rule).items()
    behind = final_scores(leader_wins, target, rule, (1, 0), rule((1, 0), 0)).items()
    return {
        "first_leader_wins": sum(chance for scores, chance in results if scores[0] == target),
        "goes_the_distance": sum(chance for scores, chance in results if min(scores) == target - 1),
        "shutout": sum(chance for scores, chance in results if min(scores) == 0),
        "comeback": sum(chance for scores, chance in behind if scores[1] == target),
    }


def _over_deals(weight: Callable[[int, int], int]) -> int:
    """The sum over distinct deals of a product over ranks, given how many of a rank each player has."""
    totals = Counter({(0, 0): 1})
    for _ in PLAIN:
        before, totals = totals, Counter()
        for ((first, second), total), one, two in product(before.items(), range(4), range(4)):
            totals[first + one, second + two] += total * weight(one, two) * (one + two <= 3)
    return totals[PLAIN_SHARE, PLAIN_SHARE]


def cost_of_all_deals() -> dict[str, int]:
    """A full sweep solves a deal and its mirror image. Its cost is the number of pairs of sub-hands."""

    def ways(one: int, two: int) -> int:
        return comb(3, one) * comb(3 - one, two)

    def pairs(one: int, two: int) -> int:
        return (one + 1) * (two + 1)

    distinct = _over_deals(lambda *_: 1)  # none is its own mirror image, which would need 12 ranks
    pairs_in_random_deal = _over_deals(lambda *held: ways(*held) * pairs(*held)) / _over_deals(ways)
    return {
        "distinct_deals": distinct,
        "sweeps": distinct // 2,
        "in_random_deals": round(_over_deals(pairs) / 2 / pairs_in_random_deal),
    }
