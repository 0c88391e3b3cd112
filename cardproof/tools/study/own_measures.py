"""A user's own measures of a finished game: `scores`, and those in `MEASURES`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real

from cardproof.base.intervals import Estimate, difference, share
from cardproof.own.calls import GameFault
from cardproof.own.definition import Definition, Rules, brief
from cardproof.own.playouts import random_end
from cardproof.own.walker import PlainWalker
from cardproof.workers.audit import Audit

_UNIT, _LARGEST = 10**6, 10**9  # a value is counted in millionths, so that sums are exact
_OWN = "own"  # the second word of these counts' names
SCORES = "scores"
_TRIES = 5  # games, of which one must end for `scores` to be tried


def adopt_measures(definition: Definition, rules: Rules) -> dict[str, str]:
    """The label of each, by the name that its function goes by."""
    found = {}
    if definition.takes(SCORES, "state") and _gives_scores(definition, rules):
        found[SCORES] = "score"
    return found | definition.measures


def _gives_scores(definition: Definition, rules: Rules) -> bool:
    """A file may have a helper of this name that does something else."""
    definition.adopt(SCORES, "state")
    try:
        ends = (random_end(PlainWalker(definition, rules), n, definition.most_moves) for n in range(_TRIES))
        end = next((each for each in ends if each.winners is not None), None)
        by_seat = _by_seat(end.ask(SCORES), rules.players) if end else None
    except GameFault:
        return False
    return bool(by_seat) and all(isinstance(each, Real) for each in by_seat or ())


def _by_seat(value: object, players: int) -> list[object] | None:
    if isinstance(value, Mapping) and set(value) == set(range(players)):
        return [value[seat] for seat in range(players)]
    return list(value) if isinstance(value, tuple | list) and len(value) == players else None


def read_values(
    definition: Definition, labels: Mapping[str, str], results: Sequence[object], players: int
) -> dict[str, float]:
    """By the row that each is shown in. None leaves a game out of a row."""
    found = {}
    for (name, label), result in zip(labels.items(), results, strict=False):
        by_seat = _by_seat(result, players)
        for row, value in (
            {f"{label} of seat {s}": v for s, v in enumerate(by_seat)}.items()
            if by_seat
            else [(label, result)]
        ):
            if isinstance(value, Real) and abs(float(value)) <= _LARGEST:
                found[row] = value if isinstance(value, bool) else float(value)
            elif value is not None:
                due = f"a number up to {_LARGEST:,}, a bool or None, or a list with one for each seat"
                problem = f"{name} must give {due}, not {brief(result)}"
                raise definition.fault("interface", name.partition("[")[0], problem)
    return found


def add_values(counts: Counter[str], side: str, values: Mapping[str, float]) -> None:
    for row, value in values.items():
        number = round(value * _UNIT)
        amounts = {
            "games": 1,
            "bools": isinstance(value, bool),
            "sum": number,
            "size": abs(number),
            "squares": number**2,
        }
        for what, amount in amounts.items():
            counts[f"{side} {_OWN} {what} {row}"] += amount


def rows_in(counts: Mapping[str, int]) -> list[str]:
    names = (name.split(" ", 3) for name in counts)
    return list(
        dict.fromkeys(words[3] for words in names if words[1:3] == [_OWN, "games"] and len(words) == 4)
    )


def audit_values(audit: Audit, sides: Sequence[str]) -> None:
    most = 2 * _LARGEST * _UNIT
    for side, row in ((side, row) for side in sides for row in rows_in(audit.counts)):
        games, bools, total, size, squares = _names(side, row)
        number = audit.tally(games)
        audit.tally(bools, number)
        audit.tally(size, number * most, abs(audit.sums(total, number, -most, most, squares)))


def _names(side: str, row: str) -> Iterator[str]:
    return (f"{side} {_OWN} {what} {row}" for what in ("games", "bools", "sum", "size", "squares"))


def is_share(totals: Counter[str], row: str) -> bool:
    return all(totals[games] == totals[bools] for games, bools, *_ in (_names(side, row) for side in "01"))


def estimate_of(totals: Counter[str], side: str, row: str) -> Estimate | None:
    """`side` may be "change"."""
    games, _, total, _, squares = (totals[name] for name in _names(side, row))
    if games and side != "change" and is_share(totals, row):
        return share(total // _UNIT, games)
    # How large a value is that the sample may have missed.
    sizes = [
        [totals[name] for name in _names(each, row)][3:] for each in ("01" if side == "change" else side)
    ]
    step = max(squared / size if size else _UNIT for size, squared in sizes)
    found = difference(total, squares, games, step)
    return found and found.times(1 / _UNIT)
