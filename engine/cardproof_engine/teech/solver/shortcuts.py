"""The solver's shortcuts, none of which may change an answer. `verify` passes a mask of them as `off`."""

WILD_PRUNING, UNREAD_ROWS, RING_REUSE, PARTIAL_SWEEPS, NEEDED_PARTS, CHEAPER_SIDE = (
    1 << bit for bit in range(6)
)

SHORTCUTS = {
    WILD_PRUNING: "pruning sets that waste a wild card",
    UNREAD_ROWS: "skipping ring rows that no larger part reads",
    RING_REUSE: "overwriting old ring rows",
    PARTIAL_SWEEPS: "trying to win with a few parts first",
    NEEDED_PARTS: "sweeping only the parts that the open moves leave",
    CHEAPER_SIDE: "finding the winning moves from the opponent's sweep",
}
