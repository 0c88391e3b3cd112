"""What a sweep shows."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate
from cardproof.tools.study import glossary, ranges, wins_figures
from cardproof.tools.study.match import MatchTerms
from cardproof.tools.study.pairs import signed

UNFAIRNESS, SHARE_OF = "unfairness", "share of wins of "


class SweepRow(TypedDict):
    setting: str
    measure: str
    estimate: Estimate | None
    change: Estimate | None  # from the first setting


class SweptRules(TypedDict):
    setting: str
    rules: str


class SweepResult(wins_figures.PlayResult):
    sweep: list[SweptRules]
    same_deals: bool
    rows: list[SweepRow]


def figures(terms: MatchTerms, result: SweepResult, seed: int) -> Iterator[Figure]:
    yield wins_figures.opening(terms, result, seed)
    first, *others = result["sweep"]
    if shared := [each for each in first["rules"].split() if all(each in o["rules"].split() for o in others)]:
        yield f"rules: {' '.join(shared)}"
    if not result["same_deals"]:
        yield "The decks differ, so the deals do too."
    settings = [each["setting"] for each in result["sweep"]]
    found = {(row["measure"], row["setting"]): row for row in result["rows"]}

    def estimates(measure: str) -> dict[str, Estimate]:
        rows = filter(None, (found.get((measure, setting)) for setting in settings))
        return {row["setting"]: row["estimate"] for row in rows if row["estimate"]}

    def happens(measure: str) -> bool:
        return any(each.value for each in estimates(measure).values())

    outcomes = [*max(terms.outcomes, key=len), "unfinished"]
    names = list(dict.fromkeys(measure for measure, _ in found))
    # If every game has a winner, a seat's share of the wins repeats its share of the deals.
    of_wins = sorted(name for name in names if name.startswith(SHARE_OF))
    fairness = [*of_wins * any(map(happens, outcomes[-2:])), *[UNFAIRNESS] * bool(of_wins)]
    shares = [name for name in outcomes if name not in wins_figures.SELDOM or happens(name)] + fairness
    shown = shares + [name for name in names if name not in (*outcomes, *of_wins, *fairness)]
    shares += result["shares"]

    def cell(measure: str, setting: str, is_change: bool) -> str:
        row = found.get((measure, setting))
        if not row or not (each := row["change"] if is_change else row["estimate"]):
            return "-"
        if is_change:
            return signed(each.times(100), "%") if measure in shares else signed(each, "")
        is_small = measure not in terms.totals or all(abs(e.value) < 10 for e in estimates(measure).values())
        return each.percent() if measure in shares else each.plain(2 if is_small else 1)

    def table(measures: list[str], columns: list[str], is_change: bool) -> Table:
        lines = [
            (wins_figures.label_of(name, result["unit"]), *(cell(name, each, is_change) for each in columns))
            for name in measures
        ]
        return Table(("", *columns), lines)

    yield table(shown, settings, is_change=False)
    if gaps := estimates(UNFAIRNESS):
        yield (
            f"Unfairness is the largest share of wins minus the smallest, in the {result['unit']}s that "
            "somebody won. Chance alone lifts it above 0, so go by its intervals, which all hold together. "
            f"{_verdict(gaps)}"
        )
    yield f"The change from {settings[0]}, deal by deal:"
    yield table(
        [name for name in shown if name not in (*fairness, "unfinished")], settings[1:], is_change=True
    )
    yield from ranges.sentences(result["ranges"])
    yield from wins_figures.closing(terms, result, happens("unfinished"))
    seats = [name for name in outcomes if name not in wins_figures.SELDOM]
    wins = {setting: {name: estimates(name).get(setting) for name in seats} for setting in settings}
    yield Definitions(glossary.SWEEP)
    yield Plot("Wins", "share of the deals", wins, rows_are="setting")


def _verdict(gaps: Mapping[str, Estimate]) -> str:
    bound = min(each.high for each in gaps.values())
    candidates = [setting for setting, each in gaps.items() if each.low <= bound]
    unfair = [setting for setting, each in gaps.items() if each.low > 0]
    found = f"The seats differ under {', '.join(unfair)}." if unfair else "No seat is shown to be worse off."
    if len(gaps) == 1:
        return found
    if len(candidates) == len(gaps):
        return f"{found} These deals do not show which is fairest."
    return f"{found} The fairest is {'one of ' * (len(candidates) > 1)}{', '.join(candidates)}."
