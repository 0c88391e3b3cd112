"""A machine's memory as Python sees it: values written into it, and read back."""

import ctypes
import inspect
import mmap
import operator
import struct
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partial
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import cast

from cardproof.loaders.file.identity import are_same, key_of
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import key_and_text
from cardproof.loaders.file.values import has_own_text, verb_of
from cardproof.native import layout as at
from cardproof.native.classes import Classes, Layout
from cardproof.native.setbacks import Reason, Setback

_ROW_KINDS: dict[type, int] = {tuple: at.TUPLE, list: at.LIST, range: at.RANGE}
_TABLE_KINDS: dict[type, int] = {
    set: at.SET | at.UNORDERED,
    frozenset: at.FROZENSET | at.UNORDERED,
    dict: at.DICT,
}
_BUILT_IN: dict[type, int] = {
    **_ROW_KINDS,
    **_TABLE_KINDS,
    int: at.INT,
    float: at.FLOAT,
    str: at.STRING,
    type(None): at.NOTHING,
}
_LASTING_SHARE = 8  # constants and the host's answers may take one part in so many of the memory
_CACHE_SHARE = 16  # likewise the results of cached functions
_FUNCTIONS = (
    *(type, FunctionType, MethodType, BuiltinFunctionType, MethodDescriptorType, type(cache(len))),
    *(partial, operator.attrgetter, operator.itemgetter, operator.methodcaller),
)


class _Absent:
    """Stands for no value, in the library."""


ABSENT = _Absent()


