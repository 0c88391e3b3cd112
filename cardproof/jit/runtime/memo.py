"""Pure operations that Python carries out, once for each list of operands."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE, SIMPLE
from cardproof.jit.runtime.instructions import (
    CATCHES,
    inline,
    likely,
    load,
    raising,
    read,
    shift_down,
    store,
    write,
)
from cardproof.jit.runtime.keys import ask_host_once
from cardproof.jit.runtime.memory import copied_as, header, kind_of, new_fields
from cardproof.jit.words import Address, Field, Tagged

# An entry of a direct-mapped cache has an operation and three operands, and then four words for the result.
_ONE, _TWO, _THREE, RESULT = map(Field[Tagged], (8, 16, 24, 32))
_MIX = 0x9E3779B97F4A7C15 - (1 << 64)


@inline
def hash_of(operation: int, one: Tagged, two: Tagged, three: Tagged) -> int:
    return (operation + (one.bits << 8) + two.bits * 0x1F3D5B79 + three.bits * 0x2545F4914F6CDD1D) * _MIX


@inline
def recent_entry(operation: int, one: Tagged, two: Tagged, three: Tagged) -> Address[int]:
    return at.RECENT + 64 * shift_down(hash_of(operation, one, two, three), 64 - at.RECENT_BITS)


@inline
def is_entry_for(entry: Address[int], operation: int, one: Tagged, two: Tagged, three: Tagged) -> bool:
    differs = (load(entry) ^ operation) | (load(entry + _ONE).bits ^ one.bits)
    return differs | (load(entry + _TWO).bits ^ two.bits) | (load(entry + _THREE).bits ^ three.bits) == 0


@inline
def _is_constant(value: Tagged) -> bool:
    """Whether the word will always stand for the same value."""
    return value & SIMPLE != 0 or value.bits < read(at.PERMANENT_END)


def claim_entry(entry: Address[int], operation: int, one: Tagged, two: Tagged, three: Tagged) -> bool:
    if not (_is_constant(one) and _is_constant(two) and _is_constant(three)):
        return False
    fill_entry(entry, operation, one, two, three)
    return True


@inline
def fill_entry(entry: Address[int], operation: int, one: Tagged, two: Tagged, three: Tagged) -> None:
    store(entry, operation)
    store(entry + _ONE, one)
    store(entry + _TWO, two)
    store(entry + _THREE, three)


@raising
@inline
def ask_about(operation: int, one: Tagged, two: Tagged, three: Tagged) -> Tagged:
    """Like `ask_about_all`, for up to three operands. The missing ones are NULL."""
    entry = recent_entry(operation, one, two, three)
    if likely(is_entry_for(entry, operation, one, two, three)):
        return load(entry + RESULT)
    return _ask_anew(operation, one, two, three)


@raising
def _ask_anew(operation: int, one: Tagged, two: Tagged, three: Tagged) -> Tagged:
    operands = new_fields(at.TUPLE, 3 if three else 2 if two else 1)
    store(operands + at.FIELDS, one)
    store(operands + at.FIELDS + 8, two)  # writing past the newest object is harmless
    store(operands + at.FIELDS + 16, three)
    found, entry = ask_about_all(operation, operands + SEQUENCE), recent_entry(operation, one, two, three)
    if _is_constant(found) and claim_entry(entry, operation, one, two, three):
        store(entry + RESULT, found)
    return found


@raising
def ask_about_all(operation: int, operands: Tagged) -> Tagged:
    """A list result is copied, so that the caller can change it."""
    found = ask_host_once(operation, operands)
    if CATCHES and not found & 1 and header(found) & at.RAISABLE:
        write(at.RAISED, found)
    return copied_as(at.LIST, found) if kind_of(found) == at.LIST else found
