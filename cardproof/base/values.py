"""Helpers for frozen values of an unknown class."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Self, TypeVar

T = TypeVar("T")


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
