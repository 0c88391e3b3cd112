"""The text, tables and plots of the Teech study."""

import re
from collections.abc import Iterator, Mapping
from typing import NotRequired, TypedDict

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate, estimates_in
from cardproof.base.text import count
from cardproof.games.teech.glossary import STUDY
from cardproof.tools.study.glossary import ESTIMATES


class MeasureRow(TypedDict):
    measure: str
    count: NotRequired[int]
    deals: int
    share: Estimate


class TeechResult(TypedDict):
    deals: int
    leader_wins: Estimate
    rows: list[MeasureRow]
    games: list[dict[str, object]]
    all_deals: dict[str, int]


_MEASURES = {
    "leader_wins": "The leader wins",
    "lead_decides": "Either hand would win with the lead",
    "lead_loses": "Either hand would lose with the lead",
    "draft_holds_multiple": "First draft: a hand can lead a double or triple sequence",
    "draft_holds_triple": "  a triple sequence",
    "draft_holds_plain_multiple": "  either, with no Two or Joker",
    "draft_leader_wins": "  the leader wins",
    "draft_winner_changes": "  the winner is not that of the standard game",
    "draft_turns_loss_as_leader": "  allowed to the leader alone, they turn a loss into a win",
    "draft_turns_loss_as_dealer": "  allowed to the dealer alone, they do",
    "loser_had_win": "Between simple players, the loser once had a forced win",
}
_GAME_FIGURES = {
    "first_leader_wins": "first leader wins",
    "goes_the_distance": "goes the distance",
    "shutout": "shutout",
    "comeback": "won from 0-1",
}


def figures(result: TeechResult, seed: int) -> Iterator[Figure]:
    yield (
        f"Teech for Two with open cards and best play, on {count(result['deals'], 'deal')} with seed "
        f"{seed}. Open cards are not the real game, in which neither player sees the other's hand. "
        "Intervals are 95%."
    )
    shares = {
        re.sub("^  ", "First draft: ", _MEASURES[row["measure"]]): {"share": row["share"]}
        for row in result["rows"]
    }
    yield Plot("With open cards", "share of the deals", shares)
    rows = [
        (_MEASURES[row["measure"]], row["share"].percent(), f"{row['deals']:,}") for row in result["rows"]
    ]
    yield Table(("", "share", "deals"), rows)
    games = [
        (
            game["points_to_win"],
            game["lead_goes_to"],
            *(estimates_in(game)[name].percent() for name in _GAME_FIGURES),
        )
        for game in result["games"]
    ]
    yield Table(("to", "lead goes to", *_GAME_FIGURES.values()), games, naming=2)
    yield Definitions(ESTIMATES | STUDY)
    yield "The designer's claims, as far as open cards can tell:"
    for number, finding in enumerate(_findings({row["measure"]: row["share"] for row in result["rows"]}), 1):
        yield f"{number}. {finding}"
    yield (
        "Solving all {distinct_deals:,} distinct deals would take {sweeps:,} full sweeps, "
        "with as much work as those of {in_random_deals:,} random deals.".format(**result["all_deals"])
    )


def _findings(shares: Mapping[str, Estimate]) -> list[str]:
    def over_half(name: str) -> str:
        return (
            "Yes" if shares[name].low > 0.5 else "No" if shares[name].high < 0.5 else "Too few deals to say"
        )

    def percent(name: str) -> str:
        return f"{shares[name].value:.1%}"

    held, plain = "draft_holds_multiple", "draft_holds_plain_multiple"
    return [
        f"Do most hands hold a double or triple sequence? {over_half(held)}: {percent(held)} do, "
        f"and {percent(plain)} without a Two or Joker. "
        f"As to their strength, they change the winner of {percent('draft_winner_changes')} of deals.",
        f"Does the first lead help? {over_half('leader_wins')}: the leader wins {percent('leader_wins')}.",
        f"Could the loser usually have won by another line? {over_half('loser_had_win')}: "
        f"between simple players, in {percent('loser_had_win')} of hands. "
        "Whether that line could have been deduced, open cards cannot show.",
    ]
