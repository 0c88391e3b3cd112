"""Python's operators and the bit instructions, as Numba compiles them for 64-bit words.

Each gives its result, and the condition under which that is defined. In LLVM, signed overflow and shifts by
less than 0 or more than 63 are undefined.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

import z3

from cardproof_proofs.logic import both, choice, either, no, same
from cardproof_proofs.solver import Formula

Word = Any
Value = Any  # a machine word, a Boolean, a tuple of values, or a constant table
BITS = 64


class Unsupported(Exception):
    """The source uses something that has no model here. Guessing could give a false proof."""


def is_truth(value: Value) -> bool:
    return isinstance(value, bool | z3.BoolRef)


def word(value: Value) -> Word:
    if isinstance(value, z3.BitVecRef):
        return value
    if isinstance(value, z3.BoolRef):
        return z3.If(value, word(1), word(0))
    if isinstance(value, int) and -(1 << 63) <= value < 1 << 63:
        return z3.BitVecVal(int(value), BITS)
    raise Unsupported(f"{value!r} is not a signed 64-bit word")


def truth(value: Value) -> Formula:
    return value if is_truth(value) else folded(word(value) != 0, value)


def folded(term: Any, *operands: Value) -> Value:
    """Z3 also does the constant folding, so known and unknown values have the same semantics."""
    if isinstance(term, bool) or not all(isinstance(each, int | z3.BitVecNumRef) for each in operands):
        return term
    term = z3.simplify(term)
    return bool(z3.is_true(term)) if z3.is_bool(term) else term


def merged(condition: Formula, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, bool) or then is otherwise:
        return otherwise if condition is False else then
    if isinstance(then, tuple):
        return tuple(merged(condition, *pair) for pair in zip(then, otherwise, strict=True))
    if is_truth(then) and is_truth(otherwise):
        return choice(condition, then, otherwise)
    then, otherwise = word(then), word(otherwise)
    return then if then.eq(otherwise) else z3.If(condition, then, otherwise)


def _exact(
    operation: Callable[[Word, Word], Word], spare: int
) -> Callable[[Word, Word], tuple[Word, Formula]]:
    def apply(left: Word, right: Word) -> tuple[Word, Formula]:
        result = operation(left, right)
        return result, z3.SignExt(spare, result) == operation(
            z3.SignExt(spare, left), z3.SignExt(spare, right)
        )

    return apply


def _floor_divide(left: Word, right: Word) -> tuple[Word, Formula]:
    return z3.If(left < 0, ~z3.UDiv(~left, right), z3.UDiv(left, right)), right > 0


_OVERFLOW, _SHIFT, _DIVISOR = "overflows", "shifts by less than 0 or more than 63", "divides by less than 1"
_BINARY: dict[type, tuple[Callable[[Word, Word], tuple[Word, Formula]], str]] = {
    ast.Add: (_exact(operator.add, 1), _OVERFLOW),
    ast.Sub: (_exact(operator.sub, 1), _OVERFLOW),
    ast.Mult: (_exact(operator.mul, BITS), _OVERFLOW),
    ast.FloorDiv: (_floor_divide, _DIVISOR),
    ast.Mod: (lambda left, right: (left % right, right > 0), _DIVISOR),
    ast.LShift: (lambda left, right: (left << right, z3.ULT(right, BITS)), _SHIFT),
    ast.RShift: (lambda left, right: (left >> right, z3.ULT(right, BITS)), _SHIFT),
    ast.BitAnd: (lambda left, right: (left & right, True), ""),
    ast.BitOr: (lambda left, right: (left | right, True), ""),
    ast.BitXor: (lambda left, right: (left ^ right, True), ""),
}
_ON_TRUTHS: dict[type, Callable[[Formula, Formula], Formula]] = {
    ast.BitAnd: both,
    ast.BitOr: either,
    ast.BitXor: lambda left, right: no(same(left, right)),
}
_COMPARISONS: dict[type, Callable[[Word, Word], Formula]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def binary(sign: ast.operator, left: Value, right: Value) -> tuple[Value, Formula, str]:
    """The result, when it is defined, and what goes wrong otherwise."""
    if type(sign) in _ON_TRUTHS and is_truth(left) and is_truth(right):
        return _ON_TRUTHS[type(sign)](left, right), True, ""
    if type(sign) not in _BINARY:
        raise Unsupported(f"the operator {type(sign).__name__}")
    operation, fault = _BINARY[type(sign)]
    result, defined = operation(word(left), word(right))
    return folded(result, left, right), folded(defined, left, right), fault


def compare(sign: ast.cmpop, left: Value, right: Value) -> Formula:
    if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, tuple):
        found = either(*(compare(ast.Eq(), left, item) for item in right))
        return found if isinstance(sign, ast.In) else no(found)
    if type(sign) not in _COMPARISONS:
        raise Unsupported(f"the comparison {type(sign).__name__}")
    return folded(_COMPARISONS[type(sign)](word(left), word(right)), left, right)


def bit(value: Word, index: int) -> Formula:
    return z3.Extract(index, index, value) == 1


def from_bits(flags: Sequence[Formula]) -> Word:
    """The word whose lowest bits are these."""
    bits = [z3.If(flag, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1)) for flag in reversed(flags)]
    return z3.Concat(z3.BitVecVal(0, BITS - len(bits)), *bits)


def popcount(value: Word) -> Word:
    """Added pairwise, so that each nibble's count is a term of its own."""
    sums = [z3.Extract(index, index, value) for index in range(BITS)]
    while len(sums) > 1:
        sums = [
            z3.ZeroExt(1, low) + z3.ZeroExt(1, high) for low, high in zip(sums[::2], sums[1::2], strict=True)
        ]
    return z3.ZeroExt(BITS - sums[0].size(), sums[0])


def _zeros_before(value: Word, order: range) -> Word:
    count = z3.BitVecVal(BITS, 7)
    for zeros, index in reversed(list(enumerate(order))):
        count = z3.If(bit(value, index), z3.BitVecVal(zeros, 7), count)
    return z3.ZeroExt(BITS - 7, count)


def trailing_zeros(value: Word) -> Word:
    return _zeros_before(value, range(BITS))


def leading_zeros(value: Word) -> Word:
    return _zeros_before(value, range(BITS - 1, -1, -1))
