"""Looking inside a user's states and moves, whatever containers they are made of."""

import copy
import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from typing import cast

from cardproof.base.values import parts
from cardproof.loaders.file.identity import key_of
from cardproof.loaders.file.kit import Card

_ATOMS = frozenset({int, bool, str, float, type(None)})
_OWN_SNAPSHOTS = _ATOMS - {bool} | {Card}
_ROWS = (tuple, list, deque)
_SETS = (set, frozenset)


@cache
def has_own_text(kind: type) -> bool:
    return any("__str__" in vars(base) for base in kind.__mro__[:-1])


def is_atom(value: object) -> bool:
    return isinstance(value, Enum) or type(value) in _ATOMS


def with_parts(value: object, changes: Mapping[str, object]) -> object:
    if isinstance(value, tuple):
        return value._replace(**changes)  # type: ignore[attr-defined]
    changed = copy.copy(value)
    for name, item in changes.items():
        object.__setattr__(changed, name, item)
    return changed


def snapshot(value: object) -> Hashable:
    """A hashable copy of what a seat is shown, in which a dict or a set has no order."""
    if (kind := type(value)) in _ATOMS or kind is Card:
        return (bool, value) if kind is bool else value  # True is not 1 to a reader
    if kind is tuple and _OWN_SNAPSHOTS.issuperset(map(type, cast(Iterable[object], value))):
        return value
    if kind is tuple or (isinstance(value, _ROWS) and not hasattr(kind, "_fields")):
        return tuple(map(snapshot, cast(Iterable[object], value)))
    if isinstance(value, _SETS):
        return frozenset(map(snapshot, value))
    if isinstance(value, Mapping):
        items = [pair for pair in value.items() if not isinstance(value, Counter) or pair[1]]
        return frozenset(map(snapshot, items))
    if (inside := parts(value)) or is_dataclass(value):
        return type(value).__name__, *map(snapshot, inside.values())
    return value if isinstance(value, Hashable) and not isinstance(value, Iterator) else key_of(value)


def cards_within(value: object) -> list[Card]:
    if isinstance(value, Card):
        return [value]
    if type(value) in _ATOMS:
        return []
    if isinstance(value, _ROWS):
        found = []
        for item in value:
            found += [item] if type(item) is Card else cards_within(item)
        return found
    if isinstance(value, _SETS):
        return sorted(cards_within(list(value)))
    if isinstance(value, Counter):
        return sorted(cards_within(list(value.elements())))
    return cards_within(list((value if isinstance(value, Mapping) else parts(value)).items()))


def refilled(value: object, cards: Iterator[Card]) -> object:
    """A value of the same shape, with its cards replaced in order by those of `cards`."""
    if isinstance(value, Card):
        return next(cards)
    if not cards_within(value):
        return value
    if isinstance(value, Counter):
        return Counter(refilled(item, cards) for item in value.elements())
    if isinstance(value, Mapping):
        return {refilled(key, cards): refilled(item, cards) for key, item in value.items()}
    if inside := parts(value):
        return with_parts(value, {name: refilled(item, cards) for name, item in inside.items()})
    return rebuilt(value, lambda index, item: refilled(item, cards))


def rebuilt(row: object, change: Callable[[int, object], object]) -> object:
    """A tuple, list or set of the same class, with each item changed."""
    make: Callable[[list[object]], object] = getattr(row, "_make", type(row))
    return make([change(index, item) for index, item in enumerate(cast(Iterable[object], row))])


def verb_of(kind: type) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "-", kind.__name__).lower()


def spell(value: object) -> str:
    """A move as text: `("play", card)` and `Play(card)` are both `play 7h`."""
    if type(value) is str:
        return value
    if isinstance(value, Card):
        return value.name
    if isinstance(value, Enum):
        return value.name.lower()
    kind: type = type(value)
    if has_own_text(kind):
        return str(value)
    if is_dataclass(value) or parts(value):
        return spell((verb_of(kind), *parts(value).values()))
    if isinstance(value, Mapping):
        return spell(sorted(map(spell, value.items())))
    if isinstance(value, _SETS):
        return spell(sorted(map(spell, value)))
    if isinstance(value, _ROWS):
        return " ".join(filter(None, (spell(item) for item in value if item is not None)))
    return str(value).lower()


def show(value: object) -> str:
    """A field of a state, for people to read. Brackets keep inner collections apart."""
    if isinstance(value, Card) or is_atom(value):
        return spell(value)
    if isinstance(value, Mapping):
        return " ".join(f"{_inner(key)}={_inner(item)}" for key, item in value.items())
    if isinstance(value, _SETS):
        return " ".join(sorted(map(_inner, value)))
    return " ".join(map(_inner, value if isinstance(value, _ROWS) else parts(value).values()))


def _inner(value: object) -> str:
    return show(value) if isinstance(value, Card) or is_atom(value) else f"[{show(value)}]"
