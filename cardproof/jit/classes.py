"""Decides which classes compiled code supports, and gives each a number and a layout."""

import dataclasses
import dis
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cached_property
from itertools import pairwise
from types import FunctionType, MemberDescriptorType
from typing import NamedTuple, cast

from cardproof.jit import layout as at
from cardproof.jit import special_methods as special
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.extension import Extension, InternedClass
from cardproof.jit.words import Field, Tag, Tagged

_HEAP_TYPE = 1 << 9


class ClassLayout(NamedTuple):
    kind: type
    number: int
    head: int  # the header of its instances, without the length
    fields: tuple[str, ...] = ()
    first: Field[Tagged] = at.FIELDS  # the offset of the first field

    own: frozenset[str] = frozenset()  # the special methods that are not the usual ones for such a class
    is_plain: bool = False  # it is neither a dataclass, a named tuple nor an enum
    optional: tuple[str, ...] = ()  # the fields that are only set by its methods, and may be ABSENT

    @property
    def tag(self) -> Tag:
        return at.SEQUENCE if self.head & 0xFF == at.TUPLE else at.OBJECT

    @property
    def is_built_in(self) -> bool:
        return at.BOOL_CLASS <= self.number <= at.DEFAULTDICT_CLASS

    @property
    def has_fields(self) -> bool:
        """Whether its instances are laid out like tuples."""
        return self.head & 0xFF in (at.TUPLE, at.RECORD)

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a dataclass, a named tuple or an enum that behaves as those do by default."""
        return not (self.own or self.is_plain or self.optional or self.head & at.BY_IDENTITY)

    @property
    def is_record(self) -> bool:
        """Whether it is an ordinary dataclass or named tuple."""
        return self.has_fields and self.is_ordinary


class _Pair(NamedTuple):
    first: int


class Classes:
    """The registry of classes. It is closed after compilation, since dispatch code has a case for each."""

    def __init__(self, interned: InternedClass, allows_own_methods: bool = False) -> None:
        self.layouts: list[ClassLayout] = []
        self._by_kind: dict[type, ClassLayout] = {}
        self._allows_own_methods, self.is_closed = allows_own_methods, False
        head = at.INTERNED | at.ALWAYS_TRUE
        self.interned = self._add(ClassLayout(interned.kind, 0, head, interned.fields, at.ATOM_FIELDS))
        for kind, head in ((bool, at.MIXED), (Counter, at.DICT), (defaultdict, at.DICT)):
            self._add(ClassLayout(kind, 0, head))

    def _add(self, layout: ClassLayout) -> ClassLayout:
        kind, number, head = layout.kind, len(self.layouts) + 1, layout.head
        if self.is_closed or number > at.MAX_CLASSES:
            raise UnsupportedCode(f"a class first seen at run time or beyond the limit, {kind.__name__}")
        if layout.own and not self._allows_own_methods:
            raise UnsupportedCode(f"{kind.__name__}.{min(layout.own)}")
        head |= at.OWN_ORDER if layout.own.intersection(special.ORDERINGS) else 0
        head |= at.OWN_TRUTH if layout.own.intersection(special.OF_TRUTH) else 0
        self._by_kind[kind] = layout._replace(number=number, head=head | number << at.CLASS_SHIFT)
        self.layouts.append(self._by_kind[kind])
        return self._by_kind[kind]

    def layout_of(self, kind: type) -> ClassLayout:
        if found := self._by_kind.get(kind):
            return found
        if issubclass(kind, Enum) and not issubclass(kind, float | bytes | tuple):
            return self._add(_of_enum(kind))
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self._add(_of_named_tuple(kind, kind._fields))
        is_written_in_python = all(base.__flags__ & _HEAP_TYPE for base in kind.__mro__[:-1])
        if issubclass(kind, self.interned.kind) or not (
            is_written_in_python or dataclasses.is_dataclass(kind)
        ):
            raise UnsupportedCode(f"a value of the class {kind.__name__}")
        if not dataclasses.is_dataclass(kind):
            return self._add(_of_plain_class(kind))
        return self._add(_of_dataclass(kind, self._allows_own_methods))


def _of_enum(kind: type) -> ClassLayout:
    own = special.own_methods(kind, special.is_enum_method, special.ORDERINGS)
    _require_standard_fields(kind, ("name", "value"), lambda member: member in vars(Enum).values())
    head = at.MIXED if issubclass(kind, int | str) else at.MEMBER
    return ClassLayout(kind, 0, head, ("name", "value"), at.ATOM_FIELDS, own)


def _of_named_tuple(kind: type, names: tuple[str, ...]) -> ClassLayout:
    own = special.own_methods(kind, special.is_named_tuple_method, special.ORDERINGS)
    _require_standard_fields(kind, names, lambda member: type(member) is type(_Pair.first))
    _require_standard_fields(kind, ("_replace",), lambda member: special.module_of(member) == "collections")
    return ClassLayout(kind, 0, at.TUPLE, names, own=own)


def _of_dataclass(kind: type, allows_optional: bool) -> ClassLayout:
    own = special.own_methods(kind, special.is_dataclass_method, special.OVERRIDABLE)
    options, fields = getattr(kind, "__dataclass_params__"), dataclasses.fields(kind)  # noqa: B009
    has_init_var = any("InitVar" in str(each.type) for each in getattr(kind, "__dataclass_fields__").values())  # noqa: B009
    if not options.init or has_init_var:
        raise UnsupportedCode(f"the dataclass {kind.__name__}, whose `__init__` is not the usual one")
    if hasattr(kind, "__post_init__") != (
        "__post_init__" in inspect.getattr_static(kind, "__init__").__code__.co_names
    ):
        raise UnsupportedCode(f"{kind.__name__}.__post_init__, which its `__init__` does not call")
    _require_standard_fields(kind, names := tuple(each.name for each in fields), _is_stored_as_given)
    stored = (
        _stored_attributes(kind) if allows_optional and not options.frozen and kind.__dictoffset__ else ()
    )
    names += (optional := tuple(name for name in stored if name not in names))
    for name in ("__eq__", "__hash__", *(special.ORDERINGS if options.order else ())):
        if special.is_generated(getattr(kind, name), name) and compared_fields(kind, name) != names:
            own |= {name}
    flags = _equality_flags(kind, own, not options.frozen) | (at.ORDERABLE if options.order else 0)
    return ClassLayout(kind, 0, at.RECORD | at.ALWAYS_TRUE | flags, names, own=own, optional=optional)


def compared_fields(kind: type, method: str) -> tuple[str, ...]:
    """Those that a generated method of a dataclass reads. It may be inherited from a class with fewer."""
    fields = dataclasses.fields(next(base for base in kind.__mro__ if method in vars(base)))
    return tuple(
        each.name
        for each in fields
        if (each.hash if method == "__hash__" and each.hash is not None else each.compare)
    )


def _of_plain_class(kind: type) -> ClassLayout:
    own = special.own_methods(kind, special.is_initialiser, special.OVERRIDABLE)
    names = _stored_attributes(kind)
    head = at.RECORD | at.ALWAYS_TRUE | _equality_flags(kind, own, is_mutable=True)
    return ClassLayout(kind, 0, head, names, own=own, is_plain=True, optional=names)


def _equality_flags(kind: type, own: frozenset[str], is_mutable: bool) -> int:
    if own.intersection(("__iter__", "__getitem__")) and hasattr(kind, "keys"):
        raise UnsupportedCode(f"{kind.__name__}, which acts as a dict")
    methods = {name: getattr(kind, name) for name in special.OF_EQUALITY}
    if all(method is getattr(object, name) for name, method in methods.items()):
        return at.BY_IDENTITY | at.MUTABLE  # copies must preserve its identity, as for a mutable object
    if methods["__eq__"] is object.__eq__:
        raise UnsupportedCode(f"{kind.__name__}, which has `__hash__` or `__ne__` but no `__eq__`")
    flags = at.OWN_EQUALITY if own.intersection(special.OF_EQUALITY) else 0
    flags |= at.HASHABLE if methods["__hash__"] and (flags or is_mutable) else 0
    return flags | (at.MUTABLE if is_mutable else 0)


def attribute_names(kind: type) -> tuple[str, ...]:
    """Those that a compiled object of the class can have."""
    return Classes(Extension().interned, allows_own_methods=True).layout_of(kind).fields


def _stored_attributes(kind: type) -> tuple[str, ...]:
    """Those that its methods assign to `self`, as nearly as can be told in the order of `__init__`."""
    members = [pair for base in kind.__mro__[:-1] for pair in vars(base).items()]
    waiting = [(name, each.fset if type(each) is property else each) for name, each in members]

    def stored_by(name: str) -> Iterator[str]:
        pair = next((each for each in waiting if each[0] == name and type(each[1]) is FunctionType), None)
        if not pair:
            return
        waiting.remove(pair)
        code = cast(FunctionType, pair[1]).__code__
        for last, step in pairwise(dis.get_instructions(code)):
            loaded = last.argval[-1:] if isinstance(last.argval, tuple) else (last.argval,)
            if step.opname == "STORE_ATTR" and loaded == code.co_varnames[:1]:
                yield step.argval
            elif step.opname in ("LOAD_METHOD", "LOAD_ATTR", "LOAD_SUPER_ATTR"):
                yield from stored_by(step.argval)

    found = [each for name in ("__init__", *(name for name, _ in members)) for each in stored_by(name)]
    found += [name for name, member in members if type(member) is MemberDescriptorType]
    return tuple(
        name for name in dict.fromkeys(found) if _is_stored_as_given(inspect.getattr_static(kind, name, None))
    )


def _require_standard_fields(kind: type, names: tuple[str, ...], is_usual: Callable[[object], bool]) -> None:
    for name in names:
        if not is_usual(inspect.getattr_static(kind, name, None)):
            raise UnsupportedCode(f"{kind.__name__}.{name}, which is redefined")


def _is_stored_as_given(member: object) -> bool:
    """Whether the class attribute with a field's name is harmless: a default or a slot, not a property."""
    is_computed = hasattr(type(member), "__set__") or isinstance(member, cached_property)
    return type(member) is MemberDescriptorType or not is_computed
