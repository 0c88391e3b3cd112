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

from cardproof_engine.compiling import Words, kernel
from cardproof_engine.teech.cards import contains
from cardproof_engine.teech.solver.vectors import LANES, drain, spread, take_new, unite
from cardproof_engine.teech.solver.wild_pruning import loose_ranks

# The first rows of the workspace. Two for each ring follow: `refuted` and `replies`.
NONE, LEADING, THEIR_LEAD, IGNORED, _NEW, _SEEN, FIXED_ROWS = range(7)
LEFT_OUT = -1  # in place of a part that I do without
_NEED, _BACK, _RING, _LESSER, _MY_PLAY = range(5)
TABLE, OFFSET, SHIFT, RINGS_ABOVE, _MY_REPLIES, _REFUTES, THEIR_PLAY = range(7)
_START, _STOP, _NEXT, _REPLIES, _WANTED, RING = range(6)


@kernel
def at(words: Words, place: int) -> int:
    """Unsigned, so that Numba does not look for a negative index."""
    return int(words[np.uint64(place)])


@kernel
def want_rings(row: int, parts: Words, plays: Words, rings: Words) -> bool:
    """Note which rings a larger part will read this row from. Returns whether there is any."""
    spent, loose, wanted = parts[-1] - parts[row], loose_ranks(parts[row]), False
    for ring in range(_WANTED, len(rings), RING):
        rings[np.uint64(ring)] = False
    for play in range(0, len(plays), _MY_PLAY):
        if (
            contains(spent, at(plays, play + _NEED))
            and at(parts, row + at(plays, play + _BACK)) != LEFT_OUT
            and not loose & at(plays, play + _LESSER)
        ):
            rings[np.uint64(RING * at(plays, play + _RING) + _WANTED)] = wanted = True
    return wanted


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
            source = at(kept, rest * count + ring)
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
    for play in range(0, len(theirs), THEIR_PLAY):
        table, ring = at(theirs, play + TABLE), at(theirs, play + RINGS_ABOVE)
        replies, refuted = NONE, IGNORED
        if ring and at(tables, ring - 1) >> 4 == table >> 4:
            replies = at(rings, RING * (ring - 1) + _REPLIES)
        while ring < len(tables) and at(tables, ring) >> 4 == table >> 4:
            if at(tables, ring) < table and at(rings, RING * ring + _WANTED):
                refuted = FIXED_ROWS + ring
                break
            ring += 1
        theirs[np.uint64(play + _MY_REPLIES)] = replies
        theirs[np.uint64(play + _REFUTES)] = refuted * width + at(theirs, play + OFFSET)


@kernel
def spread_wins(space: Words, width: int, masks: int, theirs: Words, steps: Words, starts: Words) -> None:
    """Fill `their lead` and `refuted`: from each part that wins for them, undo each unanswered play."""
    lead, new, seen = THEIR_LEAD * width, _NEW * width, _SEEN * width
    for word in range(lead, lead + width, LANES):
        unite(space, (word, NONE, NONE))
    space[lead] = 1  # they hold nothing
    for vector in range(width // LANES):
        word, found = vector * LANES, False
        inner, outer, stop = at(starts, 2 * vector), at(starts, 2 * vector + 1), at(starts, 2 * vector + 2)
        unite(space, (seen, NONE, NONE))
        while take_new(space, (new, lead + word, seen)):  # these plays stay within a word, and so may chain
            found = True
            for step in range(inner, outer):
                play = at(steps, step)
                replies, refuted = at(theirs, play + _MY_REPLIES) + word, at(theirs, play + _REFUTES) + word
                spread(
                    space,
                    (lead + word, refuted, new, masks + step * LANES, replies, at(theirs, play + SHIFT)),
                )
        for step in range(outer, stop if found else outer):
            play = at(steps, step)
            replies, refuted = at(theirs, play + _MY_REPLIES) + word, at(theirs, play + _REFUTES) + word
            target = lead + word + at(theirs, play + OFFSET)
            spread(space, (target, refuted, seen, masks + step * LANES, replies, at(theirs, play + SHIFT)))


@kernel
def keep_row(space: Words, width: int, row: int, tables: Words, rings: Words, kept: Words) -> None:
    """What covers a play covers the lower ones of its shape, so each ring row narrows the one above."""
    shape = wins = 0
    for ring in range(len(tables)):
        if at(rings, RING * ring + _WANTED):
            if at(tables, ring) >> 4 != shape:
                shape, wins = at(tables, ring) >> 4, LEADING * width
            target, refuted = at(rings, RING * ring + _NEXT), (FIXED_ROWS + ring) * width
            for word in range(0, width, LANES):
                drain(space, (target + word, wins + word, refuted + word))
            kept[np.uint64(row * len(tables) + ring)] = wins = target
            wraps = target + width == at(rings, RING * ring + _STOP)
            rings[np.uint64(RING * ring + _NEXT)] = (
                at(rings, RING * ring + _START) if wraps else target + width
            )


@kernel
def sweep(
    space: Words,
    width: int,
    masks: int,
    parts: Words,
    plays: Words,
    tables: Words,
    rings: Words,
    kept: Words,
    theirs: Words,
    steps: Words,
    starts: Words,
) -> None:
    """Afterwards `their lead` is that of my whole hand, and `kept` says where each ring row went.

    A part that no play leads to, or none leads from, is left out as well. My whole hand never is.
    """
    last = len(parts) - 1
    for row in range(len(parts)):
        if parts[row] == LEFT_OUT:
            continue
        if not want_rings(row, parts, plays, rings) and 0 < row < last:
            parts[row] = LEFT_OUT
            continue
        if row:
            if not gather_replies(space, width, row, parts, plays, tables, rings, kept) and row < last:
                parts[row] = LEFT_OUT
                continue
            match_up(width, tables, rings, theirs)
            spread_wins(space, width, masks, theirs, steps, starts)
        keep_row(space, width, row, tables, rings, kept)
