"""Helpers for frozen values of an unknown class."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Self, TypeVar, cast

T = TypeVar("T")

ATOMS: frozenset[type] = frozenset({int, bool, str, float, type(None)})


def fields_of(value: object) -> dict[str, object]:
    """The fields of a dataclass. Other values have none."""
    if isinstance(value, type) or not is_dataclass(value):
        return {}
    return {field.name: getattr(value, field.name) for field in fields(value)}


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return (
        tuple(field.name for field in fields(kind)) if is_dataclass(kind) else getattr(kind, "_fields", None)
    )


def parts(value: object) -> dict[str, object]:
    """The attributes of a dataclass, a named tuple or a plain object. Other values have none."""
    kind: type = type(value)
    if (names := _field_names(kind)) is not None:
        return {name: getattr(value, name) for name in names}
    return {} if isinstance(value, Enum) or callable(value) else getattr(value, "__dict__", {})


def is_frozen(value: object, atoms: frozenset[type]) -> bool:
    """Whether no part of it can be changed. Instances of `atoms` are known to be so."""
    kind: type = type(value)
    if kind is not tuple and kind is not frozenset:
        if kind in atoms:
            return True
        if not _is_frozen_record(kind):
            return isinstance(value, Enum)
        value = value if isinstance(value, tuple) else parts(value).values()
    items = cast(Iterable[object], value)
    return atoms.issuperset(map(type, items)) or all(is_frozen(item, atoms) for item in items)


@cache
def _is_frozen_record(kind: type) -> bool:
    """Whether its instances can be given no new attributes or items."""
    if issubclass(kind, tuple):
        return not kind.__dictoffset__
    return bool(getattr(vars(kind).get("__dataclass_params__"), "frozen", False))


def changed(value: T, /, **changes: object) -> T:
    return replace(value, **changes)  # type: ignore[type-var]


class _ModuleName(str):
    def __reduce__(self) -> tuple[object, ...]:
        return import_module, (str(self),)


class HoldsModules:
    """Pickles module attributes by name, since pickle rejects modules, such as a game's spec."""

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))  # `copy` would leave names in place of the modules
        return twin

    def __getstate__(self) -> dict[str, object]:
        return {
            name: _ModuleName(value.__name__) if isinstance(value, ModuleType) else value
            for name, value in vars(self).items()
        }
