"""Wins by seat, length of play and a file's own measures, and what other rules change on the same deals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.loaders.file import measures
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.variants import Rules
from cardproof.tools.study import own_measures, ranges
from cardproof.tools.study.own_figures import OwnResult, figures
from cardproof.tools.study.own_play import Dealer, DealResult, Policy, read_policies
from cardproof.tools.study.own_sides import Sides, audit_remarks, remark_in, remark_key
from cardproof.tools.study.pairs import Measures, OutcomeRow, add, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.tools.study.player import PLAYOUTS
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Task

_SMALLEST_PIECE, _LARGEST_PIECE, _PIECES = 50, 20_000, 200


def planned(
    game: OwnGame, rules: Sequence[Rules], policies: Sequence[str], deals: int, compiles: bool = True
) -> Study[OwnResult]:
    definition, seats = game.definition, [each.players for each in rules]
    by_seat = read_policies(definition, policies, max(seats), PLAYOUTS)
    sides, labels = Sides.of(game, rules), measures.labels_of(definition, rules[0])
    policy = _text_of(by_seat)

    def summarise(counts: Totals) -> OwnResult:
        totals = counts["games"]
        # In the order of the file, whichever piece came first.
        order = list(labels.values())
        own = {row: measures.label_in(row, order) for row in own_measures.rows_in(totals)}
        own = dict(sorted(own.items(), key=lambda pair: (order.index(pair[1]), len(pair[0]), pair[0])))
        shares = [row for row in own if own_measures.is_share(totals, row)]
        lengths = ranges.assumed_range(totals, "moves")
        ends = {
            label: definition.ranges.get(label) or own_measures.range_of(totals, label)
            for label in own.values()
        }
        return OwnResult(
            rules=sides.texts[0],
            against=sides.against,
            policy=policy,
            same_deals=sides.same_deals,
            deals=deals,
            rows=[
                *_rows(rules, deals, totals, lengths),
                *(_own_row(row, totals, len(rules), ends[label]) for row, label in own.items()),
            ],
            shares=shares,
            ranges={"moves": lengths}
            | {label: ends[label] for row, label in own.items() if row not in shares},
            blind_choices=totals["blind"],
            handed_back=remark_in(totals),
        )

    work = partial(_count, game, sides.texts, by_seat, labels)
    piece = min(max(_SMALLEST_PIECE, deals // _PIECES), _LARGEST_PIECE)
    audit = partial(_audit, seats, definition.most_moves)
    task = Task(
        "games", partial(work, compiles, None), deals, piece, audit, True, partial(partial, work, False)
    )
    identity = {"method": 1, **sides.identity, "policy": policy}
    return Study(game.name, identity, [task], summarise, partial(figures, game.name))


def _text_of(policies: Mapping[int | None, Policy]) -> str | None:
    """As `--policy` takes it. None for random play."""
    named = {
        seat: f"search:{each}" if isinstance(each, int) else each or "random"
        for seat, each in policies.items()
    }
    parts = [f"{seat}={named[seat]}" for seat in sorted(seat for seat in named if seat is not None)]
    return ",".join([*parts, *filter(None, [named.get(None)])]) if any(policies.values()) else None


def _audit(players: Sequence[int], most_moves: int, audit: Audit) -> None:
    finished = [audit.tally(f"{side} finished") for side in range(len(players))]
    for side, games in enumerate(finished):
        *wins, shared, nobody = (
            audit.sums(f"{side} {name}", games, 0, 1) for name in _outcomes(players[side])
        )
        won = games - nobody
        is_possible = max(shared, *wins) <= won and won + shared <= sum(wins) <= won + shared * (
            len(wins) - 1
        )
        audit.require(is_possible, "the wins do not add up to the games")
        audit.sums(f"{side} moves", games, 0, most_moves)
    own_measures.audit_values(audit, ("0", "1", "change")[: 2 * len(players) - 1])
    audit.tally("blind", 2 * most_moves * audit.deals)
    audit_remarks(audit)
    ranges.audit_extremes(audit)
    if len(players) == 2:
        both = audit.tally("change finished", min(finished), sum(finished) - audit.deals)
        for name in (*_outcomes(min(players)), "moves"):
            most = most_moves if name == "moves" else 1
            change = audit.sums(f"change {name}", both, -most, most)
            gap = audit.counts[f"1 {name}"] - audit.counts[f"0 {name}"]
            is_possible = abs(change - gap) <= most * (max(finished) - both)
            audit.require(is_possible, f"'change {name}' is not the difference of the two sides")


def _outcomes(players: int) -> list[str]:
    return [*(f"seat {seat} wins" for seat in range(players)), "shared", "nobody"]


def _count(
    game: OwnGame,
    texts: list[str],
    policies: Mapping[int | None, Policy],
    labels: Mapping[str, str],
    compiles: bool,
    remark: str | None,
    seed: int,
    start: int,
    stop: int,
) -> Counter[str]:
    definition, counts, extremes = game.definition, Counter[str](), ranges.Extremes()
    sides = list(map(definition.rules_from, texts))
    order = list(labels.values())
    dealer = Dealer(definition, sides[0], policies, list(labels), compiles)
    for number in range(start, stop):
        games = [dealer.play(rules, seed, number) for rules in sides]
        results = [_outcome(played, rules.players) for played, rules in zip(games, sides, strict=True)]
        values = [
            measures.read_values(definition, labels, p.measures, r.players)
            for p, r in zip(games, sides, strict=True)
        ]
        for side, played in enumerate(games):
            add(counts, str(side), results[side])
            own_measures.add_values(counts, str(side), values[side])
            extremes.add({"moves": played.moves} if results[side] else {})
            for row, value in values[side].items():
                extremes.add(own_measures.in_units(measures.label_in(row, order), value))
            counts.update({"blind": played.blind} if played.blind else {})
        if len(sides) == 2:
            first, second = results
            add(
                counts,
                "change",
                first and second and {name: second[name] - first[name] for name in first.keys() & second},
            )
            own_measures.add_values(
                counts,
                "change",
                {row: values[1][row] - values[0][row] for row in values[0].keys() & values[1]},
            )
    counts.update(remark_key(remark or dealer.runner.remark))
    counts.update(extremes.counts())
    return counts


def _outcome(played: DealResult, players: int) -> Measures | None:
    if played.winners is None:
        return None
    wins = {f"seat {seat} wins": int(seat in played.winners) for seat in range(players)}
    return {**wins, "shared": len(played.winners) > 1, "nobody": not played.winners, "moves": played.moves}


def _own_row(name: str, totals: Counter[str], sides: int, ends: ranges.Range) -> OutcomeRow:
    row = OutcomeRow(measure=name, estimate=own_measures.estimate_of(totals, "0", name, ends))
    if sides == 2:
        row["against"], row["change"] = (
            own_measures.estimate_of(totals, side, name, ends) for side in ("1", "change")
        )
    return row


def _rows(
    sides: Sequence[Rules], deals: int, totals: Counter[str], lengths: ranges.Range
) -> list[OutcomeRow]:
    seats = [f"seat {seat} wins" for seat in range(max(rules.players for rules in sides))]

    def sums(side: object, name: str) -> tuple[int, int, int]:
        return totals[f"{side} {name}"], totals[f"{side} {name} squared"], totals[f"{side} finished"]

    def change(name: str) -> Estimate | None:
        if name == "moves":
            return difference(*sums("change", name), lengths[1] - lengths[0])
        return change_of_share(*sums("change", name), deals)

    def estimate(side: int, name: str) -> Estimate | None:
        unfinished = deals - totals[f"{side} finished"]
        if name in seats[sides[side].players :]:
            return None
        if name == "unfinished":
            return share(unfinished, deals)
        return (
            mean(*sums(side, name), *lengths)
            if name == "moves"
            else share(totals[f"{side} {name}"], deals, unfinished)
        )

    rows = []
    for name in (*seats, "shared", "nobody", "unfinished", "moves"):
        row = OutcomeRow(measure=name, estimate=estimate(0, name))
        if len(sides) == 2:
            row["against"] = estimate(1, name)
            is_paired = row["estimate"] and row["against"] and name != "unfinished"
            row["change"] = change(name) if is_paired else None
        rows.append(row)
    return rows
