"""Converts the spec's values to JSON, and normalises JSON for comparison."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from hashlib import sha256
from typing import TypeVar

from cardproof.base.values import fields_of
from cardproof_spec.cards import Card

T = TypeVar("T")


@lru_cache(maxsize=1 << 14)
def _place(order: int, name: str) -> bytes:
    return sha256(f"{order} {name}".encode()).digest()


def shuffled(names: list[T], order: int) -> list[T]:
    """Each card has a fixed place in a shuffle, so removing one leaves the others in the same order."""
    if order and all(isinstance(name, str) for name in names):
        return sorted(names, key=lambda name: _place(order, str(name)))
    return names


def as_json(value: object, order: int = 0, unordered: bool = False) -> object:
    if type(value) is Card:  # by far the commonest
        return value.name
    if isinstance(value, Enum):
        return as_json(value.value)
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "rank") and hasattr(value, "name"):
        return value.name
    if isinstance(value, frozenset | set):
        try:
            value, unordered = sorted(value), True
        except TypeError:
            value = sorted(value, key=repr)
    if isinstance(value, tuple | list):
        items = [as_json(item, order, unordered) for item in value]
        return shuffled(items, order) if unordered else items
    if is_dataclass(value):
        return {name: as_json(item) for name, item in fields_of(value).items()}
    if isinstance(value, Mapping):
        return {str(as_json(key)): as_json(item, order) for key, item in value.items()}
    return str(value)


def meaning(value: object, unordered: bool, spelling: Callable[[str], str]) -> object:
    """With `unordered`, the order of the innermost lists is ignored."""
    if isinstance(value, str):
        return spelling(value)
    if not isinstance(value, list):
        return value
    items = [meaning(item, unordered, spelling) for item in value]
    return sorted(items, key=str) if unordered and not any(isinstance(i, list) for i in items) else items
