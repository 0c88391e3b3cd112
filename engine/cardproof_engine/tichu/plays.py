"""Listing the plays of a hand. Each `add_` kernel appends to `out[:n]` and returns the new length.

Most of the cost is branch mispredictions in short loops. So the kernels write several words at a time, and
leave garbage past the new length. Unsigned indexes avoid Numba's check for negative ones.
"""

import numpy as np

from cardproof_engine.bits import nth_bit, popcount, trailing_zeros
from cardproof_engine.jit import Words, inline_kernel, kernel
from cardproof_engine.simd import LANES, simd_compress, simd_copy, simd_mix
from cardproof_engine.tichu.cards import (
    DECK,
    DOG,
    DRAGON,
    FIRST_SUIT,
    FULL_HAND,
    MAH_JONG,
    PHOENIX,
    SUITED,
    above,
    higher_suits,
    low_rank,
    of_rank,
    ranks_held,
    ranks_held_thrice,
    ranks_held_twice,
)
from cardproof_engine.tichu.combinations import covers, four_bombs, has_bomb, is_one_suit, straight_bomb_feet
from cardproof_engine.tichu.lookups import (
    PAIRS_IN,
    SPREADS,
    STRETCHES,
    SWAP_COUNTS,
    SWAP_MASKS,
    TWO_STEPS,
    TWO_STEPS_AT,
)
from cardproof_engine.tichu.moves import (
    BOMB,
    FULL_HOUSE,
    KIND_BITS,
    ONE_RANK,
    PAIR,
    RANK_SHIFT,
    SINGLE,
    STAIRS,
    STRAIGHT,
    TRIPLE,
    rank_of,
)
from cardproof_engine.tichu.rules import FIVE_AS_FULL_HOUSE, FLUSH_AS_STRAIGHT, PHOENIX_AS_ONE

# A hand has 2^14 subsets, each with at most two readings. The words after those are scratch space.
SCRATCH = 2 << FULL_HAND
BUFFER_SIZE = SCRATCH + 256

_RANK_BITS = 15 << RANK_SHIFT


@inline_kernel
def add_each(out: Words, n: int, cards: int, spread: int, extra: int) -> int:
    """A play for each bit of `cards`: that bit times `spread`, with its rank and `extra`."""
    end = n + popcount(cards)
    while True:
        for lane in range(4):
            out[np.uint64(n + lane)] = SPREADS[spread, np.uint64(trailing_zeros(cards))] | extra
            cards &= cards - 1
        n += 4
        if n >= end:
            return end


@inline_kernel
def add_singles(out: Words, n: int, cards: int, extra: int) -> int:
    """For a whole hand, a loop of a fixed length is quicker."""
    end = n + popcount(cards)
    for lane in range(FULL_HAND):
        out[np.uint64(n + lane)] = SPREADS[1, np.uint64(trailing_zeros(cards))] | extra
        cards &= cards - 1
    return end


@inline_kernel
def add_pairs(out: Words, n: int, cards: int, extra: int) -> int:
    """Every two cards of a rank: those one, two and three suits apart."""
    n = add_each(out, n, cards & cards >> 1 & FIRST_SUIT * 0b0111, 0b0011, extra)
    n = add_each(out, n, cards & cards >> 2 & FIRST_SUIT * 0b0011, 0b0101, extra)
    return add_each(out, n, cards & cards >> 3 & FIRST_SUIT, 0b1001, extra)


@inline_kernel
def add_wild_pairs(out: Words, n: int, cards: int, wild: int) -> int:
    n = add_pairs(out, n, cards, PAIR)
    return add_singles(out, n, cards, PAIR | PHOENIX) if wild else n


