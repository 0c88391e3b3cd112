"""What a study of wins shows."""

from collections.abc import Iterator
from typing import TypedDict

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate, estimates_in
from cardproof.base.text import count
from cardproof.tools.study import glossary, ranges, sides
from cardproof.tools.study.match import MatchTerms
from cardproof.tools.study.pairs import OutcomeRow, cells

_LABELS = {"shared": "the win is shared", "nobody": "nobody wins"}
SELDOM = ("shared", "nobody", "nobody wins", "unfinished")  # left out of the table where they never happen


class PlayResult(TypedDict):
    deals: int
    policy: str | None
    unit: str
    most_moves: int
    shares: list[str]  # those of the user's measures that are true or false
    ranges: dict[str, ranges.Range]  # that the intervals of the means assume
    remarks: list[str]  # on the policies
    handed_back: str | None


class WinsResult(sides.SidesResult, PlayResult):
    played_differently: Estimate | None
    rows: list[OutcomeRow]


def label_of(measure: str, unit: str) -> str:
    return f"moves in a {unit}" if measure == "moves" else _LABELS.get(measure, measure)


def opening(terms: MatchTerms, result: PlayResult, seed: int) -> str:
    deals, unit, policy = count(result["deals"], "deal"), result["unit"], result["policy"] or "random"
    play = "random play" if policy == "random" else f"play by {policy}"
    scope = f"Each is one {unit}." if unit != "game" else ""
    parts = [f"{terms.game}: {play} on {deals} with seed {seed}.", scope, "Intervals are 95%."]
    return " ".join(filter(None, parts))


def closing(terms: MatchTerms, result: PlayResult, has_unfinished: bool) -> Iterator[Figure]:
    if has_unfinished:
        means = "count it up to there" if terms.counts_cut_off else "leave it out"
        yield (
            f"A {result['unit']} that reached {count(result['most_moves'], 'move')} is unfinished. The "
            f"intervals of the shares allow for any end to it, and the means {means}."
        )
    yield from sides.remarks(*result["remarks"], result["handed_back"])
    yield glossary.lineup_terms(terms.lineup, result["policy"] or "")
    yield Definitions({**glossary.ESTIMATES, **glossary.SIDES, **glossary.WINS, **terms.meanings})


def figures(terms: MatchTerms, result: WinsResult, seed: int) -> Iterator[Figure]:
    unit = result["unit"]
    yield opening(terms, result, seed)
    yield from sides.sentences(result)

    columns, outcomes = sides.columns(result), len(max(terms.outcomes, key=len)) + 1  # with "unfinished"
    shares = [
        row
        for row in result["rows"][:outcomes]
        if row["measure"] not in SELDOM or any(each.value for each in estimates_in(row).values())
    ]
    lines = [(label_of(row["measure"], unit), *cells(row, columns, is_share=True)) for row in shares]
    for number, row in enumerate(result["rows"][outcomes:]):
        name, is_own = row["measure"], number >= len(terms.totals)
        digits = 2 if is_own or (row["estimate"] and abs(row["estimate"].value) < 10) else 1
        label = name if is_own else label_of(name, unit)
        lines.append((label, *cells(row, columns, is_own and name in result["shares"], digits)))
    yield Table(("", *columns.values()), lines)

    yield from ranges.sentences(result["ranges"])
    if (differing := result["played_differently"]) and differing.value:
        yield f"The two sides played differently on {differing.percent()} of the deals."
    elif differing:
        yield "The two sides played the same way on every deal, so this policy never met a difference."
    yield from closing(terms, result, any(row["measure"] == "unfinished" for row in shares))
    series = {name or "wins": column for column, name in columns.items() if column != "change"}
    wins = {
        row["measure"]: {name: estimates_in(row).get(column) for name, column in series.items()}
        for row in shares
        if row["measure"] not in SELDOM
    }
    yield Plot("Wins", "share of the deals", wins)
