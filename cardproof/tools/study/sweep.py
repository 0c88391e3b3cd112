"""Several values of one setting, played on the same deals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import comb

from cardproof.base.intervals import share
from cardproof.tools.study import fairness, ranges, wins
from cardproof.tools.study.match import WINS, Match, MatchTerms, PlayedDeals
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.sides import Side
from cardproof.tools.study.sweep_figures import (
    SHARE_OF,
    UNFAIRNESS,
    SweepResult,
    SweepRow,
    SweptRules,
    figures,
)
from cardproof.workers.audit import Audit

_PAIR, _FAIRNESS = "pair {}: ", "fairness {}: "  # the start of a count's name, with the number of a side


def _pair_terms(terms: MatchTerms, side: int) -> MatchTerms:
    """Each side is counted as in a comparison with the first."""
    return replace(terms, outcomes=[terms.outcomes[0], terms.outcomes[side]], compares_moves=False)


def _winners(terms: MatchTerms, side: int) -> list[str]:
    return [name for name in terms.outcomes[side][:-1] if name != "shared"]


def _part(counts: Mapping[str, int], prefix: str) -> Counter[str]:
    return Counter({name.removeprefix(prefix): n for name, n in counts.items() if name.startswith(prefix)})


def _add(
    counts: Counter[str], extremes: ranges.Extremes, terms: MatchTerms, sides: Sequence[PlayedDeals]
) -> None:
    for number, side in enumerate(sides):
        pair, own = Counter[str](), Counter[str]()
        fairness.add_wins(own, side.wins, _winners(terms, number))
        if number:
            wins.add_sides(pair, extremes, _pair_terms(terms, number), [sides[0], side])
        for prefix, part in (_PAIR, pair), (_FAIRNESS, own):
            counts.update({prefix.format(number) + name: each for name, each in part.items()})


def _audit(terms: MatchTerms, audit: Audit) -> None:
    wins.audit_notes(audit)
    for side in range(len(terms.outcomes)):
        with audit.part(_FAIRNESS.format(side)) as part:
            fairness.audit_wins(part, _winners(terms, side))
        if side:
            with audit.part(_PAIR.format(side)) as part:
                wins.audit_sides(_pair_terms(terms, side), part)


def planned(labels: Sequence[str], sides: Sequence[Side], match: Match, compiles: bool) -> Study[SweepResult]:
    """`labels` name the sides, as in `hand=5`."""
    terms, numbers = match.terms, range(len(sides))
    gaps = sum(comb(len(_winners(terms, side)), 2) for side in numbers)

    def own_name(measure: str) -> str:
        """Of one of the user's measures, which may clash with a row that every sweep has."""
        taken = (*max(terms.outcomes, key=len), *terms.totals, "unfinished", UNFAIRNESS)
        return f"own {measure}" if measure in taken or measure.startswith(SHARE_OF) else measure

    def fairness_rows(counts: Counter[str], side: int, paired: Counter[str]) -> Iterator[SweepRow]:
        own, winners = _part(counts, _FAIRNESS.format(side)), _winners(terms, side)
        row = partial(SweepRow, setting=labels[side], change=None)
        if len(winners) > 1:
            for name in winners:
                hits, won = paired[f"{min(side, 1)} {WINS} {name}"], own[fairness.WON]
                yield row(
                    measure=SHARE_OF + name.rpartition(" ")[0], estimate=share(hits, won) if won else None
                )
            yield row(measure=UNFAIRNESS, estimate=fairness.unfairness(own, winners, gaps))

    def summarise(totals: Totals) -> SweepResult:
        counts, pairs, rows = totals[terms.task], [], list[SweepRow]()
        for side in numbers:
            other = max(side, 1)
            paired = _part(counts, _PAIR.format(other))
            paired.update(counts)  # for the extremes and the notes
            pairs.append(wins.summary([sides[0], sides[other]], _pair_terms(terms, other), paired))
            usual = len(max(_pair_terms(terms, other).outcomes, key=len)) + 1 + len(terms.totals)
            for number, row in enumerate(pairs[-1]["rows"]):
                measure = row["measure"] if number < usual else own_name(row["measure"])
                estimate, change = (row["against"], row["change"]) if side else (row["estimate"], None)
                rows.append(SweepRow(setting=labels[side], measure=measure, estimate=estimate, change=change))
            rows += fairness_rows(counts, side, paired)
        return SweepResult(
            sweep=[
                SweptRules(setting=label, rules=side.text) for label, side in zip(labels, sides, strict=True)
            ],
            same_deals=all(pair["same_deals"] for pair in pairs),
            deals=terms.deals,
            policy=pairs[0]["policy"],
            unit=terms.unit,
            most_moves=terms.most_moves,
            rows=rows,
            shares=list(dict.fromkeys(own_name(name) for pair in pairs for name in pair["shares"])),
            ranges={name: ends for pair in pairs for name, ends in pair["ranges"].items()},
            remarks=pairs[0]["remarks"],
            handed_back=pairs[0]["handed_back"],
        )

    task = wins.task_of(match, compiles, _add, partial(_audit, terms))
    identity = {**terms.identity, "sweep": [side.text for side in sides]}
    return Study(
        terms.game,
        identity,
        [task],
        summarise,
        partial(figures, replace(terms, game=sides[0].space.game.name)),
    )
