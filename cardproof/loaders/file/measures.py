"""A user's own measures of a finished game: `scores`, and those in `MEASURES`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from numbers import Real

from cardproof.loaders.file import hash_order, laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import RANGES, SCORES, Definition, brief
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.search.playouts import random_end

LARGEST = 10**9
_TRIES = 20  # games, at whose ends `scores` is tried


def labels_of(definition: Definition, rules: Rules) -> dict[str, str]:
    """Maps each measure's function name to its label."""
    has_scores = definition.takes(SCORES, "state") and _gives_scores(
        definition, definition.write_rules(rules)
    )
    label = "scores()" if "score" in definition.measures.values() else "score"
    return ({SCORES: label} if has_scores else {}) | definition.measures


@cache
def _gives_scores(definition: Definition, settings: str) -> bool:
    """False for a helper called `scores`, which never returns a number for each seat.

    A function that always crashes counts as a helper only if the file calls it, presumably without a state.
    """
    rules, has_answered = definition.rules_from(settings), False
    definition.adopt(SCORES, "state")
    for number in range(_TRIES):
        with suppress(GameFault):
            end = random_end(FileTree(definition, rules), number, definition.most_moves)
            if end.winners is None:
                break
            result = end.ask(SCORES)
            if any(isinstance(each, Real) for each in by_seat(result, rules.players) or ()):
                return True
            has_answered |= result is not None
    return not has_answered and SCORES not in definition.outside.names


def by_seat(value: object, players: int) -> list[object] | None:
    if isinstance(value, Mapping) and set(value) == set(range(players)):
        return [value[seat] for seat in range(players)]
    return list(value) if isinstance(value, tuple | list) and len(value) == players else None


def range_of(definition: Definition, label: str) -> tuple[float, float]:
    return definition.ranges.get(label, (-LARGEST, LARGEST))


def rows_of(label: str, players: int) -> list[str]:
    """The names that a measure's values may have: as one value, and then for each seat."""
    return [label, *(f"{label} of seat {seat}" for seat in range(players))]


def read_values(
    definition: Definition, labels: Mapping[str, str], results: Sequence[object], players: int
) -> dict[str, float]:
    """The values, keyed by their row in the output. None leaves the game out of that row."""
    found = {}
    for (name, label), result in zip(labels.items(), results, strict=False):
        values, (least, most) = by_seat(result, players), range_of(definition, label)
        rows = dict(zip(rows_of(label, players)[1:], values, strict=True)) if values else {label: result}
        for row, value in rows.items():
            if isinstance(value, Real) and least <= float(value) <= most:
                found[row] = value if isinstance(value, bool) else float(value)
            elif value is not None or (name == SCORES and result is None):
                limits = f"from {least:,} to {most:,}, by {RANGES}" if label in definition.ranges else ""
                due = f"a number {limits or f'up to {LARGEST:,}'}, a bool or None"
                problem = f"{name} must give {due}, or a list with one for each seat, not {brief(result)}"
                raise definition.fault("interface", name.partition("[")[0], problem)
    return found


def final_scores(position: Position) -> list[float | None]:
    """By seat. Empty unless the game is over and has `scores`."""
    if position.winners is None or not (label := labels_of(position.definition, position.rules).get(SCORES)):
        return []
    taken = _taken(position, SCORES, label)
    found = [taken.get(row, taken.get(label)) for row in rows_of(label, position.rules.players)[1:]]
    return [each if each is None or each % 1 else int(each) for each in found] if taken else []


def can_be_taken(position: Position) -> None:
    """The law that the measures of a finished game can be computed."""
    if position.winners is None and not position.is_abandoned:
        return
    definition = position.definition
    for name, label in labels_of(definition, position.rules).items():
        first = _taken(position, name, label)
        laws.question_is_repeatable(definition, name, partial(_is_taken_again, position, name, label, first))
        hash_order.answer_is_steady(position, name, partial(_rounded, name, label))


def _rounded(name: str, label: str, end: Position) -> tuple[tuple[str, float], ...]:
    """Rounds as a study does, so that the order of floating-point additions does not matter."""
    return tuple((row, round(value, 6)) for row, value in _taken(end, name, label).items())


def _taken(end: Position, name: str, label: str) -> dict[str, float]:
    return read_values(end.definition, {name: label}, [end.ask(name)], end.rules.players)


def _is_taken_again(end: Position, name: str, label: str, first: Mapping[str, float]) -> bool:
    return _taken(end, name, label) == first
