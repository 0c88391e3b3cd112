"""A stable merge sort."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import are_interchangeable, flags_of, is_unordered, unwrap
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    address_of,
    addresses,
    eight_below,
    inline,
    is_below,
    likely,
    load,
    ones,
    shift_down,
    store,
)
from cardproof.jit.runtime.memory import (
    allocate,
    bail_out,
    copy_blocks,
    header,
    item,
    items,
    kind_of,
    size,
    use_fuel,
)
from cardproof.jit.runtime.ordering import compare, compare_texts, own_orderings
from cardproof.jit.runtime.sequences import as_int
from cardproof.jit.words import Address, Field, Tagged

BY_NUMBER, BY_VALUE, BY_TEXT = range(3)
_SHORT_RUN, _SHORT_TAIL = 16, 2
_PACKED_ITEMS, _PACKED_BITS = 4, 14
_NO_NUMBER = 1 << 60  # too large for any use
ITEM = Field[Tagged](8)  # in a pair, after the sort key, whose type depends on `key_type`


@inline
def order_of(one: int, other: int, key_type: int) -> int:
    if key_type == BY_NUMBER:
        return (one > other) - (one < other)
    if key_type == BY_TEXT:
        return compare_texts(Address[int](one), Address[int](other))
    return compare(Tagged(one), Tagged(other))


def sort_pairs(pairs: Address[int], length: int, key_type: int, sign: int) -> None:
    """Sorts an array of pairs, each a key followed by a value. It is quick if most are already in order."""
    end, unsorted = pairs + 16 * length, pairs + 16
    while unsorted < end and sign * order_of(load(unsorted), load(unsorted - 16), key_type) >= 0:
        unsorted += 16
    if end - unsorted <= 16 * _SHORT_TAIL or length <= _SHORT_RUN:
        for address in addresses(unsorted, end, 16):
            key, value, pos = load(address), load(address + 8), address
            while pos > pairs and sign * order_of(key, load(pos - 16), key_type) < 0:
                _copy_pair(pos, pos - 16)
                pos -= 16
            store(pos, key)
            store(pos + 8, value)
        return
    half = (unsorted - pairs) >> 4
    if half < length >> 1:
        half = length >> 1
        sort_pairs(pairs, half, key_type, sign)
    sort_pairs(pairs + 16 * half, length - half, key_type, sign)
    # The merge goes backwards, so that the start of the first run stays in place.
    rest, left = allocate(16 * (length - half)), pairs + 16 * (half - 1)
    copy_blocks(rest, pairs + 16 * half, 2 * (length - half))
    right = rest + 16 * (length - half - 1)
    while right >= rest:
        takes_left = left >= pairs and sign * order_of(load(right), load(left), key_type) < 0
        _copy_pair(end - 16, left if takes_left else right)
        end, left, right = end - 16, left - 16 * takes_left, right - 16 + 16 * takes_left


@inline
def _copy_pair(target: Address[int], source: Address[int]) -> None:
    store(target, load(source))
    store(target + 8, load(source + 8))


@inline
def _number(key: Tagged, model: Tagged) -> int:
    """A number that sorts like the key among values of the model's type, or _NO_NUMBER."""
    if likely(key & model & 1):
        return key.bits
    if key & 7 == at.INTERNED_TAG and model & 7 == at.INTERNED_TAG:
        return load(address_of(key) + at.SORT_KEY)
    return _other_number(key, model)


def _other_number(key: Tagged, model: Tagged) -> int:
    """For a bool, an enum member or a letter."""
    if (flags_of(key) | flags_of(model)) & at.OWN_ORDER:
        return _NO_NUMBER
    key, model = unwrap(key), unwrap(model)
    if key & model & 1:
        return key.bits
    if kind_of(key) != at.STRING or kind_of(model) != at.STRING:
        return _NO_NUMBER
    text = load(load(address_of(key) + at.TEXT))
    return _NO_NUMBER if text << 8 else shift_down(text, 56)


@inline
def _packed(key: Tagged, model: Tagged) -> int:
    """A number that sorts like a short tuple, or -1 unless its items are small and of the model's types."""
    if key & 7 != SEQUENCE or header(key) != header(model):
        return -1
    found, bits = 0, 0
    for offset in range(0, 8 * size(key), 8):
        number = _number(load(items(key) + offset), load(items(model) + offset)) + (1 << (_PACKED_BITS - 1))
        found, bits = found << _PACKED_BITS | number, bits | number
    return found if is_below(bits, 1 << _PACKED_BITS) else -1


@inline
def _as_numbers(target: Address[int], step: int, keys: Tagged) -> bool:
    """Stores a number below 2 ** 58 for each key, if there are such numbers that sort alike."""
    first, model, bits = items(keys), item(keys, 0), 0
    if model & 7 == SEQUENCE:
        if header(model) & (0xFFFF | at.OWN_ORDER) or size(model) > _PACKED_ITEMS:
            return False
        for index in range(size(keys)):
            number = _packed(load(first + 8 * index), model)
            store(target + step * index, number)
            bits |= number
        return bits >= 0
    for index in range(size(keys)):
        number = _number(load(first + 8 * index), model) + (1 << 57)
        store(target + step * index, number)
        bits |= number
    return is_below(bits, 1 << 58) != 0


def sort_by(values: Tagged, keys: Tagged, reverse: Tagged) -> Tagged:
    """Sorts a list in place. A list that came from a set has a known order again, unless two items tie."""
    length, sign, key_type = size(values), -1 if as_int(reverse) else 1, BY_NUMBER
    if length < 2:
        store(values - SEQUENCE, header(values) & ~at.UNORDERED)
        return values
    pairs = allocate(16 * length)
    if length <= _SHORT_RUN and not is_unordered(values) and _as_numbers(pairs, 8, keys):
        _place_by_counting(pairs, length, sign, items(values))
        return values
    if not _as_numbers(pairs, 16, keys):
        key_type = BY_VALUE
        for index in range(length):
            store(pairs + 16 * index, item(keys, index).bits)
    for index in range(length):
        store(pairs + 16 * index + ITEM, item(values, index))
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


@inline
def _place_by_counting(keys: Address[int], length: int, sign: int, target: Address[Tagged]) -> None:
    """Rank sort, which has no branch mispredictions. There is room for the items after the `keys`."""
    unsorted = Address[Tagged](keys + 8 * length)
    for index in range(length):
        store(keys + 8 * index, (load(keys + 8 * index) ^ (sign >> 1)) << 4 | index)
        store(unsorted + 8 * index, load(target + 8 * index))
    for index in range(length):
        key = load(keys + 8 * index)
        store(target + 8 * _rank(key, keys, length), load(unsorted + 8 * index))


@inline
def _rank(key: int, keys: Address[int], length: int) -> int:
    if length > 5:
        return ones((eight_below(keys, key) | eight_below(keys + 64, key) << 8) & ((1 << length) - 1))
    # A vector load would stall on words that were just stored.
    lower = (
        is_below(load(keys), key) | is_below(load(keys + 8), key) << 1 | is_below(load(keys + 16), key) << 2
    )
    lower |= is_below(load(keys + 24), key) << 3 | is_below(load(keys + 32), key) << 4
    return ones(lower & ((1 << length) - 1))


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
