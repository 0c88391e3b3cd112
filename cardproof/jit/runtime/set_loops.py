"""The run-time checks that a loop over a set gives the same result in any order."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import (
    are_interchangeable,
    guard_interchangeable,
    guard_order,
    value_at,
)
from cardproof.jit.runtime.dicts import guard_same_key, new_dict, set_value, value_or
from cardproof.jit.runtime.instructions import inline, read, tagged, write
from cardproof.jit.runtime.memory import depend_on_order, item, kind_of, set_flags, size
from cardproof.jit.runtime.ordering import compare, own_orderings
from cardproof.jit.runtime.sequences import as_int
from cardproof.jit.words import Tagged

# The state of a running minimum or maximum: its first value still stands, one item is best, or several are.
INITIAL, _UNIQUE, TIED = at.NULL, at.ZERO, at.ONE
ALONE = 4


@inline
def effects() -> int:
    return read(at.EFFECTS)


@inline
def effect_count() -> Tagged:
    return tagged(effects())


def guard_no_effects(since: int) -> None:
    if effects() != since:
        depend_on_order()


@inline
def guard_order_if_lazy(source: Tagged) -> None:
    """Called after a container is filled from `source`, which as a generator may have read the container."""
    if source & 7 == SEQUENCE and kind_of(source) == at.GENERATOR:
        guard_order(source)


def mark_unordered(gathered: Tagged) -> None:
    """Marks what a loop accumulated in an unknown order. Sums of integers and sets are unaffected."""
    if kind_of(gathered) in (at.LIST, at.DICT):
        set_flags(gathered, at.UNORDERED)
    elif kind_of(gathered) not in (at.INT, at.MIXED, at.SET, at.FROZENSET):
        depend_on_order()


def mark_counts_unordered(counts: Tagged) -> None:
    """Like `mark_unordered`, for a container whose entries the loop added to."""
    for index in range(size(counts)):
        if not (value_at(counts, index) if kind_of(counts) == at.DICT else item(counts, index)) & 1:
            depend_on_order()
    if kind_of(counts) == at.DICT:
        set_flags(counts, at.UNORDERED)


@inline
def restore_effects(since: int) -> None:
    write(at.EFFECTS, since)


def guard_commutative(folded: Tagged) -> None:
    """For the result of `|=`, `&=`, `^=` or `*=`."""
    if kind_of(folded) not in (at.INT, at.MIXED, at.SET, at.FROZENSET):
        depend_on_order()


def mark_keys_unordered(container: Tagged) -> None:
    if kind_of(container) == at.DICT:
        set_flags(container, at.UNORDERED)


def guard_first_key(container: Tagged, key: Tagged) -> None:
    if kind_of(container) == at.DICT:
        guard_same_key(container, key)


def noted_entry(entries: Tagged, container: Tagged, key: Tagged, value: Tagged) -> Tagged:
    """`entries` are those that the loop has stored in the container so far, or NULL. None may be replaced."""
    if kind_of(container) != at.DICT and as_int(key) < 0:
        depend_on_order()
    entries = entries if entries else new_dict()
    guard_interchangeable(value_or(entries, key, value), value)
    set_value(entries, key, value)
    return entries


def noted_result(earlier: Tagged, result: Tagged) -> Tagged:
    """Each item that would end the loop must end it alike."""
    if earlier:
        guard_interchangeable(earlier, result)
    return result


def noted_first(state: Tagged) -> Tagged:
    """An item has become the best because there was none."""
    if state != INITIAL:
        depend_on_order()
    return _UNIQUE


def guard_not_none(item: Tagged) -> None:
    """As the best so far, it would be taken for no item at all."""
    if item == at.NONE:
        depend_on_order()


def noted_rival(state: Tagged, rival: Tagged, best: Tagged, how: int) -> Tagged:
    """`how` is the ordering by which a rival wins, plus ALONE if nothing else is kept with the best value."""
    before = own_orderings()
    order = compare(best, rival) if how & at.GREATER else compare(rival, best)
    if own_orderings() != before:  # it may not be transitive
        depend_on_order()
    if order:
        return _UNIQUE if order < 0 else state
    if how & ALONE and are_interchangeable(rival, best):
        return _UNIQUE if how & at.AT_MOST and state == INITIAL else state
    return TIED if state != INITIAL else _UNIQUE if how & at.AT_MOST else INITIAL


def guard_no_tie(state: Tagged) -> None:
    if state == TIED:
        depend_on_order()