class Heap:
    """Pages that are never touched take up no memory."""

    def __init__(self, size: int) -> None:
        self._mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):  # where there are large pages, a large table needs them
            self._mapping.madvise(mmap.MADV_HUGEPAGE, size // 4 & -mmap.PAGESIZE)
        self.base = ctypes.addressof(ctypes.c_char.from_buffer(self._mapping))
        self.bytes = memoryview(self._mapping)
        self._words = self.bytes.cast("q")
        self.classes = Classes()
        self.callables: list[object] = []  # functions and classes that are values
        self._constants: dict[int, int] = {}  # words by id
        self._objects: dict[int, object] = {}  # and back, which also keeps each id in use
        self._strings: dict[str, int] = {}
        self._cards: dict[Card, int] = {}
        self._sorted_cards: list[Card] = []
        self._bytes_taken = at.FIRST_ATOM_BYTE
        self[at.LASTING] = self.base + at.FIXED_END
        self[at.LASTING_END] = self.base + at.FIXED_END + size // _LASTING_SHARE // 8 * 8
        self[at.POOL_START] = self[at.LASTING_END] + size // _CACHE_SHARE // 8 * 8
        self[at.POOL_END] = self.base + size - at.SLACK
        self.clear()
        self.clear_cache()
        fixed = ((None, at.NONE, at.NOTHING), (ABSENT, at.ABSENT, at.NOTHING))
        for value, offset, head in (*fixed, *((b, (at.FALSE, at.TRUE)[b], at.MIXED) for b in (False, True))):
            head |= (at.BOOL_CLASS << at.CLASS_SHIFT) * (head == at.MIXED)
            self._atom(value, head, offset & 7, self.base + (offset & -8))
        self[at.FALSE + at.PLAIN], self[at.TRUE + at.PLAIN] = 1, 3
        self[at.SHAPE] = self.base + at.TRUE
        self[at.EMPTY - at.ROW + at.ITEMS] = self.base
        nothing, start = self._remember((), self.base + at.EMPTY), self.base + at.ONE_EMPTY - at.ROW
        self._fill(start, [at.TUPLE | at.ONE_MORE, start + at.FIELDS, nothing])

    def __getitem__(self, offset: int) -> int:
        return self._words[offset >> 3]

    def __setitem__(self, offset: int, word: int) -> None:
        self._words[offset >> 3] = word

    def words(self, offset: int, number: int) -> list[int]:
        return self._words[offset >> 3 : (offset >> 3) + number].tolist()

    def clear(self) -> None:
        """Forgets all but the constants."""
        self[at.TOP], self[at.KEPT] = self[at.POOL_START], self[at.POOL_END]
        self[at.LIMIT], self[at.NOTE] = self[at.KEPT] - at.SLACK, 0
        self.bytes[at.VISITED : at.VISITED + 32] = bytes(32)

    def clear_cache(self) -> None:
        self[at.CACHE_TOP] = self[at.LASTING_END]
        self.bytes[at.CACHE : at.CACHE + 32] = bytes(32)

    def return_pages(self) -> None:
        """`clear`, and where the system allows it, give it back the memory that was used."""
        self.clear()
        with suppress(AttributeError, OSError):
            self._mapping.madvise(mmap.MADV_DONTNEED, -((self.base - self[at.TOP]) & -mmap.PAGESIZE))

    def new_word(self) -> int:
        """The address of one that lasts, and is 0."""
        return self._allocate(1, lasts=True)

    def name_types(self) -> None:
        for kind, head in _BUILT_IN.items():
            self[at.TYPES + 8 * (head & 0xFF)] = self.constant(kind)
        for layout in self.classes.layouts:
            self[at.TYPES + 8 * (at.KINDS + layout.number)] = self.constant(layout.kind)
            if layout.is_record and layout.fields and not has_own_text(layout.kind):
                self[at.VERBS + 8 * layout.number] = self.text(key_and_text(verb_of(layout.kind))[0])

    def types(self) -> dict[int, type]:
        """By `type_number`."""
        numbered = {at.KINDS + layout.number: layout.kind for layout in self.classes.layouts}
        return {head & 0xFF: kind for kind, head in _BUILT_IN.items()} | numbered

    def _allocate(self, words: int, lasts: bool) -> int:
        top, end = (at.LASTING, at.LASTING_END) if lasts else (at.TOP, at.LIMIT)
        if (start := self[top]) + 8 * words > self[end]:
            raise Setback(Reason.ROOM)
        self[top] = start + 8 * words
        return start

    def _fill(self, address: int, words: list[int]) -> None:
        struct.pack_into(f"{len(words)}q", self.bytes, address - self.base, *words)

    def text(self, text: str) -> int:
        """As `compare_texts` reads it."""
        if "\0" in text:
            raise Setback("a string with a null character")
        data = text.encode(errors="surrogatepass")
        number = len(data) // 8 + 1
        start = self._allocate(number, lasts=True)
        self._fill(start, list(struct.unpack(f">{number}q", data.ljust(8 * number, b"\0"))))
        return start

    def _remember(self, value: object, word: int) -> int:
        self._constants[id(value)], self._objects[word] = word, value
        return word

    def _atom(self, value: object, head: int, tag: int, start: int = 0) -> int:
        start = start or self._allocate(at.ATOM_SIZE // 8, lasts=True)
        self._fill(start, [head | (at.ALWAYS_TRUE if value else 0)])
        if self._bytes_taken < 256 and not callable(value):
            self._fill(start + at.KEY_BYTE, [self._bytes_taken])
            self._bytes_taken += 1
        return self._remember(value, start + tag)

    def _string(self, text: str) -> int:
        if text not in self._strings:
            letters = self.text(text)
            self._strings[text] = self._atom(text, at.STRING | len(text) << 32, at.ATOM)
            self._fill(self._strings[text] - at.ATOM + at.SORT_KEY, [letters])
        return self._strings[text]

    def _card(self, card: Card) -> int:
        fields = [self.constant(field) for field in (card.name, card.rank, card.suit)]
        if word := self._cards.get(card):
            if key_of(card) != key_of(self._objects[word]):
                raise Setback(f"two cards that are equal and yet differ, {card}")
            self[word - at.CARD_TAG - self.base] |= at.HAS_COPIES
            return word
        try:
            insort(self._sorted_cards, card)
        except TypeError:
            raise Setback(f"a card that cannot be sorted among the others, {card}") from None
        self._cards[card] = word = self._atom(card, self.classes.layout_of(Card).head, at.CARD_TAG)
        self._fill(word - at.CARD_TAG + at.NAME, fields)
        self._fill(word - at.CARD_TAG + at.WEIGHT, [Random(len(self._cards)).getrandbits(62) << 1])
        for place, each in enumerate(self._sorted_cards):
            self[self._cards[each] - at.CARD_TAG + at.SORT_KEY - self.base] = place
        return word

    def _member(self, member: Enum) -> int:
        head = self.classes.layout_of(type(member)).head
        fields = [self.constant(member.name), self.constant(member.value)]
        if head & 0xFF == at.MEMBER:
            word = self._atom(member, head, at.ATOM)
        else:
            plain = self.constant(int(member) if isinstance(member, int) else str.__str__(cast(str, member)))
            word = self._atom(member, head, at.OBJECT)
            self._fill(word + at.PLAIN, [plain])
        self._fill((word & -8) + at.NAME, fields)
        return word

    def constant(self, value: object) -> int:
        """Its word, for as long as the machine lives."""
        return self.write(value, lasts=True)

    def write(self, value: object, lasts: bool = False) -> int:
        if type(value) is int:
            if not -at.LARGEST - 1 <= value <= at.LARGEST:
                raise Setback(Reason.OVERFLOW)
            return 2 * value + 1
        if word := self._constants.get(id(value)):
            return word
        if type(value) is str:
            return self._string(value)
        if type(value) is Card:
            return self._card(value)
        if isinstance(value, Enum):
            return self._member(value)
        if isinstance(value, _FUNCTIONS):
            if isinstance(value, type) and issubclass(value, Enum):
                self.classes.layout_of(value)
            self.callables.append(value)
            return self._atom(value, at.FUNCTION, at.ATOM)
        try:
            word = self._object(value, lasts)
        except RecursionError:
            raise Setback(Reason.DEPTH) from None
        return self._remember(value, word) if lasts else word

    def _object(self, value: object, lasts: bool) -> int:
        kind = type(value)
        if type(value) is float:
            if value != value:
                raise Setback("a float that is not a number")
            start = self._allocate(2, lasts)
            self._fill(
                start, [at.FLOAT | at.ALWAYS_TRUE * bool(value), *struct.unpack("q", struct.pack("d", value))]
            )
            return start
        if kind in _ROW_KINDS:
            return self._row(_ROW_KINDS[kind], cast(Collection[object], value), lasts) + at.ROW
        if kind in (*_TABLE_KINDS, Counter, defaultdict):
            return self._table(cast(Collection[object], value), lasts) + at.ROW
        layout = self.classes.layout_of(kind)
        return self._row(layout.head, _fields_of(value, layout), lasts) + layout.tag

    def _row(self, head: int, values: Collection[object], lasts: bool) -> int:
        if len(values) > at.MOST_ITEMS:
            raise Setback(Reason.ROOM)
        words = [self.write(each, lasts) for each in values]
        extra = [len(words)] if head == at.LIST else []
        start = self._allocate(2 + len(extra) + len(words), lasts)
        self._fill(start, [head | len(words) << 32, start + at.FIELDS + 8 * len(extra), *extra, *words])
        return start

    def _table(self, table: Collection[object], lasts: bool) -> int:
        if len(table) > at.MOST_MEMBERS:
            raise Setback(Reason.ROOM)
        head = _TABLE_KINDS.get(type(table)) or self.classes.layout_of(type(table)).head
        words = [self.write(each, lasts) for each in (*table, *getattr(table, "values", tuple)())]
        factory = getattr(table, "default_factory", None)
        if factory not in (None, int, list, set):
            raise Setback("a defaultdict of anything but int, list or set")
        made_by = self.constant(factory) if factory else 0
        first = (start := self._allocate(at.TABLE_SIZE // 8 + len(words), lasts)) + at.TABLE_SIZE
        self._fill(
            start, [head | len(table) << 32, first, len(table), 0, first + 8 * len(table), made_by, *words]
        )
        return start

    def items(self, word: int, array: int = at.ITEMS) -> list[int]:
        offset = (word & -8) - self.base
        return self.words(self[offset + array] - self.base, self[offset] >> 32)

    def object_at(self, word: int) -> object:
        """The constant with this word, or ABSENT."""
        return self._objects.get(word, ABSENT)


def _fields_of(value: object, layout: Layout) -> list[object]:
    """All that the object holds must be in its fields, or be what its own cached property gives again."""
    for name, held in list(getattr(value, "__dict__", {}).items()):
        member = inspect.getattr_static(layout.kind, name, None)
        if name not in layout.fields and not (
            type(member) is cached_property and _gives(member, value, held)
        ):
            raise Setback(f"{layout.kind.__name__}.{name}, which is set but is no field")
    if unset := [name for name in layout.fields if not hasattr(value, name)]:
        raise Setback(f"the field {unset[0]}, which is left unset")
    return [getattr(value, name) for name in layout.fields]


def _gives(member: cached_property[object], owner: object, held: object) -> bool:
    try:
        return are_same(member.func(owner), held)
    except Exception:
        return False
