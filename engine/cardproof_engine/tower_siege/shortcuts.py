"""The solver's shortcuts, none of which may change a verdict. `verify` sets a mask of them in `progress`."""

LOCKED_TABLES, BURIED_CARDS, EQUAL_SUITS, EQUAL_DRAWS = (1 << bit for bit in range(4))

SHORTCUTS = {
    LOCKED_TABLES: "cutting off locked tables",
    BURIED_CARDS: "merging positions that differ beneath a frozen card",
    EQUAL_SUITS: "merging positions that differ only in suits",
    EQUAL_DRAWS: "drawing only one card of each rank",
}
