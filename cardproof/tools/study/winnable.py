"""The share of deals that can be won, and what other rules change on the same deals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from random import Random
from threading import get_ident

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import estimates_in, share
from cardproof.base.text import count
from cardproof.search.playouts import any_order
from cardproof.search.searcher import Limits, Searcher
from cardproof.search.solver import solve, solver_for
from cardproof.search.winnable import DEAD, UNKNOWN, WINNABLE
from cardproof.tools.study import glossary
from cardproof.tools.study.pairs import OutcomeRow, add, cells, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.sides import (
    Side,
    SidesResult,
    audit_remarks,
    columns,
    described,
    identity_of,
    remark_in,
    remark_key,
    remarks,
    sentences,
)
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import StartOver, Task

_VERDICTS = (WINNABLE, DEAD, UNKNOWN)
_DEALS, _PIECE = 1000, 10


class WinnableResult(SidesResult):
    deals: int
    winnable: int
    dead: int
    unknown: int
    has_shuffles: bool
    has_rolls: bool
    handed_back: str | None
    rows: list[OutcomeRow]


def planned(sides: Sequence[Side], deals: int | None, limits: Limits) -> Study[WinnableResult]:
    space, due = sides[0].space, deals or _DEALS

    def summarise(counts: Totals) -> WinnableResult:
        totals = counts["deals"]
        return WinnableResult(
            **described(sides),
            deals=due,
            winnable=totals[f"0 {WINNABLE}"],
            dead=totals[f"0 {DEAD}"],
            unknown=totals[f"0 {UNKNOWN}"],
            has_shuffles=space.has_shuffles,
            has_rolls=space.has_rolls,
            handed_back=remark_in(totals),
            rows=[_row(verdict, totals, len(sides), due) for verdict in _VERDICTS],
        )

    identity = {"method": "solve 1", **identity_of(sides), **limits._asdict()}
    each = limits._replace(memory=limits.memory // len(sides))
    slow = partial(partial, _count, sides, each._replace(compiles=False))
    task = Task(
        "deals", partial(_count, sides, each, None), due, _PIECE, partial(_audit, len(sides)), slow_work=slow
    )
    return Study(space.game.name, identity, [task], summarise, partial(_figures, space.game.name))


@lru_cache(maxsize=16)
def _solver(side: Side, limits: Limits, thread: int) -> Searcher:
    """A thread compiles once for each side."""
    return solver_for(side.space, side.rules, limits)


def _count(
    sides: Sequence[Side], limits: Limits, remark: str | None, seed: int, start: int, stop: int
) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number in range(start, stop):
        verdicts = []
        for column, side in enumerate(sides):
            solver = _solver(side, limits, get_ident())
            deal = any_order(side.space.game.spec.deck(solver.rules), Random(f"{seed} {number}"))
            verdicts.append(solve(solver, (deal,)).verdict)
            if solver.runner.is_discredited:
                raise StartOver(solver.runner.remark)
            counts[f"{column} {verdicts[-1]}"] += 1
            counts.update(remark_key(remark or solver.runner.remark))
        if len(sides) == 2:
            change = {WINNABLE: (verdicts[1] == WINNABLE) - (verdicts[0] == WINNABLE)}
            add(counts, "change", None if UNKNOWN in verdicts else change)
    return counts


def _audit(sides: int, audit: Audit) -> None:
    unknown = [audit.split(f"{side} {verdict}" for verdict in _VERDICTS)[-1] for side in range(sides)]
    if sides == 2:
        both = audit.tally("change finished", audit.deals - max(unknown), audit.deals - sum(unknown))
        audit.sums(f"change {WINNABLE}", both, -1, 1)
    audit_remarks(audit)


def _row(verdict: str, totals: Counter[str], sides: int, deals: int) -> OutcomeRow:
    first, *second = (
        share(totals[f"{side} {verdict}"], deals, 0 if verdict == UNKNOWN else totals[f"{side} {UNKNOWN}"])
        for side in range(sides)
    )
    row = OutcomeRow(measure=verdict, estimate=first)
    if second:
        sums = totals[f"change {WINNABLE}"], totals[f"change {WINNABLE} squared"], totals["change finished"]
        row["against"], row["change"] = (
            second[0],
            change_of_share(*sums, deals) if verdict == WINNABLE else None,
        )
    return row


def _figures(game: str, result: WinnableResult, seed: int) -> Iterator[Figure]:
    chances = " and ".join(["shuffles"] * result["has_shuffles"] + ["rolls"] * result["has_rolls"])
    luck = chances and f" and the luckiest {chances}"
    deals = count(result["deals"], "deal")
    yield f"{game}: {deals} with seed {seed}, solved with open cards{luck}. Intervals are 95%."
    yield from sentences(result)
    shown = columns(result)
    yield Table(
        ("", *shown.values()),
        [(row["measure"], *cells(row, shown, is_share=True)) for row in result["rows"]],
    )
    if any(estimate.value for estimate in estimates_in(result["rows"][-1]).values()):
        yield "Unknown deals widen the intervals above them. --states and --memory allow a longer search."
    series = {name or "share": column for column, name in shown.items() if column != "change"}
    shares = {
        row["measure"]: {n: estimates_in(row).get(c) for n, c in series.items()} for row in result["rows"]
    }
    yield Definitions({**glossary.ESTIMATES, **glossary.SIDES, **glossary.WINNABLE})
    yield Plot("Verdicts", "share of the deals", shares, rows_are="verdict")
    yield from remarks(result["handed_back"])