@inline_kernel
def add_triples(out: Words, n: int, cards: int, wild: int) -> int:
    ranks, fours = ranks_held_thrice(cards), four_bombs(cards)
    if not fours:
        end = n + popcount(ranks)
        for lane in range(4):  # 14 cards have no more
            out[np.uint64(n + lane)] = (
                SPREADS[15, np.uint64(trailing_zeros(ranks))] & (cards | _RANK_BITS) | TRIPLE
            )
            ranks &= ranks - 1
        n = end
    while ranks:
        rank = ranks & -ranks
        ranks ^= rank
        held = cards & rank * 15
        tag = TRIPLE | low_rank(rank) << RANK_SHIFT
        if rank & fours:
            for suit in range(4):
                out[n + suit] = tag | held ^ rank << suit
            n += 4
        else:
            out[n] = tag | held
            n += 1
    return add_pairs(out, n, cards, TRIPLE | PHOENIX) if wild else n


@inline_kernel
def add_full_houses(out: Words, n: int, hand: int, pairs: int, triples: int, end: int) -> int:
    """Join the hand's pairs in `out[pairs:triples]` with the triples in `out[triples:end]`."""
    wild_pairs = popcount(hand & SUITED) if hand & PHOENIX else 0  # they come last
    for i in range(triples, end):
        triple = out[np.uint64(i)] - TRIPLE + FULL_HOUSE
        clash, last = of_rank(rank_of(triple)), triples - wild_pairs if triple & PHOENIX else triples
        pair = pairs
        while True:
            n = simd_compress(out, (n, pair, last, clash, DECK, triple))
            pair += LANES
            if pair >= last:
                break
    return n


@inline_kernel
def add_fives(out: Words, n: int, cards: int, wild: int, switches: int) -> int:
    if wild and switches & FIVE_AS_FULL_HOUSE:
        return add_each(out, n, four_bombs(cards), 15, FULL_HOUSE | PHOENIX)
    return n


@inline_kernel
def add_copies(out: Words, n: int, start: int, count: int, change: int) -> int:
    done = 0
    while done < count:
        simd_copy(out, n + done, start + done, change)
        done += LANES
    return n + count


@inline_kernel
def _swap(others: int, lowest: int) -> int:
    """The first of the other cards, with the lowest of its rank."""
    return others & -others | lowest & 15 << (trailing_zeros(others) & 60)


@inline_kernel
def add_product(out: Words, n: int, cards: int, extra: int) -> int:
    """Every choice of one card from each rank of `cards`.

    The first takes each rank's lowest card. Each other card then repeats the list so far, swapped in.
    For the first four such cards, or fewer if that would split a rank, the result is looked up.
    """
    lowest = cards & ~higher_suits(cards)
    others, later = cards ^ lowest, 0
    if popcount(others) > 4:
        later = others & -1 << (trailing_zeros(nth_bit(others, 4)) & 60)
        others ^= later
    repeats, second = higher_suits(others), others & others - 1
    third = second & second - 1
    fourth = third & third - 1
    pattern = 1 << popcount(others) | (second & -second & repeats != 0) << 1
    pattern |= (third & -third & repeats != 0) << 2 | (fourth & repeats != 0) << 3
    parts = (
        lowest | extra,
        _swap(others, lowest),
        _swap(second, lowest),
        _swap(third, lowest),
        _swap(fourth, lowest),
    )
    simd_mix(out, n, SWAP_MASKS, 8 * LANES * pattern, parts)
    simd_mix(out, n + LANES, SWAP_MASKS, 8 * LANES * pattern + 4 * LANES, parts)
    start, nibble, count = n, 0, 0
    n += SWAP_COUNTS[np.uint64(pattern)]
    while later:
        card = later & -later
        later ^= card
        count = count if card & nibble else n - start
        nibble = of_rank(low_rank(card))
        n = add_copies(out, n, start, count, card | lowest & nibble)
    return n


@inline_kernel
def stretches_of(ranks: int, has_phoenix: bool) -> int:
    """A bit for each of `STRETCHES` in which the hand lacks no rank, or one that its Phoenix may fill.

    The ranks are first packed into 14 bits. `whole` and `gapped` have those from which `length` in a row lack
    none, and at most one.
    """
    ranks = (ranks | ranks >> 3) & 0x03030303030303
    ranks = (ranks | ranks >> 6) & 0x0F000F000F000F
    ranks = (ranks | ranks >> 12) & 0xFF000000FF
    ranks = (ranks | ranks >> 24) & 0xFFFF
    whole, wild = ranks, 0x3FFF if has_phoenix else 0
    gapped, found, place = wild, 0, 0
    for length in range(2, 15):
        following = ranks >> length - 1
        gapped = gapped & following | whole & wild >> length - 1
        whole &= following
        if length >= 5:
            found |= (gapped if has_phoenix else whole) << place
            place += 15 - length
    return found


