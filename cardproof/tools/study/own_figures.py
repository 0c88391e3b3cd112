"""What the study of a user's game shows."""

from collections.abc import Iterator
from typing import TypedDict

from cardproof.base.figures import Figure, Plot, Table
from cardproof.base.intervals import estimates_in
from cardproof.base.wording import count
from cardproof.tools.study.pairs import OutcomeRow, cells

_LABELS = {"shared": "the win is shared", "nobody": "nobody wins", "moves": "moves in a game"}
_SELDOM = ("shared", "nobody", "unfinished")  # left out of the table where they never happen


class OwnResult(TypedDict):
    rules: str
    against: str | None
    policy: str | None
    same_deals: bool
    deals: int
    rows: list[OutcomeRow]


def figures(game: str, result: OwnResult, seed: int) -> Iterator[Figure]:
    play = f"play by {result['policy']}()" if result["policy"] else "random play"
    yield (f"{game}: {play} on {count(result['deals'], 'deal')} with seed {seed}. Intervals are 95%.")
    yield f"{'A' if result['against'] else 'rules'}: {result['rules']}"
    if result["against"]:
        yield f"B: {result['against']}"
    if not result["same_deals"]:
        yield "The two decks differ, so the deals do too."
    columns = {"estimate": "A", "against": "B", "change": "B - A"} if result["against"] else {"estimate": ""}
    rows = [
        (_LABELS.get(name, name), *cells(row, columns, is_share=name != "moves"))
        for row in result["rows"]
        if (name := row["measure"]) not in _SELDOM or any(e.value for e in estimates_in(row).values())
    ]
    yield Table(("", *columns.values()), rows)
    sides = {"A": "estimate", "B": "against"} if result["against"] else {"wins": "estimate"}
    wins = {
        row["measure"]: {side: estimates_in(row).get(column) for side, column in sides.items()}
        for row in result["rows"]
        if row["measure"].startswith("seat")
    }
    yield Plot("Wins by seat", "share of the deals", wins)
