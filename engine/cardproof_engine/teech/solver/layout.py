"""Numbers the parts (subsets) of a hand, so that making a play subtracts a constant.

A part's number has a digit for each rank. One player's parts are the rows of a table, and the other's are the
bits along each row.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import prod

import numpy as np

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import CARD_BITS, RANKS, TWO_RANK, contains
from cardproof_engine.teech.moves import PASS, RANK_SHIFT
from cardproof_engine.teech.plays import MOST_MOVES, list_moves
from cardproof_engine.teech.solver.shortcuts import RING_REUSE, UNREAD_ROWS, WILD_PRUNING
from cardproof_engine.teech.solver.vectors import LANES
from cardproof_engine.teech.solver.wild_pruning import lesser_cards, loose_ranks

_NIBBLES = 4 * np.arange(RANKS)
_RING_STEPS = 30  # what reading and writing the rings costs for each vector


def counts_of(groups: int | Words) -> Words:
    counts: Words = np.asarray(groups)[..., None] >> _NIBBLES & 15
    return counts


def numbered(hand: int, digits: Sequence[int]) -> tuple[Words, Words]:
    """The hand's parts within these ranks, in order, and what a card of each rank adds to the number."""
    parts, strides = np.zeros(1, dtype=np.int64), np.zeros(RANKS, dtype=np.int64)
    for rank in digits:
        if count := hand >> 4 * rank & 15:
            strides[rank] = len(parts)
            parts = ((np.arange(count + 1) << 4 * rank)[:, None] + parts).ravel()
    return parts, strides


@kernel
def mark_loose(loose: Words, words: Words, bits: Words) -> None:
    """For each word and each rank, set the bits of the parts in which that rank is loose."""
    for word in range(len(words)):
        for bit in range(len(bits)):
            ranks = loose_ranks(words[word] + bits[bit])
            while ranks:
                loose[word * RANKS + (trailing_zeros(ranks) >> 2)] |= 1 << bit
                ranks &= ranks - 1


@kernel
def mark_leavings(
    masks: Words, rests: Words, lessers: Words, words: Words, bits: Words, loose: Words
) -> None:
    """For each play and each word, set the bits of the parts that the play can leave."""
    for play, rest in enumerate(rests):
        within = 0
        for bit in range(len(bits)):
            within |= contains(rest, bits[bit]) << bit
        for word in range(len(words)):
            mask, lesser = within * contains(rest, words[word]), lessers[play]
            while lesser:
                mask &= ~loose[word * RANKS + (trailing_zeros(lesser) >> 2)]
                lesser &= lesser - 1
            masks[play * len(words) + word] = mask


@kernel
def mark_pruned(lessers: Words, plays: Words) -> None:
    for index, play in enumerate(plays):
        lessers[index] = lesser_cards(play)


class Leads:
    """A hand's plays, shape by shape, and in each from the highest rank down."""

    def __init__(self, hand: int, multiples: bool, off: int = 0) -> None:
        out = np.empty(MOST_MOVES, dtype=np.int64)
        self.hand, self.moves = hand, np.sort(out[: list_moves(out, 0, hand, PASS, multiples)])[::-1].copy()
        self.cards, self.tables = self.moves & CARD_BITS, self.moves >> RANK_SHIFT
        self.counts = counts_of(self.cards)
        self.off, self.lessers = off, np.zeros_like(self.moves)
        if not off & WILD_PRUNING:
            mark_pruned(self.lessers, self.moves)


