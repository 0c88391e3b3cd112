"""Converts compiled values to Python objects, and compares them with Python's own results."""

import struct
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import cast

from cardproof.jit import layout as at
from cardproof.jit.classes import ClassLayout
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.heap import ABSENT, Heap


class Decoder:
    """Builds new Python objects. Without `accepts_sets`, a set of two or more items is unsupported.

    With `accepts_any_order`, even a list that came from a set is decoded, in the order in which it is stored.
    """

    def __init__(self, heap: Heap, accepts_sets: bool = True, accepts_any_order: bool = False) -> None:
        self._heap, self._accepts_sets, self._accepts_any_order = heap, accepts_sets, accepts_any_order
        self._made: dict[int, object] = {}
        self._flags: dict[int, int] = {}  # headers, by the id of the decoded value

    def read(self, word: int) -> object:
        try:
            return self._read(word)
        except RecursionError:
            raise UnsupportedCode(Reason.DEPTH) from None

    @property
    def has_made_mutable(self) -> bool:
        return any(
            head & 0xFF in (at.LIST, at.SET, at.DICT, at.DEQUE) or head & at.MUTABLE
            for head in self._flags.values()
        )

    def has_flag(self, value: object, flag: int) -> bool:
        return bool(self._flags.get(id(value), 0) & flag)

    def layout_of(self, value: object) -> ClassLayout | None:
        """Of a dataclass, a named tuple or a plain object."""
        layouts = self._heap.classes.layouts
        return next((each for each in layouts if each.kind is type(value) and each.has_fields), None)

    def _read(self, word: int) -> object:
        if word & 1:
            return word >> 1
        known = self._heap.object_at(word)
        if known is not ABSENT and (self._accepts_sets or word & at.SIMPLE):
            return known
        if word not in self._made:
            head = self._heap[(word & -8) - self._heap.base]
            if head & at.BY_IDENTITY and known is not ABSENT:
                raise UnsupportedCode("the text of a module-level object that is compared by identity")
            self._made[word] = value = known if head & 0xFF == at.MIXED else self._object(word, head)
            self._flags[id(value)] = head
        return self._made[word]

    def _read_each(self, words: list[int]) -> list[object]:
        """Inlines the commonest case of `_read`, since a call is slow."""
        atoms = self._heap.objects
        return [atoms[word] if word & 7 == at.INTERNED_TAG else self._read(word) for word in words]

    def _object(self, word: int, head: int) -> object:
        heap, kind, number = self._heap, head & 0xFF, head >> at.CLASS_SHIFT & 0xFF
        offset, is_set = (word & -8) - heap.base, kind in (at.SET, at.FROZENSET)
        if kind == at.FLOAT:
            return struct.unpack_from("d", heap.bytes, offset + at.FLOAT_BITS)[0]
        if kind > at.RANGE and kind != at.RECORD:
            raise UnsupportedCode("a generator, a view or a function in this place")
        if number and (layout := heap.classes.layouts[number - 1]).has_fields:
            return self._record(layout, heap.items(word))
        is_readable = self._accepts_any_order or (self._accepts_sets and is_set)
        if head & at.UNORDERED and head >> 32 > 1 and not is_readable:
            raise UnsupportedCode(Reason.SET_ORDER)
        # Fill equal sets in the same order, so that Python iterates over them alike.
        values = self._read_each(sorted(heap.items(word)) if is_set else heap.items(word))
        if kind == at.DICT:
            pairs = dict(zip(values, map(self._read, heap.items(word, at.VALUES)), strict=True))
            if number == at.DEFAULTDICT_CLASS:
                factory = heap[offset + at.FACTORY]
                return defaultdict(cast(type, self._read(factory)) if factory else None, pairs)
            return Counter(pairs) if number else pairs
        if kind == at.RANGE:
            if not self._accepts_any_order:  # the original bounds are not stored
                raise UnsupportedCode("a range in this place")
            return _range_of(cast(list[int], values))
        if kind == at.DEQUE:
            return deque(values, cast(int | None, self._read(heap[offset + at.MAX_LENGTH])))
        return (tuple, list, set, frozenset)[kind](values)

    def _record(self, layout: ClassLayout, words: list[int]) -> object:
        """Bypasses `__init__`, which compiled code has already run."""
        kind, absent = layout.kind, self._heap.constant(ABSENT)
        if layout.tag == at.SEQUENCE:
            return tuple.__new__(cast(type[tuple[object, ...]], kind), map(self._read, words))
        if not self._accepts_sets and all(
            getattr(kind, n) is getattr(object, n) for n in ("__str__", "__repr__")
        ):
            raise UnsupportedCode(f"the text of a {kind.__name__}, which has no `__str__`")
        made: object = object.__new__(kind)
        for name, word in zip(layout.fields, words, strict=True):
            if word != absent:
                object.__setattr__(made, name, self._read(word))
        return made


