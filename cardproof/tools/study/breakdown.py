"""How a seat's result differs when it holds or plays a card, or makes a kind of move.

The seats of a deal share one game, so the deal is the unit of sampling. Each deal gives three numbers: the
seats with the feature, the sum of their results, and the sum of all seats' results. The difference of two
means is a function of their totals, and the delta method gives its variance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypedDict

from cardproof.base.figures import Definitions, Figure, Table
from cardproof.base.intervals import Estimate, contrast, mean
from cardproof.base.text import count
from cardproof.core.game import SomeGame
from cardproof.loaders.file.measures import LARGEST
from cardproof.tools.study import glossary, ranges, wins, wins_figures
from cardproof.tools.study.match import UNIT, Match, MatchTerms, PlayedDeals
from cardproof.tools.study.measures import label_in
from cardproof.tools.study.pairs import signed
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.sides import Side
from cardproof.tools.study.teams import SCORE, WINS, results_by_seat
from cardproof.tools.study.traces import HELD, KIND, PLAYED, Feature
from cardproof.workers.audit import Audit

_PREFIX = "by "  # a count's name goes on with the result, the sum, and any feature
_EXTREME = "seat's score"
_HEADINGS = {HELD: "card held", PLAYED: "card played", KIND: "kind of move"}
_FEWEST_DEALS = 10  # with a feature and without it, for an interval


class FeatureRow(TypedDict):
    feature: str
    name: str
    frequency: Estimate | None
    wins: Estimate | None  # with it, minus without
    score: Estimate | None


class BreakdownResult(wins_figures.WinsResult):
    breakdown: list[FeatureRow]


def _add(
    counts: Counter[str], extremes: ranges.Extremes, terms: MatchTerms, sides: Sequence[PlayedDeals]
) -> None:
    wins.add_sides(counts, extremes, terms, sides)
    [run], sums = sides, defaultdict[tuple[str, str], Counter[str]](Counter)
    for results, traces, has_ended in zip(results_by_seat(terms, run), run.traces, run.wins.has, strict=True):
        seats_with = defaultdict[Feature, list[int]](list)
        for seat, features in enumerate(traces):
            for feature in features:
                seats_with[feature].append(seat)
        for measure, by_seat in results.items() if has_ended else ():
            values = [round(each * UNIT) for each in by_seat]
            t = sum(values)
            sums[measure, ""].update(deals=1, t=t, tt=t * t)
            for value in (min(values), max(values)) if measure == SCORE else ():
                extremes.add({_EXTREME: value})
            for feature, seats in seats_with.items():
                n, y = len(seats), sum(values[seat] for seat in seats)
                own = sums[measure, " ".join(feature)]
                own.update(some=1, every=int(n == len(values)), n=n, nn=n * n, nt=n * t)
                own.update(y=y, yy=y * y, ny=n * y, yt=y * t)
    for (measure, name), own in sorted(sums.items()):
        counts.update({f"{_PREFIX}{measure} {key} {name}".rstrip(): each for key, each in own.items()})


def _sums(counts: Mapping[str, int]) -> dict[tuple[str, str], Counter[str]]:
    """By result and feature. Each feature's include those that are the same for all."""
    found = defaultdict[tuple[str, str], Counter[str]](Counter)
    for name, number in counts.items():
        if name.startswith(_PREFIX) and len(words := name.split(" ", 3)) > 2:
            found[words[1], "".join(words[3:])][words[2]] = number
    common = {measure: found.pop((measure, ""), Counter()) for measure in (WINS, SCORE)}
    return {key: Counter({**own, **common[key[0]]}) for key, own in found.items() if key[0] in common}


def _audit(terms: MatchTerms, seats: int, audit: Audit) -> None:
    wins.audit_notes(audit)
    wins.audit_sides(terms, audit)
    for measure, most in (WINS, seats * UNIT), (SCORE, seats * LARGEST * UNIT):
        start = f"{_PREFIX}{measure}"
        audit.sums(f"{start} t", audit.tally(f"{start} deals"), -most, most, f"{start} tt")
        for feature in (feature for each, feature in _sums(audit.counts) if each == measure):
            some = audit.tally(f"{start} some {feature}", audit.counts[f"{start} deals"])
            audit.tally(f"{start} every {feature}", some)
            audit.sums(f"{start} n {feature}", some, 1, seats, f"{start} nn {feature}")
            audit.sums(f"{start} y {feature}", some, -most, most, f"{start} yy {feature}")
            for key, size in ("nt", seats * most), ("ny", seats * most), ("yt", most * most):
                audit.within(f"{start} {key} {feature}", -some * size, some * size)


