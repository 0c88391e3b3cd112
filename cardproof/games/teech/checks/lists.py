"""Checks the engine's move lists against a brute-force search of the hand's subsets."""

from collections import defaultdict
from functools import cache
from random import Random
from typing import NoReturn

import numpy as np

from cardproof.core.assertions import blame_list
from cardproof.core.parts import Check
from cardproof.core.violations import Fault
from cardproof.games.teech.conversion import cards_of, state_of
from cardproof.games.teech.game import GAME
from cardproof_engine.jit import Words
from cardproof_engine.oracle.list_comparison import NONE_WRONG, new_slots
from cardproof_engine.oracle.patterns import list_patterns
from cardproof_engine.teech import Position
from cardproof_engine.teech.cards import CARD_BITS, DECK, FULL_HAND, RANKS, TWO_RANK, contains
from cardproof_engine.teech.moves import PASS, RANK_SHIFT
from cardproof_engine.teech.oracle.subsets import first_wrong_list, plays_among
from cardproof_engine.teech.plays import MOST_MOVES
from cardproof_spec.cards import names

HANDS_IN_A_JOB = 5000
_EXHAUSTIVE_JOBS = 127


def _hands(first: int, step: int) -> Words:
    """Every `step`-th hand. Hand number 0 is empty, and is skipped."""
    hands = np.empty(list_patterns(DECK, FULL_HAND, first + 1, step, np.empty(0, np.int64)), np.int64)
    list_patterns(DECK, FULL_HAND, first + 1, step, hands)
    return hands


@cache
def _tables(multiples: bool) -> dict[int, list[int]]:
    """Every play that a hand can make, by its kind, length and rank."""
    groups, shapes = _hands(0, 1), defaultdict(list)
    plays = np.empty(2 * len(groups) + 1, dtype=np.int64)
    for play in plays[: plays_among(groups, multiples, plays)].tolist():
        shapes[play >> RANK_SHIFT].append(play)
    return {0: [PASS], **shapes}


def _blame(hand: int, table: int, multiples: bool) -> NoReturn:
    """To report a position, we need a table of that shape made of cards that the hand does not hold."""
    message = "the moves of seat 0 differ from a brute-force search of its hand"
    for play in (table, *_tables(multiples)[table >> RANK_SHIFT]):
        if contains(DECK - hand, play & CARD_BITS):
            rest = DECK - hand - (play & CARD_BITS)
            card = 1 << ((rest & -rest).bit_length() - 1 & ~3)
            blame_list(GAME, state_of(Position(hand, card, table=play, multiples=multiples)), message)
    raise Fault(
        "move-list", None, f"the moves of {names(cards_of(hand))} on {names(cards_of(table))} are wrong"
    )


def try_hands(hands: Words, rng: Random) -> int:
    """Checks each hand's leads and its answers to every shape, with multiple sequences on and off."""
    leads, expected, out = (np.empty(MOST_MOVES + 1, dtype=np.int64) for _ in range(3))
    count = 0
    for multiples in (False, True):
        tables = np.array([rng.choice(plays) for plays in _tables(multiples).values()])
        hand, table = first_wrong_list(hands, tables, multiples, leads, expected, out, new_slots(MOST_MOVES))
        if hand != NONE_WRONG:
            _blame(hand, table, multiples)
        count += len(hands) * len(tables)
    return count


def _some_hand(rng: Random) -> int:
    """A run of ranks with random multiplicities and wild cards. It may be dense, long or neither."""
    length, most = rng.randint(1, TWO_RANK), rng.randint(1, 3)
    low = rng.randint(0, TWO_RANK - length)
    cards = [1 << 4 * rank for rank in range(low, low + length)] * most
    for rank in range(TWO_RANK, RANKS):
        cards += [1 << 4 * rank] * rng.randint(0, DECK >> 4 * rank & 15)
    size = rng.choice([FULL_HAND, rng.randint(1, FULL_HAND)])
    return sum(rng.sample(cards, min(size, len(cards))))


def _run_sample(number: int, rng: Random) -> int:
    return try_hands(np.array([_some_hand(rng) for _ in range(HANDS_IN_A_JOB)]), rng)


def _run_share(number: int, rng: Random) -> int:
    return try_hands(_hands(number, _EXHAUSTIVE_JOBS), rng)


LISTS = Check(
    "lists", "move lists match a brute-force search of the hand's subsets", "list", _run_sample, jobs=6
)
HANDS = Check(
    "every-hand",
    "every hand's list is right, as a lead and on a table of every kind, length and rank, "
    "with double and triple sequences and without; the table's own cards are drawn",
    "list",
    _run_share,
    jobs=_EXHAUSTIVE_JOBS,
    is_exhaustive=True,
    is_slow=True,
)