def _range_of(numbers: Sequence[int]) -> range:
    step = numbers[1] - numbers[0] if len(numbers) > 1 else 1
    return range(numbers[0], numbers[-1] + step, step) if numbers else range(0)


class Comparison:
    """Compares a decoded value with Python's: types, contents, order where it is known, and aliasing."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._partners: dict[int, object] = {}  # by the id of a mutable value on either side
        self._agreed: dict[tuple[int, int], object] = {}

    def agrees(self, ours: object, theirs: object) -> bool:
        if type(ours) is not type(theirs):
            return False
        if ours is theirs or (id(ours), id(theirs)) in self._agreed:
            return True
        if not self._is_shared_alike(ours, theirs) or not self._holds_the_same(ours, theirs):
            return False
        self._agreed[id(ours), id(theirs)] = ours, theirs  # keeps the ids from being reused
        return True

    def _is_shared_alike(self, ours: object, theirs: object) -> bool:
        """Cached results and members of sets are exempt, since either side may have kept an equal one."""
        is_mutable = isinstance(ours, list | set | dict | deque) or self._decoder.has_flag(ours, at.MUTABLE)
        if not is_mutable or self._decoder.has_flag(ours, at.FROZEN | at.HASHED):
            return True
        partner = self._partners.setdefault
        return partner(id(ours), theirs) is theirs and partner(id(theirs), ours) is ours

    def _holds_the_same(self, ours: object, theirs: object) -> bool:
        if (layout := self._decoder.layout_of(ours)) and layout.tag == at.OBJECT:
            names = layout.fields
            others = getattr(theirs, "__dict__", {}).keys() - names
            return all(isinstance(getattr(type(ours), n, None), cached_property) for n in others) and all(
                self.agrees(getattr(ours, name, ABSENT), getattr(theirs, name, ABSENT)) for name in names
            )
        if getattr(ours, "maxlen", None) != getattr(theirs, "maxlen", None):
            return False
        if not isinstance(ours, tuple | list | set | frozenset | dict | deque):
            return repr(ours) == repr(theirs) if isinstance(ours, float) else ours == theirs
        one, other = _items_of(ours), _items_of(cast(Iterable[object], theirs))
        if len(one) != len(other):
            return False
        if not self._decoder.has_flag(ours, at.UNORDERED) and not isinstance(ours, set | frozenset):
            return all(map(self.agrees, one, other))
        return _are_paired(one, other, lambda a, b: Comparison(self._decoder).agrees(a, b))


def _items_of(values: Iterable[object]) -> list[object]:
    return list(values.items() if isinstance(values, dict) else values)


def _are_paired(one: list[object], other: list[object], agree: Callable[[object, object], bool]) -> bool:
    for item in one:
        likeliest = []
        with suppress(Exception):  # a class's own `==` may not expect the other items
            likeliest.append(other.index(item))
        place = next((i for i in (*likeliest, *range(len(other))) if agree(item, other[i])), None)
        if place is None:
            return False
        del other[place]
    return True
