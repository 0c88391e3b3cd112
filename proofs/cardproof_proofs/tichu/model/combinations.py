"""What a set of cards is, and which play covers which."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from cardproof_proofs.logic import (
    Number,
    UnaryCount,
    both,
    choice,
    either,
    every,
    no,
    number,
    number_if,
    some,
    value,
)
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.cards import OF_RANK, CardSet, Switches
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import Combination, Kind

KINDS = tuple(Kind)
BOMBS = (Kind.FOUR_BOMB, Kind.STRAIGHT_BOMB)
PLAIN = tuple(kind for kind in KINDS if kind not in BOMBS)
TAKE_THE_PHOENIX = (Kind.PAIR, Kind.TRIPLE, Kind.STAIRS, Kind.FULL_HOUSE, Kind.STRAIGHT)
LONE_PHOENIX_HALVES = range(3, 30, 2)


@dataclass(frozen=True, eq=False)
class Shape:
    """A combination with its suits left open. `needs` is the number of cards of each rank."""

    kind: Kind
    rank: int
    needs: Mapping[int, int]

    @property
    def length(self) -> int:
        return sum(self.needs.values())

    def is_allowed(self, switches: Switches) -> Formula:
        return self.needs[self.rank] < 5 or switches["five_as_full_house"]


def _shapes() -> Iterator[Shape]:
    yield Shape(Kind.DOG, 0, {0: 1})
    yield from (Shape(Kind.SINGLE, rank, {rank: 1}) for rank in range(1, 16))
    for rank in RANKS:
        for kind, count in ((Kind.PAIR, 2), (Kind.TRIPLE, 3), (Kind.FOUR_BOMB, 4), (Kind.FULL_HOUSE, 5)):
            yield Shape(kind, rank, {rank: count})
        yield from (Shape(Kind.FULL_HOUSE, rank, {rank: 3, pair: 2}) for pair in RANKS if pair != rank)
        runs = ((Kind.STAIRS, 2, 2, 2), (Kind.STRAIGHT, 1, 1, 5), (Kind.STRAIGHT_BOMB, 1, 2, 5))
        for kind, width, lowest, shortest in runs:
            for foot in range(lowest, rank - shortest + 2):
                yield Shape(kind, rank, dict.fromkeys(range(foot, rank + 1), width))


SHAPES = tuple(_shapes())


@dataclass(frozen=True, eq=False)
class Play:
    """Cards, and a claim of what they are. Ranks are doubled, to give the lone Phoenix its half."""

    cards: CardSet
    kind: Number  # an index of KINDS
    length: Number
    halves: Number
    phoenix: Number  # twice what the Phoenix counts as, or 0 without it

    @classmethod
    def unknown(cls, name: str, cards: CardSet | None = None) -> "Play":
        numbers = (number(f"{name} {field}") for field in ("kind", "length", "halves", "phoenix"))
        return cls(cards or CardSet.unknown(name), *numbers)

    @classmethod
    def known(cls, play: Combination | None) -> "Play":
        """An empty table is a play of no cards."""
        if play is None:
            return cls(CardSet.known(()), 0, 0, 0, 0)
        halves = int(2 * play.rank), int(2 * (play.phoenix or 0))
        return cls(CardSet.known(play.cards), KINDS.index(play.kind), play.length, *halves)

    def read(self, model: Any) -> Combination | None:
        def halved(term: Number) -> float:
            halves: int = value(model, term)
            return halves / 2 if halves % 2 else halves // 2

        if not (cards := tuple(sorted(self.cards.read(model)))):
            return None
        return Combination(
            KINDS[value(model, self.kind)], cards, halved(self.halves), halved(self.phoenix) or None
        )

    @property
    def numbers(self) -> tuple[Number, ...]:
        return self.kind, self.length, self.halves, self.phoenix

    def replaced_if(self, condition: Formula, other: "Play") -> "Play":
        numbers = (
            number_if(condition, new, old) for new, old in zip(other.numbers, self.numbers, strict=True)
        )
        return Play(self.cards.replaced_if(condition, other.cards), *numbers)

    def reads_as(self, other: "Play") -> Formula:
        return every(mine == theirs for mine, theirs in zip(self.numbers, other.numbers, strict=True))

    @cached_property
    def of_kind(self) -> dict[Kind, Formula]:
        return {kind: self.kind == index for index, kind in enumerate(KINDS)}

    @cached_property
    def is_bomb(self) -> Formula:
        return some(self.of_kind[kind] for kind in BOMBS)

    @cached_property
    def is_lone_phoenix(self) -> Formula:
        return both(self.of_kind[Kind.SINGLE], self.cards[PHOENIX])


NO_PLAY = Play.known(None)


def is_play(play: Play, switches: Switches) -> Formula:
    """The cards are what the play claims."""
    cards, wild = play.cards, play.cards[PHOENIX]
    stands_for = {rank: play.phoenix == 2 * rank for rank in (1, *RANKS)}
    copies = {
        r: UnaryCount.total([cards.copies[r], UnaryCount.of([stands_for.get(r, False)], 1)], 6)
        for r in OF_RANK
    }
    has = cache(lambda rank, count: copies[rank].exactly(count))
    has_length, has_rank = cache(lambda n: play.length == n), cache(lambda rank: play.halves == 2 * rank)
    suits_fit = {
        Kind.STRAIGHT: either(no(cards.is_one_suit), switches["flush_as_straight"]),
        Kind.STRAIGHT_BOMB: cards.is_one_suit,
    }
    has_a_shape = some(
        both(
            play.of_kind[shape.kind],
            has_length(shape.length),
            has_rank(shape.rank),
            shape.is_allowed(switches),
            suits_fit.get(shape.kind, True),
            *(has(rank, shape.needs.get(rank, 0)) for rank in OF_RANK),
        )
        for shape in SHAPES
    )
    stands_in = both(
        some(play.of_kind[kind] for kind in TAKE_THE_PHOENIX),
        either(both(stands_for[1], switches["phoenix_as_one"]), *(stands_for[rank] for rank in RANKS)),
    )
    alone = both(
        cards.is_only(PHOENIX),
        play.of_kind[Kind.SINGLE],
        has_length(1),
        play.phoenix == play.halves,
        some(play.halves == halves for halves in LONE_PHOENIX_HALVES),
    )
    return either(alone, both(has_a_shape, choice(wild, stands_in, play.phoenix == 0)))


def is_table(table: Play, switches: Switches) -> Formula:
    """An empty table, or any play but the Dog, which never stays on it."""
    lies = both(is_play(table, switches), no(table.of_kind[Kind.DOG]))
    return choice(table.cards.any, lies, table.reads_as(NO_PLAY))


def lone_phoenix_halves(table: Play) -> Number:
    """Half a rank above a single, but never above the Dragon; otherwise one and a half."""
    return number_if(table.of_kind[Kind.SINGLE], number_if(table.halves > 28, 29, table.halves + 1), 3)


def is_read_on(play: Play, table: Play) -> Formula:
    """Only the lone Phoenix takes its rank from the table."""
    return either(no(play.is_lone_phoenix), play.halves == lone_phoenix_halves(table))


def covers(play: Play, table: Play) -> Formula:
    level = both(play.length == table.length, play.halves > table.halves)
    as_bomb = either(no(table.is_bomb), play.length > table.length, level)
    return choice(play.is_bomb, as_bomb, both(play.kind == table.kind, level))


def may_follow(play: Play, table: Play) -> Formula:
    """The play leads, or covers what lies there."""
    return both(is_read_on(play, table), either(no(table.cards.any), covers(play, table)))
