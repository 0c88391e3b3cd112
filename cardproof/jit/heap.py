"""The memory of compiled code as Python sees it, and the encoding of Python objects into it."""

import inspect
import operator
import struct
from bisect import insort
from collections import Counter, defaultdict, deque
from collections.abc import Collection
from enum import Enum
from functools import cache, cached_property, partial
from random import Random
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodDescriptorType, MethodType
from typing import Any, cast

from cardproof.jit import layout as at
from cardproof.jit.classes import Classes, ClassLayout
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.extension import Extension
from cardproof.jit.mapping import advise, mapped

_SEQUENCE_KINDS: dict[type, int] = {tuple: at.TUPLE, list: at.LIST, range: at.RANGE}
_TABLE_KINDS: dict[type, int] = {
    set: at.SET | at.UNORDERED,
    frozenset: at.FROZENSET | at.UNORDERED,
    dict: at.DICT,
    deque: at.DEQUE,
}
_BUILT_IN: dict[type, int] = {
    **_SEQUENCE_KINDS,
    **_TABLE_KINDS,
    int: at.INT,
    float: at.FLOAT,
    str: at.STRING,
    type(None): at.NOTHING,
}
_PERMANENT_SHARE = 8  # constants and the host's results get this fraction of the memory: 1/8
_CACHE_SHARE = 16  # and the results of cached functions get 1/16
_FUNCTIONS = (
    *(type, FunctionType, MethodType, BuiltinFunctionType, MethodDescriptorType, type(cache(len))),
    *(partial, operator.attrgetter, operator.itemgetter, operator.methodcaller),
)


class _Absent:
    """The stdlib's sentinel for a missing value."""


ABSENT = _Absent()


