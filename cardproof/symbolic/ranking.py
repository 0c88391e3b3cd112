"""Proves that play ends, with a quantity that no step raises and that cannot stay the same for long."""

from collections.abc import Sequence
from itertools import pairwise

from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit, plus
from cardproof.symbolic.induction import Induction
from cardproof.symbolic.invariants import Point, read_point, watch_point
from cardproof.symbolic.solver import CircuitSolver

Change = tuple[int, ...]  # of each feature, in one step
Rank = list[dict[int, int]]  # weights of the features, the most significant sum first
_LARGEST_WEIGHT = 200
_MOST_GUESSES = 150


def _features(circuit: Circuit, point: Point, size: int) -> list[Amount]:
    return [*point.numbers[:size], *(circuit.select(bit, 1, 0) for bit in point.bits)]


def _change(circuit: Circuit, before: Point, after: Point, size: int) -> Change:
    pairs = zip(_features(circuit, before, size), _features(circuit, after, size), strict=True)
    return tuple(new - old for old, new in pairs if isinstance(old, int) and isinstance(new, int))


def _fitting(changes: Sequence[Change], limits: Sequence[tuple[int, int]], deadline: float) -> Rank:
    """Sums in lexicographic order. No change raises one, unless it lowers an earlier one."""
    rank: Rank = []
    while changes:
        solver = CircuitSolver(circuit := Circuit(), deadline)
        weights = [circuit.integer(*each) if each[0] < each[1] else 0 for each in limits]
        sums = [circuit.dot(dict(enumerate(change)), weights) for change in changes]
        solver.add(circuit.at_most(each, 0) for each in sums)
        for weight, (low, high) in zip(weights, limits, strict=True):
            solver.add([circuit.at_most(low, weight), circuit.at_most(weight, high)])
        solver.watch(amounts=weights)
        found, level = [0] * len(limits), list(range(len(changes)))
        while solver.can_hold(circuit.any(circuit.at_most(sums[n], -1) for n in level)):
            found = solver.numbers(weights)
            lowered = [n for n in level if sum(map(int.__mul__, changes[n], found)) < 0]
            solver.add(circuit.at_most(sums[n], -1) for n in lowered)
            level = [n for n in level if n not in lowered]
        if not any(found):
            break
        rank.append({index: weight for index, weight in enumerate(found) if weight})
        changes = [changes[n] for n in level]
    return rank


def prove_ending(proof: Induction) -> bool:
    """The features are flags, lengths, and counters that have a proved bound on the side that matters."""
    model, circuit, solver = proof.model, proof.circuit, proof.steps
    lengths, counters = len(model.layout.lengths), len(model.layout.counters)
    size = lengths + counters
    limits = [(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)] * lengths + [(0, 0)] * counters
    overall = [
        part for each in proof.invariants for part in each.parts if not part.bits and part.size >= size
    ]
    for region in (each for part in overall[:1] for each in part.regions.values()):
        bounds = zip(region.low[lengths:size], region.high[lengths:size], strict=True)
        limits[lengths:] = [
            (-_LARGEST_WEIGHT * (high is not None), _LARGEST_WEIGHT * (low is not None))
            for low, high in bounds
        ]
    before, after = proof.point(proof.frame(0)), proof.point(proof.frame(1))
    limits += [(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)] * len(before.bits)
    depths = [at.depth for game in model.games for at in game]
    steps = {
        (a, b)
        for (a, b), depth in zip(pairwise(proof.examples), depths[1:], strict=True)
        if depth and a and b
    }
    changes = sorted({_change(circuit, *step, size) for step in steps})

    def compared(rank: Rank, one: Point, other: Point) -> tuple[int, int]:
        """Whether the rank is lower at the other point, and whether it is the same."""
        is_lower, is_same = FALSE, TRUE
        for weights in rank:
            old, new = (circuit.dot(weights, _features(circuit, point, size)) for point in (one, other))
            is_lower = circuit.either(is_lower, circuit.both(is_same, circuit.at_most(plus(new, 1), old)))
            is_same = circuit.both(is_same, circuit.equal(new, old))
        return is_lower, is_same

    watch_point(solver, before)
    watch_point(solver, after)
    # The lengths alone are enough for most games, and much quicker to check.
    for allowed in (limits[:lengths] + [(0, 0)] * (len(limits) - lengths), limits):
        for _ in range(_MOST_GUESSES):
            rank = _fitting(changes, allowed, proof.deadline)
            is_lower, is_same = compared(rank, before, after)
            if not solver.can_hold(proof.enters(1), -is_lower, -is_same):
                break
            changes.append(_change(circuit, read_point(solver, before), read_point(solver, after), size))
        else:
            return False
        stalls = [
            change
            for change in changes
            if not any(sum(w * change[i] for i, w in each.items()) for each in rank)
        ]
        can_do_better = allowed is not limits and len(_fitting(stalls, limits, proof.deadline)) > 0
        level: list[int] = []
        for number in range(1, 2 if can_do_better else 2 * model.rules.players + 3):
            frame = proof.frame(number)
            level += [
                proof.enters(number),
                compared(rank, proof.point(proof.frame(number - 1)), proof.point(frame))[1],
            ]
            if not solver.can_hold(*level):
                proof.note(solver, proof.enters(1), -is_lower, -is_same)
                proof.note(solver, *level)
                return True
    return False
