"""Computes the text of moves, and sorts moves by it."""

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.comparisons import equal, guard_order
from cardproof.jit.runtime.instructions import (
    address_of,
    addresses,
    eight_below,
    inline,
    is_below,
    likely,
    load,
    load32,
    ones,
    shift_down,
    store,
    store32,
    tagged,
    trailing_zeros,
)
from cardproof.jit.runtime.keys import ask_host_once, mixed_in
from cardproof.jit.runtime.memo import RESULT, claim_entry, is_entry_for, recent_entry
from cardproof.jit.runtime.memory import (
    allocate,
    as_fields,
    bail_out,
    class_of,
    copy_blocks,
    guard,
    header,
    item,
    items,
    kind_of,
    new_fields,
    resize,
    size,
)
from cardproof.jit.runtime.mergesort import BY_TEXT, ITEM, sort_pairs
from cardproof.jit.runtime.ordering import compare_texts
from cardproof.jit.runtime.sequences import as_sequence, is_indexable
from cardproof.jit.words import Address, Field, Tagged
from cardproof.native import shared

_VERY_FEW, _FEW_MOVES, _TEXT_CAPACITY = 3, 16, 64  # the last is in bytes
_NOTHING = int.from_bytes(b"nothing\0")  # the text of an empty move
_TEXT = Field[Address[int]](0)  # the sort key of a pair


@inline
def _text_from_host(move: Tagged) -> Address[int]:
    return Address[int](ask_host_once(shared.SPELL, move).bits)


@inline
def _text_of(move: Tagged) -> Address[int]:
    is_small = move & 1 and is_below(move.bits, 2 * shared.SMALL_MOVES)
    known = shared.MOVE_TEXTS + 4 * (move.bits - 1) if is_small else address_of(move) + shared.MOVE_TEXT
    if move & 3 != 2 and not is_small:
        return _text_of_object(move)
    if likely(load(known)):
        return load(known)
    store(known, _text_from_host(move))
    return load(known)


def _text_of_object(move: Tagged) -> Address[int]:
    """The text of a tuple or a record of up to three atoms is cached, if it has at most four words."""
    parts = as_fields(move)
    if move & 1 or kind_of(move) not in (at.TUPLE, at.RECORD):
        return _joined_text(move)
    guard_order(parts)  # the text of a plain object follows the order of its attributes
    if not 0 < size(parts) <= 3:
        return _joined_text(move)
    last, kind = size(parts) - 1, ~header(move)  # a negative number is no operation of the host
    one, two, three = item(parts, 0), item(parts, last > 0), item(parts, last)
    entry = recent_entry(kind, one, two, three)
    if likely(is_entry_for(entry, kind, one, two, three)):
        text = allocate(32)
        copy_blocks(text, Address[int](entry + RESULT), 4)
        return text
    text = _joined_text(move)
    is_short = not (
        load(text) & 0xFF and load(text + 8) & 0xFF and load(text + 16) & 0xFF and load(text + 24) & 0xFF
    )
    if is_short and claim_entry(entry, kind, one, two, three):
        copy_blocks(Address[int](entry + RESULT), text, 4)
    return text


def _joined_text(move: Tagged) -> Address[int]:
    """Joins the texts of the parts where possible, so that Python is not asked about every combination."""
    verb = load(shared.VERBS + 8 * class_of(move))
    if not verb and not (is_indexable(move) and not class_of(move)):
        return _text_from_host(move)
    parts, text = as_fields(move), allocate(_TEXT_CAPACITY)
    end, word, used = text, 0, 0  # `used` is in bits
    for index in range(-1 if verb else 0, size(parts)):
        if index >= 0 and item(parts, index) == at.NONE:
            continue
        source = verb if index < 0 else _text_of(item(parts, index))
        if load(source) in (0, _NOTHING):
            return _text_from_host(move)
        while True:
            letters = load(source)
            is_last = letters & 0xFF == 0
            bits = 64 - (trailing_zeros(letters) & -8)
            if is_last:  # a space follows each part
                letters, bits = letters | (0x20 << (56 - bits)), bits + 8
            word |= shift_down(letters, used)
            if used + bits >= 64:
                if end + 16 > text + _TEXT_CAPACITY:
                    return _text_from_host(move)
                store(end, word)
                end, word = end + 8, letters << 8 << (56 - used)
            source, used = source + 8, (used + bits) & 63
            if is_last:
                break
    if not used:
        if end == text:
            return _text_from_host(move)
        end, word, used = end - 8, load(end - 8), 64
    store(end, word ^ (0x20 << (64 - used)))
    return text


