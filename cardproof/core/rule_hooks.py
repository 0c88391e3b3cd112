"""What a built-in game supplies so that a house rule can be made on it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from random import Random
from typing import Generic, Protocol, TypeVar

from cardproof.core.parts import M, R, S
from cardproof_spec.cards import Card

T = TypeVar("T")


@dataclass(frozen=True)
class Replaceable:
    """A function that a house rule may define. Its name and parameters are public for ever."""

    name: str
    parameters: str  # before `usual`
    rule_ids: Sequence[str]  # whose text no longer holds as it stands
    waives: Sequence[str] = ()  # the game's own laws that rest on the usual rule, by their rule's id


class Misshapen(Exception):
    """What a house rule should have returned."""


class HouseRule(Protocol):
    def __call__(self, shape: Callable[[object], T], usual: Callable[..., object], *arguments: object) -> T:
        """What the file's function says, as `shape` reads it. `shape` raises Misshapen."""


@dataclass(frozen=True)
class HouseRules:
    by_name: Mapping[str, HouseRule]
    reads_suits: bool


Replacement = tuple[object, object]  # a function or value of the game, and what takes its place


@dataclass(frozen=True, kw_only=True)
class Housing(Generic[R, S, M]):
    replaceable: Sequence[Replaceable]
    # Run in a private copy of the game. It also replaces each short cut that the rules make unsafe.
    replacements: Callable[[HouseRules], Iterable[Replacement]]
    read_cards: Callable[[str], Sequence[Card]]
    # A position in the thick of play, under these very rules.
    late: Callable[[R, Random], S]
    # Every way in which a seat might try to play these cards, lowest first.
    plays_of: Callable[[S, int, tuple[Card, ...]], Iterable[M]]


def truth(result: object) -> bool:
    if not isinstance(result, bool):
        raise Misshapen("True or False")
    return result


def whole_number(low: int, high: int) -> Callable[[object], int]:
    def shape(result: object) -> int:
        if type(result) is not int or not low <= result <= high:
            raise Misshapen(f"a whole number from {low:,} to {high:,}")
        return result

    return shape


def rows_of(
    result: object, play_type: type, fields: Sequence[str], kinds: Collection[str]
) -> list[list[object]]:
    """Readings, each a play or a tuple of its fields. Those after the kind and the rank may be left out."""
    if not isinstance(result, list | tuple):
        raise Misshapen("a list")
    rows = []
    for each in result:
        row = [getattr(each, name) for name in fields] if isinstance(each, play_type) else each
        if not isinstance(row, list | tuple) or not 2 <= len(row) <= len(fields):
            raise Misshapen(f"a list in which each reading is a play or ({', '.join(fields)})")
        if not isinstance(row[0], str) or row[0] not in kinds:
            raise Misshapen(f"readings of the kinds {', '.join(kinds)}")
        if type(row[1]) is not int and not (type(row[1]) is float and isfinite(row[1])):
            raise Misshapen("readings whose rank is a number")
        rows.append([*row, *[None] * (len(fields) - len(row))])
    return rows