class Heap:
    """One anonymous mapping."""

    def __init__(self, size: int, extension: Extension, allows_own_methods: bool = False) -> None:
        self._are_same, self._stand_in = extension.are_same, extension.stand_in
        self.base, self.bytes = mapped(size)
        advise(self.base + size // 4, self.base + size, "MADV_HUGEPAGE")  # for large hash tables
        self._words = self.bytes.cast("q")
        self.classes = Classes(extension.interned, allows_own_methods)
        self.callables: list[object] = []  # the functions and classes that are used as values
        self._constants: dict[int, int] = {}  # words by id
        self.objects: dict[int, object] = {}  # the inverse, which also keeps the ids from being reused
        self._written: dict[int, tuple[int, object]] = {}  # by id, during one `write`
        self._strings: dict[str, int] = {}
        self._interned: dict[object, int] = {}
        self._sorted_interned: list[Any] = []
        self._bytes_taken = at.FIRST_ATOM_BYTE
        self[at.PERMANENT_TOP] = self.base + extension.globals_end
        self[at.PERMANENT_END] = self.base + extension.globals_end + size // _PERMANENT_SHARE // 8 * 8
        self[at.POOL_START] = self[at.PERMANENT_END] + size // _CACHE_SHARE // 8 * 8
        self[at.POOL_END] = self.base + size - at.SLACK
        self.clear()
        self.clear_cache()
        bool_head = at.MIXED | at.BOOL_CLASS << at.CLASS_SHIFT
        for value, word, head in (
            *((None, at.NONE, at.NOTHING), (ABSENT, at.ABSENT, at.NOTHING)),
            *((False, at.FALSE, bool_head), (True, at.TRUE, bool_head)),
        ):
            self._atom(value, head, word.bits & 7, self.base + (word.bits & -8))
        self[at.FALSE.bits + at.PAYLOAD], self[at.TRUE.bits + at.PAYLOAD] = at.ZERO.bits, at.ONE.bits
        self[at.EMPTY.bits - at.SEQUENCE + at.ITEMS] = self.base
        empty, start = (
            self._remember((), self.base + at.EMPTY.bits),
            self.base + at.ONE_EMPTY.bits - at.SEQUENCE,
        )
        self._fill(start, [at.TUPLE | at.ONE_MORE, start + at.FIELDS, empty])

    def __getitem__(self, offset: int) -> int:
        return self._words[offset >> 3]

    def __setitem__(self, offset: int, word: int) -> None:
        self._words[offset >> 3] = word

    def words(self, offset: int, number: int) -> list[int]:
        return self._words[offset >> 3 : (offset >> 3) + number].tolist()

    def clear(self) -> None:
        """Frees the whole pool. Constants and cached results stay."""
        self[at.TOP], self[at.KEPT] = self[at.POOL_START], self[at.POOL_END]
        self[at.LIMIT] = self[at.KEPT] - at.SLACK

    def clear_cache(self) -> None:
        self[at.CACHE_TOP] = self[at.PERMANENT_END]
        self.bytes[at.CACHE : at.CACHE + 32] = bytes(32)

    def return_pages(self) -> None:
        """Like `clear`, but also returns the pool's pages to the system where that is possible."""
        self.clear()
        advise(self[at.TOP], self.base + len(self.bytes), "MADV_DONTNEED")

    def new_words(self, number: int = 1) -> int:
        """The address of new permanent words, which are 0."""
        return self._allocate(number, permanent=True)

    def name_types(self) -> None:
        for kind, head in _BUILT_IN.items():
            self[at.TYPES + 8 * (head & 0xFF)] = self.constant(kind)
        for layout in self.classes.layouts:
            self[at.TYPES + 8 * (at.KINDS + layout.number)] = self.constant(layout.kind)

    def types(self) -> dict[int, type]:
        """All known types, by their `type_number`."""
        numbered = {at.KINDS + layout.number: layout.kind for layout in self.classes.layouts}
        return {head & 0xFF: kind for kind, head in _BUILT_IN.items()} | numbered

    def _allocate(self, words: int, permanent: bool) -> int:
        top, end = (at.PERMANENT_TOP, at.PERMANENT_END) if permanent else (at.TOP, at.LIMIT)
        if (start := self[top]) + 8 * words > self[end]:
            raise UnsupportedCode(Reason.TOO_LARGE)
        self[top] = start + 8 * words
        return start

    def _fill(self, address: int, words: list[int]) -> None:
        struct.pack_into(f"{len(words)}q", self.bytes, address - self.base, *words)

    def text(self, text: str) -> int:
        """Stores a string in the format that `compare_texts` reads, and returns its address."""
        if "\0" in text:
            raise UnsupportedCode("a string with a null character")
        data = text.encode(errors="surrogatepass")
        number = len(data) // 8 + 1
        start = self._allocate(number, permanent=True)
        self._fill(start, list(struct.unpack(f">{number}q", data.ljust(8 * number, b"\0"))))
        return start

    def _remember(self, value: object, word: int) -> int:
        self._constants[id(value)], self.objects[word] = word, value
        return word

    def _atom(self, value: object, head: int, tag: int, start: int = 0) -> int:
        start = start or self._allocate(at.ATOM_SIZE // 8, permanent=True)
        self._fill(start, [head | (at.ALWAYS_TRUE if value is not NotImplemented and value else 0)])
        if self._bytes_taken < 256 and not callable(value):
            self._fill(start + at.KEY_BYTE, [self._bytes_taken])
            self._bytes_taken += 1
        return self._remember(value, start + tag)

    def _string(self, text: str) -> int:
        if text not in self._strings:
            letters = self.text(text)
            self._strings[text] = self._atom(text, at.STRING | len(text) << 32, at.ATOM)
            self._fill(self._strings[text] - at.ATOM + at.TEXT, [letters])
        return self._strings[text]

    def _intern(self, value: object) -> int:
        layout = self.classes.interned
        fields = [self.constant(getattr(value, name)) for name in layout.fields]
        if word := self._interned.get(value):
            if not self._are_same(value, self.objects[word]):
                raise UnsupportedCode(f"two {layout.kind.__name__} values that are equal but differ, {value}")
            self[word - at.INTERNED_TAG - self.base] |= at.HAS_COPIES
            return word
        try:
            insort(self._sorted_interned, value)
        except TypeError:
            raise UnsupportedCode(f"a {layout.kind.__name__} that cannot be sorted, {value}") from None
        self._interned[value] = word = self._atom(value, layout.head, at.INTERNED_TAG)
        self._fill(word - at.INTERNED_TAG + at.ATOM_FIELDS, fields)
        self._fill(
            word - at.INTERNED_TAG + at.FINGERPRINT, [Random(len(self._interned)).getrandbits(62) << 1]
        )
        for index, each in enumerate(self._sorted_interned):
            self[self._interned[each] - at.INTERNED_TAG + at.SORT_KEY - self.base] = index
        return word

    def _member(self, member: Enum) -> int:
        head = self.classes.layout_of(type(member)).head
        fields = [self.constant(member.name), self.constant(member.value)]
        if head & 0xFF == at.MEMBER:
            word = self._atom(member, head, at.ATOM)
        else:
            plain = self.constant(int(member) if isinstance(member, int) else str.__str__(cast(str, member)))
            word = self._atom(member, head, at.OBJECT)
            self._fill(word + at.PAYLOAD, [plain])
        self._fill((word & -8) + at.ATOM_FIELDS, fields)
        return word

    def constant(self, value: object) -> int:
        """Encodes the value permanently, and returns its word."""
        return self._write(value, permanent=True)

    def write(self, value: object) -> int:
        """Encodes the value in the pool, with the same aliasing."""
        try:
            return self._write(value, permanent=False)
        finally:
            self._written.clear()

    def _write(self, value: object, permanent: bool) -> int:
        if type(value) is int:
            if not -at.MAX_INT - 1 <= value <= at.MAX_INT:
                raise UnsupportedCode(Reason.OVERFLOW)
            return 2 * value + 1
        if word := self._constants.get(id(value)):
            return word
        if value is NotImplemented:
            return self._atom(value, at.NOTHING, at.ATOM)
        if type(value) is str:
            return self._string(value)
        if type(value) is self.classes.interned.kind:
            return self._intern(value)
        if isinstance(value, Enum):
            return self._member(value)
        if callable(value) and isinstance(self._stand_in(value), _FUNCTIONS):
            if isinstance(value, type) and issubclass(value, Enum):
                self.classes.layout_of(value)
            if isinstance(value, type) and issubclass(value, BaseException):
                return self._atom(value, at.FUNCTION | at.RAISABLE, at.ATOM)
            self.callables.append(value)
            return self._atom(value, at.FUNCTION, at.ATOM)
        if id(value) in self._written and not permanent:
            return self._written[id(value)][0]
        try:
            word = self._object(value, permanent)
        except RecursionError:
            raise UnsupportedCode(Reason.DEPTH) from None
        if permanent:
            return self._remember(value, word)
        self._written[id(value)] = word, value
        return word

    def _object(self, value: object, permanent: bool) -> int:
        kind = type(value)
        if type(value) is float:
            if value != value:
                raise UnsupportedCode("NaN")
            start = self._allocate(2, permanent)
            self._fill(
                start, [at.FLOAT | at.ALWAYS_TRUE * bool(value), *struct.unpack("q", struct.pack("d", value))]
            )
            return start
        if kind in _SEQUENCE_KINDS:
            return (
                self._sequence(_SEQUENCE_KINDS[kind], cast(Collection[object], value), permanent)
                + at.SEQUENCE
            )
        if kind in (*_TABLE_KINDS, Counter, defaultdict):
            return self._table(cast(Collection[object], value), permanent) + at.SEQUENCE
        layout = self.classes.layout_of(kind)
        self[at.HAS_OWN_KEYS] |= layout.head & at.OWN_EQUALITY  # it may be a key of a constant
        fields, names = self._fields_of(value, layout), list(getattr(value, "__dict__", ()))
        is_in_order = not layout.is_plain or names == [name for name in layout.fields if name in names]
        return (
            self._sequence(layout.head | (0 if is_in_order else at.UNORDERED), fields, permanent) + layout.tag
        )

    def _sequence(self, head: int, values: Collection[object], permanent: bool) -> int:
        if len(values) > at.MAX_ITEMS:
            raise UnsupportedCode(Reason.TOO_LARGE)
        words = [self._write(each, permanent) for each in values]
        extra = [len(words)] if head == at.LIST else []
        start = self._allocate(2 + len(extra) + len(words), permanent)
        self._fill(start, [head | len(words) << 32, start + at.FIELDS + 8 * len(extra), *extra, *words])
        return start

    def _table(self, table: Collection[object], permanent: bool) -> int:
        if len(table) > at.MAX_ITEMS:
            raise UnsupportedCode(Reason.TOO_LARGE)
        head = _TABLE_KINDS.get(type(table)) or self.classes.layout_of(type(table)).head
        words = [self._write(each, permanent) for each in (*table, *getattr(table, "values", tuple)())]
        factory = getattr(table, "default_factory", None)
        extra = self.constant(table.maxlen) if type(table) is deque else factory and self.constant(factory)
        first = (start := self._allocate(at.TABLE_ITEMS // 8 + len(words), permanent)) + at.TABLE_ITEMS
        self._fill(
            start,
            [head | len(table) << 32, first, len(table), 0, first + 8 * len(table), extra or 0, 0, *words],
        )
        return start

    def items(self, word: int, array: int = at.ITEMS) -> list[int]:
        offset = (word & -8) - self.base
        return self.words(self[offset + array] - self.base, self[offset] >> 32)

    def object_at(self, word: int) -> object:
        """The constant with this word, or ABSENT."""
        return self.objects.get(word, ABSENT)

    def _fields_of(self, value: object, layout: ClassLayout) -> list[object]:
        """Each attribute must be a field, or a cached property that can be recomputed."""
        for name, held in list(getattr(value, "__dict__", {}).items()):
            member = inspect.getattr_static(layout.kind, name, None)
            if name not in layout.fields and not (
                type(member) is cached_property and self._gives(member, value, held)
            ):
                raise UnsupportedCode(f"{layout.kind.__name__}.{name}, which is set but is not a field")
        if unset := [
            name for name in layout.fields if name not in layout.optional and not hasattr(value, name)
        ]:
            raise UnsupportedCode(f"the field {unset[0]}, which is left unset")
        lacking = {
            n for n in layout.optional if type(getattr(layout.kind, n, None)) is not MemberDescriptorType
        }
        lacking -= getattr(value, "__dict__", {}).keys()  # a class attribute does not count
        return [ABSENT if name in lacking else getattr(value, name, ABSENT) for name in layout.fields]

    def _gives(self, member: cached_property[object], owner: object, held: object) -> bool:
        try:
            return self._are_same(member.func(owner), held)
        except Exception:
            return False
