"""Arithmetic. A number is a choice among a few real ones, or else a linear term."""

import operator
from collections.abc import Callable, Hashable, Sequence
from enum import Enum

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Integer, minus, plus, weighted_sum
from cardproof.symbolic.evaluator.paths import PathEnded, Paths
from cardproof.symbolic.evaluator.values import Guarded, OneOf, boolean, identity, is_atom, merge, select

MOST_CASES = 400  # of a term that is needed as a real number
_FEW_FLAGS = 8  # that are counted as a choice among numbers
_LINKED_COUNTS = 6  # up to which a count of many flags is exact; above, it is only bounded
_SMALL_DIVISOR = 16
_PLAIN = {type(None), bool, int, float, str, range, Card}


def is_whole(value: object) -> bool:
    """Whether it is an int or a bool, whichever option it takes."""
    if isinstance(value, OneOf):
        return all(is_whole(each) for _, each in value.options)
    return type(value) in (int, bool, Integer)


def amount(paths: Paths, value: object) -> Amount:
    options = [(g, each) for g, each in paths.options(value) if isinstance(each, int | Integer)]
    terms = [(guard, each if isinstance(each, Integer) else int(each)) for guard, each in options]
    return select(paths.circuit, terms or [(TRUE, 0)])


def cases(paths: Paths, value: object) -> object:
    """The same value with no term among its options."""
    options: list[Guarded] = []
    circuit = paths.circuit
    for guard, each in paths.options(value):
        if not isinstance(each, Integer):
            options.append((guard, each))
            continue
        high = min(each.high, each.low + MOST_CASES)
        outside = -circuit.both(circuit.at_most(each.low, each), circuit.at_most(each, high))
        paths.give_up_if(
            circuit.both(guard, outside), f"a number outside {each.low} to {high}", paths.widen_ranges
        )
        options += [(circuit.both(guard, circuit.equal(each, n)), n) for n in range(each.low, high + 1)]
    if not options:
        raise PathEnded
    return merge(circuit, options)


def count(paths: Paths, flags: Sequence[int], memo: dict[Hashable, object]) -> object:
    """How many of the flags hold. Counting stalls a solver, so a large count is left partly open."""
    circuit, certain = paths.circuit, flags.count(TRUE)
    unsure = [flag for flag in flags if abs(flag) != TRUE]
    if len(unsure) <= _FEW_FLAGS:
        least = circuit.at_least(unsure, len(unsure) + 1)
        return merge(
            circuit, [(circuit.both(least[n], -least[n + 1]), certain + n) for n in range(len(unsure) + 1)]
        )
    total = memo.setdefault(("count", *unsure), circuit.integer(0, len(unsure)))
    assert isinstance(total, Integer)
    for number, reached in enumerate(circuit.at_least(unsure, _LINKED_COUNTS)):
        paths.define(circuit.iff(reached, circuit.at_most(number, total)))
    paths.define(circuit.at_most(total, len(unsure)))
    return plus(total, certain)


def is_plain(value: object) -> bool:
    """Whether Python can be left to work on it. An enum is checked for special methods when it is met."""
    return type(value) in _PLAIN or isinstance(value, Enum)


def order_family(kind: type) -> type | None:
    """Values of one family can be compared with `<`. Tuples and cards can if their parts can."""
    if issubclass(kind, int):
        return float
    return next((base for base in (float, str, Card, tuple) if issubclass(kind, base)), None)


def plain_options(paths: Paths, options: Sequence[Guarded]) -> list[Guarded]:
    if odd := [guard for guard, each in options if not is_plain(each)]:
        paths.give_up_if(paths.circuit.any(odd), "this operation on a value of this type")
    return [option for option in options if is_plain(option[1])]


def natively(paths: Paths, function: Callable[..., object], *operands: object) -> object:
    """Has Python apply a pure function to each combination of one or two atoms. It must return an atom."""
    circuit, choices = paths.circuit, [paths.options(cases(paths, each)) for each in operands]
    results: list[Guarded] = []
    first, *others = [plain_options(paths, each) for each in choices]
    errors: dict[type[Exception], list[int]] = {}
    for guard, one in first:
        alike: dict[Hashable, tuple[object, list[int]]] = {}
        for inner, other in others[0] if others else [(TRUE, None)]:
            try:
                result = function(one, other) if others else function(one)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                errors.setdefault(type(error), []).append(circuit.both(guard, inner))
                continue
            if not is_plain(result) or result != result:
                paths.give_up_if(circuit.both(guard, inner), f"a result such as {result!r:.30}")
                continue
            alike.setdefault(identity(result), (result, []))[1].append(inner)
        is_constant = len(alike) == 1 and not errors
        results += [
            (guard if is_constant else circuit.both(guard, circuit.any(gs)), v) for v, gs in alike.values()
        ]
    for kind, guards in errors.items():
        paths.raise_if(circuit.any(guards), kind)
    if not results:
        raise PathEnded
    return merge(circuit, results)


def are_atoms(paths: Paths, *values: object) -> bool:
    return all(is_atom(each) for value in values for _, each in paths.options(value))


def are_scalars(paths: Paths, *values: object) -> bool:
    return all(is_atom(each) or type(each) is Integer for value in values for _, each in paths.options(value))


def on_terms(paths: Paths, function: Callable[..., object], one: object, other: object) -> object | None:
    """An operator on two whole numbers, where the result is linear."""
    circuit, a, b = paths.circuit, amount(paths, one), amount(paths, other)
    match function:
        case operator.add:
            return plus(a, b)
        case operator.sub:
            return minus(a, b)
        case operator.le | operator.gt:
            return boolean(circuit.at_most(a, b) * (1 if function is operator.le else -1))
        case operator.ge | operator.lt:
            return boolean(circuit.at_most(b, a) * (1 if function is operator.ge else -1))
        case operator.mul:
            factor, term = (one, b) if are_atoms(paths, one) else (other, a)
            options = [(g, n) for g, n in paths.options(cases(paths, factor)) if isinstance(n, int)]
            return select(circuit, [(guard, weighted_sum([(int(n), term)])) for guard, n in options])
        case operator.floordiv | operator.mod if isinstance(a, Integer) and isinstance(b, int) and b > 0:
            quotient = circuit.integer(a.low // b, a.high // b)
            rest = weighted_sum([(1, a), (-b, quotient)])
            assert isinstance(rest, Integer)
            paths.define(circuit.both(circuit.at_most(0, rest), circuit.at_most(rest, b - 1)))
            if function is operator.floordiv:
                return quotient
            if b > _SMALL_DIVISOR:
                return Integer(rest.terms, rest.constant, 0, b - 1)
            return merge(circuit, [(circuit.equal(rest, n), n) for n in range(b)])
    return None


def exceeds(paths: Paths, value: object, limit: int) -> int:
    """Whether a whole number is above the limit."""
    circuit = paths.circuit
    return circuit.any(
        circuit.both(guard, -circuit.at_most(each, limit) if isinstance(each, int | Integer) else FALSE)
        for guard, each in paths.options(value)
    )
