"""Python's arithmetic operators, each with an inline fast path for integers."""

import sys

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import ADD, AND, DIVIDE, MULTIPLY, OR, SEQUENCE, SUBTRACT, XOR
from cardproof.jit.runtime.comparisons import float_bits, is_set, unwrap
from cardproof.jit.runtime.dicts import (
    merged,
    new_counter,
    new_set,
    refill,
    set_value,
    value_of,
)
from cardproof.jit.runtime.instructions import (
    difference_overflows,
    float_difference,
    float_less,
    float_product,
    float_quotient,
    float_sum,
    high_level,
    inline,
    int_of_float,
    is_below,
    leading_zeros,
    likely,
    ones,
    product_overflows,
    raising,
    store,
    sum_overflows,
    tagged,
    untagged,
)
from cardproof.jit.runtime.memo import ask_about
from cardproof.jit.runtime.memory import (
    allocate,
    bail_out,
    class_of,
    guard,
    guard_mutation,
    header,
    is_mutable,
    item,
    kind_of,
    note_effect,
    set_flags,
    size,
    unordered_flag,
)
from cardproof.jit.runtime.sequences import (
    as_int,
    extend,
    joined,
    joined_tuples,
    repeated,
    take_storage,
)
from cardproof.jit.runtime.sets import difference, intersection, symmetric_difference, union
from cardproof.jit.words import Tagged

_EXPONENT, _LARGE_FLOAT = 0x7FF << 52, (1023 + 61) << 52
_SUM_COMPENSATES_INTS = sys.version_info >= (3, 14)


def new_float(bits: int) -> Tagged:
    if bits & _EXPONENT == _EXPONENT:  # bail out on NaN, since the runtime assumes that x == x
        guard(bits << 12 == 0)
    start = allocate(16)
    store(start, at.FLOAT | (at.ALWAYS_TRUE if bits << 1 else 0))
    store(start + at.FLOAT_BITS, bits)
    return start + at.OBJECT


@inline
def add(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and sum_overflows(one.bits, other.bits - 1) == 0):
        return Tagged(one.bits + (other.bits - 1))
    return _add_others(one, other)


def _add_others(one: Tagged, other: Tagged) -> Tagged:
    if likely(
        one & 7 == SEQUENCE and other & 7 == SEQUENCE and (header(one) | header(other)) & 0xFFFFFFFF == 0
    ):
        return joined_tuples(one, other)
    if one & 7 == at.ATOM and other & 7 == at.ATOM:
        return ask_about(ADD, one, other, at.NULL)
    left, right = unwrap(one), unwrap(other)
    return operate(ADD, left, right) if left & right & 1 else operate(ADD, one, other)


@inline
def subtract(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and difference_overflows(one.bits, other.bits - 1) == 0):
        return Tagged(one.bits - (other.bits - 1))
    return operate(SUBTRACT, one, other)


@inline
def multiply(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and product_overflows(untagged(one), other.bits - 1) == 0):
        return Tagged(untagged(one) * (other.bits - 1) + 1)
    return operate(MULTIPLY, one, other)


@raising
@inline
def modulo(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and is_below(one.bits | (other.bits - 3), 1 << 31)):
        return tagged((untagged(one) & 0x7FFFFFFF) % (untagged(other) & 0x7FFFFFFF))
    return operate(at.MODULO, one, other)


