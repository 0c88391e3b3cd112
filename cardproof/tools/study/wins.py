"""Who wins, the length of play and a game's own measures, and what other rules change on the same deals."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.tools.study import measures, ranges, seats
from cardproof.tools.study.match import COLUMNS, TOTALS, WINS, Match, MatchTerms, PlayedDeals
from cardproof.tools.study.pairs import OutcomeRow, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.sides import Side, audit_remarks, described, remark_in, remark_key
from cardproof.tools.study.wins_figures import WinsResult, figures
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Counts, Task

# Adds a run of deals, as played on every side, to the counts of a piece.
AddDeals = Callable[[Counter[str], ranges.Extremes, MatchTerms, Sequence[PlayedDeals]], None]


def planned(sides: Sequence[Side], match: Match, compiles: bool = True) -> Study[WinsResult]:
    terms = match.terms

    def summarise(totals: Totals) -> WinsResult:
        return summary(sides, terms, totals[terms.task])

    task = task_of(match, compiles, add_sides, partial(_audit, terms))
    return Study(terms.game, terms.identity, [task], summarise, partial(figures, terms))


def task_of(match: Match, compiles: bool, add: AddDeals, audit: Callable[[Audit], None]) -> Task:
    return Task(
        match.terms.task,
        partial(_count, match, add, compiles, None),
        match.terms.deals,
        match.terms.piece_size,
        audit,
        keeps_extremes=True,
        slow_work=partial(partial, _count, match, add, False),
        upgrade=_upgraded,
    )


def summary(sides: Sequence[Side], terms: MatchTerms, counts: Counter[str]) -> WinsResult:
    labels = list(terms.measures)
    own = {row: measures.label_in(row, labels) for row in measures.rows_in(counts)}
    # In the order of the file, whichever piece came first.
    own = dict(sorted(own.items(), key=lambda pair: (labels.index(pair[1]), len(pair[0]), pair[0])))
    shares = [row for row in own if measures.is_share(counts, row)]
    ends = {label: terms.measures[label] or measures.range_of(counts, label) for label in own.values()}
    assumed = {name: ranges.assumed_range(counts, name) for name in terms.totals}
    rows = _rows(terms, counts, assumed)
    for row, label in own.items():
        rows.append(
            _row(row, *(measures.estimate_of(counts, each, row, ends[label]) for each in _columns(terms)))
        )
    return WinsResult(
        **described(sides),
        deals=terms.deals,
        policy=terms.lineup.written(seats.names_in(counts)) if terms.names_policy else None,
        unit=terms.unit,
        most_moves=terms.most_moves,
        played_differently=share(counts["differ"], terms.deals) if terms.compares_moves else None,
        rows=rows,
        shares=shares,
        ranges=assumed | {label: ends[label] for row, label in own.items() if row not in shares},
        remarks=[*terms.lineup.caveats, *seats.remarks_in(counts)],
        handed_back=remark_in(counts),
    )


def add_sides(
    counts: Counter[str], extremes: ranges.Extremes, terms: MatchTerms, sides: Sequence[PlayedDeals]
) -> None:
    from cardproof.tools.study.columns import add_deals

    add_deals(counts, extremes, terms, sides)


def _columns(terms: MatchTerms) -> Sequence[str]:
    return COLUMNS if len(terms.outcomes) == 2 else COLUMNS[:1]


def _count(
    match: Match, add: AddDeals, compiles: bool, remark: str | None, seed: int, start: int, stop: int
) -> Counter[str]:
    counts, extremes, notes = Counter[str](), ranges.Extremes(), set[str]()
    for sides in match.play(compiles, seed, start, stop):
        add(counts, extremes, match.terms, sides)
        remark = remark or sides[-1].remark
        notes.update(*(each.notes for each in sides))
    counts.update([*remark_key(remark), *sorted(notes)])
    counts.update(extremes.counts())
    return counts


def _upgraded(counts: Counts) -> Counts:
    """In a checkpoint of 0.1.0, the counts of a user's game have no group in their names.

    Up to 0.4.0, every piece has a count "blind", which is 0 unless an earlier `search` played.
    """
    found: dict[str, int] = {}
    for name, number in counts.items():
        if old := re.fullmatch(r"(0|1|change) (finished|moves|seat \d+ wins|shared|nobody)( squared)?", name):
            groups = {"finished": (WINS, TOTALS), "moves": (TOTALS,)}.get(old[2], (WINS,))
            found |= {name.replace(" ", f" {group} ", 1): number for group in groups}
        elif name != "blind":
            found[name] = number
    return found


def _audit(terms: MatchTerms, audit: Audit) -> None:
    audit_notes(audit)
    audit_sides(terms, audit)


def audit_notes(audit: Audit) -> None:
    """Of what a task counts beside what it is given to add."""
    ranges.audit_extremes(audit)
    audit_remarks(audit)
    audit.notes(*seats.PLAYER_NOTES, most=1)


def audit_sides(terms: MatchTerms, audit: Audit) -> None:
    measures.audit_values(audit, _columns(terms))
    differing = audit.tally("differ")
    ended = [audit.tally(f"{side} {WINS} finished") for side in range(len(terms.outcomes))]
    counted = [audit.deals if terms.counts_cut_off else games for games in ended]
    for side, outcomes in enumerate(terms.outcomes):
        *wins, nobody = (audit.sums(f"{side} {WINS} {name}", ended[side], 0, 1) for name in outcomes)
        shared, won = wins.pop() if "shared" in outcomes else 0, ended[side] - nobody
        is_possible = max(shared, *wins) <= won and won + shared <= sum(wins) <= won + shared * (
            len(wins) - 1
        )
        audit.require(is_possible, "the wins do not add up to the games")
        audit.tally(f"{side} {TOTALS} finished", counted[side], counted[side])
        for name, (low, high) in terms.totals.items():
            audit.sums(f"{side} {TOTALS} {name}", counted[side], low, high)
    if len(terms.outcomes) < 2:
        return
    common = {name: 1 for name in terms.outcomes[0] if name in terms.outcomes[1]}
    spans = {name: high - low for name, (low, high) in terms.totals.items()}
    for group, games, widths in (
        (WINS, ended, common),
        (TOTALS, counted, spans),
    ):
        both = audit.tally(f"change {group} finished", min(games), sum(games) - audit.deals)
        for name, width in widths.items():
            pairs = min(both, differing) if terms.compares_moves else both
            change = audit.sums(f"change {group} {name}", pairs, -width, width)
            gap = audit.counts[f"1 {group} {name}"] - audit.counts[f"0 {group} {name}"]
            is_possible = abs(change - gap) <= width * (max(games) - both)
            audit.require(is_possible, f"the change in '{name}' is not the difference of the two sides")


def _row(name: str, first: Estimate | None, *others: Estimate | None) -> OutcomeRow:
    row = OutcomeRow(measure=name, estimate=first)
    if others:
        row["against"], row["change"] = others[0], others[1] if first and others[0] else None
    return row


def _rows(terms: MatchTerms, counts: Counter[str], assumed: Mapping[str, ranges.Range]) -> list[OutcomeRow]:
    def sums(column: object, group: str, name: str) -> tuple[int, int, int]:
        key = f"{column} {group}"
        return counts[f"{key} {name}"], counts[f"{key} {name} squared"], counts[f"{key} finished"]

    def row(name: str, sides: Sequence[Estimate | None], change: Estimate | None) -> OutcomeRow:
        return _row(name, *sides, *[change] * (len(sides) - 1))

    deals, rows = terms.deals, []
    cut = [deals - counts[f"{side} {WINS} finished"] for side in range(len(terms.outcomes))]
    for name in max(terms.outcomes, key=len):
        shares = [
            share(counts[f"{side} {WINS} {name}"], deals, cut[side]) if name in outcomes else None
            for side, outcomes in enumerate(terms.outcomes)
        ]
        change = change_of_share(*sums("change", WINS, name), deals) or Estimate(0, -1, 1)
        # The pairs that finish are no fair sample, so their mean is not the estimate.
        gap = counts[f"1 {WINS} {name}"] - counts[f"0 {WINS} {name}"]
        rows.append(row(name, shares, replace(change, value=gap / deals)))
    rows.append(row("unfinished", [share(each, deals) for each in cut], None))
    for name, (least, most) in assumed.items():
        means = [mean(*sums(side, TOTALS, name), least, most) for side in range(len(cut))]
        rows.append(row(name, means, difference(*sums("change", TOTALS, name), most - least)))
    return rows
