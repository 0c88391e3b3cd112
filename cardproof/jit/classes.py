"""Decides which classes compiled code supports, and gives each a number and a layout."""

import dataclasses
import enum
import inspect
from abc import ABCMeta
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import Enum
from functools import cached_property
from types import MemberDescriptorType
from typing import NamedTuple

from cardproof.jit import layout as at
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.extension import InternedClass
from cardproof.jit.words import Field, Tag, Tagged

# Special attributes that cannot affect compiled code. A class that defines any other is unsupported.
_HARMLESS = {
    *("__str__", "__repr__", "__format__"),  # the host runs these
    *("__module__", "__qualname__", "__doc__", "__firstlineno__", "__static_attributes__"),
    *("__dict__", "__weakref__", "__slots__", "__slotnames__", "__match_args__", "__abstractmethods__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__classdictcell__"),
    *("__orig_bases__", "__parameters__", "__type_params__", "__class_getitem__", "__init_subclass__"),
}


class ClassLayout(NamedTuple):
    kind: type
    number: int
    head: int  # the header of its instances, without the length
    fields: tuple[str, ...] = ()
    first: Field[Tagged] = at.FIELDS  # the offset of the first field

    @property
    def tag(self) -> Tag:
        return at.SEQUENCE if self.head & 0xFF == at.TUPLE else at.OBJECT

    @property
    def is_record(self) -> bool:
        """Whether it is a dataclass or a named tuple."""
        return self.head & 0xFF in (at.TUPLE, at.RECORD)


class _Pair(NamedTuple):
    first: int


class Classes:
    """The registry of classes. It is closed after compilation, since dispatch code has a case for each."""

    def __init__(self, interned: InternedClass) -> None:
        self.layouts: list[ClassLayout] = []
        self._by_kind: dict[type, ClassLayout] = {}
        self.is_closed = False
        self.interned = self._add(
            interned.kind, at.INTERNED | at.ALWAYS_TRUE, interned.fields, at.ATOM_FIELDS
        )
        for kind, head in ((bool, at.MIXED), (Counter, at.DICT), (defaultdict, at.DICT)):
            self._add(kind, head)

    def _add(
        self, kind: type, head: int, fields: tuple[str, ...] = (), first: Field[Tagged] = at.FIELDS
    ) -> ClassLayout:
        number = len(self.layouts) + 1
        if self.is_closed or number > at.MAX_CLASSES:
            raise UnsupportedCode(f"a class first seen at run time or beyond the limit, {kind.__name__}")
        self._by_kind[kind] = ClassLayout(kind, number, head | number << at.CLASS_SHIFT, fields, first)
        self.layouts.append(self._by_kind[kind])
        return self._by_kind[kind]

    def layout_of(self, kind: type) -> ClassLayout:
        if found := self._by_kind.get(kind):
            return found
        if issubclass(kind, Enum) and not issubclass(kind, float | bytes | tuple):
            _require_standard_methods(kind, _is_enum_method)
            _require_standard_fields(kind, ("name", "value"), lambda member: member in vars(Enum).values())
            return self._add(
                kind,
                at.MIXED if issubclass(kind, int | str) else at.MEMBER,
                ("name", "value"),
                at.ATOM_FIELDS,
            )
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            _require_standard_methods(kind, _is_named_tuple_method)
            _require_standard_fields(kind, kind._fields, lambda member: type(member) is type(_Pair.first))
            _require_standard_fields(kind, ("_replace",), lambda member: _module_of(member) == "collections")
            return self._add(kind, at.TUPLE, kind._fields)
        if not dataclasses.is_dataclass(kind) or issubclass(kind, self.interned.kind):
            raise UnsupportedCode(f"a value of the class {kind.__name__}")
        _require_standard_methods(kind, _is_dataclass_method)
        options, fields = getattr(kind, "__dataclass_params__"), dataclasses.fields(kind)  # noqa: B009
        has_init_var = any("InitVar" in str(each.type) for each in kind.__dataclass_fields__.values())
        if not (options.eq and options.init) or has_init_var or not all(each.compare for each in fields):
            raise UnsupportedCode(
                f"the dataclass {kind.__name__}, whose `==` or `__init__` is not the usual one"
            )
        if hasattr(kind, "__post_init__") != (
            "__post_init__" in inspect.getattr_static(kind, "__init__").__code__.co_names
        ):
            raise UnsupportedCode(f"{kind.__name__}.__post_init__, which its `__init__` does not call")
        _require_standard_fields(kind, names := tuple(each.name for each in fields), _is_stored_as_given)
        flags = (0 if options.frozen else at.MUTABLE) | (at.ORDERABLE if options.order else 0)
        return self._add(kind, at.RECORD | at.ALWAYS_TRUE | flags, names)


def _require_standard_methods(kind: type, is_usual: Callable[[type, str, object], bool]) -> None:
    """`is_usual` recognises the special methods that the standard library generates for such a class."""
    if type(kind) not in (type, ABCMeta, enum.EnumType):
        raise UnsupportedCode(f"{kind.__name__}, which has a metaclass")
    for base in kind.__mro__[:-1]:
        for name, member in vars(base).items():
            if name[:2] == name[-2:] == "__" and name not in _HARMLESS and not is_usual(base, name, member):
                raise UnsupportedCode(f"{base.__name__}.{name}")


def _require_standard_fields(kind: type, names: tuple[str, ...], is_usual: Callable[[object], bool]) -> None:
    for name in names:
        if not is_usual(inspect.getattr_static(kind, name, None)):
            raise UnsupportedCode(f"{kind.__name__}.{name}, which is redefined")


def _module_of(member: object) -> str:
    return str(getattr(getattr(member, "__func__", member), "__module__", ""))


def _is_enum_method(base: type, name: str, member: object) -> bool:
    is_standard = base in (int, str) or enum.__name__ in (base.__module__, _module_of(member))
    return is_standard or name in ("__new__", "__init__", "__new_member__")  # the members already exist


def _is_named_tuple_method(base: type, name: str, member: object) -> bool:
    return base is tuple or _module_of(member) in ("collections", f"namedtuple_{base.__name__}")


def _is_dataclass_method(base: type, name: str, member: object) -> bool:
    if name == "__post_init__":
        return inspect.isfunction(member)
    if not (options := vars(base).get("__dataclass_params__")):
        return False
    if name == "__hash__" and member is None:
        return not options.frozen
    if not inspect.isfunction(member):
        return name in ("__dataclass_params__", "__dataclass_fields__")
    is_generated = member.__code__.co_qualname == f"__create_fn__.<locals>.{name}"
    is_own = member.__qualname__.split(".")[-2:] == [base.__name__, name]
    return (is_generated and is_own) or member.__module__ == dataclasses.__name__


def _is_stored_as_given(member: object) -> bool:
    """Whether the class attribute with a field's name is harmless: a default or a slot, not a property."""
    is_computed = hasattr(type(member), "__set__") or isinstance(member, cached_property)
    return type(member) is MemberDescriptorType or not is_computed
