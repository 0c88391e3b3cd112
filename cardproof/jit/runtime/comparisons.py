"""Equality, order and identity."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import OBJECT, SEQUENCE, SIMPLE
from cardproof.jit.runtime.instructions import (
    address_of,
    cold,
    eight_disjoint,
    eight_equal,
    float_equal,
    float_less,
    float_of,
    inline,
    int_of_float,
    is_below,
    likely,
    load,
    read,
    tagged,
    trailing_zeros,
    untagged,
)
from cardproof.jit.runtime.memory import (
    as_fields,
    bail_out,
    class_of,
    guard,
    header,
    is_mutable,
    item,
    items,
    kind_of,
    size,
    type_number,
    use_fuel,
)
from cardproof.jit.words import Address, Tagged

_EXACT_AS_FLOAT = 1 << 53


@inline
def unwrap(value: Tagged) -> Tagged:
    """The number or string that a bool or a mixed enum member equals. Other values are unchanged."""
    return load(value - OBJECT + at.PAYLOAD) if value & 7 == 0 and kind_of(value) == at.MIXED else value


def float_bits(value: Tagged) -> int:
    if not value & 1:
        guard(kind_of(value) == at.FLOAT)
        return load(value - OBJECT + at.FLOAT_BITS)
    if not -_EXACT_AS_FLOAT <= untagged(value) <= _EXACT_AS_FLOAT:
        bail_out(Reason.OVERFLOW)
    return float_of(untagged(value))


@inline
def is_unordered(seq: Tagged) -> bool:
    return (header(seq) & at.UNORDERED != 0) & (size(seq) != 1) & (header(seq) >> 31 != 0)


@inline
def guard_order(seq: Tagged) -> None:
    if header(seq) & at.UNORDERED:
        _guard_one_at_most(seq)


@cold
def _guard_one_at_most(seq: Tagged) -> None:
    if is_unordered(seq):
        bail_out(Reason.SET_ORDER)


@inline
def is_set(value: Tagged) -> bool:
    return kind_of(value) in (at.SET, at.FROZENSET)


@inline
def equal(one: Tagged, other: Tagged) -> bool:
    return one == other if likely(one & SIMPLE and other & SIMPLE) else _equal_objects(one, other)


@inline
def as_simple(value: Tagged) -> Tagged:
    """The integer or string that the value equals, or else the value itself."""
    return value if likely(value & SIMPLE) else _object_as_simple(value)


def _object_as_simple(value: Tagged) -> Tagged:
    if kind_of(value) == at.FLOAT:
        guard(float_less(float_bits(value) & ~(1 << 63), float_of(_EXACT_AS_FLOAT)))
        number = tagged(int_of_float(float_bits(value)))
        return number if _equal_objects(value, number) else value
    return unwrap(value)


def _equal_objects(one: Tagged, other: Tagged) -> bool:
    if one == other:
        return True
    # Common when a tuple is compared with a string.
    if other & SIMPLE and kind_of(one) in (at.TUPLE, at.RECORD):
        return False
    one, other = unwrap(one), unwrap(other)
    kind, other_kind = kind_of(one), kind_of(other)
    if kind != other_kind:
        if kind in (at.INT, at.FLOAT) and other_kind in (at.INT, at.FLOAT):
            return float_equal(float_bits(one), float_bits(other)) != 0
        guard(kind not in (at.VIEW, at.STALE) and other_kind not in (at.VIEW, at.STALE))
        return is_set(one) and is_set(other) and size(one) == size(other) and is_subset(one, other)
    if one & SIMPLE:
        return one == other
    if kind <= at.LIST or kind in (at.RANGE, at.RECORD):
        if kind == at.RECORD and class_of(one) != class_of(other):
            return False
        one, other = as_fields(one), as_fields(other)
        return size(one) == size(other) and _first_difference(one, other) == size(one)
    if kind == at.FLOAT:
        return float_equal(float_bits(one), float_bits(other)) != 0
    if kind == at.DICT:
        return _equal_dicts(one, other)
    guard(is_set(one))
    return size(one) == size(other) and is_subset(one, other)


def are_interchangeable(one: Tagged, other: Tagged) -> bool:
    """Whether either value can replace the other. This is stricter than `==`, which equates 1 and True."""
    if one == other:
        return True
    if one & SIMPLE or type_number(one) != type_number(other) or is_mutable(one) or not equal(one, other):
        return False
    if kind_of(one) == at.FLOAT:
        return float_bits(one) == float_bits(other)
    if kind_of(one) == at.MIXED:
        return False
    ignores_order, one, other = is_set(one), as_fields(one), as_fields(other)
    for index in range(size(one)):
        pos = find(other, item(one, index)) if ignores_order else index
        if not are_interchangeable(item(one, index), item(other, pos)):
            return False
    return True


@inline
def guard_interchangeable(one: Tagged, other: Tagged) -> None:
    """For places where the order of a set decides which of two equal values is kept."""
    if one != other and not are_interchangeable(one, other):
        bail_out(Reason.SET_ORDER)


def _first_difference(one: Tagged, other: Tagged) -> int:
    guard_order(one)
    guard_order(other)
    use_fuel(size(one))
    index = 0
    while index < size(one) and index < size(other) and equal(item(one, index), item(other, index)):
        index += 1
    return index


@inline
def value_at(table: Tagged, index: int) -> Tagged:
    return load(load(table - SEQUENCE + at.VALUES) + 8 * index)


def _equal_dicts(one: Tagged, other: Tagged) -> bool:
    are_counters = class_of(one) == at.COUNTER_CLASS and class_of(other) == at.COUNTER_CLASS
    return _is_within(one, other, are_counters) and _is_within(other, one, are_counters)


def _is_within(one: Tagged, other: Tagged, lacks_is_zero: int) -> bool:
    for index in range(size(one)):
        pos = find(other, item(one, index))
        if pos < 0 and not lacks_is_zero:
            return False
        if not equal(value_at(one, index), value_at(other, pos) if pos >= 0 else at.ZERO):
            return False
    return True


@inline
def find(seq: Tagged, value: Tagged) -> int:
    """The index of the first equal item, or -1."""
    first, length = items(seq), size(seq)
    if not length:
        return -1
    if likely(2 < length <= 16 and value & SIMPLE):
        present = (1 << length) - 1
        if likely((eight_disjoint(first, SIMPLE) | eight_disjoint(first + 64, SIMPLE) << 8) & present == 0):
            hits = (eight_equal(first, value.bits) | eight_equal(first + 64, value.bits) << 8) & present
            return trailing_zeros(hits) if hits else -1
    return _find_in_turn(seq, value)


def _find_in_turn(seq: Tagged, value: Tagged) -> int:
    use_fuel(size(seq))
    for index in range(size(seq)):
        if equal(item(seq, index), value):
            return index
    return -1


def is_subset(one: Tagged, other: Tagged) -> bool:
    index = 0
    while index < size(one) and find(other, item(one, index)) >= 0:
        index += 1
    return index == size(one)


@inline
def guard_hashable(value: Tagged) -> None:
    if not value & SIMPLE:
        _guard_hashable_object(value)


def _guard_hashable_object(value: Tagged) -> None:
    kind = kind_of(value)
    guard(not is_mutable(value) and (kind <= at.RANGE or at.RECORD <= kind <= at.MIXED))
    if kind in (at.TUPLE, at.RECORD):
        guard_order(as_fields(value))
        for index in range(size(as_fields(value))):
            guard_hashable(item(as_fields(value), index))


def identical(one: Tagged, other: Tagged) -> bool:
    """`is`. It bails out on equal immutable values, since CPython may or may not share them."""
    if is_mutable(one) and is_mutable(other) and (header(one) | header(other)) & at.FROZEN:
        if equal(one, other):  # Python's cache may have evicted the result
            bail_out(Reason.IDENTITY)
        return False
    if is_mutable(one) or kind_of(one) in (at.MIXED, at.MEMBER, at.NOTHING, at.FUNCTION):
        return one == other
    if kind_of(one) != kind_of(other) or not equal(one, other):
        return False
    is_unique = one & 7 == at.INTERNED_TAG and not header(one) & at.HAS_COPIES and not read(at.HAS_COPIED)
    if not is_unique and not (one & 1 and -5 <= untagged(one) <= 256):
        bail_out(Reason.IDENTITY)
    return True


@inline
def compare_texts(one: Address[int], other: Address[int]) -> int:
    """A text is UTF-8 in big-endian words, and ends with a zero byte."""
    while load(one) == load(other):
        if not load(one) & 0xFF:
            return 0
        one, other = one + 8, other + 8
    return -1 if is_below(load(one), load(other)) else 1


@inline
def less(one: Tagged, other: Tagged) -> bool:
    return one.bits < other.bits if likely(one & other & 1) else _precedes(one, other, 0)


@inline
def at_most(one: Tagged, other: Tagged) -> bool:
    return one.bits <= other.bits if likely(one & other & 1) else _precedes(one, other, 1)


def _precedes(one: Tagged, other: Tagged, or_equals: int) -> bool:
    if is_set(one) and is_set(other):
        return size(one) < size(other) + or_equals and is_subset(one, other)
    if kind_of(one) == at.DICT:
        guard(or_equals and class_of(one) == at.COUNTER_CLASS and class_of(other) == at.COUNTER_CLASS)
        return _counts_within(one, other, 0) and _counts_within(other, one, 1)
    return compare(one, other) < or_equals


def _counts_within(one: Tagged, other: Tagged, is_swapped: int) -> bool:
    for index in range(size(one)):
        pos = find(other, item(one, index))
        order = compare(value_at(one, index), value_at(other, pos) if pos >= 0 else at.ZERO)
        if order < 0 if is_swapped else order > 0:
            return False
    return True


def compare(one: Tagged, other: Tagged) -> int:
    """Returns a negative number, zero or a positive number. Not for sets, which have no total order."""
    one, other = unwrap(one), unwrap(other)
    kind = kind_of(one)
    if kind == at.FLOAT or kind != kind_of(other):
        left, right = float_bits(one), float_bits(other)
        return float_less(right, left) - float_less(left, right)
    if kind == at.INT:
        return (one.bits > other.bits) - (one.bits < other.bits)
    if kind == at.INTERNED:
        return load(address_of(one) + at.SORT_KEY) - load(address_of(other) + at.SORT_KEY)
    if kind == at.STRING:
        return compare_texts(load(address_of(one) + at.TEXT), load(address_of(other) + at.TEXT))
    guard(kind <= at.LIST or (kind == at.RECORD and header(one) & at.ORDERABLE))
    guard(kind != at.RECORD or class_of(one) == class_of(other))
    one, other = as_fields(one), as_fields(other)
    index = _first_difference(one, other)
    if index == size(one) or index == size(other):
        return size(one) - size(other)
    return compare(item(one, index), item(other, index))
