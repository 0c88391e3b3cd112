"""A play is one word: cards in bits 0-47, then its rank, its number of cards and its kind.

A pass is 0, and so is the empty table that it leaves.
"""

RANK_SHIFT, LENGTH_SHIFT, KIND_SHIFT = 48, 52, 58

PASS = 0
SET, SEQUENCE, DOUBLE_SEQUENCE, TRIPLE_SEQUENCE = range(1, 5)  # a sequence has (kind - 1) cards per rank
ANY_KIND = 0
KIND_NAMES = ("any", "set", "sequence", "double-sequence", "triple-sequence")
