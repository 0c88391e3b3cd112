"""`--seen-by`, for any game: its flags, and the ranking that it prints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Generic

import typer

from cardproof.base.figures import Figure, Table
from cardproof.base.intervals import Estimate
from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.output import Exit, progress, say_figures, write_json
from cardproof.core.parts import M, S
from cardproof.pages.results import result_page
from cardproof.tools.solve.move_ranks import Choice, Placing, Ranking, rank
from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput

REDEALS, SECONDS = 500, 60.0
OPEN_PLAY = "that play continues with open cards, so no move gains by hiding or discovering information"


def _check_time(seconds: float) -> float:
    if not 0 < seconds <= 10**7:
        raise BadInput(f"--time is above 0 and at most 10,000,000 seconds, not {seconds:g}")
    return seconds


SeenBy = Annotated[
    int | None,
    typer.Option(metavar="SEAT", help="Rank this seat's moves by redealing the cards that it cannot see."),
]
RedealCount = Annotated[
    int, typer.Option(min=2, max=10**5, metavar="N", help="Number of redeals for --seen-by.")
]
Seconds = Annotated[
    float, typer.Option(metavar="SECONDS", help="Time limit for the search.", callback=_check_time)
]


@dataclass(frozen=True)
class Terms(Generic[M]):
    """A game's labels for its moves and their values."""

    title: str
    value: str  # what is ranked, as the heading of its column
    describe: Callable[[M], Mapping[str, object]]  # for JSON, with a `text`
    assumes: Sequence[str]
    headline: Callable[[float | None], Mapping[str, object]]  # JSON fields, from the first move's value
    in_percent: bool = False


@dataclass(frozen=True)
class Advice:
    """The options for one ranking of moves."""

    seat: int
    redeals: int
    seconds: float
    seed: int
    html: Path | None
    as_json: bool

    def give(self, choice: Choice[S, M], terms: Terms[M]) -> Exit:
        with progress("solving redeals") as show:
            ranking = rank(
                choice, self.redeals, self.seconds, self.seed, lambda n: show(f"solved {count(n, 'redeal')}")
            )
        assumes = [OPEN_PLAY, "that nothing is inferred from how the others chose to play", *terms.assumes]
        is_unknown = not ranking.best and (ranking.undecided or ranking.ran_out)
        figures = _figures(self.seat, choice, ranking, terms, assumes)
        if self.html:
            write_whole(self.html, result_page(terms.title, figures))
        if self.as_json:
            first = ranking.placings[0]
            write_json(
                {
                    "verdict": "best" if ranking.best else "unknown" if is_unknown else "too-close",
                    "seat": self.seat,
                    **terms.headline(None if first.undecided else first.value.value),
                    "best_moves": [terms.describe(move) for move in ranking.best],
                    "contenders": [terms.describe(move)["text"] for move in ranking.contenders],
                    "moves": [_row_json(each, terms) for each in ranking.placings],
                    "unseen": [card.name for card in choice.redeals.pool],
                    "redeals": ranking.redeals,
                    "undecided": ranking.undecided,
                    "every_redeal": ranking.is_complete,
                    "out_of_time": ranking.ran_out,
                    "assumes": assumes,
                }
            )
        else:
            say_figures(figures)
        return Exit.UNKNOWN if is_unknown else Exit.FINE


def assuming(assumptions: Sequence[str]) -> str:
    return f"This assumes {'; '.join(assumptions)}."


def _row_json(placing: Placing[M], terms: Terms[M]) -> dict[str, object]:
    value, behind = placing.value, placing.behind
    return {
        **terms.describe(placing.move),
        "mean": None if placing.undecided else value.value,
        "interval": [value.low, value.high],
        "behind": behind and [behind.low, behind.high],
        "undecided": placing.undecided,
    }


def _figures(
    seat: int, choice: Choice[S, M], ranking: Ranking[M], terms: Terms[M], assumes: Sequence[str]
) -> list[Figure]:
    def cell(estimate: Estimate | None) -> str:
        if not estimate:
            return ""
        shown = estimate.times(100) if terms.in_percent else estimate
        if shown.low == shown.high:
            return f"{shown.value:.1f}"
        return f"{shown.low:.1f} to {shown.high:.1f}" if ranking.undecided else shown.plain()

    texts = [f"'{terms.describe(move)['text']}'" for move in ranking.contenders]
    if len(choice.moves) == 1:
        verdict = f"Seat {seat} has only one move."
    elif ranking.best:
        verdict = f"Best for seat {seat}: {', '.join(texts)}{', which are equal' * (len(texts) > 1)}."
    else:
        verdict = f"No move is shown to be best for seat {seat}: {len(texts)} of {len(choice.moves)} may be."
    rows = [
        (terms.describe(each.move)["text"], cell(each.value), cell(each.behind)) for each in ranking.placings
    ]
    table = Table(("move", terms.value, "gap to top move"), rows)
    return [verdict, table, _basis(choice, ranking), assuming(assumes)]


def _basis(choice: Choice[S, M], ranking: Ranking[M]) -> str:
    pool, dealt = choice.redeals.pool, sum(choice.redeals.sizes.values())
    cards = f"{dealt} of the " * (dealt < len(pool)) + f"{count(len(pool), 'unseen card')} ({names(pool)})"
    if not dealt:
        text = "No unseen card is in a hand."
    elif ranking.is_complete:
        text = f"These are means over all {count(ranking.redeals, 'way')} to deal {cards}."
    else:
        text = (
            f"These are means over {count(ranking.redeals, 'random redeal')} of {cards}, with 95% intervals."
        )
        text += " The intervals in the last column hold simultaneously."
    if ranking.ran_out:
        text += " The time ran out; raise --time for more."
    if ranking.undecided:
        text += (
            f" Undecided within the limits: {count(ranking.undecided, 'redeal')}, counted at both "
            "their worst and best values."
        )
    return text
