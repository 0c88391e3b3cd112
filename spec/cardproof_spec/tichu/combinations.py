"""What a set of cards is, which play covers which, and the plays that a hand holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations

from cardproof_spec.cards import ACE, RANKS, Card, Cards
from cardproof_spec.climbing import outranks
from cardproof_spec.hooks import hook, in_force
from cardproof_spec.tichu.cards import DOG, MAH_JONG, PHOENIX
from cardproof_spec.tichu.rules import Rules


class Kind(StrEnum):
    DOG = "dog"
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    STAIRS = "stairs"
    FULL_HOUSE = "full-house"
    STRAIGHT = "straight"
    FOUR_BOMB = "four-bomb"
    STRAIGHT_BOMB = "straight-bomb"


BOMBS = (Kind.FOUR_BOMB, Kind.STRAIGHT_BOMB)


@dataclass(frozen=True)
class Combination:
    kind: Kind
    cards: tuple[Card, ...]  # lowest first
    rank: float
    phoenix: float | None = None  # what the Phoenix counts as here

    @property
    def is_bomb(self) -> bool:
        """Four of a rank, or a straight in one suit."""
        return self.kind in BOMBS

    @property
    def length(self) -> int:
        """The number of cards."""
        return len(self.cards)


def patterns() -> Iterator[tuple[Kind, int, list[int]]]:
    """Each combination of two or more cards, suits aside: its kind, its rank and its cards' ranks.

    Two, three or four of a rank have that rank [pair] [triple] [four-bomb], and a full house has its triple's
    [full-house]. Two or more pairs in a row [stairs], and five or more cards in a row [straight], have the
    highest. Only a straight has room for the Mah Jong, and nothing for the Dog or the Dragon [special.alone].
    """
    for rank in RANKS:
        yield Kind.PAIR, rank, [rank] * 2
        yield Kind.TRIPLE, rank, [rank] * 3
        yield Kind.FOUR_BOMB, rank, [rank] * 4
        for other in RANKS:  # five alike take the Phoenix, and a switch
            yield Kind.FULL_HOUSE, rank, [rank] * 3 + [other] * 2
        for lowest in range(2, rank):
            yield Kind.STAIRS, rank, [*range(lowest, rank + 1)] * 2
        for lowest in range(1, rank - 3):
            yield Kind.STRAIGHT, rank, [*range(lowest, rank + 1)]


PATTERNS = {tuple(sorted(ranks)): (kind, rank) for kind, rank, ranks in patterns()}


@hook
def readings(cards: tuple[Card, ...], rules: Rules, table: Combination | None = None) -> list[Combination]:
    """Every combination that these cards, lowest first, can be played as, if any [play.no-combination].

    A straight in one suit is a bomb, and no plain straight [straight-bomb]. The Mah Jong and the Phoenix have
    no suit, so neither is ever part of one [phoenix.no-bomb].
    """
    if len(cards) == 1:
        return [lone_phoenix(table) if cards[0] == PHOENIX else alone(cards[0])]
    if PHOENIX in cards:
        return with_phoenix(cards, rules)
    ranks = tuple([card.rank for card in cards])
    if ranks not in PATTERNS:
        return []
    kind, rank = PATTERNS[ranks]
    plain = Combination(kind, cards, rank)
    if kind is Kind.STRAIGHT and len({card.suit for card in cards}) == 1:
        bomb = Combination(Kind.STRAIGHT_BOMB, cards, rank)
        return [bomb, plain] if rules.flush_as_straight else [bomb]
    return [plain]


def alone(card: Card) -> Combination:
    """One card is a single of its own rank [single], but the Dog is a kind by itself [dog]."""
    return Combination(Kind.DOG if card == DOG else Kind.SINGLE, (card,), card.rank)


def lone_phoenix(table: Combination | None) -> Combination:
    """Alone, the Phoenix counts half a rank more than the single beneath it [phoenix.single].

    Led, it counts as if on the Mah Jong. It never counts more than on an Ace, so the Dragon stays above it.
    """
    beneath = table.rank if table and table.kind is Kind.SINGLE else MAH_JONG.rank
    rank = min(beneath, ACE) + 0.5
    return Combination(Kind.SINGLE, (PHOENIX,), rank, phoenix=rank)


@hook
def with_phoenix(cards: tuple[Card, ...], rules: Rules) -> list[Combination]:
    """With other cards the Phoenix stands for a rank that they lack. Each choice is a play [phoenix.wild]."""
    real = tuple([card.rank for card in cards if card != PHOENIX])
    return [
        Combination(kind, cards, rank, phoenix=missing)
        for missing, kind, rank in completions(real)
        if phoenix_may_be(missing, kind, real, rules)
    ]


def phoenix_may_be(missing: int, kind: Kind, real: tuple[int, ...], rules: Rules) -> bool:
    """The Phoenix may be any rank from 2 to Ace [phoenix.wild], but never in a bomb [phoenix.no-bomb].

    Only a switch lets it be the 1 of a straight, or a fifth card of one rank.
    """
    if kind in BOMBS:
        return False
    if missing == MAH_JONG.rank:
        return rules.phoenix_as_one
    if real.count(missing) == 4:
        return rules.five_as_full_house
    return True


@lru_cache(maxsize=1 << 14)
def completions(ranks: tuple[int, ...]) -> list[tuple[int, Kind, int]]:
    """Each rank that would complete a pattern, with that pattern's kind and rank [phoenix.wild]."""
    tries = {extra: tuple(sorted((*ranks, extra))) for extra in (1, *RANKS)}
    return [(extra, *PATTERNS[whole]) for extra, whole in tries.items() if whole in PATTERNS]


@hook
def covers(play: Combination, table: Combination, rules: Rules) -> bool:
    """A bomb covers any other play, and a shorter bomb, or a lower one as long [beat.bomb].

    Otherwise only a higher play of the same shape covers [beat.same-shape].
    """
    if play.is_bomb and table.is_bomb:
        return (play.length, play.rank) > (table.length, table.rank)
    return play.is_bomb or outranks(play, table)


@hook
def playable(hand: Cards, table: Combination | None, rules: Rules) -> Iterator[Combination]:
    """Every lead in the hand, shortest first, or every play in it that covers the table."""
    cards, read = sorted(hand), in_force(readings, rules)
    lengths = [table.length] if table else range(1, len(cards) + 1)
    for length in lengths:
        for subset in combinations(cards, length):
            for play in read(subset, rules, table):
                if not play.is_bomb and (not table or covers(play, table, rules)):
                    yield play
    yield from playable_bombs(hand, table, rules)


@hook
def playable_bombs(hand: Cards, table: Combination | None, rules: Rules) -> list[Combination]:
    """Every bomb in the hand that covers the table, if there is one [beat.bomb]."""
    return [bomb for bomb in bombs(hand) if not table or covers(bomb, table, rules)]


@lru_cache(maxsize=256)
def bombs(hand: Cards) -> list[Combination]:
    """A bomb's cards share a rank [four-bomb] or a suit [straight-bomb], so only such subsets need trying."""
    groups = [sorted(card for card in hand if card.rank == rank) for rank in RANKS]
    groups += [sorted(card for card in hand if card.suit == suit) for suit in range(4)]
    subsets = (
        s for group in groups for length in range(4, len(group) + 1) for s in combinations(group, length)
    )
    return [play for subset in subsets for play in readings(subset, Rules()) if play.is_bomb]
