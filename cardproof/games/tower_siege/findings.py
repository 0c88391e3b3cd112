"""What a study's rows say about the readers' claims, and about which variant to choose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cardproof.studies.intervals import Estimate

POLICY = "greedy"
SERIOUS = 0.75  # a seat with less than this part of a fair share of the wins is at a serious disadvantage
SMALL_GAP = 0.05  # between the shares of games won by two and by four players

_Games = Mapping[tuple[str, int], Mapping[str, Any]]
_FIXES = ("rotating", "per-turn", "per-turn-clockwise")


def findings(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """Each is given only if the study has the rows that it needs."""
    games = {(row["variant"], row["players"]): row["policies"][POLICY] for row in rows}
    found = [*_first_seat(games), *_two_against_four(games), *_choice(games)]
    if chance := next((row["rank_in_every_line"] for row in rows if row["variant"] == "original"), None):
        found.append(f"The exact chance that a rank lies in every line of the original is {chance:.5%}.")
    return found


def _first_seat(games: _Games) -> Iterator[str]:
    for variant in ("original", *_FIXES):
        parts = []
        for players in (2, 3, 4):
            if shares := games.get((variant, players), {}).get("seat_shares"):
                first, bar = shares[0], SERIOUS / players
                verdict = "serious" if first.high < bar else "not serious" if first.low > bar else "unsettled"
                parts.append(f"{first.percent(0)} with {players} players, {verdict}")
        if parts:
            yield f"Seat 0's disadvantage, by its share of {POLICY} wins in {variant}: {'; '.join(parts)}."


def _two_against_four(games: _Games) -> Iterator[str]:
    for variant in ("original", *_FIXES[1:]):
        if (variant, 2) in games and (variant, 4) in games:
            two, four = (games[variant, players]["won"] for players in (2, 4))
            harder, even = four.low - two.high > SMALL_GAP, four.high - two.low < SMALL_GAP
            verdict = "harder for two" if harder else "about even" if even else "unsettled"
            won = f"two {POLICY} players win {two.percent()} of games and four {four.percent()}"
            yield f"In {variant}, {won}: {verdict}."


def _choice(games: _Games) -> Iterator[str]:
    def worst_seat(games: Mapping[str, Any]) -> float:
        """The least chance of winning that a seat has, as a part of what a sure and fair game would give."""
        seats: Sequence[Estimate] = games["seat_shares"] or ()
        return float(games["won"].value * len(seats) * min((seat.value for seat in seats), default=0))

    worst: dict[str, float] = {}
    for (variant, _), played in games.items():
        worst[variant] = min(worst.get(variant, 1.0), worst_seat(played))
    if len(worst) > 1:
        best, second = sorted(worst, key=lambda variant: -worst[variant])[:2]
        yield (
            f"Best here is {best}: its unluckiest seat has {worst[best]:.0%} of the chance that a fair "
            f"game which is always won would give it. Next is {second}, with {worst[second]:.0%}."
        )
