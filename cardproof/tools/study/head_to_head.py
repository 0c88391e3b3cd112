"""A match between two policies, in which each deal is played from every side."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import TypedDict

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate, difference, mean
from cardproof.base.text import count
from cardproof.core.policy import Policy
from cardproof.core.scores import seats_named
from cardproof.loaders.file.measures import LARGEST
from cardproof.tools.study import glossary, ranges, seats, sides
from cardproof.tools.study.match import UNIT, MakeMatch, Match, MatchOptions
from cardproof.tools.study.pairs import signed
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.teams import SCORE, WINS, Teams, results_by_seat
from cardproof.tools.study.wins import audit_notes
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Task

_TASK = "rotations"
_COLUMNS = ("a", "b", "lead")
_MOST = {WINS: UNIT, SCORE: 2 * LARGEST * UNIT}


class LeadRow(TypedDict):
    measure: str
    a: Estimate | None
    b: Estimate | None
    lead: Estimate | None


class LeadResult(TypedDict):
    rules: str
    a: str
    b: str
    teams: Teams
    deals: int
    games: int
    unit: str
    unfinished: int  # games
    scored_deals: int
    rows: list[LeadRow]
    ranges: dict[str, ranges.Range]
    remarks: list[str]
    handed_back: str | None


@dataclass(frozen=True)
class _Rotations:
    """Policy A has each team in turn, and B the others. If there is only one team, each has it once."""

    teams: Teams
    matches: Sequence[Match]

    def count(self, compiles: bool, remark: str | None, seed: int, start: int, stop: int) -> Counter[str]:
        counts, extremes, notes = Counter[str](), ranges.Extremes(), set[str]()
        played: list[list[dict[str, Sequence[float]]]] = []
        for match in self.matches:
            played.append([])
            for (run,) in match.play(compiles, seed, start, stop):
                played[-1] += results_by_seat(match.terms, run)
                counts["unfinished"] += int((~run.wins.has).sum())
                notes.update(run.notes)
                remark = remark or run.remark
        for games in zip(*played, strict=True):
            for measure in (name for name in _MOST if all(name in game for game in games)):
                a, b = (round(UNIT * each) for each in self._means([game[measure] for game in games]))
                counts[f"{measure} deals"] += 1
                for column, value in zip(_COLUMNS, (a, b, a - b), strict=True):
                    counts.update({f"{measure} {column}": value, f"{measure} {column} squared": value**2})
                if measure == SCORE:
                    for name, value in (SCORE, a), (SCORE, b), ("lead", a - b), ("lead", b - a):
                        extremes.add({name: value})
        counts.update([*sides.remark_key(remark), *sorted(notes)])
        counts.update(extremes.counts())
        return counts

    def _means(self, games: Sequence[Sequence[float]]) -> tuple[float, float]:
        """Of A and of B, from each seat's result in each rotation."""
        by_team = [[fmean(game[seat] for seat in team) for team in self.teams] for game in games]
        if len(self.teams) == 1:
            return by_team[0][0], by_team[1][0]
        own = [game.pop(team) for team, game in enumerate(by_team)]
        return fmean(own), fmean(map(fmean, by_team))

    def audit(self, audit: Audit) -> None:
        audit_notes(audit)
        audit.tally("unfinished", len(self.matches) * audit.deals)
        for measure, most in _MOST.items():
            deals = audit.tally(f"{measure} deals", least=audit.deals * (measure == WINS))
            a, b, lead = (audit.sums(f"{measure} {column}", deals, -most, most) for column in _COLUMNS)
            audit.require(lead == a - b, f"the lead in {measure} is not the difference of the two policies")


