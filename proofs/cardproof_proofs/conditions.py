"""A user's condition, as plain data that another process can read. This module does not import Z3."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from cardproof_spec.errors import BadInput

Subject = Literal["position", "move", "round", "deal"]
Scope = Literal["round", "trick", "last trick"]  # within which the events of `occurs` must fall
_JOINS = ("all", "any", "not")


@dataclass(frozen=True)
class Condition:
    """A statement about a position, move or round. Combine conditions with `&` and `|`; negate with `~`."""

    game: str
    name: str
    arguments: tuple[Any, ...] = ()
    subject: Subject = "position"  # of a predicate; a compound has the subjects of its parts

    def __and__(self, other: "Condition") -> "Condition":
        return all_of([self, other])

    def __or__(self, other: "Condition") -> "Condition":
        return any_of([self, other])

    # These are reached only when the left operand is not a condition, and report that.
    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "Condition":
        return Condition(self.game, "not", (self,))

    def __bool__(self) -> NoReturn:
        raise BadInput("a condition is not yet true or false: write &, | and ~ for 'and', 'or' and 'not'")


def all_of(conditions: Condition | Iterable[Condition] = (), *more: Condition) -> Condition:
    """`all_of(a, b)`, or `all_of([a, b])`."""
    return _joined("all", spread((conditions, *more)))


def any_of(conditions: Condition | Iterable[Condition] = (), *more: Condition) -> Condition:
    """`any_of(a, b)`, or `any_of([a, b])`."""
    return _joined("any", spread((conditions, *more)))


def spread(arguments: Iterable[object]) -> list[object]:
    """The arguments, with each collection among them replaced by its items."""
    return [
        item
        for given in arguments
        for item in (given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given])
    ]


def game_of(*conditions: object) -> str:
    games = set()
    for condition in conditions:
        if not isinstance(condition, Condition):
            hint = "call it, with ()" if callable(condition) else "try hand(0).holds('5 5')"
            raise BadInput(f"a {type(condition).__name__} is not a condition; {hint}")
        games.add(condition.game)
    if len(games) != 1:
        raise BadInput(
            f"a question is on one game, and this one is on {' and '.join(sorted(games)) or 'none'}"
        )
    return games.pop()


def _joined(name: str, conditions: list[object]) -> Condition:
    """Flattens nested uses of one connective, so that a long chain of `&` is not a deep tree."""
    if not conditions:
        raise BadInput(f"{name}_of needs at least one condition")
    game = game_of(*conditions)
    given = [condition for condition in conditions if isinstance(condition, Condition)]
    return Condition(game, name, tuple(p for c in given for p in (c.arguments if c.name == name else (c,))))


def predicates_of(condition: Condition) -> Iterator[Condition]:
    """The predicates at the leaves of the condition."""
    if condition.name not in _JOINS:
        yield condition
    else:
        for part in condition.arguments:
            yield from predicates_of(part)


def events_of(predicate: Condition) -> tuple[Condition, ...]:
    """The events that a predicate on a round waits for, in order."""
    return predicate.arguments[1:] if predicate.name == "occurs" else ()


def all_predicates_of(condition: Condition) -> Iterator[Condition]:
    """Like `predicates_of`, but including those inside events."""
    for predicate in predicates_of(condition):
        yield predicate
        yield from (inner for event in events_of(predicate) for inner in predicates_of(event))


def speaks_of(subject: Subject, *conditions: Condition | None) -> bool:
    return any(
        predicate.subject == subject for c in conditions if c is not None for predicate in predicates_of(c)
    )


def fold(
    condition: Condition,
    meaning: Callable[[Condition], Any],
    every: Callable[[Iterable[Any]], Any] = all,
    some: Callable[[Iterable[Any]], Any] = any,
    no: Callable[[Any], Any] = lambda truth: not truth,
) -> Any:
    if condition.name not in _JOINS:
        return meaning(condition)
    parts = [fold(part, meaning, every, some, no) for part in condition.arguments]
    return no(*parts) if condition.name == "not" else (every if condition.name == "all" else some)(parts)


def evaluate(condition: Condition, meanings: object, *connectives: Callable[[Any], Any]) -> Any:
    """`meanings` has a method for each predicate. The connectives are those of `fold`."""
    return fold(
        condition, lambda predicate: getattr(meanings, predicate.name)(*predicate.arguments), *connectives
    )


@dataclass(frozen=True)
class Inquiry:
    rules: Any
    condition: Condition
    then: Condition | None
    smallest: bool
