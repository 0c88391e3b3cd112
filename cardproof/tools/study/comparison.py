"""Two sets of rules for a built-in game, played on the same deals with the same luck."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.core.game import SomeGame
from cardproof.core.scores import winning
from cardproof.tools.study.comparison_figures import Compared, SideFields, figures
from cardproof.tools.study.pairs import Measures, OutcomeRow, add, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.policies import Luck, Playing, played
from cardproof.tools.study.ranges import Extremes, Range, assumed_range, audit_extremes
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Task
from cardproof_spec.switches import read_rules, write_rules

_PIECES = 100  # in a default run
_MOST_POINTS = 10**9
PlayingOf = Callable[[SomeGame], Playing[object, object]]


@dataclass(frozen=True)
class Contender:
    """One side. Its rules travel as text, since a house rule has a class of its own for them."""

    game: SomeGame
    switches: str
    code: str | None = None  # a hash of its house rule

    @classmethod
    def of(cls, game: SomeGame, rules: object, code: str | None = None) -> "Contender":
        return cls(game, write_rules(rules), code)

    @property
    def rules(self) -> object:
        return read_rules(self.switches, self.game.rules())


@dataclass(frozen=True)
class MatchTerms:
    """What is played of each deal."""

    policy: str
    is_whole: bool  # or else only the first round
    most_moves: int
    on_the_engine: bool  # which plays the very same games as the spec


@dataclass(frozen=True)
class _Names:
    """Of one side's measures."""

    teams: Sequence[Sequence[int]]
    shares: Sequence[str]  # known only of a game that ends
    points: Sequence[str]
    tallies: Sequence[str]


