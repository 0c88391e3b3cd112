"""Groups of cards as a count for each rank, and what it takes for one to be a play.

Numbers are integers for the theorems on the rules, and bit-vectors for those on the kernels.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import z3

from cardproof_proofs.logic import UnaryCount, both, every, some, value
from cardproof_proofs.solver import Formula
from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import FULL_HAND, LADDER, Pile
from cardproof_spec.teech.combinations import Combination, Kind

FIVE, ACE, TWO, JOKER = 5, 14, 15, 16
_IN_DECK = dict.fromkeys(range(FIVE, TWO), 3) | {TWO: 4, JOKER: 2}
_WIDTHS = {Kind.SEQUENCE: 1, Kind.DOUBLE_SEQUENCE: 2, Kind.TRIPLE_SEQUENCE: 3}
KINDS = list(Kind)
LONGEST = sum(_IN_DECK.values())  # of any group

Unknown = Callable[[str], Formula]  # makes a number with this name


def byte(name: str) -> Formula:
    return z3.BitVec(name, 8)


class Form(NamedTuple):
    """Everything that matters about a play once it is on the table."""

    kind: Kind
    length: int
    rank: int

    @property
    def width(self) -> int:
        """The cards that it has of each rank."""
        return self.length if self.kind is Kind.SET else _WIDTHS[self.kind]

    @property
    def ranks(self) -> range:
        return range(self.rank - self.length // self.width + 1, self.rank + 1)


def forms(rules: Rules) -> Iterator[Form]:
    yield from (Form(Kind.SET, length, rank) for length in range(1, 7) for rank in _IN_DECK)
    for kind in _WIDTHS if rules.multiple_sequences else [Kind.SEQUENCE]:
        for span in range(3, len(_IN_DECK) + 1):
            yield from (Form(kind, span * _WIDTHS[kind], top) for top in range(FIVE + span - 1, JOKER + 1))


class Group:
    def __init__(self, counts: Mapping[int, Formula]) -> None:
        self.counts = counts
        self.size = z3.Sum(*self.counts.values())
        self._lacks = {rank: count == 0 for rank, count in self.counts.items()}
        self._has = {rank: count >= 1 for rank, count in self.counts.items()}

    @classmethod
    def unknown(cls, name: str, number: Unknown = z3.Int) -> "Group":
        return cls({rank: number(f"{name} {rank}") for rank in _IN_DECK})

    def equals(self, cards: Pile) -> Formula:
        return z3.And(*(self.counts[card.rank] == cards.count(card) for card in LADDER))

    def read(self, model: Any) -> Pile:
        counts = {
            rank: model.eval(count, model_completion=True).as_long() for rank, count in self.counts.items()
        }
        return tuple(card for card in LADDER for _ in range(counts[card.rank]))

    def __add__(self, other: "Group") -> "Group":
        return Group({rank: count + other.counts[rank] for rank, count in self.counts.items()})

    def __sub__(self, other: "Group") -> "Group":
        return Group({rank: count - other.counts[rank] for rank, count in self.counts.items()})

    def only_if(self, condition: Formula) -> "Group":
        return Group({rank: z3.If(condition, count, 0) for rank, count in self.counts.items()})

    def is_empty(self) -> Formula:
        return every(self._lacks.values())

    def is_dealt(self) -> Formula:
        return z3.And(self.size == 15, self.counts[TWO] == 2, self.counts[JOKER] == 1)

    def holds(self, part: "Group") -> Formula:
        return z3.And(
            *(z3.And(count >= 0, count <= self.counts[rank]) for rank, count in part.counts.items())
        )

    def splits_into(self, parts: list["Group"]) -> Formula:
        sums = (count == z3.Sum([part.counts[rank] for part in parts]) for rank, count in self.counts.items())
        return z3.And(*map(self.holds, parts), *sums)

    def makes(self, form: Form) -> Formula:
        """Each rank of the play has a card of its own, and no plain card is left over."""
        width, ranks = form.width, form.ranks
        facts = [self.size == form.length, *(self._has[rank] for rank in ranks)]
        facts += [self.counts[r] <= width if r in ranks else self._lacks[r] for r in range(FIVE, TWO)]
        if form.rank == JOKER:
            facts.append(self.counts[JOKER] >= width)  # nothing stands in for a Joker
        return every(facts)


WHOLE_DECK = Group(_IN_DECK)


class Hand:
    """A group's counts in unary, to say what it can play without naming the play."""

    def __init__(self, copies: Mapping[int, UnaryCount]) -> None:
        self.copies = copies

    @classmethod
    def of(cls, group: Group) -> "Hand":
        reached = {rank: [group.counts[rank] > n for n in range(most)] for rank, most in _IN_DECK.items()}
        return cls({rank: UnaryCount(flags, LONGEST) for rank, flags in reached.items()})

    @cached_property
    def size(self) -> UnaryCount:
        return UnaryCount.total(list(self.copies.values()), FULL_HAND + 1)

    def can_make(self, form: Form) -> Formula:
        """Each rank has a card of its own, and the wild cards make up the rest."""
        useful = [UnaryCount(self.copies[rank].reached, form.width) for rank in form.ranks if rank < TWO]
        return both(
            *(self.copies[rank].at_least(1) for rank in form.ranks),
            UnaryCount.total([*useful, self.copies[TWO], self.copies[JOKER]], LONGEST).at_least(form.length),
            form.rank != JOKER or self.copies[JOKER].at_least(form.width),
        )


def in_one_deck(*groups: Group) -> Formula:
    totals = (z3.Sum([group.counts[rank] for group in groups]) <= most for rank, most in _IN_DECK.items())
    return z3.And(*totals, *(count >= 0 for group in groups for count in group.counts.values()))


class Play:
    """A group with a kind and a rank. `is_legal` ties the three together."""

    def __init__(self, name: str, rules: Rules, cards: Group | None = None, number: Unknown = z3.Int) -> None:
        self.cards = cards or Group.unknown(name, number)
        self.kind, self.rank = number(f"{name} kind"), number(f"{name} rank")
        self.is_legal = z3.Or(*(z3.And(self.has(form), self.cards.makes(form)) for form in forms(rules)))

    def has(self, form: Form) -> Formula:
        return z3.And(
            self.kind == KINDS.index(form.kind), self.rank == form.rank, self.cards.size == form.length
        )

    def is_a(self, kinds: Collection[Kind], length: int) -> Formula:
        """It has one of the kinds, and at least the given number of cards."""
        return both(some(self.kind == KINDS.index(kind) for kind in kinds), self.cards.size >= length)

    def covers(self, table: "Play") -> Formula:
        return z3.And(self.kind == table.kind, self.cards.size == table.cards.size, self.rank > table.rank)

    def read(self, model: Any) -> Combination:
        return Combination(KINDS[value(model, self.kind)], self.cards.read(model), value(model, self.rank))
