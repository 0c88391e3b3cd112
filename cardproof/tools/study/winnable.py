"""The share of a user's deals that can be won, and what other rules change on the same deals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from threading import get_ident
from typing import TypedDict

from cardproof.base.figures import Figure, Plot, Table
from cardproof.base.intervals import estimates_in, share
from cardproof.base.text import count
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.playouts import any_order
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import PlainWalker
from cardproof.loaders.file.winnable import DEAD, UNKNOWN, WINNABLE
from cardproof.native.solver import solve, solver_for
from cardproof.native.walking import Searcher
from cardproof.tools.study.own_sides import Sides, audit_remarks, remark_in, remark_key
from cardproof.tools.study.pairs import OutcomeRow, add, cells, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import StartOver, Task

_VERDICTS = (WINNABLE, DEAD, UNKNOWN)
_PIECE = 10


class WinnableResult(TypedDict):
    rules: str
    against: str | None
    same_deals: bool
    deals: int
    winnable: int
    dead: int
    unknown: int
    has_shuffles: bool
    handed_back: str | None
    rows: list[OutcomeRow]


def planned(
    game: OwnGame, rules: Sequence[Rules], deals: int, compiles: bool, states: int | None, memory: int
) -> Study[WinnableResult]:
    sides = Sides.of(game, rules)

    def summarise(counts: Totals) -> WinnableResult:
        totals = counts["deals"]
        return WinnableResult(
            rules=sides.texts[0],
            against=sides.against,
            same_deals=sides.same_deals,
            deals=deals,
            winnable=totals[f"0 {WINNABLE}"],
            dead=totals[f"0 {DEAD}"],
            unknown=totals[f"0 {UNKNOWN}"],
            has_shuffles="to_shuffle" in game.definition.functions,
            handed_back=remark_in(totals),
            rows=[_row(verdict, totals, len(rules), deals) for verdict in _VERDICTS],
        )

    identity = {
        "method": "solve 1",
        **sides.identity,
        "compiles": compiles,
        "states": states,
        "memory": memory,
    }
    work, audit = (
        partial(_count, game, sides.texts, states, memory // len(rules)),
        partial(_audit, len(rules)),
    )
    task = Task(
        "deals", partial(work, compiles, None), deals, _PIECE, audit, slow_work=partial(partial, work, False)
    )
    return Study(game.name, identity, [task], summarise, partial(_figures, game.name))


@lru_cache(maxsize=16)
def _solver(
    definition: Definition, settings: str, compiles: bool, states: int | None, memory: int, thread: int
) -> Searcher:
    """A thread compiles once for each side."""
    return solver_for(definition, definition.rules_from(settings), compiles, states, memory)


def _count(
    game: OwnGame,
    texts: list[str],
    states: int | None,
    memory: int,
    compiles: bool,
    remark: str | None,
    seed: int,
    start: int,
    stop: int,
) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number in range(start, stop):
        verdicts = []
        for side, settings in enumerate(texts):
            solver = _solver(game.definition, settings, compiles, states, memory, get_ident())
            walker = PlainWalker(game.definition, solver.rules)
            verdicts.append(solve(solver, any_order(walker.deck(), walker.luck(seed, number))).verdict)
            if solver.runner.is_discredited:
                raise StartOver(solver.runner.remark)
            counts[f"{side} {verdicts[-1]}"] += 1
            counts.update(remark_key(remark or solver.runner.remark))
        if len(texts) == 2:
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
    luck = " and the luckiest shuffles" * result["has_shuffles"]
    deals = count(result["deals"], "deal")
    yield f"{game}: {deals} with seed {seed}, solved with open cards{luck}. Intervals are 95%."
    yield from Sides.sentences(result["rules"], result["against"], result["same_deals"])
    columns = Sides.columns(result["against"])
    yield Table(
        ("", *columns.values()),
        [(row["measure"], *cells(row, columns, is_share=True)) for row in result["rows"]],
    )
    if any(estimate.value for estimate in estimates_in(result["rows"][-1]).values()):
        yield "Unknown deals widen the intervals above them. --states and --memory allow a longer search."
    series = {name or "share": column for column, name in columns.items() if column != "change"}
    shares = {
        row["measure"]: {n: estimates_in(row).get(c) for n, c in series.items()} for row in result["rows"]
    }
    yield Plot("Verdicts", "share of the deals", shares)
    yield from filter(None, [result["handed_back"]])
