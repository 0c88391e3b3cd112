"""What cardproof does with a game's values: reading seats, and finding and redealing cards."""

from cardproof.native import layout as at
from cardproof.native.layout import ROW
from cardproof.native.runtime.comparing import is_set, need_order, plain
from cardproof.native.runtime.copying import shallow_copy
from cardproof.native.runtime.dicts import add_member, new_set, set_value
from cardproof.native.runtime.instructions import (
    inline,
    is_below,
    likely,
    load,
    read,
    store,
    write,
)
from cardproof.native.runtime.memory import (
    as_fields,
    class_of,
    give_up,
    insist,
    item,
    items,
    kind_of,
    size,
    tagged,
)
from cardproof.native.runtime.rows import (
    append,
    as_list,
    as_row,
    extend,
    index_of,
    new_list,
    pop_at,
    sealed,
)
from cardproof.native.runtime.sorting import sort_by
from cardproof.native.setbacks import Reason


@inline
def lawful(condition: int) -> None:
    if condition != at.TRUE:
        give_up(Reason.LAW)


@inline
def as_seat(value: int) -> int:
    """It may be a member of an IntEnum, but no bool."""
    seat = value if likely(value & 1) else plain(value) if class_of(value) != at.BOOL_CLASS else 0
    if not (seat & 1 and is_below(seat, the_players())):
        give_up(Reason.LAW)
    return seat


def as_seats(found: int) -> int:
    """Each once, the lowest first."""
    seats = new_set()
    if found & 7 != ROW:
        add_member(seats, as_seat(found))
    else:
        found = as_row(found)
        for index in range(size(found)):
            add_member(seats, as_seat(item(found, index)))
    seats = as_list(seats)
    return sealed(sort_by(seats, seats, at.FALSE) if size(seats) > 1 else seats)


def drained(found: int) -> int:
    return as_row(found) if kind_of(found) == at.GENERATOR else found


def place_among(moves: int, chosen: int) -> int:
    for index in range(size(moves)):
        if item(moves, index) == chosen:
            return tagged(index)
    return index_of(moves, chosen)


def with_entry(held: int, entry: int, value: int) -> int:
    found = shallow_copy(held)
    if kind_of(found) == at.DICT:
        insist(not class_of(found))
        set_value(found, entry, value)
    else:
        store(items(found) + 8 * (entry >> 1), value)
    return found


def gather_cards(value: int, cards: int) -> int:
    """Adds those of `cards_within` to the list."""
    if value & 7 == at.CARD_TAG:
        append(cards, value)
    elif is_set(value):
        found = _gather_each(value, new_list())
        extend(cards, sort_by(found, found, at.FALSE))
    elif value & 7 == ROW or kind_of(value) == at.RECORD:
        insist(kind_of(value) <= at.RANGE or kind_of(value) == at.RECORD)
        need_order(as_fields(value))
        _gather_each(value, cards)
    return cards


def _gather_each(value: int, cards: int) -> int:
    row = as_fields(value)
    for index in range(size(row)):
        held = load(load(row - ROW + at.VALUES) + 8 * index) if kind_of(value) == at.DICT else 0
        is_count = class_of(value) == at.COUNTER_CLASS
        insist(not is_count or held & 1)
        for _ in range(held >> 1 if is_count else 1):
            gather_cards(item(row, index), cards)
        if held:
            gather_cards(held, cards)
    return cards


def weight_of(value: int) -> int:
    """A sum over the cards within, which differs, but for one chance in 2**62, if the cards do."""
    if _is_plain_row(value):
        total = 1
        for index in range(size(value)):
            each = item(value, index)
            if not _is_plain_row(each):
                total += _weight_of_item(each)
                continue
            for inner in range(size(each)):  # such as a hand, which is not worth a call
                total += _weight_of_item(item(each, inner))
        return total
    if value & at.SIMPLE:
        return _weight_of_card(value) + 1 if value & 7 == at.CARD_TAG else 1
    return weight_of(gather_cards(value, new_list()))


@inline
def _is_plain_row(value: int) -> bool:
    return value & 7 == ROW and kind_of(value) <= at.FROZENSET


@inline
def _weight_of_item(value: int) -> int:
    return _weight_of_card(value) if likely(value & 7 == at.CARD_TAG) else weight_of(value) - 1


@inline
def _weight_of_card(card: int) -> int:
    return load(card - at.CARD_TAG + at.WEIGHT)


@inline
def added_weights(one: int, other: int) -> int:
    return one + other - 1


def refilled(value: int, cards: int) -> int:
    """As in `own/values.py`, taking from the end of the list."""
    if value & 7 == at.CARD_TAG:
        return pop_at(cards, -1)
    if not size(gather_cards(value, new_list())):
        return value
    found = shallow_copy(value)
    row = as_fields(found)
    if kind_of(value) == at.DICT:
        first = load(row - ROW + at.VALUES)
        insist(weight_of(as_list(value)) == 1 and not class_of(value))
    else:
        first = items(row)
    for address in range(first, first + 8 * size(row), 8):
        insist(not is_set(value) or load(address) & 7 == at.CARD_TAG)
        store(address, refilled(load(address), cards))
    return found


@inline
def the_rules() -> int:
    return read(at.RULES)


@inline
def the_deck() -> int:
    return read(at.DECK)


@inline
def the_players() -> int:
    return read(at.PLAYERS) | 1


def deck_weight() -> int:
    if not read(at.DECK_SUM):
        write(at.DECK_SUM, weight_of(the_deck()))
    return read(at.DECK_SUM)


@inline
def note(value: int) -> None:
    write(at.NOTE, value)
