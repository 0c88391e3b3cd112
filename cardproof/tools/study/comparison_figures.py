"""What a comparison of two sets of rules shows."""

from collections.abc import Collection, Iterator
from typing import TypedDict

from cardproof.base.figures import Figure, Plot, Table
from cardproof.base.intervals import Estimate, estimates_in
from cardproof.base.text import count
from cardproof.tools.study.pairs import OutcomeRow, cells
from cardproof.tools.study.ranges import Range, sentences

_COLUMNS = {"estimate": "A", "against": "B", "change": "B - A"}
_SELDOM = ("nobody wins", "unfinished")  # left out of the table where they never happen


class SideFields(TypedDict):
    game: str
    switches: str  # that are not the default


class Compared(TypedDict):
    deals: int
    a: SideFields
    b: SideFields
    policy: str
    unit: str
    most_moves: int
    same_deals: bool
    played_differently: Estimate
    rows: list[OutcomeRow]
    ranges: dict[str, Range]  # that the intervals of the means assume


def figures(caveat: str, wins: Collection[str], result: Compared, seed: int) -> Iterator[Figure]:
    unit, deals = result["unit"], count(result["deals"], "deal")
    what = f"One {unit} of {result['policy']} play from each of {deals}, with seed {seed}."
    yield " ".join(filter(None, [what, caveat, "Intervals are 95%."]))
    sides = {"A": result["a"], "B": result["b"]}
    yield Table(
        ("", ""), [(f"{name}:", f"{side['game']} {side['switches']}".strip()) for name, side in sides.items()]
    )
    if not result["same_deals"]:
        yield "The two decks differ, so the deals do too."
    rows = {
        row["measure"]: row
        for row in result["rows"]
        if row["measure"] not in _SELDOM or any(each.value for each in estimates_in(row).values())
    }
    lines = []
    for name, row in rows.items():
        is_small = row["estimate"] is not None and abs(row["estimate"].value) < 10
        lines.append((name, *cells(row, _COLUMNS, name in (*wins, *_SELDOM), 2 if is_small else 1)))
    yield Table(("", *_COLUMNS.values()), lines)
    yield from sentences(result["ranges"])
    differing = result["played_differently"]
    if differing.value:
        yield f"The two went differently on {differing.percent()} of the deals."
    else:
        yield "The two went the same way on every deal, so this play never met a difference between them."
    if "unfinished" in rows:
        yield (
            f"A {unit} that reached {count(result['most_moves'], 'move')} is unfinished. The intervals of "
            "the shares allow for any end to it, and the means count it up to there."
        )
    shares = {
        name: {"A": row["estimate"], "B": row.get("against")} for name, row in rows.items() if name in wins
    }
    yield Plot("Wins", "share of the deals", shares)
