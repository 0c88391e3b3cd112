"""Keys that are equal only for values that a game cannot tell apart.

`==` is not enough: it ignores dict order, `True` versus `1`, and whatever an `__eq__` leaves out. So a key is
read from the object's own storage. It is a tree of tuples, each headed by a class or a `_Mark`.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from gc import get_referents
from itertools import repeat
from random import Random
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import NamedTuple

from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.undrawn import Undrawn

_PLAIN = frozenset({int, str, type(None)})  # equal only to values of the same type
_SCALARS = (int, float, complex, str, bytes)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8

# Cached keys of immutable values, by id, since a state shares most of its parts with the previous one.
# Holding the value stops its id from being reused.
_unchanging: dict[int, tuple[object, Hashable]] = {}
_MOST_REMEMBERED = 20_000


class _Mark:
    """Tags a node of a key. No value in a game can equal one."""


_FIELD, _CACHED, _SET, _AGAIN, _OPAQUE = _Mark(), _Mark(), _Mark(), _Mark(), _Mark()


class _Same:
    """Compares by identity."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


class _Layout(NamedTuple):
    native: type  # the built-in class that holds what the attributes do not
    slots: tuple[MemberDescriptorType, ...]
    cached: frozenset[str]
    is_named: bool  # compared by identity, like a class or an enum member
    has_identity: bool  # it matters whether two references are to one object


@cache
def _layout(kind: type) -> _Layout:
    native = kind
    while native.__base__ and (_is_written_in_python(native) or native.__basicsize__ == object.__basicsize__):
        native = native.__base__
    members = [pair for c in kind.__mro__ if _is_written_in_python(c) for pair in vars(c).items()]
    is_frozen = getattr(vars(kind).get("__dataclass_params__"), "frozen", False)
    is_value = is_frozen or (native in (*_SCALARS, tuple, frozenset) and not kind.__dictoffset__)
    return _Layout(
        native,
        tuple(member for _, member in members if isinstance(member, MemberDescriptorType)),
        frozenset(name for name, member in members if isinstance(member, cached_property)),
        issubclass(kind, type | Enum | ModuleType | CodeType | Undrawn),
        not is_value or getattr(kind, "__eq__") is object.__eq__,  # noqa: B009
    )


def _is_written_in_python(kind: type) -> bool:
    is_open = kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    return is_open and not isinstance(vars(kind).get("__new__"), BuiltinFunctionType)


class Reader:
    """Makes one key. `constants` has the ids of the objects that the game can reach outside a state.

    With `trusts_frozen`, a frozen dataclass is read only once.
    """

    def __init__(self, constants: Container[int] = (), trusts_frozen: bool = False) -> None:
        self._constants, self._trusts_frozen = constants, trusts_frozen
        self.met: dict[int, tuple[object, int]] = {}  # by id, each object with an identity, and its number
        self._keys: dict[int, Hashable] = {}
        self._in_function = 0
        self.opaque: type | None = None  # the class of a value that could not be inspected

    def key(self, value: object) -> Hashable:
        kind: type = type(value)
        if kind in _PLAIN:
            return value
        if known := _unchanging.get(id(value)):
            return known[1]
        if kind is bool:
            return bool, value
        if type(value) is tuple:
            return _kept(value, value, (tuple, *self._each(value)))
        if type(value) is Card:
            held = value.name, value.rank, value.suit
            return _kept(value, held, (Card, *self._each(held)))
        layout = _layout(kind)
        if layout.is_named or kind is object:
            return _kept(value, (), _Same(value))
        if not layout.has_identity:
            whole = self._whole(value, layout)
            if self._trusts_frozen and layout.native is object and not layout.cached:
                return _kept(value, _attributes(value, layout).values(), whole)
            return whole
        if met := self.met.get(id(value)):
            if id(value) not in self._keys and not self._in_function:
                raise TypeError(f"a {kind.__name__} contains itself; store a seat or an index instead")
            return _AGAIN, met[1], self._keys.get(id(value))
        self.met[id(value)] = value, len(self.met)
        key = self._whole(value, layout)
        if id(value) in self._constants:
            key = *key, _Same(value)
        self._keys[id(value)] = key
        return key

    def _each(self, items: Iterable[object]) -> list[Hashable]:
        """Inlines the first tests of `key`, since most items need no more and a call is slow."""
        kept = _unchanging.get
        return [
            item if type(item) in _PLAIN else known[1] if (known := kept(id(item))) else self.key(item)
            for item in items
        ]

    def _whole(self, value: object, layout: _Layout) -> tuple[Hashable, ...]:
        attributes = _attributes(value, layout)
        marks = (
            [_CACHED if n in layout.cached else _FIELD for n in attributes]
            if layout.cached
            else repeat(_FIELD)
        )
        self._in_function += (is_function := callable(value))
        held = None if layout.native is object else self._native(value, layout.native)
        fields = zip(marks, attributes, self._each(attributes.values()), strict=False)
        self._in_function -= is_function
        return type(value), held, *fields

    def _native(self, value: object, native: type) -> Hashable:
        """Only the built-in class's methods are called, since a subclass's may hide something."""

        def call(method: str, *arguments: object) -> object:
            return getattr(native, method)(value, *arguments)

        def listed(method: str) -> Iterable[object]:
            found: Callable[[object], Iterable[object]] = getattr(native, method)
            return found(value)

        if native in _SCALARS:
            return str(call("__repr__"))  # which tells 0.0 from -0.0
        if native in (set, frozenset):  # the size of its table decides where a new member goes
            return _SET, call("__sizeof__"), *self._each(listed("__iter__"))
        if native in (tuple, list, deque):
            return native, value.maxlen if isinstance(value, deque) else None, *self._each(listed("__iter__"))
        if issubclass(native, dict):
            factory = value.default_factory if isinstance(value, defaultdict) else None
            return native, self.key(factory), *self._each(listed("items"))
        if isinstance(value, Iterator):
            raise TypeError(f"a {type(value).__name__} can be read only once, so put tuple() around it")
        if isinstance(value, FunctionType):
            cells = [get_referents(cell) for cell in value.__closure__ or ()]
            return self.key((value.__code__, value.__defaults__, value.__kwdefaults__, cells))
        if isinstance(value, MethodType | MappingProxyType):
            return self.key(tuple(get_referents(value)))
        if isinstance(value, Random):
            return self.key(call("getstate"))
        # Other built-in classes, such as arrays, decimals and dates, expose their contents through pickling.
        with suppress(TypeError):
            for method, *arguments in (("__reduce_ex__", 4), ("__reduce__",)):
                if getattr(native, method) is not getattr(object, method):
                    held = call(method, *arguments)
                    return _Same(value) if isinstance(held, str) else self.key((held, _as_view(value)))
        self.opaque = type(value)
        return _OPAQUE, _Same(value)


