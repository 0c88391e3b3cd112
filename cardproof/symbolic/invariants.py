"""Infers what holds in every state, by weakening a guess from real games until induction proves it.

The guess lists the combinations of control flags that occur, such as whose turn it is and how many cards
are in the trick. For each it has the linear equations among the amounts, and their bounds.
"""

from collections.abc import Hashable, Iterable, Sequence
from math import gcd
from typing import NamedTuple

from cardproof.loaders.file.position import Position
from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit
from cardproof.symbolic.model import GameModel
from cardproof.symbolic.solver import CircuitSolver
from cardproof.symbolic.vectors import Layout, Name, Vector

_LARGEST_WEIGHT = 30  # an equation with a larger one is an accident of too few examples
_MOST_COUNTEREXAMPLES = 150
_MOST_LOOSENINGS = 1  # of one bound


class Point(NamedTuple):
    """What an invariant can see of a state."""

    bits: Sequence[int]  # literals, or 0 and 1
    numbers: Sequence[Amount]


def control_names(layout: Layout) -> list[Name]:
    return [name for group in layout.controls for name in group]


def point_of(circuit: Circuit, layout: Layout, vector: Vector) -> Point:
    small = [
        circuit.tally((vector.flag(name), weight) for name, weight in each) for each in layout.small_numbers
    ]
    amounts = [vector.amount(name) for name in (*layout.lengths, *layout.counters)]
    return Point(tuple(map(vector.flag, control_names(layout))), (*amounts, *small))


def examples_of(model: GameModel) -> list[Point | None]:
    """One for each sampled position that fits the shape."""
    points: dict[Hashable, Point] = {}

    def point_at(position: Position) -> Point | None:
        if not (vector := model.vector_of(position, with_cards=False)):
            return None
        if (key := (*vector.flags, *vector.amounts.items())) not in points:
            points[key] = point_of(model.circuit, model.layout, vector)
        return points[key]

    return [point_at(at) for game in model.games for at in game]


def watch_point(solver: CircuitSolver, point: Point) -> None:
    solver.watch(point.bits, point.numbers)


def read_point(solver: CircuitSolver, point: Point) -> Point:
    bits = tuple(TRUE if each else FALSE for each in solver.truths(point.bits))
    return Point(bits, tuple(solver.numbers(point.numbers)))