def association(sums: Counter[str], seats: int, width: float, among: int) -> Estimate | None:
    """The mean result of a seat with the feature, minus that of a seat without. Results span `width`."""
    deals, n, y, t = sums["deals"], sums["n"], sums["y"], sums["t"]
    some, others, rest = sums["some"], deals - sums["every"], deals * seats - n
    if min(some, others) < _FEWEST_DEALS:
        return None
    # A deal moves the difference by (a y + b n + c t + d) / (n rest)**2. Integers keep the sums exact.
    a, c = n * rest * (rest + n), -n * n * rest
    b, d = -y * rest * rest - (t - y) * n * n, seats * (t - y) * n * n
    squares = a * a * sums["yy"] + b * b * sums["nn"] + c * c * sums["tt"] + d * d * deals
    products = a * b * sums["ny"] + a * c * sums["yt"] + b * c * sums["nt"] + d * (a * y + b * n + c * t)
    variance = max(squares + 2 * products, 0) / (n * rest) ** 4
    found = contrast(y / n - (t - y) / rest, variance, 1 / (1 / some + 1 / others), width * UNIT, among)
    return found.times(1 / UNIT)


def planned(side: Side, match: Match, compiles: bool) -> Study[BreakdownResult]:
    terms, seats = match.terms, len(side.space.seats(side.rules))

    def summarise(totals: Totals) -> BreakdownResult:
        counts, deck = totals[terms.task], side.space.game.spec.deck(side.rules)
        found, sums = wins.summary([side], terms, counts), _sums(counts)
        declared = terms.measures.get(label_in(terms.scores[0], [*terms.measures])) if terms.scores else None
        least, most = declared or ranges.assumed_range(counts, _EXTREME, UNIT)
        if any(measure == SCORE for measure, _ in sums):
            found["ranges"].setdefault("score", (least, most))
        cards, rows = [card.name for card in sorted(deck)], []
        for measure, feature in sums:
            if measure == WINS:
                own, (section, _, name) = sums[measure, feature], feature.partition(" ")
                frequency = mean(own["n"], own["nn"], own["deals"], 0, seats)
                rows.append(
                    FeatureRow(
                        feature=section,
                        name=name,
                        frequency=frequency and frequency.times(1 / seats),
                        wins=association(own, seats, 1, len(sums)),
                        score=association(
                            sums.get((SCORE, feature), Counter()), seats, most - least, len(sums)
                        ),
                    )
                )

        def place(row: FeatureRow) -> tuple[int, int, str]:
            name = row["name"]
            return list(_HEADINGS).index(row["feature"]), cards.index(name) if name in cards else -1, name

        return BreakdownResult(**found, breakdown=sorted(rows, key=place))

    task = wins.task_of(match, compiles, _add, partial(_audit, terms, seats))
    return Study(
        terms.game,
        {**terms.identity, "breakdown": 1},
        [task],
        summarise,
        partial(_figures, replace(terms, game=side.space.game.name), side.space.game),
    )


def _cell(change: Estimate | None, is_share: bool) -> str:
    if not change:
        return "-"
    if is_share:
        change = replace(change, low=max(change.low, -1), high=min(change.high, 1)).times(100)
    return signed(change, "%" * is_share) + ("" if change.low <= 0 <= change.high else " *")


def _figures(terms: MatchTerms, game: SomeGame, result: BreakdownResult, seed: int) -> Iterator[Figure]:
    yield from wins_figures.figures(terms, result, seed)
    rows, unit = result["breakdown"], result["unit"]
    if not rows:
        yield f"No {unit} finished, so there is no breakdown."
        return
    kinds = {row["name"] for row in rows if row["feature"] == KIND}
    yield Definitions(
        {**{str(rule): rule.text for rule in game.spec.Rule if rule in kinds}, **glossary.BREAKDOWN}
    )
    yield Definitions(
        {"cards and seats": game.rulings.KEY} if terms.declares_teams else {}, are_all_shown=True
    )
    has_scores = any(row["score"] for row in rows)
    differences = sum(bool(row["wins"]) + bool(row["score"]) for row in rows)
    yield (
        f"Below is how often a seat holds or plays a card, or makes a kind of move, in a finished {unit}, "
        "and its result when it does minus its result when it does not. This is association, not cause: a "
        "move may go with winning only because strong hands make it. The intervals of the "
        f"{count(differences, 'difference')} all hold together, and * marks those that exclude 0. A - stands "
        f"for fewer than {_FEWEST_DEALS} deals on one side of the comparison."
    )
    for section, heading in _HEADINGS.items():
        lines = [
            (
                row["name"],
                row["frequency"].percent() if row["frequency"] else "-",
                _cell(row["wins"], is_share=True),
                *[_cell(row["score"], is_share=False)] * has_scores,
            )
            for row in rows
            if row["feature"] == section
        ]
        if lines:
            yield Table((heading, "how often", "wins", *["score"] * has_scores), lines)
