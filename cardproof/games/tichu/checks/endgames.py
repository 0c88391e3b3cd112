"""Thousands of small endgames at once, as the engine's records. Building the spec's states is too slow."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from cardproof.games.tichu.conversion import mask_of, switches_of
from cardproof.games.tichu.generators import any_rules
from cardproof_engine.jit import Words
from cardproof_engine.tichu.cards import DECK, DRAGON, PHOENIX
from cardproof_engine.tichu.moves import RANK_SHIFT, SINGLE
from cardproof_engine.tichu.state import LAYOUT, NOBODY, PLAY_PHASE
from cardproof_spec.tichu import cards as spec_cards

_BITS = 1 << np.arange(DECK.bit_length())
_NIBBLES = np.arange(len(_BITS)) // 4  # the special cards are in nibble 0, and rank r is nibble r - 1
_SCORING = mask_of(card for card in spec_cards.DECK if card.rank in spec_cards.POINTS_BY_RANK)

# At the Twos: four of a kind, a straight bomb, a straight and stairs; then a card short, with the Phoenix.
_SHAPES = np.array([0xF0, 0x111110, 0x214810, 0x5A0, 0x210480, 0x21480, 0x340])
_SHAPE_SPANS, _FIRST_WITH_PHOENIX = np.array([1, 5, 5, 2, 5, 4, 2]), 4
# A single, a pair and a triple. Their kinds are numbered by their sizes.
_TABLES = np.array([SINGLE | 0b0100, SINGLE | 0b1000, 2 * SINGLE | 0b1010, 3 * SINGLE | 0b0111])


def random_endgames(rng: Random, count: int, sizes: range) -> NDArray[np.void]:
    """Few ranks make ties and transpositions common. Some hands also get a bomb or a run, beyond the size."""
    draw, states = np.random.default_rng(rng.getrandbits(64)), np.zeros(count, dtype=LAYOUT)
    states["phase"] = PLAY_PHASE
    states["switches"] = draw.choice([switches_of(any_rules(rng)) for _ in range(40)], count)
    states["calls"] = draw.choice([0, 0, 0, 0, 1, 1, 2], (count, 4)) * (draw.random((count, 1)) < 0.5)
    lowest = draw.integers(1, 10, count)  # of five nibbles, which most of the cards come from
    states["wish"] = (lowest + draw.integers(1, 6, count)) * (draw.random(count) < 0.25)

    # The seats in the order of going out, where the second is no partner of the first.
    first, step = draw.integers(0, 4, (count, 1)), draw.choice([1, 3], (count, 1))
    seats, out = first + step * np.arange(4) & 3, draw.choice([0, 0, 0, 1, 1, 2], count)
    states["out_count"], states["out"] = out, seats[:, :3] * (np.arange(3) < out[:, None])
    states["turn"] = seats[np.arange(count), draw.integers(out, 4)]

    _lay_tables(states, draw, lowest)
    _deal_hands(states, draw, lowest, seats, sizes)
    left = _SCORING & ~(states["trick"] | states["hands"].sum(axis=1))
    for seat in range(4):
        states["tricks"][:, seat] = left & draw.integers(0, DECK, count) & draw.integers(0, DECK, count)
        left &= ~states["tricks"][:, seat]
    states["trick"] |= left & draw.integers(0, DECK, count) * (states["table"] != 0)
    return states


def _lay_tables(states: NDArray[np.void], draw: np.random.Generator, lowest: Words) -> None:
    count = len(states)
    nibble, play = lowest + draw.integers(0, 3, count), draw.choice(_TABLES, count)
    table = play & ~DECK | nibble + 1 << RANK_SHIFT | (play & DECK) << 4 * nibble
    table[draw.random(count) < 0.05] = SINGLE | 15 << RANK_SHIFT | DRAGON
    table[draw.random(count) < 0.6] = 0
    states["table"], states["trick"] = table, table & DECK
    states["owner"] = np.where(table, draw.integers(0, 4, count), NOBODY)


def _deal_hands(
    states: NDArray[np.void], draw: np.random.Generator, lowest: Words, seats: Words, sizes: range
) -> None:
    count, rows, out = len(states), np.arange(len(states)), states["out_count"].astype(np.int64)
    hands, used = states["hands"], states["trick"].copy()
    for chance in (0.25, 0.05):
        kind = draw.integers(0, len(_SHAPES), count)
        shift = 4 * np.minimum(lowest - 1 + draw.integers(0, 3, count), 13 - _SHAPE_SPANS[kind])
        shape = _SHAPES[kind] << shift | PHOENIX * (kind >= _FIRST_WITH_PHOENIX)
        shape &= ~used * (draw.random(count) < chance)
        hands[rows, seats[rows, draw.integers(out, 4)]] |= shape
        used |= shape

    is_near = (lowest[:, None] <= _NIBBLES) & (lowest[:, None] + 5 > _NIBBLES) | (_NIBBLES == 0)
    is_rare = ~is_near & (draw.random((count, 1)) < 0.75)
    keys = draw.random((count, len(_BITS)), dtype=np.float32) + is_rare + 2 * (used[:, None] & _BITS != 0)
    cards, size = _BITS[np.argsort(keys)[:, : sizes.stop]], draw.integers(sizes.start, sizes.stop, count)
    for place in range(sizes.stop - 1):
        seat = seats[rows, np.where(out + place < 4, out + place, draw.integers(out, 4))]
        hands[rows, seat] |= cards[:, place] * (place < size)
