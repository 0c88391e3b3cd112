"""What a built-in game provides so that a house rule can change it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite
from typing import Protocol, TypeVar

from cardproof_spec.hooks import usual

T = TypeVar("T")

STAND_IN = "stand_in"  # the attribute that `compiles_as` sets


@dataclass(frozen=True)
class RuleHook:
    """A function that a house rule's file may define. Its name and parameters are public API."""

    name: str
    parameters: str  # those before `usual`
    rule_ids: Sequence[str]  # the rules whose text gets a note about the house rule
    waives: Sequence[str] = ()  # the game's laws that depend on the usual rule, by rule id


class InvalidResult(Exception):
    """The message describes what the user's function should have returned."""


class UserFunction(Protocol):
    def __call__(self, parse: Callable[[object], T], usual: Callable[..., object], *arguments: object) -> T:
        """Calls the function, and converts its result with `parse`, which may raise InvalidResult."""


@dataclass(frozen=True)
class HouseRule:
    functions: Mapping[str, UserFunction]
    reads_suits: bool


# A function marked with `@hook`, and a replacement that takes the same arguments.
Replacement = tuple[Callable[..., object], Callable[..., object]]


@dataclass(frozen=True)
class RuleHooks:
    hooks: Sequence[RuleHook]
    # It must also replace each shortcut in the spec that the house rule makes unsafe.
    replacements: Callable[[HouseRule], Iterable[Replacement]]


def compiles_as(other: Callable[..., object]) -> Callable[[T], T]:
    """For a callable that the compiler cannot take. `other` gives the same results."""

    def mark(function: T) -> T:
        vars(function)[STAND_IN] = other
        return function

    return mark


def overriding(
    function: Callable[..., T], rule: UserFunction, parse: Callable[[object], T]
) -> Callable[..., T]:
    """The replacement for a spec function that takes the user's arguments, followed by the rules."""
    original = usual(function)

    def replacement(*arguments: object) -> T:
        return rule(parse, partial(original, rules=arguments[-1]), *arguments[:-1])

    return replacement


def as_bool(result: object) -> bool:
    if not isinstance(result, bool):
        raise InvalidResult("True or False")
    return result


def whole_number(low: int, high: int) -> Callable[[object], int]:
    def parse(result: object) -> int:
        if type(result) is not int or not low <= result <= high:
            raise InvalidResult(f"a whole number from {low:,} to {high:,}")
        return result

    return parse


def rows_of(
    result: object, play_type: type, fields: Sequence[str], kinds: Collection[str]
) -> list[list[object]]:
    """Parses a list of readings. Each is a play, or a tuple of its fields with at least a kind and a rank."""
    if not isinstance(result, list | tuple):
        raise InvalidResult("a list")
    rows = []
    for each in result:
        row = [getattr(each, name) for name in fields] if isinstance(each, play_type) else each
        if not isinstance(row, list | tuple) or not 2 <= len(row) <= len(fields):
            raise InvalidResult(f"a list in which each reading is a play or ({', '.join(fields)})")
        if not isinstance(row[0], str) or row[0] not in kinds:
            raise InvalidResult(f"readings of the kinds {', '.join(kinds)}")
        if type(row[1]) is not int and not (type(row[1]) is float and isfinite(row[1])):
            raise InvalidResult("readings whose rank is a number")
        rows.append([*row, *[None] * (len(fields) - len(row))])
    return rows