def text_hash(move: Tagged) -> Tagged:
    """A hash of the move's text. Two texts collide with probability 2**-62."""
    text = _text_of(move)
    found = mixed_in(0, load(text))
    while load(text) & 0xFF:
        text += 8
        found = mixed_in(found, load(text))
    return tagged(mixed_in(found, 0) >> 1)


@inline
def _order_few(moves: Tagged, target: Address[Tagged]) -> bool:
    """Sorts up to three moves without branching on their number. False if their first eight bytes tie."""
    last = size(moves) - 1
    one, two, three = item(moves, 0), item(moves, last > 0), item(moves, last)
    first, second, third = load(_text_of(one)), load(_text_of(two)), load(_text_of(three))
    if (last > 0) & ((first == second) | (first == third)) | (last > 1) & (second == third):
        return False
    has_three = last > 1
    store(target + 8 * (is_below(second, first) + (has_three & is_below(third, first))), one)
    store(target + 8 * (is_below(first, second) + is_below(third, second)), two)
    store(target + 8 * (is_below(first, third) + is_below(second, third)), three)
    return True


@inline
def _order_cards(moves: Tagged, found: Address[int]) -> bool:
    """Sorts them as a bit mask. False unless each is an ordered card."""
    bits, first = 0, items(moves)
    for index in range(size(moves)):
        card = load(first + 8 * index)
        if card & 7 != at.INTERNED_TAG:
            return False
        bits |= 1 << load32(card - at.INTERNED_TAG + shared.CARD_INDEX)
    if bits & 1:
        return False
    resize(found + SEQUENCE, ones(bits))
    for index in range(ones(bits)):
        store(found + at.FIELDS + 8 * index, load(shared.ORDERED_CARDS + 8 * trailing_zeros(bits)))
        bits &= bits - 1
    return True


def order_deck(deck: Tagged) -> None:
    """Replaces the ordered cards."""
    for address in addresses(shared.ORDERED_CARDS + 8, shared.ORDERED_CARDS + 8 + 8 * shared.MAX_ORDERED, 8):
        if load(address):
            store32(load(address) - at.INTERNED_TAG + shared.CARD_INDEX, 0)
    cards = in_text_order(deck)
    for index in range(size(cards) if size(cards) <= shared.MAX_ORDERED else 0):
        store(shared.ORDERED_CARDS + 8 + 8 * index, item(cards, index))
        store32(item(cards, index) - at.INTERNED_TAG + shared.CARD_INDEX, index + 1)


def in_text_order(listed: Tagged) -> Tagged:
    """The moves without duplicates, in the order of `Position.moves`."""
    guard(listed & 7 == SEQUENCE)
    moves = as_sequence(listed)
    length = size(moves)
    found = new_fields(at.TUPLE, length)
    if _order_cards(moves, found):
        return found + SEQUENCE
    if 0 < length <= _VERY_FEW and _order_few(moves, found + at.FIELDS):
        return found + SEQUENCE
    if length <= _FEW_MOVES:
        last, is_in_order = 0, True
        for index in range(length):
            head = load(_text_of(item(moves, index)))
            store(shared.HEADS + 8 * index, head)
            store(found + at.FIELDS + 8 * index, item(moves, index))
            last, is_in_order = head, is_in_order & is_below(last, head) != 0
        if is_in_order:
            return found + SEQUENCE
        present, taken = (1 << length) - 1, 0
        for index in range(length):
            head = load(shared.HEADS + 8 * index)
            pos = ones(
                (eight_below(shared.HEADS, head) | eight_below(shared.HEADS + 64, head) << 8) & present
            )
            store(found + at.FIELDS + 8 * pos, item(moves, index))
            taken |= 1 << pos
        if taken == present:  # their first eight bytes all differ
            return found + SEQUENCE
    pairs = allocate(16 * length)
    end = pairs + 16 * length
    for index in range(length):
        store(pairs + 16 * index, _text_of(item(moves, index)))
        store(pairs + 16 * index + ITEM, item(moves, index))
    sort_pairs(pairs, length, BY_TEXT, 1)
    kept = 0
    for pair in addresses(pairs, end, 16):
        if pair == pairs or compare_texts(load(pair + _TEXT), load(pair - 16 + _TEXT)):
            store(found + at.FIELDS + 8 * kept, load(pair + ITEM))
            kept += 1
        elif not equal(load(pair + ITEM), load(pair - 16 + ITEM)):
            bail_out(Reason.BAD_RESULT)  # two different moves have the same text
    resize(found + SEQUENCE, kept)
    return found + SEQUENCE
