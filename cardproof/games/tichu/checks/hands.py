"""Generators of hands that are rare in random deals. Each hand is a bit set, as in the engine."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from cardproof_engine.tichu.cards import DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX

_DECK = [1 << bit for bit in range(56)]


def _cards(rank: int) -> list[int]:
    return [MAH_JONG] if rank == 1 else _DECK[4 * rank - 4 : 4 * rank]


def _some(rng: Random, ranks: Iterable[int], counts: Sequence[int]) -> list[int]:
    return [
        card for rank in ranks for card in rng.sample(_cards(rank), rng.choice(counts) if rank > 1 else 1)
    ]


def _run(rng: Random, shortest: int, longest: int, lowest: int = 2) -> range:
    length = rng.randint(shortest, longest)
    low = rng.randint(lowest, 15 - length)
    return range(low, low + length)


def _dealt(rng: Random) -> list[int]:
    return rng.sample(_DECK, FULL_HAND)


def _dense(rng: Random) -> list[int]:
    """Few ranks in a row: these have the longest lists."""
    cards = [card for rank in _run(rng, 4, 9, lowest=1) for card in _cards(rank)]
    return rng.sample(cards, min(len(cards), FULL_HAND))


def _even(rng: Random) -> list[int]:
    """Ranks held equally often give the most straights."""
    return _some(rng, _run(rng, 5, 10, lowest=1), rng.choice([(1, 2), (2, 3)]))


def _groups(rng: Random) -> list[int]:
    return _some(rng, rng.sample(range(2, 15), rng.randint(1, 6)), rng.choice([(2, 3, 4), (3,), (4,)]))


def _stairs(rng: Random) -> list[int]:
    return _some(rng, _run(rng, 2, 7), rng.choice([(2,), (2, 2, 3, 4), (1, 2, 2, 2)]))


def _straight(rng: Random) -> list[int]:
    return _some(rng, _run(rng, 5, 14, lowest=1), (1,))


def _flushes(rng: Random) -> list[int]:
    """Straight bombs: a long one, or several, which may share ranks or a suit."""
    runs = [(_run(rng, 5, longest), rng.randrange(4)) for longest in rng.choice([(13,), (7, 7), (5, 5, 5)])]
    return sorted({_cards(rank)[suit] for ranks, suit in runs for rank in ranks})


CLASSES: Sequence[Callable[[Random], list[int]]] = (
    _dealt,
    _dense,
    _even,
    _groups,
    _stairs,
    _straight,
    _flushes,
)


def some_hand(rng: Random) -> int:
    """A class of hands gives the core. The Phoenix may be added or swapped in, and the size adjusted."""
    core = rng.choice(CLASSES)(rng)
    rng.shuffle(core)
    if rng.random() < 0.3:
        core.pop()
    specials = [card for card in (MAH_JONG, DOG, DRAGON) if rng.random() < 0.15]
    wild = [PHOENIX] * rng.randrange(2)
    cards = dict.fromkeys([*wild, *core, *specials, *_dealt(rng)])
    size = rng.choice([FULL_HAND, min(len(core) + len(wild), FULL_HAND), rng.randint(1, FULL_HAND)])
    return sum(list(cards)[:size])