@inline_kernel
def add_straights(out: Words, n: int, hand: int, table: int, switches: int) -> int:
    start, ranks = n, ranks_held(hand)
    twos = ranks & ranks >> 4
    if hand & PHOENIX:
        stretches = stretches_of(ranks, True)
    elif twos & twos >> 8 & ranks >> 16:
        stretches = stretches_of(ranks, False)
    else:
        return n
    if table:
        length = popcount(table & DECK)
        lowest = (length - 5) * (26 - length) >> 1
        stretches &= (1 << 15 - length) - (1 << rank_of(table) - length + 1) << lowest
    fillable = (FIRST_SUIT if switches & PHOENIX_AS_ONE else FIRST_SUIT & SUITED) if hand & PHOENIX else 0
    missing = FIRST_SUIT & ~ranks
    while stretches:
        stretch = STRETCHES[np.uint64(trailing_zeros(stretches))]
        stretches &= stretches - 1
        cards, tag = hand & stretch, stretch & ~DECK
        gap = stretch & missing
        if gap & ~fillable:
            continue
        natural, n = n, add_product(out, n, cards, tag | (PHOENIX if gap else 0))
        count, wild_ranks = n - natural, 0 if gap else stretch & fillable
        while wild_ranks:
            replaced = cards & (wild_ranks & -wild_ranks) * 15
            wild_ranks &= wild_ranks - 1
            if replaced & replaced - 1:
                n = add_product(out, n, cards ^ replaced, tag | PHOENIX)
            else:
                n = add_copies(out, n, natural, count, replaced | PHOENIX)
    if straight_bomb_feet(hand) and not switches & FLUSH_AS_STRAIGHT:
        end, n = n, start
        for i in range(start, end):
            out[n] = out[i]
            n += not is_one_suit(out[i] & DECK)
    return n


@inline_kernel
def add_steps(out: Words, n: int, start: int, end: int, cards: int, wild: int) -> int:
    """Extend each play of `out[start:end]` by each pair that the cards of the next rank can make."""
    shift = trailing_zeros(cards) & ~3
    next_rank = (shift >> 2 ^ (shift >> 2) + 1) << RANK_SHIFT
    pairs = PAIRS_IN[cards >> shift]
    while pairs:
        n = add_copies(out, n, start, end - start, next_rank | (pairs & 15) << shift)
        pairs >>= 4
    cards = cards if wild else 0
    while cards:
        index = start
        while index < end:
            n = simd_compress(out, (n, index, end, PHOENIX, -1, next_rank | cards & -cards | PHOENIX))
            index += LANES
        cards &= cards - 1
    return n


@inline_kernel
def add_stairs(out: Words, n: int, hand: int, twice: int, low: int, wanted: int) -> int:
    """The stairs from one rank up, of any length if `wanted` is 0. Each length extends the one before."""
    first, wild, shift = n, hand & PHOENIX, 4 * (low - 1)
    suits = np.uint64(hand >> shift & 255 | wild << 6)
    place, last = TWO_STEPS_AT[suits], TWO_STEPS_AT[suits + np.uint64(1)]
    start, end = n, n + last - place
    while True:
        for lane in range(4):
            play = TWO_STEPS[np.uint64(place + lane)]
            out[np.uint64(n + lane)] = STAIRS | low + 1 << RANK_SHIFT | (play & 255) << shift | play >> 8
        n, place = n + 4, place + 4
        if place >= last:
            break
    size, step = 4, 1 << shift + 8
    wild = wild if twice >> shift & 0x11 == 0x11 else 0
    while size != wanted and (twice & step or (wild and hand & step * 15)):
        start, end = end, add_steps(out, end, start, end, hand & step * 15, wild)
        wild = wild if twice & step else 0
        size, step = size + 2, step << 4
    if not wanted:
        return int(end)
    return add_copies(out, first, start, end - start, 0) if size == wanted else first


