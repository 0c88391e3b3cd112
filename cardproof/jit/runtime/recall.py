"""Remembers the results of user functions whose arguments are older than the current call, and so read-only.

A function is often asked again about a part of a value that the calls between did not replace. An entry is
keyed by the arguments' addresses, so it lasts only until memory is next freed, which begins a new EPOCH.
"""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE, SIMPLE
from cardproof.jit.runtime.instructions import addresses, inline, load, load8, read, shift_down, store, write
from cardproof.jit.runtime.memo import RESULT, fill_entry, hash_of, is_entry_for
from cardproof.jit.runtime.memory import as_fields, copied_as, is_mutable, item, items, kind_of, size
from cardproof.jit.words import Address, Tagged

# A function's credit rises with each hit and falls with each call. At 0 it is no longer worth remembering.
FIRST_CREDIT, _HIT = 2000, 6
_BITS = 5
WORDS = 1 + (8 << _BITS)  # for each function: its credit, and then a direct-mapped cache


@inline
def begin_epoch() -> None:
    write(at.EPOCH, read(at.EPOCH) + 1)


@inline
def _is_old(value: Tagged) -> bool:
    """Generators, closures and random number generators are never read-only."""
    if value & SIMPLE or not value:
        return True
    is_earlier = value.bits < read(at.FLOOR) or value.bits > read(at.LIMIT)
    return is_earlier and kind_of(value) not in (at.GENERATOR, at.FUNCTION, at.RANDOM)


@inline
def _entry(credit: Address[int], one: Tagged, two: Tagged, three: Tagged) -> Address[int]:
    return credit + 8 + 64 * shift_down(hash_of(0, one, two, three), 64 - _BITS)


@inline
def credit_left(credit: Address[int]) -> int:
    return read(credit)


@inline
def may_recall(credit: Address[int], one: Tagged, two: Tagged, three: Tagged) -> bool:
    return read(credit) > 0 and _is_old(one) and _is_old(two) and _is_old(three)


def if_only_values(listed: Tagged) -> Tagged:
    """NULL if an item could have been changed after it was yielded."""
    return listed if _holds_only_values(listed) else at.NULL


@inline
def recalled(credit: Address[int], one: Tagged, two: Tagged, three: Tagged) -> Tagged:
    """The result, or NULL."""
    write(credit, read(credit) - 1)
    key, entry = read(at.EPOCH), _entry(credit, one, two, three)
    if not is_entry_for(entry, key, one, two, three):
        return at.NULL
    write(credit, read(credit) + _HIT)
    found = load(entry + RESULT)
    return copied_as(at.LIST, found) if kind_of(found) == at.LIST else found


@inline
def remember(credit: Address[int], one: Tagged, two: Tagged, three: Tagged, found: Tagged) -> None:
    if not (_is_old(one) and _is_old(two) and _is_old(three)):
        return
    is_list = kind_of(found) == at.LIST
    is_own_list = is_list and not _is_old(found) and _holds_only_values(found)
    if not (is_own_list or (not is_list and _is_value(found))):
        return
    key, entry = read(at.EPOCH), _entry(credit, one, two, three)
    store(entry + RESULT, copied_as(at.LIST, found) if is_list else found)
    fill_entry(entry, key, one, two, three)


@inline
def _is_value(value: Tagged) -> bool:
    """Whether a second call could return this very object."""
    return _is_old(value) or _is_new_value(value)


def _is_new_value(value: Tagged) -> bool:
    kind = kind_of(value)
    if kind in (at.TUPLE, at.FROZENSET, at.RANGE) or (kind == at.RECORD and not is_mutable(value)):
        return _holds_only_values(as_fields(value))
    return kind == at.FLOAT


@inline
def _is_tuple_of_atoms(value: Tagged) -> bool:
    if value & 7 != SEQUENCE or load8(value - SEQUENCE) != at.TUPLE:
        return False
    objects = 0
    for index in range(size(value)):
        objects |= item(value, index) & SIMPLE == 0
    return objects == 0


def _holds_only_values(seq: Tagged) -> bool:
    if load(seq - SEQUENCE) & at.FROZEN:  # a cached function's result, which must stay read-only
        return False
    for address in addresses(items(seq), items(seq) + 8 * size(seq), 8):
        each = load(address)
        if not (each & SIMPLE or _is_tuple_of_atoms(each) or _is_value(each)):
            return False
    return True
