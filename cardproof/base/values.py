"""Frozen values of a class that the caller does not know."""

from dataclasses import fields, is_dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import Self, TypeVar

T = TypeVar("T")


def fields_of(value: object) -> dict[str, object]:
    """Those of a dataclass; nothing else has any."""
    if isinstance(value, type) or not is_dataclass(value):
        return {}
    return {field.name: getattr(value, field.name) for field in fields(value)}


def changed(value: T, /, **changes: object) -> T:
    return replace(value, **changes)  # type: ignore[type-var]


class _ModuleName(str):
    def __reduce__(self) -> tuple[object, ...]:
        return import_module, (str(self),)


class HoldsModules:
    """A spec and most parts of a game are modules, which pickle refuses. They travel by name."""

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))  # `copy` would take the names for the modules
        return twin

    def __getstate__(self) -> dict[str, object]:
        return {
            name: _ModuleName(value.__name__) if isinstance(value, ModuleType) else value
            for name, value in vars(self).items()
        }
