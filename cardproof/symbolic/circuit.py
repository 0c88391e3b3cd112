"""Boolean gates and linear integer terms, each built only once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd

# A literal is the number of a node, or its negative for the negation.
TRUE, FALSE = 1, -1
MOST_NODES = 3_000_000

Terms = tuple[tuple[int, int], ...]  # (integer node, coefficient), in order
Linear = tuple[Terms, int]  # and a constant


class TooLarge(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Integer:
    """A linear term. `low` and `high` are only a guess at its range, so whoever relies on them must check."""

    terms: Terms
    constant: int
    low: int
    high: int


Amount = int | Integer


def linear(value: Amount) -> Linear:
    return ((), value) if isinstance(value, int) else (value.terms, value.constant)


def guessed_range(value: Amount) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def weighted_sum(parts: Iterable[tuple[int, Amount]]) -> Amount:
    weights: dict[int, int] = {}
    constant = low = high = 0
    for factor, part in parts:
        terms, offset = linear(part)
        least, most = sorted(factor * end for end in guessed_range(part))
        constant, low, high = constant + factor * offset, low + least, high + most
        for node, weight in terms:
            weights[node] = weights.get(node, 0) + factor * weight
    terms = tuple(sorted(pair for pair in weights.items() if pair[1]))
    return Integer(terms, constant, low, high) if terms else constant


def plus(*parts: Amount) -> Amount:
    return weighted_sum((1, part) for part in parts)


def minus(one: Amount, other: Amount) -> Amount:
    return weighted_sum([(1, one), (-1, other)])


@dataclass(frozen=True, slots=True)
class Gate:
    """`kind` is bool or int for a variable; and, if or <= for a gate; or select for an integer `if`."""

    kind: str
    literals: tuple[int, ...] = ()
    sums: tuple[Linear, ...] = ()


class Circuit:
    def __init__(self) -> None:
        self.gates = [Gate("and"), Gate("and")]  # nodes 0 and TRUE
        self._ands: dict[tuple[int, ...], int] = {}
        self._comparisons: dict[tuple[Linear, Linear], int] = {}
        self._others: dict[Gate, int] = {}

    def _added(self, gate: Gate) -> int:
        if len(self.gates) > MOST_NODES:
            raise TooLarge
        self.gates.append(gate)
        return len(self.gates) - 1

    def _shared(self, gate: Gate) -> int:
        if (node := self._others.get(gate)) is None:
            node = self._others[gate] = self._added(gate)
        return node

    def boolean(self) -> int:
        return self._added(Gate("bool"))

    def integer(self, low: int, high: int) -> Integer:
        return Integer(((self._added(Gate("int")), 1),), 0, low, high)

    def both(self, one: int, other: int) -> int:
        if other == FALSE or one in (TRUE, other):
            return other
        if other == TRUE or one == FALSE:
            return one
        return FALSE if one == -other else self._and((one, other) if one < other else (other, one))

    def either(self, one: int, other: int) -> int:
        return -self.both(-one, -other)

    def all(self, literals: Iterable[int]) -> int:
        distinct = set(literals)
        distinct.discard(TRUE)
        if FALSE in distinct or any(-each in distinct for each in distinct):
            return FALSE
        return self._and(tuple(sorted(distinct))) if len(distinct) > 1 else next(iter(distinct), TRUE)

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-each for each in literals])

    def _and(self, literals: tuple[int, ...]) -> int:
        if (node := self._ands.get(literals)) is None:
            node = self._ands[literals] = self._added(Gate("and", literals))
        return node

    def implies(self, premise: int, conclusion: int) -> int:
        return -self.both(premise, -conclusion)

    def branch(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise or condition == TRUE:
            return then
        if condition == FALSE:
            return otherwise
        if TRUE in (abs(then), abs(otherwise)) or abs(condition) in (abs(then), abs(otherwise)):
            return self.either(self.both(condition, then), self.both(-condition, otherwise))
        return self._shared(Gate("if", (condition, then, otherwise)))

    def iff(self, one: int, other: int) -> int:
        return TRUE if one == other else FALSE if one == -other else self.branch(one, other, -other)

    def pick(self, options: Sequence[tuple[int, int]]) -> int:
        """The literal beside the guard that holds. Exactly one does."""
        if len({literal for _, literal in options}) == 1:
            return options[0][1]
        if len(options) == 2:
            return self.branch(*options[0], options[1][1])
        return self.any([self.both(guard, literal) for guard, literal in options])

    def at_least(self, literals: Iterable[int], most: int) -> list[int]:
        """For each number from 0 to `most`, whether so many of the literals hold."""
        counts = [TRUE] + [FALSE] * most
        for literal in literals:
            for number in range(most if literal != FALSE else 0, 0, -1):
                counts[number] = self.either(counts[number], self.both(counts[number - 1], literal))
        return counts

    def at_most_one(self, literals: Iterable[int]) -> int:
        seen, clashes = FALSE, []
        for literal in literals:
            clashes.append(self.both(seen, literal))
            seen = self.either(seen, literal)
        return -self.any(clashes)

    def select(self, condition: int, then: Amount, otherwise: Amount) -> Amount:
        if abs(condition) == TRUE:
            return then if condition == TRUE else otherwise
        (low, high), (other_low, other_high) = guessed_range(then), guessed_range(otherwise)
        low, high = min(low, other_low), max(high, other_high)
        (terms, constant), (other_terms, other_constant) = linear(then), linear(otherwise)
        # What both sides share stays outside, where the solver's arithmetic can see it.
        shared = set(terms) & set(other_terms)
        sides = (
            (tuple(term for term in terms if term not in shared), constant - other_constant),
            (tuple(term for term in other_terms if term not in shared), 0),
        )
        chosen = [(self._shared(Gate("select", (condition,), sides)), 1)] if sides[0] != sides[1] else []
        return weighted_sum([(1, Integer((*shared, *chosen), other_constant, low, high))])

    def tally(self, weights: Iterable[tuple[int, int]]) -> Amount:
        """The sum of the weights whose literals hold."""
        return weighted_sum(
            (weight, self.select(literal, 1, 0)) for literal, weight in weights if weight and literal != FALSE
        )

    def at_most(self, one: Amount, other: Amount) -> int:
        if (key := (linear(one), linear(other))) not in self._comparisons:
            self._comparisons[key] = self._at_most(one, other)
        return self._comparisons[key]

    def _at_most(self, one: Amount, other: Amount) -> int:
        terms, constant = linear(minus(one, other))
        if not terms:
            return TRUE if constant <= 0 else FALSE
        if terms[0][1] < 0:
            return -self.at_most(plus(other, 1), one)
        divisor = gcd(*(weight for _, weight in terms))
        reduced = tuple((node, weight // divisor) for node, weight in terms)
        return self._shared(Gate("<=", (), ((reduced, -constant // divisor),)))

    def equal(self, one: Amount, other: Amount) -> int:
        return self.both(self.at_most(one, other), self.at_most(other, one))

    def dot(self, weights: Mapping[int, int], values: Sequence[Amount]) -> Amount:
        return weighted_sum((weight, values[index]) for index, weight in weights.items())