def _attributes(value: object, layout: _Layout) -> dict[str, object]:
    attributes = vars(value) if type(value).__dictoffset__ else {}
    for slot in layout.slots:
        with suppress(AttributeError):  # not set
            attributes = {**attributes, slot.__name__: slot.__get__(value)}
    return attributes


def _as_view(value: object) -> object:
    """How a NumPy array lies in memory, which it may share with another."""
    if not hasattr(type(value), "__array_finalize__"):
        return None
    interface, base = getattr(value, "__array_interface__", {}), getattr(value, "base", None)
    address, is_read_only = interface["data"]
    offset = address - getattr(base, "__array_interface__", interface)["data"][0]
    return interface["strides"], is_read_only, offset, base


def _kept(value: object, items: Iterable[object], key: Hashable) -> Hashable:
    if all(type(item) in _PLAIN or type(item) is bool or id(item) in _unchanging for item in items):
        if len(_unchanging) >= _MOST_REMEMBERED:
            _unchanging.clear()
        _unchanging[id(value)] = value, key
    return key


def key_of(value: object) -> Hashable:
    return Reader().key(value)


def are_alike(one: Hashable, other: Hashable) -> bool:
    """Whether keys differ only harmlessly: in sharing, a filled cache, or the order of a set or of
    attributes.
    """
    return one == other or _loosened(one) == _loosened(other)


def are_same(one: object, other: object) -> bool:
    """Whether two values have equal keys."""
    return one is other or are_alike(key_of(one), key_of(other))


def _loosened(key: Hashable) -> Hashable:
    if not isinstance(key, tuple):
        return key
    if key[0] is _AGAIN:
        return _loosened(key[2])
    if key[0] is _SET:
        return frozenset(map(_loosened, key[2:]))
    if key[0] is _OPAQUE:
        return key[:1]
    marks = [part[0] if isinstance(part, tuple) else None for part in key]
    parts = [
        (mark is _FIELD, _loosened(part))
        for mark, part in zip(marks, key, strict=True)
        if mark is not _CACHED
    ]
    others = tuple(part for is_field, part in parts if not is_field)
    return others, frozenset(part for is_field, part in parts if is_field)


def changed_fields(old: Hashable, new: Hashable) -> list[str]:
    """The attributes in which the keys of one object, at two times, differ."""

    def fields(key: Hashable) -> dict[str, Hashable]:
        nodes = key if isinstance(key, tuple) else ()
        return {node[1]: node[2] for node in nodes if isinstance(node, tuple) and node[0] is _FIELD}

    before, after = fields(old), fields(new)
    return [
        name for name in before | after if not are_alike(before.get(name, _FIELD), after.get(name, _FIELD))
    ]