@raising
@inline
def floor_divide(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and is_below(one.bits | (other.bits - 3), 1 << 31)):
        return tagged((untagged(one) & 0x7FFFFFFF) // (untagged(other) & 0x7FFFFFFF))
    return operate(at.FLOOR_DIVIDE, one, other)


@inline
def shift_left(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and is_below(one.bits, 1 << 31) and is_below(other.bits, 2 * 31)):
        return Tagged(((one.bits - 1) << untagged(other)) + 1)
    return operate(at.LEFT, one, other)


@inline
def bits_and(one: Tagged, other: Tagged) -> Tagged:
    return Tagged(one & other) if likely(one & other & 1) else operate(AND, one, other)


@inline
def bits_or(one: Tagged, other: Tagged) -> Tagged:
    return Tagged(one.bits | other.bits) if likely(one & other & 1) else operate(OR, one, other)


@inline
def bits_xor(one: Tagged, other: Tagged) -> Tagged:
    return Tagged((one.bits ^ other.bits) | 1) if likely(one & other & 1) else operate(XOR, one, other)


@inline
def shift_right(one: Tagged, other: Tagged) -> Tagged:
    if likely(one & other & 1 and is_below(other.bits, 2 * 63)):
        return Tagged((one.bits >> untagged(other)) | 1)
    return operate(at.RIGHT, one, other)


@raising
def operate(operation: int, one: Tagged, other: Tagged) -> Tagged:
    if one & other & 1 and operation not in (DIVIDE, at.POWER):
        return _on_ints(operation, untagged(one), untagged(other))
    kind, other_kind = kind_of(one), kind_of(other)
    if kind <= at.LIST:
        if operation == ADD and kind == other_kind:
            return joined(kind, one, other)
        guard(operation == MULTIPLY)
        return repeated(one, as_int(other))
    return _operate_on_others(operation, one, other)


@raising
def _operate_on_others(operation: int, one: Tagged, other: Tagged) -> Tagged:
    kind, other_kind = kind_of(one), kind_of(other)
    if operation == MULTIPLY and other_kind <= at.LIST:
        return repeated(other, as_int(one))
    if _is_keys_view(one) or _is_keys_view(other):
        return _on_sets(operation, _as_set(one), _as_set(other))
    if is_set(one):
        return _on_sets(operation, one, other)
    if kind == at.DICT:
        return _on_dicts(operation, one, other)
    # The host works on copies, so it may be given a container only for % formatting.
    guard(kind > at.RECORD and (other_kind > at.RECORD or (operation == at.MODULO and is_text(one))))
    # The result may be a bool or a Flag.
    if kind == at.MIXED and other_kind == at.MIXED and AND <= operation <= XOR:
        return ask_about(operation, one, other, at.NULL)
    left, right = unwrap(one), unwrap(other)
    is_flag = AND <= operation <= XOR and not one & other & 1
    if left & right & 1 and operation not in (DIVIDE, at.POWER) and not is_flag:
        return _on_ints(operation, untagged(left), untagged(right))
    if operation <= DIVIDE and kind_of(left) in (at.INT, at.FLOAT) and kind_of(right) in (at.INT, at.FLOAT):
        return new_float(_on_floats(operation, float_bits(left), float_bits(right)))
    return ask_about(operation, one, other, at.NULL)


@raising
def _on_ints(operation: int, one: int, other: int) -> Tagged:
    if operation == at.LEFT:
        guard(other >= 0)
        if one and other > 61:
            bail_out(Reason.OVERFLOW)
        operation, other = MULTIPLY, 1 << (other & 63)
    if operation in (at.FLOOR_DIVIDE, at.MODULO):
        if not other:
            raise ZeroDivisionError
        quotient = one // other - (one % other != 0 and (one ^ other) < 0)
        found = quotient if operation == at.FLOOR_DIVIDE else one - quotient * other
    elif operation == MULTIPLY:
        found = 1 << 62 if product_overflows(one, other) else one * other
    elif operation == at.RIGHT:
        guard(other >= 0)
        found = one >> (other if other < 63 else 63)
    elif operation <= SUBTRACT:
        found = one + other if operation == ADD else one - other
    else:
        found = one & other if operation == AND else one | other if operation == OR else one ^ other
    if untagged(tagged(found)) != found:
        bail_out(Reason.OVERFLOW)
    return tagged(found)


@raising
def _on_floats(operation: int, one: int, other: int) -> int:
    if operation == DIVIDE:
        if not other << 1:
            raise ZeroDivisionError
        return float_quotient(one, other)
    if operation == MULTIPLY:
        return float_product(one, other)
    return float_sum(one, other) if operation == ADD else float_difference(one, other)


@high_level
@inline
def rounding_error(total: Tagged, number: Tagged, error: Tagged) -> Tagged:
    """Updates the compensation term that `sum` keeps from Python 3.12 on. None if Python may keep none."""
    return error if likely(total & number & 1) else _rounding_error(total, number, error)


def _rounding_error(total: Tagged, number: Tagged, error: Tagged) -> Tagged:
    if kind_of(total) != at.FLOAT:
        is_member = kind_of(number) == at.MIXED and class_of(number) != at.BOOL_CLASS
        return at.NONE if is_member or kind_of(total) == at.MIXED else error
    if kind_of(number) != at.FLOAT and not _SUM_COMPENSATES_INTS:
        return error
    large, small = float_bits(total), float_bits(unwrap(number))
    if float_less(large & ~(1 << 63), small & ~(1 << 63)):
        large, small = small, large
    lost = float_sum(float_difference(large, float_sum(large, small)), small)
    return new_float(float_sum(float_bits(error), lost))


@inline
def _is_keys_view(value: Tagged) -> bool:
    return kind_of(value) == at.VIEW and header(value) & (at.PAIRS | at.OF_VALUES) == 0


def _as_set(members: Tagged) -> Tagged:
    guard(is_set(members) or _is_keys_view(members))
    return union(new_set(), members)


def _on_sets(operation: int, one: Tagged, other: Tagged) -> Tagged:
    guard(is_set(other) and (operation == SUBTRACT or AND <= operation <= XOR))
    if operation == SUBTRACT:
        return difference(one, other)
    if operation == AND:
        return intersection(one, other)
    return union(one, other) if operation == OR else symmetric_difference(one, other)


def _on_dicts(operation: int, one: Tagged, other: Tagged) -> Tagged:
    guard(kind_of(other) == at.DICT and class_of(one) == class_of(other))
    if class_of(one) != at.COUNTER_CLASS:
        guard(operation == OR)
        return merged(one, other)
    guard(operation <= SUBTRACT or operation in (AND, OR))
    keys, found = merged(one, other), new_counter()
    set_flags(found, unordered_flag(keys))
    for index in range(size(keys)):
        key = item(keys, index)
        left, right = value_of(one, key), value_of(other, key)
        guard(left & right & 1)
        if left.bits | right.bits < 0:  # negative counts are dropped, which makes a sum depend on its order
            note_effect()
        if operation <= SUBTRACT:
            left = _on_ints(operation, untagged(left), untagged(right))
        elif (left.bits < right.bits) == (operation == OR):
            left = right
        if untagged(left) > 0:
            set_value(found, key, left)
    return found


@raising
def operate_in_place(operation: int, one: Tagged, other: Tagged, is_fresh: int) -> Tagged:
    if not is_mutable(one):
        return operate(operation, one, other)
    if not is_fresh:
        guard_mutation(one)
    guard(kind_of(other) != at.VIEW or kind_of(one) == at.LIST)  # a set would be replaced, not changed
    if kind_of(one) != at.LIST:
        refill(one, operate(operation, one, other))
    elif operation == ADD:
        extend(one, other)
    else:
        take_storage(one, operate(operation, one, other))
    return one


@raising
@high_level
def operate_on_shared(operation: Tagged, one: Tagged, other: Tagged) -> Tagged:
    return operate_in_place(untagged(operation), one, other, 0)


@inline
def negate(value: Tagged) -> Tagged:
    return subtract(at.ZERO, value) if likely(value & 1) else _negate_other(value)


def _negate_other(value: Tagged) -> Tagged:
    if kind_of(value) == at.FLOAT:
        return new_float(float_bits(value) ^ (1 << 63))
    return subtract(at.ZERO, tagged(as_int(value)))


def invert(value: Tagged) -> Tagged:
    guard(value & 1)
    return Tagged(~value.bits | 1)


@inline
def absolute(value: Tagged) -> Tagged:
    if likely(value & 1 and value.bits != (1 << 63) + 1):
        return Tagged(2 - value.bits) if value.bits < 0 else value
    return _absolute_other(value)


def _absolute_other(value: Tagged) -> Tagged:
    if kind_of(value) == at.FLOAT:
        return new_float(float_bits(value) & ~(1 << 63))
    return negate(value) if as_int(value) < 0 else tagged(as_int(value))


@raising
def to_int(value: Tagged) -> Tagged:
    if kind_of(value) == at.FLOAT and float_bits(value) & _EXPONENT < _LARGE_FLOAT:
        return tagged(int_of_float(float_bits(value)))
    return unwrap(value) if unwrap(value) & 1 else ask_about(at.TO_INT, value, at.NULL, at.NULL)


@raising
def to_float(value: Tagged) -> Tagged:
    return (
        new_float(float_bits(value))
        if kind_of(value) in (at.INT, at.FLOAT)
        else ask_about(at.TO_FLOAT, value, at.NULL, at.NULL)
    )


def bit_count(value: Tagged) -> Tagged:
    return tagged(ones(untagged(absolute(value))))


def bit_length(value: Tagged) -> Tagged:
    return tagged(64 - leading_zeros(untagged(absolute(value))))


@inline
def is_text(value: Tagged) -> bool:
    return kind_of(unwrap(value)) == at.STRING


def as_text(value: Tagged) -> Tagged:
    guard(is_text(value))
    return unwrap(value)


def removed_count(before: Tagged, after: Tagged) -> int:
    """How many set members or bits an operation removed."""
    if before & after & 1:
        return ones(before & ~after.bits) if before.bits > 0 else 0
    return size(before) - size(after) if is_set(before) and is_set(after) else 0
