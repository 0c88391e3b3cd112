"""An equilibrium in words, tables and JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardproof.base.figures import Figure, Table
from cardproof.base.text import count, percent
from cardproof.search.equilibrium.extensive_form import NO_ACTION, InformationSet, SeatHistory
from cardproof.search.equilibrium.payoffs import LEAD, SCORE, WINS
from cardproof.search.equilibrium.solution import Equilibrium

_MEANINGS = {
    SCORE: "seat 0's mean score",
    LEAD: "seat 0's mean score minus seat 1's",
    WINS: "seat 0's chance of winning minus seat 1's",
}
_LARGEST_DENOMINATOR = 1000


class StrategyRow(NamedTuple):
    """One information set. Fields that never vary are left out."""

    seat: int
    view: Mapping[str, str]
    history: Sequence[str]  # the seat's first view, its moves, and what changed in its view at each step
    moves: Mapping[str, float]
    reached: bool  # unless the seat's own earlier moves avoid it


def _text(fields: Mapping[str, str]) -> str:
    return ", ".join(f"{name}: {value or '-'}" for name, value in fields.items())


def _rows(solved: Equilibrium, seat: int) -> list[StrategyRow]:
    histories = [SeatHistory(*each) for each in solved.form.histories]
    moves = [move for each in solved.form.sets.values() for move in each.moves]
    sets = [each for each in solved.form.sets.values() if each.seat == seat]

    def line(at: InformationSet) -> list[SeatHistory]:
        found = [histories[at.history]]
        while found[-1].before >= 0:
            found.append(histories[found[-1].before])
        return found[::-1]

    lines = list(map(line, sets))
    sights = {step.sight for steps in lines for step in steps}
    views = {sight: solved.expander.described(sight) for sight in sights}
    first = _varying([views[steps[0].sight] for steps in lines])
    last = _varying([views[steps[-1].sight] for steps in lines])

    def story(steps: Sequence[SeatHistory]) -> Iterator[str]:
        before = {name: value for name, value in views[steps[0].sight].items() if name not in first}
        for step in steps:
            now = views[step.sight]
            changes = _text({n: now.get(n, "") for n in {**before, **now} if now.get(n) != before.get(n)})
            yield from [f"plays {moves[step.action]}"] if step.action != NO_ACTION else []
            yield f"sees {changes or 'nothing new'}"
            before = dict(now)

    found = [
        StrategyRow(
            seat,
            {name: views[steps[-1].sight].get(name, "") for name in last},
            list(story(steps)),
            {moves[action]: solved.strategy[action] for action in at.actions},
            all(solved.strategy[step.action] for step in steps if step.action != NO_ACTION),
        )
        for at, steps in zip(sets, lines, strict=True)
    ]
    return sorted(found, key=lambda row: (len(row.history), *row.view.values(), *row.history))


def _varying(views: Sequence[Mapping[str, str]]) -> list[str]:
    names = dict.fromkeys(name for view in views for name in view)
    return [name for name in names if len({view.get(name) for view in views}) > 1]


def _never_played(rows: Sequence[StrategyRow]) -> list[str]:
    """The moves that a seat is offered somewhere in its play, and makes nowhere."""
    offered = [pair for row in rows if row.reached for pair in row.moves.items()]
    return sorted({move for move, _ in offered} - {move for move, chance in offered if chance})


def _unplayed(row: StrategyRow) -> list[str]:
    return [move for move, chance in row.moves.items() if not chance]


def _value(solved: Equilibrium) -> str:
    near = Fraction(solved.value).limit_denominator(_LARGEST_DENOMINATOR)
    if solved.is_exact and abs(near - solved.value) < 1e-13 * max(abs(solved.value), 1):
        return str(near) if near.denominator == 1 else f"{solved.value:.6g} ({near})"
    return f"{solved.value:.6g}"


def remarks_on(solved: Equilibrium) -> list[str]:
    """What a reader must know before relying on the strategy."""
    payoff, found = solved.payoff, []
    if payoff.is_guessed:
        found.append(
            "The winners do not show clearly whether a high score is good, so each seat was taken to want a "
            f"{'low' if payoff.sign < 0 else 'high'} one. If that is wrong, make winners() follow the scores."
        )
    elif payoff.sign < 0:
        found.append("The winner has the lower score, so each seat plays to keep its score low.")
    if not solved.is_exact:
        low, high = solved.bounds
        found.append(
            "Rounding errors left this strategy short of an equilibrium. "
            f"The game's value is between {low:.9g} and {high:.9g}."
        )
    return found


def _table(rows: Sequence[StrategyRow], shown: Sequence[StrategyRow]) -> Table:
    """A seat's history is given only where its present view does not identify the row."""
    uses = Counter(tuple(row.view.values()) for row in rows)
    has_history = any(uses[tuple(row.view.values())] > 1 for row in shown)

    def cells(row: StrategyRow) -> Iterator[str]:
        yield from (value or "-" for value in row.view.values())
        yield ", ".join(f"{move} {percent(chance)}" for move, chance in row.moves.items() if chance)
        yield ", ".join(_unplayed(row)) or "-"
        if has_history:
            yield "; ".join(row.history) if uses[tuple(row.view.values())] > 1 else ""

    header = (*rows[0].view, "plays", "never", *["history"] * has_history)
    return Table(header, [tuple(cells(row)) for row in shown])


class EquilibriumReport:
    def __init__(self, solved: Equilibrium) -> None:
        self._solved, self._rows = solved, [_rows(solved, seat) for seat in (0, 1)]

    def fields(self) -> dict[str, object]:
        solved = self._solved
        return {
            "value": solved.value,
            "value_bounds": solved.bounds,
            "exploitability": solved.exploitability,
            "payoff": solved.payoff.name,
            "lower_is_better": solved.payoff.sign < 0,
            "information_sets": len(solved.form.sets),
            "states": solved.expander.states,
            "solve_s": solved.seconds,
            "strategy": [{**row._asdict(), "never": _unplayed(row)} for rows in self._rows for row in rows],
            "never_played": list(map(_never_played, self._rows)),
            "remarks": remarks_on(solved),
        }

    def figures(self, most_rows: int | None = None) -> Iterator[Figure]:
        """`most_rows` is for each seat."""
        solved = self._solved
        yield (
            f"{'The value of the game' if solved.is_exact else 'The value of this strategy'} is "
            f"{_value(solved)}: {_MEANINGS[solved.payoff.name]}{', with best play' * solved.is_exact}. "
            f"The exploitability is {solved.exploitability:.2g}, by an exact best response. The game has "
            f"{count(len(solved.form.sets), 'information set')}."
        )
        yield from remarks_on(solved)
        for seat, rows in enumerate(self._rows):
            if not (choices := [row for row in rows if row.reached and len(row.moves) > 1]):
                yield f"Seat {seat} never has a choice."
                continue
            shown = choices[:most_rows]
            part = f", the first {len(shown)} (--json and --html have all)" * (len(shown) < len(choices))
            yield f"Seat {seat}'s strategy leads it to {count(len(choices), 'choice')}{part}:"
            yield _table([row for row in rows if row.reached], shown)
            if never := _never_played(rows):
                yield f"Seat {seat} never plays these at all: {', '.join(never)}."
        yield "The game may have other equilibria. They have the same value, but may play other moves."
