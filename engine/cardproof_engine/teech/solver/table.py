"""One sweep: its memory, and its results for the two whole hands."""

import numpy as np
from numpy.typing import NDArray

from cardproof_engine.jit import Words
from cardproof_engine.teech.moves import RANK_SHIFT
from cardproof_engine.teech.solver import sweep, vectors
from cardproof_engine.teech.solver.layout import Columns, Rows
from cardproof_engine.teech.solver.sweep import FIXED_ROWS, LEADING, LEFT_OUT, RING, THEIR_LEAD
from cardproof_engine.teech.solver.vectors import LANES, STEP, THEIR_PLAY

Flags = NDArray[np.bool_]

_NO_LOG = np.empty(0, dtype=np.int64)


class Workspace:
    """Reused between sweeps, since faulting in fresh pages costs more than the sweep that fills them."""

    def __init__(self) -> None:
        self._words, self.taken = np.empty(0, dtype=np.int64), 0

    def take(self, size: int) -> Words:
        """Aligned to a cache line. A step may load, and then mask, the vector before the first."""
        self.taken += size
        if size + 2 * LANES > len(self._words):
            self._words = np.empty(size + size // 4 + 2 * LANES, dtype=np.int64)
        return self._words[LANES + -self._words.ctypes.data % 64 // 8 :][:size]


class Verdicts:
    """The proved wins of the player with the rows. Read them before the workspace is reused."""

    def __init__(self, rows: Rows, columns: Columns, space: Words, parts: Words, kept: Words) -> None:
        self._rows, self._columns, self._space = rows, columns, space
        rests = len(parts) - 1 - rows.offsets
        self.has_rows = parts != LEFT_OUT
        self._swept = self.has_rows[rests]
        self._after = kept[rows.rings * len(parts) + rests] * self._swept  # each play's ring row

    def _bits(self, start: int | Words, bit: int | Words) -> Flags:
        is_set: Flags = self._space[start + (bit >> 6)] >> (bit & 63) & 1 == 1
        return is_set

    def wins(self) -> Flags:
        """For each of that player's plays, whatever it covers, and last for a pass."""
        whole, lead = self._columns.whole_hand, THEIR_LEAD * self._columns.width
        return np.append(self._bits(self._after, whole) & self._swept, ~self._bits(lead, whole))

    def refutes(self) -> Flags:
        """The same for the other player's moves: whether a cover or a pass wins against each."""
        columns, tables = self._columns, self._rows.moves[self._swept, None] >> RANK_SHIFT
        rests = columns.whole_hand - 64 * columns.offsets - columns.shifts
        covers = (tables >> 4 == columns.tables >> 4) & (tables > columns.tables)
        covering_wins = (covers & self._bits(self._after[self._swept, None], rests)).any(axis=0)
        passing_wins = ~self._bits(THEIR_LEAD * columns.width, rests)
        return np.append(covering_wins | passing_wins, self.wins()[:-1].any())


def decide(
    rows: Rows, columns: Columns, workspace: Workspace, chosen: Words | None = None, log: Words = _NO_LOG
) -> Verdicts:
    """If only some rows are `chosen`, their player keeps no other part: a win is certain, a loss is not.

    A `log` needs two rows of words for each part: see `sweep`.
    """
    parts, ring_sizes = rows.parts.copy(), rows.ring_sizes
    if chosen is not None:
        parts[1:-1], ring_sizes = LEFT_OUT, np.minimum(ring_sizes, len(chosen) + 2)
        parts[chosen] = rows.parts[chosen]
    width, ring_count = columns.width, len(rows.tables)
    masks = (FIXED_ROWS + 2 * ring_count) * width
    steps = masks + columns.masks.size
    theirs = steps + STEP * len(columns.steps)
    end = theirs + THEIR_PLAY * len(columns.tables)
    stops = end + -end % LANES + ring_sizes.cumsum() * width
    firsts = stops - ring_sizes * width
    memory = workspace.take(stops[-1] + len(rows.parts) * ring_count)
    space, kept = memory[: stops[-1]], memory[stops[-1] :]

    space[:masks] = 0
    space[masks:steps], space[theirs:end] = columns.masks, _their_plays(rows, columns)
    fields = theirs + THEIR_PLAY * columns.steps, np.arange(masks, steps, LANES), -1 * columns.same_shapes
    space[steps:theirs] = np.stack(fields, axis=1).ravel()
    space[LEADING * width :][:width] = -1  # the first row: I hold nothing, and so have won
    space[LEADING * width] = -2  # unless they hold nothing either, which keeps that bit clear in every row
    rings = np.zeros((ring_count + 1, RING), dtype=np.int64)
    rings[:-1, sweep.START], rings[:-1, sweep.STOP], rings[:-1, sweep.NEXT] = firsts, stops, firsts
    rings[-1, sweep.REFUTED] = sweep.IGNORED * width
    mine = (parts, rows.plays, rows.tables, rings.ravel(), kept)
    ahead = np.empty(len(rings) + len(rows.moves), dtype=np.int64)
    sweep.sweep(space, width, *mine, space[theirs:end], steps + STEP * columns.starts, ahead, log, rows.off)
    return Verdicts(rows, columns, space, parts, kept)


def _their_plays(rows: Rows, columns: Columns) -> Words:
    """Each with my rings of its shape that lie next above and below it."""
    theirs = np.zeros((len(columns.tables), THEIR_PLAY), dtype=np.int64)
    theirs[:, vectors.OFFSET], theirs[:, vectors.SHIFT] = columns.offsets, columns.shifts
    shapes, none = np.append(rows.tables >> 4, -1), len(rows.tables)
    above = np.searchsorted(-rows.tables, -columns.tables) - 1
    below = np.searchsorted(-rows.tables, -columns.tables, side="right")
    for field, rings in ((vectors.RING_ABOVE, above), (vectors.RING_BELOW, below)):
        theirs[:, field] = RING * np.where(shapes[rings] == columns.tables >> 4, rings, none)
    return theirs.ravel()
