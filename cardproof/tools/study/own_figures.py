"""What the study of a user's game shows."""

from collections.abc import Iterator
from typing import TypedDict

from cardproof.base.figures import Figure, Plot, Table
from cardproof.base.intervals import estimates_in
from cardproof.base.text import count
from cardproof.tools.study.own_sides import Sides
from cardproof.tools.study.pairs import OutcomeRow, cells
from cardproof.tools.study.ranges import Range, sentences

_LABELS = {"shared": "the win is shared", "nobody": "nobody wins", "moves": "moves in a game"}
_SELDOM = ("shared", "nobody", "unfinished")  # left out of the table where they never happen


class OwnResult(TypedDict):
    rules: str
    against: str | None
    policy: str | None
    same_deals: bool
    deals: int
    rows: list[OutcomeRow]
    shares: list[str]  # those of the file's own measures that are true or false
    ranges: dict[str, Range]  # that the intervals of the means assume
    blind_choices: int
    handed_back: str | None


def figures(game: str, result: OwnResult, seed: int) -> Iterator[Figure]:
    deals = count(result["deals"], "deal")
    yield f"{game}: {_play(result['policy'])} on {deals} with seed {seed}. Intervals are 95%."
    yield from Sides.sentences(result["rules"], result["against"], result["same_deals"])
    columns, measures = Sides.columns(result["against"]), [row["measure"] for row in result["rows"]]
    last_usual = measures.index("moves")
    rows = [
        (_LABELS.get(name, name), *cells(row, columns, is_share=name != "moves"))
        for row in result["rows"][: last_usual + 1]
        if (name := row["measure"]) not in _SELDOM or any(e.value for e in estimates_in(row).values())
    ]
    own = result["rows"][last_usual + 1 :]
    rows += [
        (row["measure"], *cells(row, columns, row["measure"] in result["shares"], digits=2)) for row in own
    ]
    yield Table(("", *columns.values()), rows)
    yield from sentences(result["ranges"])
    if blind := result["blind_choices"]:
        yield f"At {count(blind, 'choice')} no redeal could be played, so `search` chose at random."
    yield from filter(None, [result["handed_back"]])
    sides = {"A": "estimate", "B": "against"} if result["against"] else {"wins": "estimate"}
    wins = {
        row["measure"]: {side: estimates_in(row).get(column) for side, column in sides.items()}
        for row in result["rows"][:last_usual]
        if row["measure"].startswith("seat")
    }
    yield Plot("Wins by seat", "share of the deals", wins)


def _play(policy: str | None) -> str:
    if not policy:
        return "random play"
    return f"play by {policy}" + ("()" if policy.isidentifier() else "")