@cache
def _fullest(counts: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Which digits, by their counts, should select the bit and which the SIMD lane, to waste the fewest."""

    def choices(pool: Sequence[int], room: int) -> list[tuple[int, ...]]:
        found = {choice for size in range(7) for choice in combinations(pool, size)}
        return sorted(choice for choice in found if prod(count + 1 for count in choice) <= room)

    pairs = [
        (bits, lanes)
        for bits in choices(counts, 64)
        for lanes in choices(sorted((Counter(counts) - Counter(bits)).elements()), LANES)
    ]
    return max(pairs, key=lambda pair: prod(count + 1 for count in pair[0] + pair[1]))


class Columns:
    """A hand's parts as bits. Some ranks select the bit, some the SIMD lane, and the rest the vector.

    A card that selects the lane also advances a part by one vector, so that no lane depends on another.
    """

    def __init__(self, leads: Leads) -> None:
        hand = leads.hand
        counts, outer = counts_of(hand).tolist(), list(range(RANKS))
        in_word, in_vector = (
            [outer.pop([counts[rank] for rank in outer].index(count)) for count in choice]
            for choice in _fullest(tuple(sorted(filter(None, counts[:TWO_RANK]))))
        )
        bits, bit_strides = numbered(hand, in_word)
        strides = numbered(hand, in_vector)[1] + LANES * numbered(hand, outer)[1]
        strides[in_vector] += LANES
        words = numbered(hand, in_vector + outer)[0]
        places = counts_of(words) @ strides
        self.width = (int(places[-1]) // LANES + 1) * LANES
        self.strides = 64 * strides + bit_strides  # what a card of each rank adds to a part's bit
        self.whole_hand = 64 * int(places[-1]) + len(bits) - 1

        plays, self.tables = leads.moves, leads.tables
        self.shifts, self.offsets = leads.counts @ bit_strides, leads.counts @ strides
        found = np.zeros((len(plays), len(words)), dtype=np.int64)
        loose = np.zeros(len(words) * RANKS, dtype=np.int64)
        mark_loose(loose, words, bits)
        mark_leavings(found.ravel(), hand - leads.cards, leads.lessers, words, bits, loose)
        masks = np.zeros((len(plays), self.width), dtype=np.int64)
        plays_at, words_at = np.nonzero(found)  # each mask lies at the word from which its play is made
        masks[plays_at, places[words_at] + self.offsets[plays_at]] = found[plays_at, words_at]

        # The steps of a row: for each vector the plays that stay in a word, and then the others.
        by_vector = masks.reshape(len(plays), -1, LANES)
        due = np.count_nonzero(by_vector, axis=2).T[:, None].astype(bool) & np.stack(
            [self.offsets == 0, self.offsets > 0]
        )
        vectors, _, self.steps = np.nonzero(due)
        self.masks = by_vector[self.steps, vectors].ravel()
        self.starts = np.concatenate([[0], due.sum(axis=2).cumsum()])
        self.cost = len(self.steps) + _RING_STEPS * self.width // LANES  # of a row, in steps
        shapes = self.tables[self.steps] >> 4
        self.same_shapes = np.append(False, shapes[1:] == shapes[:-1])


class Rows:
    """A hand's parts as rows. Wild cards are the lowest digits, so that most plays lead to a recent row."""

    def __init__(self, leads: Leads) -> None:
        self.moves, self.off = leads.moves, leads.off
        self.parts, strides = numbered(leads.hand, [*range(TWO_RANK, RANKS), *range(TWO_RANK)])
        self.offsets = leads.counts @ strides

        # Plays of one shape and rank share a ring buffer, which keeps a row for as long as any needs it.
        opens = np.concatenate([[True], leads.tables[1:] != leads.tables[:-1]])
        firsts, self.rings = np.flatnonzero(opens), opens.cumsum() - 1
        uses = np.add.reduceat(np.prod(counts_of(leads.hand) - leads.counts + 1, axis=1), firsts)
        if self.off & UNREAD_ROWS:
            uses[:] = len(self.parts)
        reach = np.maximum.reduceat(self.offsets, firsts) + 1
        self.ring_sizes = uses if self.off & RING_REUSE else np.minimum(reach, uses)
        self.tables = leads.tables[firsts]
        self.plays = np.stack([leads.cards, self.offsets, self.rings, leads.lessers], axis=1).ravel()