class _Region:
    """The smallest affine space, and a box, around some lists of numbers."""

    def __init__(self, numbers: Sequence[int], equated: int) -> None:
        # The key -1 has the constant, and each equation says that its weighted sum is 0.
        self.equations = [{index: 1, -1: -number} for index, number in enumerate(numbers[:equated])]
        self.low: list[int | None] = list(numbers)
        self.high: list[int | None] = list(numbers)

    def include(self, numbers: Sequence[int]) -> None:
        values = [*numbers, 1]
        errors = [sum(weight * values[index] for index, weight in each.items()) for each in self.equations]
        if any(errors):
            last = max(place for place, error in enumerate(errors) if error)
            pivot, pivot_error = self.equations.pop(last), errors.pop(last)
            for place, error in enumerate(errors):
                if error:
                    row = self.equations[place]
                    mixed = {i: row.get(i, 0) * pivot_error - pivot.get(i, 0) * error for i in {*row, *pivot}}
                    divisor = gcd(*mixed.values())
                    self.equations[place] = {i: w // divisor for i, w in mixed.items() if w or i < 0}
        for index, number in enumerate(numbers):
            low, high = self.low[index], self.high[index]
            self.low[index] = low if low is None else min(low, number)
            self.high[index] = high if high is None else max(high, number)

    def holds(self, circuit: Circuit, numbers: Sequence[Amount], bounded: Iterable[tuple[int, bool]]) -> int:
        values = [*numbers[: len(self.low)], 1]
        usable = [e for e in self.equations if all(abs(w) <= _LARGEST_WEIGHT for i, w in e.items() if i >= 0)]
        facts = [circuit.equal(circuit.dot(each, values), 0) for each in usable]
        for index, is_high in bounded:
            if (bound := (self.high if is_high else self.low)[index]) is not None:
                facts.append(
                    circuit.at_most(values[index], bound)
                    if is_high
                    else circuit.at_most(bound, values[index])
                )
        return circuit.all(facts)


class CaseSplit:
    """For each combination of some control flags that occurs, a region of the first `size` numbers.

    Only the first `equated` are in equations: most counters, such as scores, would only slow the solver.
    Of the first `lengths`, the only bound that it keeps is whether they can be 0.
    """

    def __init__(self, bits: Sequence[int], size: int = 0, equated: int = 0, lengths: int = 0) -> None:
        self.bits, self.size, self.equated, self.lengths = bits, size, equated, lengths
        self._built: dict[
            tuple[tuple[int, ...], int], tuple[Point, int]
        ] = {}  # a region's literal, by a point's id
        self.regions: dict[tuple[int, ...], _Region] = {}
        self._loosenings = {(index, is_high): 0 for index in range(size) for is_high in (False, True)}

    def include(self, point: Point, is_real: bool) -> None:
        """A point that is not from a real game loosens a bound for good, lest it creep up one by one."""
        numbers = [each for each in point.numbers[: self.size] if isinstance(each, int)]
        key = tuple(point.bits[index] for index in self.bits)
        if key in self.regions and not numbers:
            return
        self._built = {each: built for each, built in self._built.items() if each[0] != key}
        if (region := self.regions.get(key)) is None:
            region = self.regions[key] = _Region(numbers, self.equated)
            region.low[: self.lengths] = [min(1, number) for number in numbers[: self.lengths]]
            region.high[: self.lengths] = [None] * self.lengths
            return
        for index, number in enumerate(() if is_real else numbers):
            low, high = region.low[index], region.high[index]
            if high is not None and number > high:
                self._loosen(index, is_high=True, number=number)
            if low is not None and number < low and index >= self.lengths:
                self._loosen(index, is_high=False, number=number)
        region.include(numbers)

    def _loosen(self, index: int, is_high: bool, number: int) -> None:
        self._loosenings[index, is_high] += 1
        if self._loosenings[index, is_high] > (0 if self.bits else _MOST_LOOSENINGS):
            self._built = {}
            for region in self.regions.values():
                low = region.low[index]
                if is_high:
                    region.high[index] = None
                elif low is not None:  # what matters most is whether a pile can be empty
                    region.low[index] = min(low, 1) if number >= 0 else None

    def holds(self, circuit: Circuit, point: Point) -> int:
        for key, region in self.regions.items():
            if (key, id(point)) not in self._built:
                flags = [point.bits[index] * sign for index, sign in zip(self.bits, key, strict=True)]
                literal = circuit.all([*flags, region.holds(circuit, point.numbers, self._loosenings)])
                self._built[key, id(point)] = point, literal
        return circuit.any([self._built[key, id(point)][1] for key in self.regions])


class Invariant:
    def __init__(self, circuit: Circuit, parts: Sequence[CaseSplit], examples: Sequence[Point]) -> None:
        self.circuit, self.parts = circuit, parts
        flags = [Point(bits, ()) for bits in dict.fromkeys(point.bits for point in examples)]
        for part in parts:
            for point in examples if part.size else flags:
                part.include(point, is_real=True)

    def holds(self, point: Point) -> int:
        return self.circuit.all(part.holds(self.circuit, point) for part in self.parts)

    def weaken(self, solver: CircuitSolver, before: Point | None, after: Point, *premises: int) -> bool:
        """Until it holds `after` whenever it held `before`. False if that takes too many counterexamples."""
        watch_point(solver, after)
        for _ in range(_MOST_COUNTEREXAMPLES):
            if not solver.can_hold(*premises, self.holds(before) if before else TRUE, -self.holds(after)):
                return True
            point = read_point(solver, after)
            for part in self.parts:
                part.include(point, is_real=False)
        return False
