"""What a study of Tower Siege counts, and the rows built from the counts."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb, factorial, perm
from random import Random

from cardproof.base.intervals import mean, share
from cardproof.games.tower_siege.conversion import cards_of, switches_of
from cardproof.games.tower_siege.findings import PolicyRow, VariantRow
from cardproof.games.tower_siege.solver import SearchFault, confirm_dead
from cardproof.workers.audit import Audit
from cardproof_engine.tower_siege import Solver
from cardproof_engine.tower_siege.playout import CUT_OFF, POLICY_NAMES, STALLED
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import names
from cardproof_spec.tower_siege.certificate import BadCertificate
from cardproof_spec.tower_siege.rules import Duplicates, Rules

MOST_CONFIRMED = 300  # positions in a dead deal that the spec is asked to confirm


@lru_cache(maxsize=1)
def _solver(rules: Rules, nodes: int) -> Solver:
    return Solver(switches_of(rules), nodes)


def count_deals(rules: Rules, nodes: int, turns: int, seed: int, start: int, stop: int) -> Counter[str]:
    """Every variant and policy gets the same deals."""
    solver, counts = _solver(rules, nodes), Counter[str]()
    sampled = set[bool]()  # the first dead deal that starts locked, and the first that does not
    for number in range(start, stop):
        rng = Random(f"{seed} {number}")
        deal = rng.sample(range(4 * rules.ranks), 4 * rules.ranks)
        verdict = solver.search(deal)
        counts.update(["deals", verdict])
        starts_locked = verdict == "exhausted" and not solver.node_count
        counts["locked at start"] += starts_locked
        if verdict == "exhausted" and solver.node_count <= MOST_CONFIRMED and starts_locked not in sampled:
            _confirm(rules, deal, solver)
            sampled.add(starts_locked)
            counts["confirmed"] += 1
        for policy in POLICY_NAMES:
            ending, length = solver.play(deal, policy, turns, rng.getrandbits(63))
            counts[f"{policy} {ending}"] += 1
            if ending < STALLED:
                counts[f"{policy} turns"] += length
                counts[f"{policy} squares"] += length**2
    return counts


def _confirm(rules: Rules, deal: list[int], solver: Solver) -> None:
    try:
        confirm_dead(spec.start(cards_of(deal), rules), solver)
    except BadCertificate as fault:
        raise SearchFault(f"the engine calls the deal {names(cards_of(deal))} dead, but {fault}") from None


def audit_deals(players: int, turns: int, audit: Audit) -> None:
    audit.split(["deals"])
    _, dead, _ = audit.split(["reached", "exhausted", "limit"])
    audit.tally("locked at start", dead)
    audit.tally("confirmed", dead)
    for policy in POLICY_NAMES:
        *wins, _, _ = audit.split(f"{policy} {ending}" for ending in (*range(players), STALLED, CUT_OFF))
        audit.require(sum(wins) <= audit.deals - dead, f"{policy} play wins more deals than can be won")
        audit.sums(f"{policy} turns", sum(wins), 0, turns + 1, f"{policy} squares")


def row_of(variant: str, rules: Rules, counts: Counter[str], turns: int) -> VariantRow:
    deals, dead, undecided = counts["deals"], counts["exhausted"], counts["limit"]
    chance = chance_of_a_rank_in_every_line(rules)
    return {
        "variant": variant,
        "players": rules.players,
        "deals": deals,
        "dead": dead,
        "undecided": undecided,
        "winnable": counts["reached"],
        "dead_share": share(dead, deals, undecided),
        "locked_at_start": share(counts["locked at start"], deals),
        "rank_in_every_line": None if chance is None else float(chance),
        "policies": {policy: _policy_row(policy, rules, counts, turns) for policy in POLICY_NAMES},
    }


def _policy_row(policy: str, rules: Rules, counts: Counter[str], turns: int) -> PolicyRow:
    wins, deals = [counts[f"{policy} {seat}"] for seat in range(rules.players)], counts["deals"]
    return {
        "wins": wins,
        "won": share(sum(wins), deals),
        "stalled": share(counts[f"{policy} {STALLED}"], deals),
        "cut_off": share(counts[f"{policy} {CUT_OFF}"], deals),
        "seat_shares": [share(won, sum(wins)) for won in wins] if sum(wins) else None,
        "turns_to_win": mean(counts[f"{policy} turns"], counts[f"{policy} squares"], sum(wins), 0, turns + 1),
    }


def chance_of_a_rank_in_every_line(rules: Rules) -> Fraction | None:
    """Exact, by inclusion-exclusion over such ranks. None where the formula does not apply."""
    if rules.lines != 4 or rules.duplicates is not Duplicates.KEEP:
        return None
    total = Fraction(0)
    for ranks in range(1, min(rules.line_length, rules.ranks) + 1):
        placings = factorial(4) ** ranks * perm(rules.line_length, ranks) ** 4
        total -= (
            (-1) ** ranks * comb(rules.ranks, ranks) * Fraction(placings, perm(4 * rules.ranks, 4 * ranks))
        )
    return total
