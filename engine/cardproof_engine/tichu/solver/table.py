"""The transposition table: bounds on searched positions. It may evict entries, but never confuses them."""

from typing import Annotated, Any

import numba
import numpy as np

from cardproof_engine.jit import inline_kernel, kernel

NO_BOUND = 2000  # beyond any lead

_SPREAD, _MIX = np.uint64(0xD6E8FEB86659FD93), np.uint64(0xA0761D6478BD642F)

KEY_FIELDS = [(name, np.int64) for name in ("first", "second", "third")]
ENTRY_LAYOUT = np.dtype([*KEY_FIELDS, ("low", np.int16), ("high", np.int16), ("work", np.int32)])
Table = Annotated[Any, numba.from_dtype(ENTRY_LAYOUT)[::1]]
Key = tuple[int, int, int]


@inline_kernel
def scatter(one: int, other: int) -> int:
    """A hash of 32 bits."""
    word = np.uint64(one) * _SPREAD
    return int(np.int64((word ^ word >> np.uint64(32) ^ np.uint64(other)) * _MIX >> np.uint64(32)))


@inline_kernel
def has_key(table: Table, slot: int, key: Key) -> bool:
    entry = table[slot]
    differs = entry.first ^ key[0] | entry.second ^ key[1] | entry.third ^ key[2]
    return bool((differs == 0) & (entry.work != 0))


@inline_kernel
def slot_of(table: Table, key: Key) -> int:
    """Of a key's two slots, the one that has it, or else the one that took less work."""
    slot = scatter(key[0], scatter(key[1], key[2])) & len(table) - 1
    if has_key(table, slot, key):
        return slot
    return slot ^ int(has_key(table, slot ^ 1, key) | (table[slot ^ 1].work < table[slot].work))


@inline_kernel
def look_up(table: Table, key: Key) -> tuple[int, int]:
    slot = slot_of(table, key)
    return (table[slot].low, table[slot].high) if has_key(table, slot, key) else (-NO_BOUND, NO_BOUND)


@inline_kernel
def remember(table: Table, key: Key, bound: int, is_lower: bool, work: int) -> None:
    slot = slot_of(table, key)
    entry = table[slot]
    if not has_key(table, slot, key):
        entry.first, entry.second, entry.third = key
        entry.low, entry.high, entry.work = -NO_BOUND, NO_BOUND, 1
    if is_lower:
        entry.low = bound
    else:
        entry.high = bound
    entry.work = min(entry.work + work, 1 << 30)


@kernel
def move_entries(old: Table, new: Table) -> None:
    for index in range(len(old)):
        entry = old[index]
        if entry.work:
            new[slot_of(new, (entry.first, entry.second, entry.third))] = entry
