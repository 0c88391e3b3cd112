"""What cardproof does with a game's values: putting moves in order, and finding cards."""

from cardproof.compiler import layout as at
from cardproof.compiler.layout import ROW
from cardproof.compiler.runtime.comparing import compare_texts, is_set, need_order, plain
from cardproof.compiler.runtime.copying import shallow_copy
from cardproof.compiler.runtime.dicts import add_member, new_set, set_value
from cardproof.compiler.runtime.instructions import (
    eight_below,
    inline,
    is_below,
    likely,
    load,
    ones,
    read,
    store,
    write,
)
from cardproof.compiler.runtime.keys import remembered
from cardproof.compiler.runtime.memory import (
    allocate,
    as_fields,
    class_of,
    give_up,
    insist,
    item,
    items,
    kind_of,
    new_fields,
    resize,
    size,
    tagged,
)
from cardproof.compiler.runtime.rows import (
    append,
    as_list,
    as_row,
    copied_as,
    extend,
    index_of,
    is_sequence,
    new_list,
    pop_at,
    sealed,
)
from cardproof.compiler.runtime.sorting import BY_TEXT, sort_by, sort_pairs
from cardproof.compiler.setbacks import Reason

_FEW_MOVES = 16


@inline
def lawful(condition: int) -> None:
    if condition != at.TRUE:
        give_up(Reason.LAW)


@inline
def _text_of(move: int) -> int:
    is_small = move & 1 and is_below(move, 2 * at.SMALL_MOVES)
    known = at.MOVE_TEXTS + 4 * (move - 1) if is_small else (move & -8) + at.MOVE_TEXT
    if move & 3 != 2 and not is_small:
        return remembered(at.SPELL, move)
    if likely(load(known)):
        return load(known)
    store(known, remembered(at.SPELL, move))
    return load(known)


@inline
def note_listing(state: int, listed: int) -> None:
    """`winners` often calls `moves`, which the walk would call next. An old state cannot have changed."""
    if state < read(at.FLOOR) and is_sequence(listed):
        write(at.LISTED_FOR, state)
        write(at.LISTED, copied_as(at.TUPLE, listed))


@inline
def listing_for(state: int) -> int:
    return read(at.LISTED) if read(at.LISTED_FOR) == state else at.NONE


def words_of(move: int) -> int:
    return tagged(_text_of(move))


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


def in_text_order(listed: int) -> int:
    """Each move once, in the order of `Position.moves`."""
    insist(listed & 7 == ROW)
    moves = as_row(listed)
    length = size(moves)
    found = new_fields(at.TUPLE, length)
    if length <= _FEW_MOVES:
        last, is_in_order = 0, True
        for index in range(length):
            head = load(_text_of(item(moves, index)))
            store(at.HEADS + 8 * index, head)
            store(found + at.FIELDS + 8 * index, item(moves, index))
            last, is_in_order = head, is_in_order & is_below(last, head) != 0
        if is_in_order:
            return found + ROW
        present, taken = (1 << length) - 1, 0
        for index in range(length):
            head = load(at.HEADS + 8 * index)
            place = ones((eight_below(at.HEADS, head) | eight_below(at.HEADS + 64, head) << 8) & present)
            store(found + at.FIELDS + 8 * place, item(moves, index))
            taken |= 1 << place
        if taken == present:  # their first eight letters tell them apart
            return found + ROW
    pairs = allocate(16 * length)
    end = pairs + 16 * length
    for index in range(length):
        store(pairs + 16 * index, _text_of(item(moves, index)))
        store(pairs + 16 * index + 8, item(moves, index))
    sort_pairs(pairs, length, BY_TEXT, 1)
    kept = 0
    for pair in range(pairs, end, 16):
        if pair == pairs or load(pair) != load(pair - 16):
            if pair > pairs and compare_texts(load(pair), load(pair - 16)) == 0:
                give_up(Reason.LAW)  # two moves are written alike
            store(found + at.FIELDS + 8 * kept, load(pair + 8))
            kept += 1
    resize(found + ROW, kept)
    return found + ROW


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
