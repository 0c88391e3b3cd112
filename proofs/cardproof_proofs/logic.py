"""Connectives that take Z3 terms and plain values alike.

Known values fold away, so a model given real cards computes its answer with no solver. Terms are built
through Z3's C interface, which is several times faster than `z3.And`.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import z3

from cardproof_proofs.solver import Formula

Number = Any  # an int, or a signed bit-vector of NUMBER_BITS
NUMBER_BITS = 6


def _join(connective: Any, terms: Iterable[Formula], neutral: bool) -> Formula:
    unknown = []
    for term in terms:
        if not isinstance(term, bool):
            unknown.append(term)
        elif term is not neutral:
            return term
    if len(unknown) < 2:
        return unknown[0] if unknown else neutral
    operands = (z3.Ast * len(unknown))(*(term.ast for term in unknown))
    return z3.BoolRef(connective(z3.main_ctx().ref(), len(unknown), operands))


def every(terms: Iterable[Formula]) -> Formula:
    return _join(z3.Z3_mk_and, terms, True)


def some(terms: Iterable[Formula]) -> Formula:
    return _join(z3.Z3_mk_or, terms, False)


def both(*terms: Formula) -> Formula:
    return every(terms)


def either(*terms: Formula) -> Formula:
    return some(terms)


def no(term: Formula) -> Formula:
    return not term if isinstance(term, bool) else z3.BoolRef(z3.Z3_mk_not(term.ctx_ref(), term.ast))


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return either(no(premise), conclusion)


def choice(condition: Formula, then: Formula, otherwise: Formula) -> Formula:
    if isinstance(condition, bool):
        return then if condition else otherwise
    return then if then is otherwise else either(both(condition, then), both(no(condition), otherwise))


def same(one: Formula, other: Formula) -> Formula:
    return True if one is other else choice(one, other, no(other))


def number(name: str) -> Number:
    return z3.BitVec(name, NUMBER_BITS)


def number_if(condition: Formula, then: Number, otherwise: Number, bits: int = NUMBER_BITS) -> Number:
    if isinstance(condition, bool):
        return then if condition else otherwise
    return z3.If(condition, *(z3.BitVecVal(n, bits) if isinstance(n, int) else n for n in (then, otherwise)))


def as_unknowns(terms: Iterable[Formula]) -> list[tuple[Formula, Formula]]:
    """Replaces the terms with fresh unknowns. Whatever holds for any values also holds for the terms."""
    return [(term, z3.FreshConst(term.sort())) for term in terms]


def at_most_one(flags: Iterable[Formula]) -> Formula:
    return no(UnaryCount.of(flags, 2).at_least(2))


def exactly_one(flags: Iterable[Formula]) -> Formula:
    return UnaryCount.of(flags, 2).exactly(1)


class UnaryCount:
    """A count in unary, which a SAT solver reasons about far better than a sum. It stops at `limit`."""

    def __init__(self, reached: Sequence[Formula], limit: int) -> None:
        self.reached, self.limit = reached[:limit], limit  # reached[n]: the count is more than n

    @classmethod
    def of(cls, flags: Iterable[Formula], limit: int) -> "UnaryCount":
        return cls.total([cls([flag], limit) for flag in flags if flag is not False], limit)

    @classmethod
    def total(cls, parts: Sequence["UnaryCount"], limit: int) -> "UnaryCount":
        if len(parts) < 2:
            return cls(parts[0].reached if parts else [], limit)
        low, high = cls.total(parts[: len(parts) // 2], limit), cls.total(parts[len(parts) // 2 :], limit)
        here, there = len(low.reached), len(high.reached)
        reached = [
            some(
                both(low.at_least(k), high.at_least(n - k))
                for k in range(max(0, n - there), min(n, here) + 1)
            )
            for n in range(1, min(limit, here + there) + 1)
        ]
        return cls(reached, limit)

    def at_least(self, count: int) -> Formula:
        assert count <= self.limit
        return count <= 0 or (count <= len(self.reached) and self.reached[count - 1])

    def at_most(self, count: int) -> Formula:
        return no(self.at_least(count + 1))

    def exactly(self, count: int) -> Formula:
        return both(self.at_least(count), self.at_most(count))


def value(model: Any, term: Any) -> Any:
    """The bool or signed int that a term has in a model. A known value needs no model."""
    if isinstance(term, int):
        return term
    found = model.eval(term, model_completion=True)
    if z3.is_bool(found):
        return bool(z3.is_true(found))
    return found.as_signed_long() if z3.is_bv(found) else found.as_long()
