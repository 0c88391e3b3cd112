"""Operations on a game's values: validating seats, and finding and fingerprinting cards."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import guard_order, is_set, unwrap
from cardproof.jit.runtime.dicts import add_member, new_set
from cardproof.jit.runtime.instructions import (
    high_level,
    inline,
    is_below,
    likely,
    load,
    read,
    tagged,
    untagged,
    write,
)
from cardproof.jit.runtime.keys import ask_host_once
from cardproof.jit.runtime.memory import as_fields, bail_out, class_of, guard, item, kind_of, size
from cardproof.jit.runtime.mergesort import sort_by
from cardproof.jit.runtime.sequences import (
    append,
    as_list,
    as_sequence,
    extend,
    index_of,
    new_list,
    retag_as_tuple,
)
from cardproof.jit.words import Tagged
from cardproof.native import shared
from cardproof.native.runtime.move_order import order_deck
from cardproof.native.runtime.piles import card_fingerprint, is_pooled, pile_fingerprint


@high_level
@inline
def guard_result(condition: Tagged) -> None:
    if condition != at.TRUE:
        bail_out(Reason.BAD_RESULT)


@inline
def as_seat(value: Tagged) -> Tagged:
    """A seat may be an IntEnum member, but not a bool."""
    seat = value if likely(value & 1) else unwrap(value) if class_of(value) != at.BOOL_CLASS else at.NULL
    if not (seat & 1 and is_below(seat.bits, read(shared.PLAYERS).bits | 1)):
        bail_out(Reason.BAD_RESULT)
    return seat


def as_seats(found: Tagged) -> Tagged:
    """A sorted tuple without duplicates."""
    seats = new_set()
    if found & 7 != SEQUENCE:
        add_member(seats, as_seat(found))
    else:
        found = as_sequence(found)
        for index in range(size(found)):
            add_member(seats, as_seat(item(found, index)))
    seats = as_list(seats)
    return retag_as_tuple(sort_by(seats, seats, at.FALSE) if size(seats) > 1 else seats)


def drained(found: Tagged) -> Tagged:
    return as_sequence(found) if kind_of(found) == at.GENERATOR else found


def index_among(moves: Tagged, chosen: Tagged) -> Tagged:
    for index in range(size(moves)):
        if item(moves, index) == chosen:
            return tagged(index)
    return index_of(moves, chosen)


def gather_cards(value: Tagged, cards: Tagged) -> Tagged:
    """Appends the cards to the list, in the order of `cards_within`."""
    if value & 7 == at.INTERNED_TAG:
        append(cards, value)
    elif is_set(value):
        found = _gather_each(value, new_list())
        extend(cards, sort_by(found, found, at.FALSE))
    elif value & 7 == SEQUENCE or kind_of(value) == at.RECORD:
        guard(kind_of(value) <= at.RANGE or kind_of(value) == at.RECORD)
        guard_order(as_fields(value))
        _gather_each(value, cards)
    return cards


def _gather_each(value: Tagged, cards: Tagged) -> Tagged:
    seq = as_fields(value)
    for index in range(size(seq)):
        held = load(load(seq - SEQUENCE + at.VALUES) + 8 * index) if kind_of(value) == at.DICT else at.NULL
        is_count = class_of(value) == at.COUNTER_CLASS
        guard(not is_count or held & 1)
        for _ in range(untagged(held) if is_count else 1):
            gather_cards(item(seq, index), cards)
        if held:
            gather_cards(held, cards)
    return cards


def fingerprint(value: Tagged) -> Tagged:
    """A hash of the multiset of cards in the value. Two multisets collide with probability 2**-62."""
    if is_pooled(value):
        return Tagged(pile_fingerprint(value) + 1)
    if _is_plain_sequence(value):
        total = 1
        for index in range(size(value)):
            each = item(value, index)
            if is_pooled(each):
                total += pile_fingerprint(each)
                continue
            if not _is_plain_sequence(each):
                total += _item_fingerprint(each)
                continue
            for inner in range(size(each)):  # nested tuples are common, so avoid the call
                total += _item_fingerprint(item(each, inner))
        return Tagged(total)
    if value & at.SIMPLE:
        return Tagged(card_fingerprint(value) + 1) if value & 7 == at.INTERNED_TAG else at.ZERO
    return fingerprint(gather_cards(value, new_list()))


@inline
def _is_plain_sequence(value: Tagged) -> bool:
    return value & 7 == SEQUENCE and kind_of(value) <= at.FROZENSET


@inline
def _item_fingerprint(value: Tagged) -> int:
    return card_fingerprint(value) if likely(value & 7 == at.INTERNED_TAG) else fingerprint(value).bits - 1


@inline
def add_fingerprints(one: Tagged, other: Tagged) -> Tagged:
    return Tagged(one.bits + other.bits - 1)


@inline
def described(move: Tagged) -> Tagged:
    return ask_host_once(shared.DESCRIBE, move)


@inline
def the_rules() -> Tagged:
    return read(shared.RULES)


@inline
def the_deck() -> Tagged:
    return read(shared.DECK)


@high_level
@inline
def the_players() -> Tagged:
    return Tagged(read(shared.PLAYERS).bits | 1)


@inline
def prepare_deck() -> None:
    if not read(shared.DECK_FINGERPRINT):
        order_deck(the_deck())
        write(shared.DECK_FINGERPRINT, fingerprint(the_deck()))


@inline
def deck_fingerprint() -> Tagged:
    return read(shared.DECK_FINGERPRINT)


@inline
def note(value: Tagged) -> None:
    write(shared.NOTE, value)


@inline
def laws_left_out() -> Tagged:
    return read(shared.LAWS_LEFT_OUT)


@inline
def note_law(name: Tagged) -> None:
    write(shared.RUNNING_LAW, name)
