"""`<` and the other orderings."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SIMPLE
from cardproof.jit.runtime.comparisons import (
    find,
    first_difference,
    flags_of,
    float_bits,
    guard_order,
    is_set,
    is_subset,
    unwrap,
    value_at,
)
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    Upcall,
    address_of,
    float_less,
    inline,
    is_below,
    likely,
    load,
    read,
    tagged,
    write,
)
from cardproof.jit.runtime.memory import as_fields, class_of, guard, header, item, kind_of, size
from cardproof.jit.words import Address, Tagged

_own_order = Upcall("ordered")


@inline
def compare_texts(one: Address[int], other: Address[int]) -> int:
    """A text is UTF-8 in big-endian words, and ends with a zero byte."""
    while load(one) == load(other):
        if not load(one) & 0xFF:
            return 0
        one, other = one + 8, other + 8
    return -1 if is_below(load(one), load(other)) else 1


@inline
def _holds(one: int, operation: int, other: int) -> bool:
    if operation & at.GREATER:
        return one >= other if operation & at.AT_MOST else one > other
    return one <= other if operation & at.AT_MOST else one < other


@inline
def ordered(one: Tagged, operation: int, other: Tagged) -> bool:
    if likely(one & other & 1):
        return _holds(one.bits, operation, other.bits)
    return _ordered_objects(one, operation, other)


@inline
def _has_own_order(one: Tagged, other: Tagged) -> bool:
    return (flags_of(one) | flags_of(other)) & at.OWN_ORDER != 0


def _by_own_order(one: Tagged, operation: int, other: Tagged) -> bool:
    write(at.OWN_ORDERINGS, read(at.OWN_ORDERINGS) + 1)
    return _own_order(one, tagged(operation), other) == at.TRUE


def _ordered_objects(one: Tagged, operation: int, other: Tagged) -> bool:
    if SPECIAL_METHODS and _has_own_order(one, other):
        return _by_own_order(one, operation, other)
    if _are_sequences(one, other):
        one, other = as_fields(one), as_fields(other)
        index = _deciding_index(one, other)
        if index < 0:
            return _holds(size(one), operation, size(other))
        return ordered(item(one, index), operation, item(other, index))
    if operation & at.GREATER:
        one, other = other, one
    or_equals = operation & at.AT_MOST
    if is_set(one) and is_set(other):
        return size(one) < size(other) + or_equals and is_subset(one, other)
    if kind_of(one) == at.DICT:
        guard(or_equals and class_of(one) == at.COUNTER_CLASS and class_of(other) == at.COUNTER_CLASS)
        return _counts_within(one, other, 0) and _counts_within(other, one, 1)
    return compare(one, other) < or_equals


@inline
def _are_sequences(one: Tagged, other: Tagged) -> bool:
    """Whether they are compared item by item."""
    if (one.bits | other.bits) & SIMPLE or kind_of(one) != kind_of(other):
        return False
    return kind_of(one) <= at.LIST or (header(one) & at.ORDERABLE != 0 and class_of(one) == class_of(other))


@inline
def _deciding_index(one: Tagged, other: Tagged) -> int:
    """-1 if one sequence begins with the other."""
    guard_order(one)
    guard_order(other)
    index = first_difference(one, other)
    return -1 if index == size(one) or index == size(other) else index


def _counts_within(one: Tagged, other: Tagged, is_swapped: int) -> bool:
    for index in range(size(one)):
        pos = find(other, item(one, index))
        order = compare(value_at(one, index), value_at(other, pos) if pos >= 0 else at.ZERO)
        if order < 0 if is_swapped else order > 0:
            return False
    return True


def compare(one: Tagged, other: Tagged) -> int:
    """Returns a negative number, zero or a positive number. Not for sets, which have no total order."""
    while True:
        if SPECIAL_METHODS and _has_own_order(one, other):
            return -1 if _by_own_order(one, at.LESS, other) else _by_own_order(other, at.LESS, one)
        if not _are_sequences(one, other):
            return _compare_atoms(unwrap(one), unwrap(other))
        one, other = as_fields(one), as_fields(other)
        index = _deciding_index(one, other)
        if index < 0:
            return size(one) - size(other)
        one, other = item(one, index), item(other, index)


@inline
def _compare_atoms(one: Tagged, other: Tagged) -> int:
    kind = kind_of(one)
    if kind == at.FLOAT or kind != kind_of(other):
        left, right = float_bits(one), float_bits(other)
        return float_less(right, left) - float_less(left, right)
    if kind == at.INT:
        return (one.bits > other.bits) - (one.bits < other.bits)
    if kind == at.INTERNED:
        return load(address_of(one) + at.SORT_KEY) - load(address_of(other) + at.SORT_KEY)
    guard(kind == at.STRING)
    return compare_texts(load(address_of(one) + at.TEXT), load(address_of(other) + at.TEXT))


@inline
def own_orderings() -> Tagged:
    return tagged(read(at.OWN_ORDERINGS))
