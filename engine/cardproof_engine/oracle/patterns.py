"""Patterns of ranks: words with a count of cards in each nibble."""

from cardproof_engine.jit import Words, kernel


@kernel
def list_patterns(most: int, limit: int, first: int, step: int, out: Words) -> int:
    """Every `step`-th, from the `first`, of the patterns within `most` that have 0 to `limit` cards.

    Returns how many there are, and writes those that fit. They count up like an odometer.
    """
    pattern = size = count = 0
    wait = first
    while True:
        if not wait:
            if count < len(out):
                out[count] = pattern
            count, wait = count + 1, step
        wait -= 1
        shift = 0
        while size == limit or pattern >> shift & 15 == most >> shift & 15:
            if not most >> shift:
                return count
            size -= pattern >> shift & 15
            pattern &= ~(15 << shift)
            shift += 4
        pattern += 1 << shift
        size += 1
