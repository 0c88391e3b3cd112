"""The classes whose objects a program can hold, each with a number."""

import dataclasses
import sysconfig
from collections import Counter, defaultdict
from enum import Enum
from typing import NamedTuple

from cardproof.compiler import layout as at
from cardproof.compiler.setbacks import Setback
from cardproof.own.kit import Card

_HARMLESS = {"__str__", "__repr__", "__format__", "__post_init__"}  # the host runs the first three
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Layout(NamedTuple):
    kind: type
    number: int
    head: int  # its objects' header, less the length
    fields: tuple[str, ...] = ()
    first: int = at.FIELDS  # the offset of the first field

    @property
    def tag(self) -> int:
        return at.ROW if self.head & 0xFF == at.TUPLE else at.OBJECT

    @property
    def is_record(self) -> bool:
        """A dataclass or a named tuple."""
        return self.head & 0xFF in (at.TUPLE, at.RECORD)

    def offset_of(self, field: str) -> int:
        return self.first + 8 * self.fields.index(field)


class Classes:
    """Once a program is compiled it can learn no new class, so this is then closed."""

    def __init__(self) -> None:
        self.layouts: list[Layout] = []
        self._by_kind: dict[type, Layout] = {}
        self.is_closed = False
        self._add(Card, at.CARD | at.ALWAYS_TRUE, ("name", "rank", "suit"), at.NAME)
        for kind, head in ((bool, at.MIXED), (Counter, at.DICT), (defaultdict, at.DICT)):
            self._add(kind, head)

    def _add(self, kind: type, head: int, fields: tuple[str, ...] = (), first: int = at.FIELDS) -> Layout:
        number = len(self.layouts) + 1
        if self.is_closed or number > at.MOST_CLASSES:
            raise Setback(f"a further class, {kind.__name__}")
        self._by_kind[kind] = Layout(kind, number, head | number << at.CLASS_SHIFT, fields, first)
        self.layouts.append(self._by_kind[kind])
        return self._by_kind[kind]

    def layout_of(self, kind: type) -> Layout:
        if found := self._by_kind.get(kind):
            return found
        if issubclass(kind, Enum) and not issubclass(kind, float | bytes | tuple):
            _refuse_own_operators(kind, {"__init__", "__new__", "__new_member__"})
            return self._add(
                kind, at.MIXED if issubclass(kind, int | str) else at.MEMBER, ("name", "value"), at.NAME
            )
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            _refuse_own_operators(kind)
            return self._add(kind, at.TUPLE, kind._fields)
        if not dataclasses.is_dataclass(kind) or issubclass(kind, Card):
            raise Setback(f"a value of the class {kind.__name__}")
        _refuse_own_operators(kind)
        options, fields = getattr(kind, "__dataclass_params__"), dataclasses.fields(kind)  # noqa: B009
        has_init_var = any("InitVar" in str(each.type) for each in kind.__dataclass_fields__.values())
        if not (options.eq and options.init) or has_init_var or not all(each.compare for each in fields):
            raise Setback(f"the dataclass {kind.__name__}, whose `==` or `__init__` is not the usual one")
        flags = (0 if options.frozen else at.MUTABLE) | (at.SORTS if options.order else 0)
        return self._add(kind, at.RECORD | at.ALWAYS_TRUE | flags, tuple(each.name for each in fields))


def _refuse_own_operators(kind: type, allowed: frozenset[str] | set[str] = frozenset()) -> None:
    for base in kind.__mro__:
        for name, member in vars(base).items():
            code = getattr(getattr(member, "__func__", member), "__code__", None)
            file = code.co_filename if code else "<"
            is_standard = file.startswith(_STANDARD_LIBRARY) and "-packages" not in file
            is_own = (
                name.startswith("__") and name.endswith("__") and not (file.startswith("<") or is_standard)
            )
            if is_own and name not in _HARMLESS | allowed:
                raise Setback(f"{kind.__name__}.{name}, of line {code and code.co_firstlineno}")
