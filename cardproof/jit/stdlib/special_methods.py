"""Operators on classes with their own special methods. The runtime calls these through an `Upcall`.

Which objects Python compares, and which way round, varies with its version and with hashes. So a comparison
must have no side effects, and must agree with its mirror image.
"""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.runtime import comparisons, iteration, set_loops
from cardproof.jit.stdlib.intrinsics import Value, bail_out, call_special, guard


def _require(condition: Value) -> None:
    if not condition:
        bail_out(Reason.INCONSISTENT)


def _agreed(one: Value, other: Value) -> Value:
    """The results of a method and of its reflection."""
    found = other if one is NotImplemented else one
    _require(other is NotImplemented or other is found)
    guard(found is True or found is False or found is NotImplemented)
    return found


def equal(one: Value, other: Value) -> Value:
    since, is_same = set_loops.effect_count(), comparisons.is_same_word(one, other)
    found = _agreed(call_special(one, "__eq__", other), call_special(other, "__eq__", one))
    found = is_same if found is NotImplemented else found
    _require(_agreed(call_special(one, "__ne__", other), call_special(other, "__ne__", one)) is not found)
    # A container takes an object to equal itself, and a set or a dict compares hashes first.
    _require(found or not is_same)
    if found and not is_same and comparisons.may_be_key(one) and comparisons.may_be_key(other):
        _require(hashed(one) == hashed(other))
    _require(set_loops.effect_count() == since)
    return found


def hashed(value: Value) -> Value:
    """A value with the same hash."""
    found = call_special(value, "__hash__")
    if found is NotImplemented:
        return value
    if type(found) is int:
        return found
    guard(type(found) is tuple and found[0] is NotImplemented)  # as `hash` marks its argument
    comparisons.guard_hashable(found)
    return found[1]


def _by(operation: Value, one: Value, other: Value) -> Value:
    if operation & at.GREATER:
        return (
            call_special(one, "__ge__", other)
            if operation & at.AT_MOST
            else call_special(one, "__gt__", other)
        )
    return (
        call_special(one, "__le__", other) if operation & at.AT_MOST else call_special(one, "__lt__", other)
    )


def ordered(one: Value, operation: Value, other: Value) -> Value:
    since, found = set_loops.effect_count(), _by(operation, one, other)
    if found is NotImplemented or type(one) is not type(other):
        # The built-in comparisons are not tried, so the other's reflection must not be one of them.
        guard(
            found is not NotImplemented
            or not (isinstance(one, int | float | str | tuple) and isinstance(other, int | str | tuple))
        )
        found = _agreed(found, _by(operation ^ at.GREATER, other, one))
    guard(found is True or found is False)
    _require(set_loops.effect_count() == since)
    return found


def derived(found: Value, root: Value, operation: Value, one: Value, other: Value) -> Value:
    """As `total_ordering` defines `operation`, where the ordering `root` gave `found`."""
    if found is NotImplemented:
        return found
    if (root ^ operation) & at.GREATER:
        found = not found
        if (root ^ operation) & at.AT_MOST:
            return found
    return (found or one == other) if operation & at.AT_MOST else (found and one != other)


def _length_if_any(value: Value) -> Value:
    """Python may ask for a length or a truth value more often than compiled code does, or less."""
    since, found = set_loops.effect_count(), call_special(value, "__len__")
    guard(found is NotImplemented or (type(found) is int and found >= 0))
    _require(set_loops.effect_count() == since)
    return found


def length(value: Value) -> Value:
    found = _length_if_any(value)
    guard(found is not NotImplemented)
    return found


def truth(value: Value) -> Value:
    since, found = set_loops.effect_count(), call_special(value, "__bool__")
    _require(set_loops.effect_count() == since)
    if found is NotImplemented:
        return length(value) > 0
    guard(found is True or found is False)
    return found


def iterator(value: Value) -> Value:
    _length_if_any(value)  # as `list` does
    found = call_special(value, "__iter__")
    guard(iteration.is_generator(found))
    return found


def contains(container: Value, value: Value) -> Value:
    found = call_special(container, "__contains__", value)
    return any(each == value for each in container) if found is NotImplemented else bool(found)


def item(container: Value, key: Value) -> Value:
    found = call_special(container, "__getitem__", key)
    guard(found is not NotImplemented)
    return found


def set_item(container: Value, key: Value, value: Value) -> None:
    guard(call_special(container, "__setitem__", key, value) is not NotImplemented)


def result_of(factory: Value) -> Value:
    return factory()
