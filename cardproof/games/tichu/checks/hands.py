"""Hands by class, so that what random deals seldom give comes often. Each is a set of the engine's bits."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from cardproof_engine.tichu.cards import DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX

_DECK = [1 << bit for bit in range(56)]


def _cards(rank: int) -> list[int]:
    return [MAH_JONG] if rank == 1 else _DECK[4 * rank - 4 : 4 * rank]


def _some(luck: Random, ranks: Iterable[int], counts: Sequence[int]) -> list[int]:
    return [
        card for rank in ranks for card in luck.sample(_cards(rank), luck.choice(counts) if rank > 1 else 1)
    ]


def _run(luck: Random, shortest: int, longest: int, lowest: int = 2) -> range:
    length = luck.randint(shortest, longest)
    low = luck.randint(lowest, 15 - length)
    return range(low, low + length)


def _dealt(luck: Random) -> list[int]:
    return luck.sample(_DECK, FULL_HAND)


def _dense(luck: Random) -> list[int]:
    """Few ranks in a row: these have the longest lists."""
    cards = [card for rank in _run(luck, 4, 9, lowest=1) for card in _cards(rank)]
    return luck.sample(cards, min(len(cards), FULL_HAND))


def _even(luck: Random) -> list[int]:
    """The most straights come of ranks held equally often."""
    return _some(luck, _run(luck, 5, 10, lowest=1), luck.choice([(1, 2), (2, 3)]))


def _groups(luck: Random) -> list[int]:
    return _some(luck, luck.sample(range(2, 15), luck.randint(1, 6)), luck.choice([(2, 3, 4), (3,), (4,)]))


def _stairs(luck: Random) -> list[int]:
    return _some(luck, _run(luck, 2, 7), luck.choice([(2,), (2, 2, 3, 4), (1, 2, 2, 2)]))


def _straight(luck: Random) -> list[int]:
    return _some(luck, _run(luck, 5, 14, lowest=1), (1,))


def _flushes(luck: Random) -> list[int]:
    """Straight bombs: a long one, or several, which may share ranks or a suit."""
    runs = [
        (_run(luck, 5, longest), luck.randrange(4)) for longest in luck.choice([(13,), (7, 7), (5, 5, 5)])
    ]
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


def some_hand(luck: Random) -> int:
    """A class gives the core. The Phoenix may join it or stand in, and it is cut or filled to a size."""
    core = luck.choice(CLASSES)(luck)
    luck.shuffle(core)
    if luck.random() < 0.3:
        core.pop()
    specials = [card for card in (MAH_JONG, DOG, DRAGON) if luck.random() < 0.15]
    wild = [PHOENIX] * luck.randrange(2)
    cards = dict.fromkeys([*wild, *core, *specials, *_dealt(luck)])
    size = luck.choice([FULL_HAND, min(len(core) + len(wild), FULL_HAND), luck.randint(1, FULL_HAND)])
    return sum(list(cards)[:size])