@inline_kernel
def stairs_feet(hand: int) -> int:
    """The ranks from which stairs go up."""
    pairs = ranks_held_twice(hand)
    halves = ranks_held(hand & SUITED) if hand & PHOENIX else pairs
    return pairs & halves >> 4 | halves & pairs >> 4


@inline_kernel
def add_all_stairs(out: Words, n: int, hand: int, table: int) -> int:
    feet, wanted = stairs_feet(hand), popcount(table & DECK)
    if table:
        feet &= above(rank_of(table) - wanted // 2 + 1) & FIRST_SUIT >> 2 * wanted - 4
    while feet:
        n = add_stairs(out, n, hand, ranks_held_twice(hand), low_rank(feet), wanted)
        feet &= feet - 1
    return n


@kernel
def add_bombs(out: Words, n: int, hand: int, table: int) -> int:
    """The bombs that cover the table; on an empty one, all of them."""
    start = n
    n = add_each(out, n, four_bombs(hand), 15, BOMB)
    feet = straight_bomb_feet(hand)
    while feet:
        foot = feet & -feet
        feet ^= foot
        bomb = (BOMB | foot * 0x1111) + (low_rank(foot) + 3 << RANK_SHIFT)
        top = foot << 16
        while top & hand:
            bomb += top + ONE_RANK
            out[n] = bomb
            n += 1
            top <<= 4
    end, n = n, start
    for i in range(start, end):
        out[n] = out[i]
        n += covers(out[i], table)
    return n


@inline_kernel
def add_groups(out: Words, pairs: int, hand: int, switches: int) -> int:
    """Pairs, triples and full houses."""
    cards, wild = hand & SUITED, hand & PHOENIX
    triples = add_wild_pairs(out, pairs, cards, wild)
    n = add_triples(out, triples, cards, wild)
    return add_fives(out, add_full_houses(out, n, hand, pairs, triples, n), cards, wild, switches)


@kernel
def list_leads(out: Words, hand: int, switches: int) -> int:
    n = add_singles(out, 0, hand & (SUITED | MAH_JONG | PHOENIX), SINGLE)
    out[n] = SINGLE | DOG
    n += hand & DOG != 0
    out[n] = SINGLE | _RANK_BITS | DRAGON
    n = add_groups(out, n + (hand & DRAGON != 0), hand, switches)
    n = add_all_stairs(out, n, hand, 0)
    n = add_straights(out, n, hand, 0, switches)
    return add_bombs(out, n, hand, 0) if has_bomb(hand) else n


@kernel
def list_covers(out: Words, hand: int, table: int, switches: int) -> int:
    kind, rank, wild = table & KIND_BITS, rank_of(table), hand & PHOENIX
    higher = hand & above(rank)
    n = 0
    if kind == SINGLE:
        n = add_each(out, 0, higher, 1, SINGLE)
        out[n] = SINGLE | rank << RANK_SHIFT | PHOENIX
        n += (wild != 0) & (rank < 15)
        out[n] = SINGLE | _RANK_BITS | DRAGON
        n += hand & DRAGON != 0
    elif kind == PAIR:
        n = add_wild_pairs(out, 0, higher, wild)
    elif kind == TRIPLE:
        n = add_triples(out, 0, higher, wild)
    elif kind == STRAIGHT:
        n = add_straights(out, 0, hand, table, switches)
    elif kind == STAIRS:
        n = add_all_stairs(out, 0, hand, table)
    elif kind == FULL_HOUSE and (wild or ranks_held_thrice(higher)):
        triples = add_wild_pairs(out, SCRATCH, hand & SUITED, wild)
        end = add_triples(out, triples, higher, wild)
        n = add_fives(out, add_full_houses(out, 0, hand, SCRATCH, triples, end), higher, wild, switches)
    return add_bombs(out, n, hand, table) if has_bomb(hand) else n
