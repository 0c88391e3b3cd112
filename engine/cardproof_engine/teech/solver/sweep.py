"""Deciding every pair of parts of two hands, from the smallest up, a row of bits at a time.

"I" hold the rows and "they" the bits. For one part of my hand, a bit says for each part of theirs:

    leading      I win if I am to lead;
    their lead   they win if they are to lead;
    a ring row   I win if I have just made a play of some shape and rank, and this part is what I kept;
    replies      I have a winning cover, among my plays of a shape from the highest down to some rank;
    refuted      they have a winning cover for a shape and rank.

A play wins if the opponent has no winning cover and, since they may pass, if leading from what is left wins.
"""

import numpy as np

from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import contains
from cardproof_engine.teech.solver.shortcuts import UNREAD_ROWS
from cardproof_engine.teech.solver.vectors import (
    LANES,
    MY_REPLIES,
    REFUTES,
    RING_ABOVE,
    RING_BELOW,
    THEIR_PLAY,
    drain,
    prefetch,
    pull_across,
    pull_within,
    unite,
)
from cardproof_engine.teech.solver.wild_pruning import loose_ranks

# The first rows of the workspace. Two for each ring follow: `refuted` and `replies`.
NONE, LEADING, THEIR_LEAD, IGNORED, FIXED_ROWS = range(5)
LEFT_OUT = -1  # marks a part that I leave out
_NEED, _BACK, _RING, _LESSER, _MY_PLAY = range(5)
START, STOP, NEXT, _REPLIES, REFUTED, _WANTED, RING = range(7)  # a last ring stands for none
_NEAR = 16  # this many recent rows are still in the cache


@kernel
def at(words: Words, place: int) -> int:
    """Unsigned, so that Numba does not look for a negative index."""
    return int(words[np.uint64(place)])


@kernel
def want_rings(row: int, parts: Words, plays: Words, rings: Words, off: int) -> bool:
    """Note which rings a larger part will read this row from. Returns whether there is any.

    No play of my whole hand is pruned, so each gets its verdict.
    """
    spent, loose, wanted = parts[-1] - parts[row], loose_ranks(parts[row]), False
    for ring in range(_WANTED, len(rings) - RING, RING):
        rings[np.uint64(ring)] = off & UNREAD_ROWS != 0
    for play in range(0, len(plays), _MY_PLAY):
        need = at(plays, play + _NEED)
        if (
            contains(spent, need)
            and at(parts, row + at(plays, play + _BACK)) != LEFT_OUT
            and (not loose & at(plays, play + _LESSER) or spent == need)
        ):
            rings[np.uint64(RING * at(plays, play + _RING) + _WANTED)] = wanted = True
    return wanted


@kernel
def look_ahead(ahead: Words, row: int, parts: Words, plays: Words, rings: Words, kept: Words) -> int:
    """Lists the ring rows that this row will write and the next will read, and returns their number.

    They are prefetched, since their cache misses would take as long as all the other work.
    """
    count, following = 0, min(row + 1, len(parts) - 1)
    for ring in range(0, len(rings), RING):
        ahead[np.uint64(count)] = at(rings, ring + NEXT)
        count += at(rings, ring + _WANTED)
    while parts[following] == LEFT_OUT:
        following += 1
    held = parts[following]
    for play in range(0, len(plays), _MY_PLAY):
        need, back = at(plays, play + _NEED), at(plays, play + _BACK)
        rest = (following - back) * contains(held, need)
        ahead[np.uint64(count)] = at(kept, at(plays, play + _RING) * len(parts) + rest)
        is_pruned = loose_ranks(held - need) & at(plays, play + _LESSER) != 0
        count += (rest > 0) & (rest < row - _NEAR) & (at(parts, rest) != LEFT_OUT) & (not is_pruned)
    return count


@kernel
def gather_replies(
    space: Words, width: int, row: int, parts: Words, plays: Words, tables: Words, rings: Words, kept: Words
) -> bool:
    """Fill `leading` and `replies`. Returns whether I have any play."""
    count, held, so_far, leading = len(tables), parts[row], NONE, NONE
    for play in range(0, len(plays), _MY_PLAY):
        need, ring, rest = at(plays, play + _NEED), at(plays, play + _RING), row - at(plays, play + _BACK)
        if (
            contains(held, need)
            and at(parts, rest) != LEFT_OUT
            and not loose_ranks(held - need) & at(plays, play + _LESSER)
        ):
            source = at(kept, ring * len(parts) + rest)
            if so_far != NONE:
                target = (FIXED_ROWS + count + ring) * width
                for word in range(0, width, LANES):
                    unite(space, (target + word, so_far + word, source + word))
                source = target
            so_far = source
        rings[np.uint64(RING * ring + _REPLIES)] = so_far
        following = play + _MY_PLAY
        if so_far != NONE and (
            following == len(plays) or at(tables, at(plays, following + _RING)) >> 4 != at(tables, ring) >> 4
        ):
            for word in range(0, width, LANES):
                unite(space, (LEADING * width + word, leading + word, so_far + word))
            so_far, leading = NONE, LEADING * width
    return leading != NONE


