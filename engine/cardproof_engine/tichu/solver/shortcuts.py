"""The solver's shortcuts, none of which may change an answer. `verify` sets a mask of them as `Job.off`."""

POINTLESS_KEYS, RANK_KEYS, BANKED_POINTS, LEAD_BOUNDS, TRANSPOSITIONS = (1 << bit for bit in range(5))
BOMBLESS_SEATS, FORCED_MOVES, EQUAL_SUITS, SPENT_WISHES = (1 << bit for bit in range(5, 9))

# In the order of blame: switching off a later one can hide a fault in an earlier one.
SHORTCUTS = {
    POINTLESS_KEYS: "ignoring the points when only going out matters",
    RANK_KEYS: "merging positions with the same order of ranks",
    BANKED_POINTS: "merging positions that differ in banked points",
    LEAD_BOUNDS: "cutting off by bounds on the lead",
    TRANSPOSITIONS: "the transposition table",
    BOMBLESS_SEATS: "skipping seats that hold no bomb",
    FORCED_MOVES: "making forced passes and takes at once",
    EQUAL_SUITS: "merging plays that differ only in suits",
    SPENT_WISHES: "ignoring wishes for spent ranks",
}