def planned(
    side: sides.Side, make: MakeMatch, options: MatchOptions, teams: Teams, compiles: bool = True
) -> Study[LeadResult]:
    """`options` has the two policies."""
    a, b = options.policies
    lineups = [[*(f"{seat}={a}" for seat in team), b] for team in teams] if len(teams) > 1 else [[a], [b]]
    rotations = _Rotations(teams, [make([side], options._replace(policies=each)) for each in lineups])
    terms = [match.terms for match in rotations.matches]
    policies = [each.lineup.of(teams[0][0]) for each in terms[:2]]
    deals = min(each.deals for each in terms)

    def summarise(totals: Totals) -> LeadResult:
        counts = totals[_TASK]
        names, measures = seats.names_in(counts), [each for each in _MOST if counts[f"{each} deals"]]
        assumed = {name: ranges.assumed_range(counts, name, UNIT) for name in (SCORE, "lead")}
        ends = {WINS: ((0, 1), (-1, 1)), SCORE: (assumed[SCORE], assumed["lead"])}
        first, second = (names.get(each.name, each.name) for each in policies)
        return LeadResult(
            rules=side.text,
            a=first,
            b=second,
            teams=teams,
            deals=deals,
            games=deals * len(terms),
            unit=terms[0].unit,
            unfinished=counts["unfinished"],
            scored_deals=counts[f"{SCORE} deals"],
            rows=[_row(counts, measure, *ends[measure]) for measure in measures],
            ranges=assumed if SCORE in measures else {},
            remarks=[
                *dict.fromkeys(each.caveat for each in policies if each.caveat),
                *seats.remarks_in(counts),
            ],
            handed_back=sides.remark_in(counts),
        )

    task = Task(
        _TASK,
        partial(rotations.count, compiles, None),
        deals,
        max(1, min(each.piece_size for each in terms) // len(terms)),
        rotations.audit,
        slow_work=partial(partial, rotations.count, False),
    )
    identity = {
        **terms[0].identity,
        "policy": " against ".join(each.name for each in policies),
        **seats.identity_of_players([each.lineup for each in terms]),
        "teams": [list(team) for team in teams],
    }
    name = side.space.game.name
    return Study(name, identity, [task], summarise, partial(_figures, name, policies, terms[0].meanings))


def _row(counts: Counter[str], measure: str, values: ranges.Range, leads: ranges.Range) -> LeadRow:
    def sums(column: str) -> tuple[int, int, int]:
        return (
            counts[f"{measure} {column}"],
            counts[f"{measure} {column} squared"],
            counts[f"{measure} deals"],
        )

    a, b = (mean(*sums(column), values[0] * UNIT, values[1] * UNIT) for column in _COLUMNS[:2])
    # A win that turns into a loss moves the lead from one end of its range to the other.
    lead = difference(*sums("lead"), leads[1] * UNIT * (2 if measure == WINS else 1))
    if lead and measure == WINS:
        lead = Estimate(lead.value, max(lead.low, -UNIT), min(lead.high, UNIT))
    a, b, lead = (each and each.times(1 / UNIT) for each in (a, b, lead))
    return LeadRow(measure=measure, a=a, b=b, lead=lead)


def _figures(
    game: str,
    policies: Sequence[Policy[object, object]],
    meanings: Mapping[str, str],
    result: LeadResult,
    seed: int,
) -> Iterator[Figure]:
    teams, unit = result["teams"], result["unit"]
    scope = f" Each is one {unit}." if unit != "game" else ""
    yield f"{game}: a match on {count(result['deals'], 'deal')} with seed {seed}.{scope} Intervals are 95%."
    yield f"A is {result['a']} and B is {result['b']}."
    if result["rules"]:
        yield f"rules: {result['rules']}"
    if len(teams) == 1:
        yield "Each deal is played twice: by A in every seat, and by B in every seat."
    else:
        turns = ", then ".join(map(seats_named, teams))
        times = "twice" if len(teams) == 2 else f"{len(teams)} times"
        yield f"Each deal is played {times}. A has {turns}, and B has the rest."
    yield Table(("", "A", "B", "A - B"), [_cells(row, unit) for row in result["rows"]])
    yield " ".join(_verdict(row) for row in result["rows"])
    yield from ranges.sentences(result["ranges"])
    if cut := result["unfinished"]:
        yield f"{count(cut, unit)} did not finish, and count as won by nobody."
    if 0 < (scored := result["scored_deals"]) < result["deals"]:
        yield f"The scores are those of the {count(scored, 'deal')} in which every {unit} has one."
    yield from sides.remarks(*result["remarks"], result["handed_back"])
    yield glossary.policy_terms(policies, f"{result['a']},{result['b']}")
    yield Definitions({**meanings, **glossary.ESTIMATES, **glossary.MATCH})
    wins = result["rows"][0]
    yield Plot(
        "Wins",
        f"share of the {unit}s",
        {"A": {"wins": wins["a"]}, "B": {"wins": wins["b"]}},
        rows_are="policy",
    )


def _cells(row: LeadRow, unit: str) -> tuple[str, ...]:
    a, b, lead = row["a"], row["b"], row["lead"]
    label = WINS if row["measure"] == WINS else f"score in a {unit}"
    if not (a and b and lead):
        return label, "-", "-", "-"
    if row["measure"] == WINS:
        return label, a.percent(), b.percent(), signed(lead.times(100), "%")
    digits = 2 if max(abs(a.value), abs(b.value)) < 10 else 1
    return label, a.plain(digits), b.plain(digits), signed(lead, "")


def _verdict(row: LeadRow) -> str:
    if not (lead := row["lead"]) or lead.low <= 0 <= lead.high:
        return f"These deals show no difference in {row['measure']}."
    return f"{'A' if lead.low > 0 else 'B'} {'wins more often' if row['measure'] == WINS else 'scores more'}."