@kernel
def match_up(width: int, tables: Words, rings: Words, theirs: Words) -> None:
    """Link each play of theirs to my replies to it, and to the best wanted ring that it covers."""
    shape, refuted = 0, IGNORED
    for ring in range(len(tables) - 1, -1, -1):
        refuted = refuted if at(tables, ring) >> 4 == shape else IGNORED
        refuted += (FIXED_ROWS + ring - refuted) * at(rings, RING * ring + _WANTED)
        shape, rings[np.uint64(RING * ring + REFUTED)] = at(tables, ring) >> 4, refuted * width
    for play in range(0, len(theirs), THEIR_PLAY):
        above, below = at(theirs, play + RING_ABOVE), at(theirs, play + RING_BELOW)
        theirs[np.uint64(play + MY_REPLIES)] = at(rings, above + _REPLIES)
        theirs[np.uint64(play + REFUTES)] = at(rings, below + REFUTED)


@kernel
def spread_wins(space: Words, width: int, starts: Words, ahead: Words) -> None:
    """Fill `their lead` and `refuted`: from each part that wins for them, undo each unanswered play."""
    lead = THEIR_LEAD * width
    for word in range(lead, lead + width, LANES):
        unite(space, (word, NONE, NONE))
    space[lead] = 1  # they hold nothing
    half = len(ahead) // 2  # two bursts, as the processor can fetch only a few cache lines at once
    for vector in range(width // LANES):
        word = vector * LANES
        inner, outer, stop = at(starts, 2 * vector), at(starts, 2 * vector + 1), at(starts, 2 * vector + 2)
        for index in range(half):
            prefetch(space, (at(ahead, index) + word,))
        pull_across(space, (lead, word, outer, stop))
        for index in range(half, len(ahead)):
            prefetch(space, (at(ahead, index) + word,))
        while pull_within(space, (lead, word, inner, outer)):  # these plays stay within a word, so may chain
            pass


@kernel
def keep_row(space: Words, width: int, row: int, tables: Words, rings: Words, kept: Words) -> None:
    """What covers a play covers the lower ones of its shape, so each ring row narrows the one above."""
    shape, wins, rows = 0, 0, len(kept) // len(tables)
    for ring in range(len(tables)):
        if at(rings, RING * ring + _WANTED):
            if at(tables, ring) >> 4 != shape:
                shape, wins = at(tables, ring) >> 4, LEADING * width
            target, refuted = at(rings, RING * ring + NEXT), (FIXED_ROWS + ring) * width
            for word in range(0, width, LANES):
                drain(space, (target + word, wins + word, refuted + word))
            kept[np.uint64(ring * rows + row)] = wins = target
            wraps = target + width == at(rings, RING * ring + STOP)
            rings[np.uint64(RING * ring + NEXT)] = at(rings, RING * ring + START) if wraps else target + width


@kernel
def sweep(
    space: Words,
    width: int,
    parts: Words,
    plays: Words,
    tables: Words,
    rings: Words,
    kept: Words,
    theirs: Words,
    starts: Words,
    ahead: Words,
    log: Words,
    off: int,
) -> None:
    """Afterwards `their lead` is that of my whole hand, and `kept` says where each ring row went.

    A part that no play leads to, or none leads from, is left out as well. My whole hand never is.
    Unless `log` is empty, it gets each row's `leading` and `their lead`.
    """
    last = len(parts) - 1
    for row in range(len(parts)):
        if parts[row] == LEFT_OUT:
            continue
        if not want_rings(row, parts, plays, rings, off) and 0 < row < last:
            parts[row] = LEFT_OUT
            continue
        if row:
            if not gather_replies(space, width, row, parts, plays, tables, rings, kept) and row < last:
                parts[row] = LEFT_OUT
                continue
            match_up(width, tables, rings, theirs)
            count = look_ahead(ahead, row, parts, plays, rings, kept)
            spread_wins(space, width, starts, ahead[:count])
            for word in range(2 * width if len(log) else 0):
                log[2 * width * row + word] = space[LEADING * width + word]
        keep_row(space, width, row, tables, rings, kept)
