"""What a study's rows say about the readers' claims, and about which variant to choose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

from cardproof.base.intervals import Estimate, share_among

POLICY = "greedy"
SERIOUS = 0.75  # a seat with less than this part of a fair share of the wins is at a serious disadvantage
SMALL_GAP = 0.05  # between the shares of games won by two and by four players

_FIXES = ("rotating", "per-turn", "per-turn-clockwise")


class PolicyRow(TypedDict):
    wins: list[int]
    won: Estimate
    stalled: Estimate
    cut_off: Estimate
    seat_shares: list[Estimate] | None
    turns_to_win: Estimate | None


class VariantRow(TypedDict):
    variant: str
    players: int
    deals: int
    dead: int
    undecided: int
    winnable: int
    dead_share: Estimate
    locked_at_start: Estimate
    rank_in_every_line: float | None
    policies: dict[str, PolicyRow]


class SiegeResult(TypedDict):
    deals: int
    node_limit: int
    turn_limit: int
    settings: list[str]
    rows: list[VariantRow]
    findings: list[str]
    unluckiest_seat: dict[str, Estimate]
    contenders: list[str]
    dead_confirmed: int  # on the spec


_Games = Mapping[tuple[str, int], PolicyRow]


def findings(rows: Sequence[VariantRow]) -> list[str]:
    """The choice of a variant comes first. Other findings appear only if the study has their rows."""
    games = {(row["variant"], row["players"]): row["policies"][POLICY] for row in rows}
    found = [_choice(unluckiest_seats(rows)), *_first_seat(games), *_two_against_four(games)]
    if chance := next((row["rank_in_every_line"] for row in rows if row["variant"] == "original"), None):
        found.append(f"The exact chance that a rank lies in every line of the original is {chance:.5%}.")
    return found


def _first_seat(games: _Games) -> Iterator[str]:
    for variant in ("original", *_FIXES):
        parts = []
        for players in (2, 3, 4):
            if (variant, players) in games and (shares := games[variant, players]["seat_shares"]):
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


def unluckiest_seats(rows: Sequence[VariantRow]) -> dict[str, Estimate]:
    """For each variant, the worst seat's chance to win, relative to a fair game that always has a winner.

    The intervals hold simultaneously, so they allow for picking the worst seat and then the best variant.
    """
    seats: dict[str, list[Estimate]] = {}
    shares = sum(row["players"] for row in rows)
    for row in rows:
        for wins in row["policies"][POLICY]["wins"]:
            chance = share_among(wins, row["deals"], shares).times(row["players"])
            seats.setdefault(row["variant"], []).append(chance)
    return {
        variant: Estimate(
            min(seat.value for seat in found),
            min(seat.low for seat in found),
            min(1, *(seat.high for seat in found)),
        )
        for variant, found in seats.items()
    }


def contenders(scores: Mapping[str, Estimate]) -> list[str]:
    """The variants that no other is shown to beat, the highest score first."""
    bar = max(score.low for score in scores.values())
    return [name for name in ranked(scores) if scores[name].high >= bar]


def ranked(scores: Mapping[str, Estimate]) -> list[str]:
    return sorted(scores, key=lambda name: -scores[name].value)


def _choice(scores: Mapping[str, Estimate]) -> str:
    aim = "a game that somebody wins, and in which every seat has the same chance"
    best, *close = contenders(scores)
    if len(scores) == 1:
        return f"The variant {best} scores {scores[best].percent()}, where 100% is {aim}."
    if len(close) + 1 == len(scores):
        return f"Too close to call: these deals do not show which variant comes nearest to {aim}."
    if close:
        *most, last = best, *close
        return f"Too close to call: {', '.join(most)} and {last} come nearest to {aim}."
    return f"Best here is {best}: of these variants it comes nearest to {aim}. Next is {ranked(scores)[1]}."
