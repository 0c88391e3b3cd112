"""Equality, hashability and identity."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import OBJECT, SEQUENCE, SIMPLE
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    Upcall,
    cold,
    eight_disjoint,
    eight_equal,
    float_equal,
    float_less,
    float_of,
    inline,
    int_of_float,
    likely,
    load,
    read,
    tagged,
    trailing_zeros,
    untagged,
    write,
)
from cardproof.jit.runtime.memory import (
    as_fields,
    bail_out,
    class_of,
    depend_on_order,
    guard,
    header,
    is_mutable,
    item,
    items,
    kind_of,
    set_flags,
    size,
    type_number,
    use_fuel,
)
from cardproof.jit.words import Tagged

_EXACT_AS_FLOAT = 1 << 53
_own_equality, _own_hash = Upcall("equal"), Upcall("hashed")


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
        depend_on_order()


@inline
def flags_of(value: Tagged) -> int:
    return 0 if value & 1 else header(value)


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
    if SPECIAL_METHODS and (flags_of(one) | flags_of(other)) & at.OWN_EQUALITY:
        return _own_equality(one, other) == at.TRUE
    if one == other:
        return True
    if likely(one & 7 == SEQUENCE and other & 7 == SEQUENCE and (header(one) | header(other)) & 0xFFFF == 0):
        return size(one) == size(other) and first_difference(one, other) == size(one)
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
    if kind <= at.LIST or kind in (at.DEQUE, at.RANGE, at.RECORD):
        if kind == at.RECORD and (class_of(one) != class_of(other) or header(one) & at.BY_IDENTITY):
            return False
        one, other = as_fields(one), as_fields(other)
        guard_order(one)
        guard_order(other)
        return size(one) == size(other) and first_difference(one, other) == size(one)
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
    if one & SIMPLE or type_number(one) != type_number(other):
        return False
    if (is_mutable(one) and not header(one) & header(other) & at.HASHED) or not equal(one, other):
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
        depend_on_order()


@inline
def first_difference(one: Tagged, other: Tagged) -> int:
    index, ours, theirs = 0, items(one), items(other)
    length = size(one) if size(one) < size(other) else size(other)
    use_fuel(length)
    while index < length and equal(load(ours + 8 * index), load(theirs + 8 * index)):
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
def are_few_atoms(seq: Tagged) -> bool:
    """Whether `matches_in` can search it."""
    if size(seq) > 16:
        return False
    objects = eight_disjoint(items(seq), SIMPLE) | eight_disjoint(items(seq) + 64, SIMPLE) << 8
    return objects & ((1 << size(seq)) - 1) == 0


@inline
def matches_in(seq: Tagged, value: Tagged) -> int:
    """A bit for each item that is this word."""
    hits = eight_equal(items(seq), value.bits) | eight_equal(items(seq) + 64, value.bits) << 8
    return hits & ((1 << size(seq)) - 1)


@inline
def find(seq: Tagged, value: Tagged) -> int:
    """The index of the first equal item, or -1."""
    if not size(seq):
        return -1
    if likely(size(seq) > 2 and value & SIMPLE and are_few_atoms(seq)):
        hits = matches_in(seq, value)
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
        _guard_hashable_object(value, 0)


@inline
def guard_immutable(value: Tagged) -> None:
    """For the arguments of a cached function, whose result must follow from what they equal."""
    if not value & SIMPLE:
        _guard_hashable_object(value, at.BY_IDENTITY | at.HASHABLE | at.OWN_EQUALITY)


def _guard_hashable_object(value: Tagged, refused: int) -> None:
    kind, seq = kind_of(value), as_fields(value)
    guard(not header(value) & refused)
    if header(value) & at.HASHABLE:
        set_flags(seq, at.HASHED)
        if SPECIAL_METHODS:
            write(at.HAS_OWN_KEYS, read(at.HAS_OWN_KEYS) | header(value) & at.OWN_EQUALITY)
            _own_hash(value)
    elif header(value) & at.BY_IDENTITY:
        return
    else:
        is_value = kind <= at.RANGE or at.RECORD <= kind <= at.MIXED
        guard(is_value and not is_mutable(value) and not header(value) & at.OWN_EQUALITY)
    if kind in (at.TUPLE, at.RECORD):
        guard_order(seq)
        for index in range(size(seq)):
            if not item(seq, index) & SIMPLE:
                _guard_hashable_object(item(seq, index), refused | _refused_within(value))


@inline
def _refused_within(value: Tagged) -> int:
    """A class's own `__hash__` may read what changes in an object that is hashed by identity."""
    return at.BY_IDENTITY if header(value) & at.HASHABLE else 0


@inline
def is_same_word(one: Tagged, other: Tagged) -> bool:
    return one == other


def may_be_key(value: Tagged) -> bool:
    return flags_of(value) & (at.HASHABLE | at.BY_IDENTITY) != 0 or not (
        flags_of(value) & at.OWN_EQUALITY or is_mutable(value)
    )


def identical(one: Tagged, other: Tagged) -> bool:
    """`is`. It bails out on equal immutable values, since CPython may or may not share them."""
    if is_mutable(one) and is_mutable(other) and (header(one) | header(other)) & (at.FROZEN | at.HASHED):
        if equal(one, other):  # Python's cache may have evicted the result, or its set kept the other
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
