"""The study of Teech with open cards: its tasks, and the results computed from their counts."""

from collections import Counter

from cardproof.base.intervals import Estimate, mean, share
from cardproof.games.teech import study_counts
from cardproof.games.teech.odds import LEAD_RULES, cost_of_all_deals, game_odds
from cardproof.games.teech.study_figures import MeasureRow, TeechResult, figures
from cardproof.tools.study.plan import Study, Totals
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Task

_FEWEST_PAIRED = 100  # deals needed for the normal approximation

DRAFT_SHARES = (
    "holds multiple",
    "holds triple",
    "holds plain multiple",
    "leader wins",
    "winner changes",
    "turns loss as leader",
    "turns loss as dealer",
)


def planned(deals: int) -> Study[TeechResult]:
    """The side questions cost several sweeps a deal and need less precision, so they get fewer deals."""
    fewer = min(deals, max(50, deals // 10), 1000)
    tasks = [
        Task("first draft", study_counts.count_first_draft, fewer, 5, _audit_first_draft),
        Task("mistakes", study_counts.count_mistakes, fewer, 20, _audit_mistakes),
        Task("leads", study_counts.count_leads, deals, 20, _audit_leads),
    ]
    return Study("teech", {"method": 1}, tasks, summarise, figures)


def _audit_first_draft(audit: Audit) -> None:
    audit.split(["deals"])
    for name in DRAFT_SHARES:
        audit.tally(name)
    for name in ("holds triple", "holds plain multiple"):
        audit.tally(name, audit.tally("holds multiple"))


def _audit_mistakes(audit: Audit) -> None:
    audit.split(["deals"])
    audit.tally("loser had win")


def _audit_leads(audit: Audit) -> None:
    audit.split(["deals"])
    _, once, twice = audit.split(f"leaders {wins}" for wins in range(3))
    audit.tally("first", once + twice, twice)


def leaders_share(counts: Counter[str]) -> Estimate:
    """Solving each deal with both leaders cancels the luck of the cards, and about halves the interval."""
    once, twice, deals = counts["leaders 1"], counts["leaders 2"], counts["deals"]
    both_ways = mean(once + 2 * twice, once + 4 * twice, deals, 0, 2)
    if not both_ways or deals < _FEWEST_PAIRED:
        return share(counts["first"], deals)
    return Estimate(both_ways.value / 2, both_ways.low / 2, both_ways.high / 2)


def _game(leader: Estimate, target: int, rule: str) -> dict[str, object]:
    """Each figure's interval is its range of values over the interval of the leader's share."""
    shares = [leader.value, *(leader.low + (leader.high - leader.low) * step / 20 for step in range(21))]
    odds = [game_odds(each, target, LEAD_RULES[rule]) for each in shares]
    spans = {name: [each[name] for each in odds] for name in odds[0]}
    found = {name: Estimate(span[0], min(span), max(span)) for name, span in spans.items()}
    return {"points_to_win": target, "lead_goes_to": rule, **found}


def summarise(counts: Totals) -> TeechResult:
    leads, draft, mistakes = counts["leads"], counts["first draft"], counts["mistakes"]
    leader = leaders_share(leads)
    tallies = {
        "lead_decides": (leads["leaders 2"], leads["deals"]),
        "lead_loses": (leads["leaders 0"], leads["deals"]),
        **{f"draft_{name.replace(' ', '_')}": (draft[name], draft["deals"]) for name in DRAFT_SHARES},
        "loser_had_win": (mistakes["loser had win"], mistakes["deals"]),
    }
    games = [_game(leader, target, rule) for target in (3, 5) for rule in LEAD_RULES]
    rows = [MeasureRow(measure="leader_wins", deals=leads["deals"], share=leader)]
    rows += [
        MeasureRow(measure=name, count=hits, deals=of, share=share(hits, of))
        for name, (hits, of) in tallies.items()
    ]
    return {
        "deals": leads["deals"],
        "leader_wins": leader,
        "rows": rows,
        "games": games,
        "all_deals": cost_of_all_deals(),
    }
