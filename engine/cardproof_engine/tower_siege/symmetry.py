"""Which positions a search may merge, and which it may treat as lost."""

import numpy as np

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import kernel
from cardproof_engine.tower_siege.cards import same_rank, two_can_remove, whole_ranks
from cardproof_engine.tower_siege.shortcuts import BURIED_CARDS, EQUAL_SUITS
from cardproof_engine.tower_siege.state import (
    END_SHORTEST,
    FIRST_SUIT,
    NONE,
    PAIRS_ONLY,
    SUM_SAME_SUIT,
    Game,
    State,
)

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)


@kernel
def mix(seed: int, word: int) -> int:
    mixed = np.uint64(seed ^ word) * _MULTIPLIER
    mixed = (mixed ^ mixed >> np.uint64(32)) * _MULTIPLIER
    return int(np.int64(mixed ^ mixed >> np.uint64(29)))


@kernel
def faces(cards: int, keeps_suits: bool) -> int:
    """The cards themselves, or a count of each rank."""
    if keeps_suits:
        return cards
    cards -= cards >> 1 & 5 * FIRST_SUIT
    return (cards & 3 * FIRST_SUIT) + (cards >> 2 & 3 * FIRST_SUIT)


@kernel
def frozen_cards(game: Game, state: State) -> int:
    """The ranks with no card outside the lines, less those that two cards of other ranks could free."""
    outside = state.pile | state.discards | state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    deck = (1 << 4 * game.ranks) - 1
    frozen = deck & ~whole_ranks(outside if state.guard == NONE else outside | 1 << state.guard)
    untried = frozen if game.two_card_attack != PAIRS_ONLY else 0
    while untried:
        head = trailing_zeros(untried)
        untried ^= same_rank(head)
        if two_can_remove(deck ^ frozen, head, game.two_card_attack):
            untried = frozen = frozen ^ same_rank(head)
    return frozen


@kernel
def identify(game: Game, state: State, frozen: int, off: int) -> tuple[int, bool]:
    """A non-zero hash of everything that can still matter, and whether every line holds a frozen card."""
    keeps_suits = game.two_card_attack >= SUM_SAME_SUIT or off & EQUAL_SUITS != 0
    suit_bits = 0 if keeps_suits else 2
    key, locked = 0, True
    for line in range(game.lines):
        card, word = state.heads[line], 1
        while card != NONE and not frozen >> card & 1:
            if word >> 56:
                key, word = mix(key, word), 1
            word = word << 6 | card >> suit_bits
            card = state.beneath[card]
        locked &= card != NONE
        key = mix(key, ~word if card == NONE else word)
        if game.strengthen >= END_SHORTEST:
            key = mix(key, state.lengths[line])
        while off & BURIED_CARDS and card != NONE:
            key, card = mix(key, card >> suit_bits), state.beneath[card]
    for seat in range(game.players):
        key = mix(key, faces(state.hands[seat], keeps_suits))
    key = mix(key, faces(state.discards, keeps_suits))
    key = mix(key, faces(state.pile, keeps_suits) if state.unordered or not state.pile else -state.drawn - 1)
    for index in range(state.chore_count):
        key = mix(key, state.chores[index] + 1)
    flags = ((state.guard >> suit_bits) + 1) | state.turn << 8 | state.starter << 10 | state.next_line << 12
    flags |= state.revealer + 1 << 16 | state.attacked << 20 | state.head_fell << 21 | state.winner + 1 << 22
    return mix(key, flags) | 1, locked
