"""A stable merge sort."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import are_interchangeable, is_unordered
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    address_of,
    addresses,
    inline,
    is_below,
    load,
    store,
)
from cardproof.jit.runtime.memory import allocate, bail_out, header, item, items, size, use_fuel
from cardproof.jit.runtime.ordering import compare, compare_texts, own_orderings
from cardproof.jit.runtime.sequences import as_int
from cardproof.jit.words import Address, Field, Tagged

BY_NUMBER, BY_VALUE, BY_TEXT = range(3)
_SHORT_RUN = 16
_PACKED_ITEMS, _PACKED_BITS = 4, 15
ITEM = Field[Tagged](8)  # in a pair, after the sort key, whose type depends on `key_type`


@inline
def order_of(one: int, other: int, key_type: int) -> int:
    if key_type == BY_NUMBER:
        return (one > other) - (one < other)
    if key_type == BY_TEXT:
        return compare_texts(Address[int](one), Address[int](other))
    return compare(Tagged(one), Tagged(other))


def sort_pairs(pairs: Address[int], length: int, key_type: int, sign: int) -> None:
    """Sorts an array of pairs, each a key followed by a value."""
    end = pairs + 16 * length
    if length <= _SHORT_RUN:
        for address in addresses(pairs + 16, end, 16):
            key, value, pos = load(address), load(address + 8), address
            while pos > pairs and sign * order_of(key, load(pos - 16), key_type) < 0:
                _copy_pair(pos, pos - 16)
                pos -= 16
            store(pos, key)
            store(pos + 8, value)
        return
    half = length >> 1
    left, right = allocate(16 * half), pairs + 16 * half
    sort_pairs(pairs, half, key_type, sign)
    sort_pairs(right, length - half, key_type, sign)
    if sign * order_of(load(right), load(right - 16), key_type) >= 0:
        return
    for offset in range(0, 16 * half, 16):
        _copy_pair(left + offset, pairs + offset)
    left_end = left + 16 * half
    while left < left_end:
        takes_right = right < end and sign * order_of(load(right), load(left), key_type) < 0
        _copy_pair(pairs, right if takes_right else left)
        pairs, left, right = pairs + 16, left + 16 - 16 * takes_right, right + 16 * takes_right


@inline
def _copy_pair(target: Address[int], source: Address[int]) -> None:
    store(target, load(source))
    store(target + 8, load(source + 8))


@inline
def _number(key: Tagged) -> int:
    """The sort key of an integer or an interned value."""
    return key.bits if key & 1 else load(address_of(key) + at.SORT_KEY)


@inline
def _tag_bit(key: Tagged) -> int:
    return 1 << (1 if key & 1 else key & 7)


@inline
def _packed(key: Tagged, model: Tagged) -> int:
    """A number that sorts like a short tuple, or -1 unless its items are small and of the model's types."""
    if header(key) != header(model):
        return -1
    found = 0
    for index in range(size(key)):
        each, like = item(key, index), item(model, index)
        if not (each & like & 1 or (each & 7 == at.INTERNED_TAG and like & 7 == at.INTERNED_TAG)):
            return -1
        number = _number(each) + (1 << (_PACKED_BITS - 1))
        if not is_below(number, 1 << _PACKED_BITS):
            return -1
        found = found << _PACKED_BITS | number
    return found


@inline
def _as_numbers(pairs: Address[int], keys: Tagged) -> bool:
    """Stores a number for each key, if there are numbers that sort alike."""
    model, tags, failed = item(keys, 0), 0, 0
    for index in range(size(keys)):
        tags |= _tag_bit(item(keys, index))
    if tags in (1 << 1, 1 << at.INTERNED_TAG):
        for index in range(size(keys)):
            store(pairs + 16 * index, _number(item(keys, index)))
        return True
    if tags != 1 << SEQUENCE or header(model) & (0xFFFF | at.OWN_ORDER) or size(model) > _PACKED_ITEMS:
        return False
    for index in range(size(keys)):
        store(pairs + 16 * index, _packed(item(keys, index), model))
        failed |= load(pairs + 16 * index)
    return failed >= 0


def sort_by(values: Tagged, keys: Tagged, reverse: Tagged) -> Tagged:
    """Sorts a list in place. A list that came from a set has a known order again, unless two items tie."""
    length, sign, key_type = size(values), -1 if as_int(reverse) else 1, BY_NUMBER
    if length < 2:
        store(values - SEQUENCE, header(values) & ~at.UNORDERED)
        return values
    pairs = allocate(16 * length)
    if not _as_numbers(pairs, keys):
        key_type = BY_VALUE
        for index in range(length):
            store(pairs + 16 * index, item(keys, index).bits)
    for index in range(length):
        store(pairs + 16 * index + ITEM, item(values, index))
    if key_type == BY_NUMBER and length <= _SHORT_RUN and not is_unordered(values):
        _place_by_counting(pairs, length, sign, items(values))
        return values
    before = own_orderings()
    sort_pairs(pairs, length, key_type, sign)
    if SPECIAL_METHODS and own_orderings() != before:
        _guard_consistent(pairs, length, sign)
    has_tie = False
    for index in range(length):
        pair = pairs + 16 * index
        store(items(values) + 8 * index, load(pair + ITEM))
        if index and is_unordered(values) and order_of(load(pair - 16), load(pair), key_type) == 0:
            has_tie |= not are_interchangeable(load(pair - 16 + ITEM), load(pair + ITEM))
    if not has_tie:
        store(values - SEQUENCE, header(values) & ~at.UNORDERED)
    return values


def _place_by_counting(pairs: Address[int], length: int, sign: int, target: Address[Tagged]) -> None:
    """Rank sort: more comparisons than insertion sort, but no branch mispredictions."""
    for index in range(length):
        key, pos = load(pairs + 16 * index), 0
        for other in range(length):
            rival = load(pairs + 16 * other)
            pos += (rival < key if sign > 0 else rival > key) | ((rival == key) & (other < index))
        store(target + 8 * pos, load(pairs + 16 * index + ITEM))


def _guard_consistent(pairs: Address[int], length: int, sign: int) -> None:
    """Unless a class's own `<` is a strict weak order, the result depends on the sorting algorithm."""
    use_fuel(length * length)
    for low in addresses(pairs, pairs + 16 * length, 16):
        expected = 0
        for high in addresses(low + 16, pairs + 16 * length, 16):
            expected = expected if expected else sign * order_of(load(high), load(high - 16), BY_VALUE)
            up, down = (
                sign * order_of(load(high), load(low), BY_VALUE),
                sign * order_of(load(low), load(high), BY_VALUE),
            )
            if not (up > 0 > down if expected else up | down == 0):
                bail_out(Reason.INCONSISTENT)
