"""The solver's shortcuts, none of which may change an answer. `verify` sets a mask of them as `Job.off`."""

(
    BOMBLESS_SEATS,
    FORCED_MOVES,
    EQUAL_SUITS,
    SPENT_WISHES,
    LEAD_BOUNDS,
    TRANSPOSITIONS,
    POINTLESS_KEYS,
    RANK_KEYS,
    BANKED_POINTS,
) = (1 << bit for bit in range(9))

SHORTCUTS = {
    BOMBLESS_SEATS: "not asking seats without a bomb",
    FORCED_MOVES: "making forced passes and takes at once",
    EQUAL_SUITS: "merging plays that differ only in suits",
    SPENT_WISHES: "ignoring wishes for spent ranks",
    LEAD_BOUNDS: "cutting off by bounds on the lead",
    POINTLESS_KEYS: "ignoring the points when only going out matters",
    RANK_KEYS: "merging positions with the same order of ranks",
    BANKED_POINTS: "merging positions that differ in banked points",
    TRANSPOSITIONS: "the transposition table",  # last, since switching it off hides a fault in its keys too
}
