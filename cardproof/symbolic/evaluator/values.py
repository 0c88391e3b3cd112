"""Symbolic values, and how to merge them.

Atoms stand for themselves: None, numbers, strings, cards, enums, ranges, classes and functions.
Each value is meaningful only on the path that computed it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, zip_longest
from typing import NamedTuple, TypeVar

from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit, Integer

T = TypeVar("T")

Guarded = tuple[int, object]  # a literal, and the value that there is if it holds
FIRST, LAST = 0, -1  # the ends of a sequence
serial_numbers = count()


@dataclass(frozen=True, slots=True, eq=False)
class OneOf:
    """Exactly one of the guards holds. No option is itself a OneOf."""

    options: tuple[Guarded, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Instance:
    """The fields of a dataclass or a named tuple."""

    kind: type
    fields: Mapping[str, object]


@dataclass(eq=False, slots=True)
class Cell:
    """A variable, an iterator or a mutable object. Each path keeps its own changes to `initial`."""

    initial: object
    is_frozen: bool = False  # it belongs to the file, or to the state that a function was given
    serial: int = field(default_factory=serial_numbers.__next__)


@dataclass(frozen=True, slots=True, eq=False)
class Unreadable:
    """Stands where the model does not know the value. `loop` is one whose order would decide it."""

    reason: str
    loop: object = None


class Others(Unreadable):
    """An entry for any number of further items, each of which could have been the entry beside it.

    So one arbitrary subset of a hand can stand for all of them, in code that treats each by itself.
    """


class IteratorCell(Cell):
    """Holds a Thunk until it is used."""


class SymbolicFunction:
    """A function that exists only in an evaluation, such as a lambda or a bound method."""


@dataclass(frozen=True, slots=True, eq=False)
class ClassUnion:
    """Such as `int | None`. Only `isinstance` can use it."""

    classes: tuple[object, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Thunk:
    """An iterator that has not been run yet."""

    items: Callable[[], "Items"]


class Given(NamedTuple):
    """A pile of the state, or a shuffled deck. `end` gives its first or last card, if that is known."""

    length: Amount
    end: Callable[[int], object | None]


class Kept(NamedTuple):
    """What remains of `whole` without the items that `dropped` marks. `end` is where they were, if known."""

    whole: "Items"
    dropped: tuple[int, ...]
    end: int | None = None
    is_reordered: bool = False  # or its items are replaced by others


class Joined(NamedTuple):
    left: "Items"
    right: "Items"


class Reversed(NamedTuple):
    forwards: "Items"


class Merged(NamedTuple):
    options: tuple[tuple[int, "Items"], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Items:
    """The contents of a tuple, a list or a set: the values of those entries whose guards hold.

    Unless it `is_ordered`, they may come in any order. `origin` says what is known of its length and ends.
    It `is_dense` if it is ordered and no absent entry comes before a present one.
    """

    kind: type
    entries: tuple[Guarded, ...]
    is_ordered: bool = True
    is_dense: bool = False
    origin: Given | Kept | Joined | Reversed | Merged | None = None
    # Shared by copies, so that they agree on order.
    memo: dict[Hashable, object] = field(default_factory=dict)

    @property
    def is_fixed(self) -> bool:
        return self.is_ordered and all(guard == TRUE for guard, _ in self.entries)

    @property
    def guards(self) -> list[int]:
        return [guard for guard, _ in self.entries]

    @property
    def values(self) -> list[object]:
        return [value for _, value in self.entries]

    @property
    def others(self) -> list[Others]:
        return [] if self.is_ordered else [value for _, value in self.entries if isinstance(value, Others)]

    def as_kind(self, kind: type) -> "Items":
        return Items(kind, self.entries, self.is_ordered, self.is_dense, self.origin, self.memo)


@dataclass(frozen=True, slots=True, eq=False)
class Entries:
    """The contents of a dict. Its keys are real Python values, each with a guard and a symbolic value."""

    kind: type
    by_key: Mapping[Hashable, Guarded]
    is_ordered: bool = True
    factory: object = None  # of a defaultdict


SYMBOLIC = (OneOf, Integer, Instance, Cell, Unreadable, Thunk, Items, Entries)
_BY_VALUE = (int, str, bool)


def is_atom(value: object) -> bool:
    return not isinstance(value, SYMBOLIC)


def identity(value: object) -> Hashable:
    """Equal only for values that no program can tell apart. Equal cards are one object here."""
    if type(value) in _BY_VALUE or type(value) is Integer:
        return type(value), value
    return repr(value) if type(value) in (float, range) else id(value)


def options_of(value: object) -> tuple[Guarded, ...]:
    return value.options if isinstance(value, OneOf) else ((TRUE, value),)


def boolean(literal: int) -> object:
    return literal == TRUE if abs(literal) == TRUE else OneOf(((literal, True), (-literal, False)))


def fixed(kind: type, values: Iterable[object]) -> Items:
    return Items(kind, tuple((TRUE, value) for value in values), is_dense=True)


def present(entries: Iterable[tuple[int, T]]) -> tuple[tuple[int, T], ...]:
    return tuple(entry for entry in entries if entry[0] != FALSE)


def row_of(entries: Iterable[Guarded], is_ordered: bool) -> Items:
    """A tuple of which nothing is known but its entries."""
    found = present(entries)
    return Items(tuple, found, is_ordered, is_ordered and all(guard == TRUE for guard, _ in found))


def items_in(value: object) -> Items:
    """For a merge of Items of one kind, which is Items again."""
    assert isinstance(value, Items)
    return value


def merge(circuit: Circuit, options: Sequence[Guarded]) -> object:
    """The value beside the guard that holds. Exactly one does."""
    options = present(options) or options[:1]
    if all(value is options[0][1] for _, value in options):
        return options[0][1]
    flat = present(
        (circuit.both(guard, inner), each) for guard, v in options for inner, each in options_of(v)
    )
    has_terms = any(type(value) is Integer for _, value in flat)
    groups: dict[Hashable, list[Guarded]] = {}
    for guard, value in flat or options_of(options[0][1]):
        groups.setdefault(_group(value, has_terms), []).append((guard, value))
    if len(groups) == 1:
        return _merged(circuit, *groups.values())
    merged = [
        (circuit.any([guard for guard, _ in group]), _merged(circuit, group)) for group in groups.values()
    ]
    if len(merged) == 2:  # so that the two guards are seen to be opposites
        merged[1] = (-merged[0][0], merged[1][1])
    return next((value for guard, value in merged if guard == TRUE), OneOf(tuple(merged)))


def _group(value: object, has_terms: bool) -> Hashable:
    if isinstance(value, Items | Instance):
        return type(value), value.kind
    if isinstance(value, Entries):  # 1 and True are one key, but not one value
        return Entries, value.kind, id(value.factory), frozenset(map(_types_in, value.by_key)) - {()}
    return Integer if has_terms and type(value) in (int, Integer) else identity(value)


def _types_in(key: Hashable) -> Hashable:
    return (
        () if type(key) in (int, str) else (type(key), *map(_types_in, key if isinstance(key, tuple) else ()))
    )


def _merged(circuit: Circuit, group: Sequence[Guarded]) -> object:
    first, alike = group[0][1], dict[int, tuple[object, list[int]]]()
    for guard, value in group:
        alike.setdefault(id(value), (value, []))[1].append(guard)
    if len(alike) == 1:
        return first
    group = [(circuit.any(guards), value) for value, guards in alike.values()]
    if isinstance(first, Items):
        return _merged_items(circuit, [(g, value) for g, value in group if isinstance(value, Items)])
    if isinstance(first, Entries):
        return _merged_entries(circuit, [(g, value) for g, value in group if isinstance(value, Entries)])
    if isinstance(first, Instance):
        instances = [(guard, value) for guard, value in group if isinstance(value, Instance)]
        names = first.fields
        return Instance(
            first.kind, {n: merge(circuit, [(g, v.fields[n]) for g, v in instances]) for n in names}
        )
    if any(type(value) is Integer for _, value in group):
        return select(circuit, [(g, value) for g, value in group if isinstance(value, int | Integer)])
    return first


def select(circuit: Circuit, options: Sequence[tuple[int, Amount]]) -> Amount:
    total = options[-1][1]
    for guard, amount in reversed(options[:-1]):
        total = circuit.select(guard, amount, total)
    return total


def _column(circuit: Circuit, guards: Sequence[int], entries: Sequence[Guarded | None]) -> Guarded:
    """Merges an entry of each option, which some may lack."""
    pairs = list(zip(guards, entries, strict=True))
    guard = circuit.pick([(option, entry[0] if entry else FALSE) for option, entry in pairs])
    return guard, merge(circuit, [(option, entry[1]) for option, entry in pairs if entry])


def _merged_items(circuit: Circuit, options: Sequence[tuple[int, Items]]) -> Items:
    guards, kind = [guard for guard, _ in options], options[0][1].kind
    every = [items for _, items in options]
    if all(items.memo is every[0].memo for items in every):
        return every[0]
    if all(items.is_dense for items in every):
        columns = zip_longest(*(items.entries for items in every))
        return Items(kind, present(_column(circuit, guards, each) for each in columns), is_dense=True)
    origin = Merged(tuple(options))
    if all(items.is_ordered for items in every):
        entries = []
        for column in zip(*(items.entries for items in every), strict=False):
            if any(identity(value) != identity(column[0][1]) for _, value in column):
                break
            entries.append(_column(circuit, guards, column))
        rest = [
            (circuit.both(option, g), v)
            for option, items in options
            for g, v in items.entries[len(entries) :]
        ]
        has_origin = any(items.origin for items in every)
        return Items(kind, present([*entries, *rest]), origin=origin if has_origin else None)
    aligned: dict[Hashable, list[Guarded | None]] = {}
    for number, items in enumerate(every):
        seen: Counter[Hashable] = Counter()
        for entry in items.entries:
            seen[key := identity(entry[1])] += 1
            aligned.setdefault((key, seen[key]), [None] * len(every))[number] = entry
    merged = present(_column(circuit, guards, column) for column in aligned.values())
    return Items(kind, merged, is_ordered=False, origin=origin)


def _merged_entries(circuit: Circuit, options: Sequence[tuple[int, Entries]]) -> Entries:
    guards, every = [guard for guard, _ in options], [entries for _, entries in options]
    keys = dict.fromkeys(key for entries in every for key in entries.by_key)
    is_ordered = all(
        entries.is_ordered and [*entries.by_key] == [key for key in keys if key in entries.by_key]
        for entries in every
    )
    by_key = {key: _column(circuit, guards, [entries.by_key.get(key) for entries in every]) for key in keys}
    return Entries(every[0].kind, by_key, is_ordered, every[0].factory)


def in_no_order(items: Items) -> Items:
    """The same items, in an order that has nothing to do with the one they had."""
    if len(items.entries) < 2:
        return items
    return Items(items.kind, items.entries, is_ordered=False, origin=Kept(items, (), None, True))
