"""A stable merge sort."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import are_interchangeable, compare, compare_texts, is_unordered
from cardproof.jit.runtime.instructions import address_of, addresses, inline, load, store
from cardproof.jit.runtime.memory import allocate, header, item, items, size
from cardproof.jit.runtime.sequences import as_int
from cardproof.jit.words import Address, Field, Tagged

BY_NUMBER, BY_VALUE, BY_TEXT = range(3)
_SHORT_RUN = 16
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


def sort_by(values: Tagged, keys: Tagged, reverse: Tagged) -> Tagged:
    """Sorts a list in place. A list that came from a set has a known order again, unless two items tie."""
    length, tags, sign = size(values), 0, -1 if as_int(reverse) else 1
    for index in range(length):
        tags |= 1 << (1 if item(keys, index) & 1 else item(keys, index) & 7)
    key_type = BY_NUMBER if tags in (1 << 1, 1 << at.INTERNED_TAG) else BY_VALUE
    pairs = allocate(16 * length)
    for index in range(length):
        store(
            pairs + 16 * index,
            _number(item(keys, index)) if key_type == BY_NUMBER else item(keys, index).bits,
        )
        store(pairs + 16 * index + ITEM, item(values, index))
    if key_type == BY_NUMBER and length <= _SHORT_RUN and not is_unordered(values):
        _place_by_counting(pairs, length, sign, items(values))
        return values
    sort_pairs(pairs, length, key_type, sign)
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
