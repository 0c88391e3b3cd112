"""The pile pool, which stores each short tuple of cards or other simple values once.

A state's piles are replaced by their pooled copies, which its successors inherit. So a key takes two bytes
for a pile without reading it, and a state that is kept shares all its piles. No game can tell, since `is`
between equal tuples bails out.
"""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import (
    addresses,
    inline,
    is_below,
    load,
    load16,
    read,
    shift_down,
    store,
    store16,
    write,
)
from cardproof.jit.runtime.keys import mixed_in
from cardproof.jit.runtime.memory import header, items, size
from cardproof.jit.words import Address, Tagged
from cardproof.native import shared

_LONGEST = 30  # items; longer piles seldom recur
_UNIT_BITS, _SLOT_BITS = 6, 16
_UNIT = 1 << _UNIT_BITS  # bytes; a pile's number is its offset in these units, and is below 2**15
_START = 8  # bytes before a pile, which hold the sum of its cards' fingerprints
POOL_SIZE, INDEX_SIZE = _UNIT << 15, 2 << _SLOT_BITS  # the hash index follows the pool


@inline
def is_pooled(value: Tagged) -> bool:
    return value & 1 == 0 and is_below(value.bits - read(shared.PILES), POOL_SIZE) != 0


@inline
def number_of(pile: Tagged) -> int:
    return (pile.bits - read(shared.PILES)) >> _UNIT_BITS


@inline
def card_fingerprint(card: Tagged) -> int:
    return load(card - at.INTERNED_TAG + at.FINGERPRINT)


@inline
def pile_fingerprint(pile: Tagged) -> int:
    return load(pile - SEQUENCE - _START)


@inline
def pooled(pile: Tagged) -> Tagged:
    """The pooled copy of a plain tuple. NULL if an item is not simple, and the tuple itself if no room."""
    first, hashed = items(pile), size(pile)
    end = first + 8 * size(pile)
    for address in addresses(first, end, 8):
        if not load(address) & at.SIMPLE:
            return at.NULL
        hashed = mixed_in(hashed, load(address).bits)
    index, slot = read(shared.PILES) + POOL_SIZE, shift_down(mixed_in(hashed, 0), 64 - _SLOT_BITS)
    while load16(index + 2 * slot):
        found = read(shared.PILES) + (load16(index + 2 * slot) << _UNIT_BITS) + _START
        if load(found) == header(pile):
            differs = 0
            for offset in range(0, end - first, 8):
                differs |= load(found + at.FIELDS + offset).bits ^ load(first + offset).bits
            if not differs:
                return found + SEQUENCE
        slot = (slot + 1) & ((1 << _SLOT_BITS) - 1)
    return _added(pile, index + 2 * slot)


def _added(pile: Tagged, slot: Address[int]) -> Tagged:
    """The pool only grows, so a pile that is refused once is always refused, and has only one key."""
    offset = read(shared.PILES_USED) + _UNIT  # no pile has the number 0, which marks a free slot
    length = (_START + at.FIELDS + 8 * size(pile) + _UNIT - 1) & -_UNIT
    if size(pile) > _LONGEST or offset + length > POOL_SIZE:
        return pile
    write(shared.PILES_USED, read(shared.PILES_USED) + length)
    found, fingerprint = read(shared.PILES) + offset + _START, 0
    store(found, header(pile))
    store(found + at.ITEMS, found + at.FIELDS)
    for place in range(0, 8 * size(pile), 8):
        each = load(items(pile) + place)
        store(found + at.FIELDS + place, each)
        fingerprint += card_fingerprint(each) if each & 7 == at.INTERNED_TAG else 0
    store(found - _START, fingerprint)
    store16(slot, offset >> _UNIT_BITS)
    return found + SEQUENCE