def planned(
    sides: Sequence[Contender], playing_of: PlayingOf, terms: MatchTerms, deals: int | None
) -> Study[Compared]:
    """`playing_of` must pickle."""
    playing, spec = playing_of(sides[0].game), sides[0].game.spec
    usual = playing.deals if terms.on_the_engine else playing.deals_on_the_spec
    usual = usual // playing.rounds_in_a_game if terms.is_whole else usual
    due, names = deals or usual, [_names(side, playing) for side in sides]
    a, b = (SideFields(game=side.game.name, switches=side.switches) for side in sides)
    unit = "game" if terms.is_whole else playing.round_name
    decks = {side.game.spec.deck(side.rules) for side in sides}

    def summarise(totals: Totals) -> Compared:
        counts = totals["pairs"]
        ranges = {name: assumed_range(counts, name) for name in (*names[0].points, *names[0].tallies)}
        return Compared(
            deals=due,
            a=a,
            b=b,
            policy=terms.policy,
            unit=unit,
            most_moves=terms.most_moves,
            same_deals=len(decks) == 1,
            played_differently=share(counts["differ"], due),
            rows=_rows(names, due, counts, ranges),
            ranges=ranges,
        )

    identity = {"method": 1, "a": a, "b": b, "code": [side.code for side in sides], "unit": unit}
    work, audit = partial(_count, sides, playing_of, terms), partial(_audit, names, terms.most_moves)
    return Study(
        spec.NAME,
        identity | {"policy": terms.policy, "most_moves": terms.most_moves},
        [Task("pairs", work, due, max(1, usual // _PIECES), audit, keeps_extremes=True)],
        summarise,
        partial(
            figures, playing.policies[terms.policy].caveat, [name for each in names for name in each.shares]
        ),
    )


def _names(side: Contender, playing: Playing[object, object]) -> _Names:
    game, rules = side.game, side.rules
    start = game.spec.start(game.deal(rules, 0), rules)
    score = game.rulings.score(start, start)
    teams = score.sides if score else [[seat] for seat in game.spec.seats(start)]
    wins = [winning(team).lower() for team in [*teams, ()]]
    points = [f"points of {name.rpartition(' ')[0]}" for name in wins[:-1] if score]
    return _Names(teams, wins, points, ["moves", *(name for name, _ in playing.tallies)])


def _count(
    sides: Sequence[Contender], playing_of: PlayingOf, terms: MatchTerms, seed: int, start: int, stop: int
) -> Counter[str]:
    counts, extremes = Counter[str](), Extremes()
    plays = [
        partial(_play, side, playing_of(side.game), _names(side, playing_of(side.game))) for side in sides
    ]
    for number in range(start, stop):
        a, b = (play(terms, Luck(f"{seed} {number}")) for play in plays)
        counts["differ"] += a != b
        extremes.add(a[1])
        extremes.add(b[1])
        for kind, first, second in (("end", a[0], b[0]), ("all", a[1], b[1])):
            changes = (
                first and second and {name: second[name] - first[name] for name in first.keys() & second}
            )
            for side, measures in (("0", first), ("1", second), ("change", changes)):
                add(counts, f"{side} {kind}", measures)
    counts.update(extremes.counts())
    return counts


def _play(
    side: Contender, playing: Playing[object, object], names: _Names, terms: MatchTerms, luck: Luck
) -> tuple[Measures | None, Measures, list[str]]:
    """Who won, unless the game was cut off; what is counted in every game; and the moves."""
    game, spec, rules = side.game, side.game.spec, side.rules
    start = end = spec.start(game.as_dealt(luck.shuffled(spec.deck(rules))), rules)
    engine = game.load_engine()(start) if terms.on_the_engine else None
    tallies, moves = dict.fromkeys(names.tallies, 0), []
    for before, move, end in played(
        spec, playing.policies[terms.policy], start, engine, luck, goes_on=terms.is_whole
    ):
        if spec.seat_of(move) is not None:
            moves.append(spec.write_move(move))
            tallies["moves"] += 1
            for name, is_one in playing.tallies:
                tallies[name] += is_one(before, move, end)
        if len(moves) == terms.most_moves:
            break
    score, outcome = game.rulings.score(start, end), spec.outcome(end)
    points = score.gains if score else []
    counted = dict(zip(names.points, points, strict=True)) | tallies
    if outcome:
        wins = [int(team[0] in outcome.winners) for team in names.teams]
    elif spec.to_act(end) is None and not terms.is_whole:
        wins = [int(gain == max(points) and points.count(gain) == 1) for gain in points]
    else:
        return None, counted, moves
    return dict(zip(names.shares, [*wins, int(not any(wins))], strict=True)), counted, moves


def _audit(names: Sequence[_Names], most_moves: int, audit: Audit) -> None:
    audit_extremes(audit)
    differing = audit.tally("differ")
    ended = [audit.tally(f"{side} end finished") for side in (0, 1)]
    both = audit.tally("change end finished", min(ended), sum(ended) - audit.deals)
    for side, own in enumerate(names):
        wins = [audit.sums(f"{side} end {name}", ended[side], 0, 1) for name in own.shares]
        audit.require(sum(wins) == ended[side], "the wins do not add up to the games")
    for name in set(names[0].shares) & set(names[1].shares):
        change = audit.sums(f"change end {name}", min(both, differing), -1, 1)
        gap = audit.counts[f"1 end {name}"] - audit.counts[f"0 end {name}"]
        audit.require(
            abs(change - gap) <= max(ended) - both, f"the change in '{name}' is not that of the sides"
        )
    for column in ("0", "1", "change"):
        audit.tally(f"{column} all finished", least=audit.deals)
    for name in (*names[0].points, *names[0].tallies):
        low, high = (0, most_moves) if name in names[0].tallies else (-_MOST_POINTS, _MOST_POINTS)
        first, second = (audit.sums(f"{side} all {name}", audit.deals, low, high) for side in (0, 1))
        change = audit.sums(f"change all {name}", differing, low - high, high - low)
        audit.require(change == second - first, f"the change in '{name}' is not that of the sides")


def _rows(
    names: Sequence[_Names], deals: int, counts: Counter[str], ranges: Mapping[str, Range]
) -> list[OutcomeRow]:
    def sums(side: object, kind: str, name: str) -> tuple[int, int, int]:
        key = f"{side} {kind}"
        return counts[f"{key} {name}"], counts[f"{key} {name} squared"], counts[f"{key} finished"]

    def row(name: str, sides: Sequence[Estimate | None], change: Estimate | None) -> OutcomeRow:
        return OutcomeRow(
            measure=name, estimate=sides[0], against=sides[1], change=change if all(sides) else None
        )

    cut = [deals - counts[f"{side} end finished"] for side in (0, 1)]
    rows = []
    for name in max((own.shares for own in names), key=len):
        shares = [
            share(counts[f"{side} end {name}"], deals, cut[side]) if name in own.shares else None
            for side, own in enumerate(names)
        ]
        change = change_of_share(*sums("change", "end", name), deals) or Estimate(0, -1, 1)
        gap = counts[f"1 end {name}"] - counts[f"0 end {name}"]  # the pairs that finish are no fair sample
        rows.append(row(name, shares, replace(change, value=gap / deals)))
    rows.append(row("unfinished", [share(each, deals) for each in cut], None))
    for name, (least, most) in ranges.items():
        means = [mean(*sums(side, "all", name), least, most) for side in (0, 1)]
        rows.append(row(name, means, difference(*sums("change", "all", name), most - least)))
    return rows
