"""Compiles the runtime, which has Python's syntax and C's semantics.

Every value is a 64-bit word that wraps on overflow, `//` and `%` round towards zero, and `a and b` is 0 or 1.
"""

import ast
import builtins
import re
from collections.abc import Callable, Collection, Sequence
from types import FunctionType
from typing import NoReturn, Protocol

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrFunction, IrPointer, IrValue
from cardproof.jit.errors import Reason
from cardproof.jit.heap import Heap
from cardproof.jit.runtime.instructions import CATCHES, RAISING, Feature, Instruction, Upcall, read, write
from cardproof.jit.runtime.memory import bail_out
from cardproof.jit.syntax import assigned_in, parameters_of, statements_of, tree_of
from cardproof.jit.words import Global, Tagged

_OPERATORS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"},
    **{ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}


def literal(word: int | Tagged, base: int) -> str:
    number = word.bits if isinstance(word, Tagged) else word
    return str(int(number) + (base if isinstance(number, Global) else 0))


class Linkage(Protocol):
    heap: Heap
    features: Collection[Feature]

    def runtime(self, function: object) -> str:
        """The name of the routine for a runtime function or an upcall."""


def may_raise(callee: object, unit: Linkage) -> bool:
    return CATCHES in unit.features and (callee in RAISING or isinstance(callee, Upcall))


def has_raised(code: IrFunction, unit: Linkage) -> str:
    return code.is_set(emit_call(code, read, [literal(at.RAISED, unit.heap.base)], unit))


def emit_call(code: IrFunction, callee: object, arguments: Sequence[str], unit: Linkage) -> IrValue[int]:
    """Emits an instruction, or a call of a runtime function."""
    if isinstance(callee, Instruction):
        suffix = code.fresh(".")
        text = re.sub(r"%[a-z]+", rf"\g<0>{suffix}", callee.template)
        code.do(re.sub(r"\$(\d)", lambda found: arguments[int(found[1])], text))
        return IrValue(f"%r{suffix}" if "%r =" in callee.template else "0")
    result = code.call(unit.runtime(callee), arguments)
    if isinstance(callee, FunctionType) and callee.__annotations__["return"] is NoReturn:
        code.end("unreachable")
    return IrValue(result)


class LowLevel:
    """Compiles one runtime function."""

    def __init__(self, function: FunctionType, code: IrFunction, unit: Linkage) -> None:
        self.code, self.unit, self.globals = code, unit, function.__globals__
        self.propagates = may_raise(function, unit)
        self.node = tree_of(function)
        self.slots = {name: code.slot(int) for name in sorted(assigned_in(self.node))}
        self.given = dict(zip(parameters_of(self.node), map(IrValue[int], code.parameters), strict=True))
        self.loops: list[tuple[str, str]] = []  # the targets of `continue` and `break`

    def emit(self) -> None:
        for name in sorted(self.slots.keys() & self.given):
            self.code.store(self.slots[name], self.given[name])
        self.block(statements_of(self.node))
        self.code.ret_raw(0)

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Assign([ast.Name(name)], value):
                code.store(self.slots[name], self.value(value))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, word in zip(targets, list(map(self.value, values)), strict=True):
                    code.store(self.slots[ast.unparse(target)], word)
            case ast.AugAssign(ast.Name(name), operator, value):
                code.store(self.slots[name], self.value(ast.BinOp(ast.Name(name), operator, value)))
            case ast.Expr(value):
                self.value(value)
            case ast.Return(value):
                code.ret_raw(self.value(value) if value else 0)
            case ast.Raise(ast.Name(name)):
                if self.propagates:
                    error = self.unit.heap.constant(getattr(builtins, name))
                    emit_call(code, write, [self.constant(at.RAISED), str(error)], self.unit)
                self.leave_by_exception()
            case ast.If(test, _, otherwise) if self.is_switched_off(test):
                self.block(otherwise)
            case ast.If(test, body, otherwise):
                self.test(test, yes := code.label(), no := code.label())
                code.begin(yes)
                self.block(body)
                code.jump(after := code.label())
                code.begin(no)
                self.block(otherwise)
                code.begin(after)
            case ast.While(test, body):
                self.loop(lambda yes, no: self.test(test, yes, no), body, lambda: None)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range" | "addresses"), bounds), body):
                self.count(self.slots[name], list(map(self.value, bounds)), body)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case _:
                raise NotImplementedError(ast.unparse(node))

    def is_switched_off(self, test: ast.expr) -> bool:
        match test:
            case ast.Name(name) | ast.BoolOp(ast.And(), [ast.Name(name), *_]):
                return (
                    isinstance(feature := self.globals.get(name), Feature)
                    and feature not in self.unit.features
                )
        return False

    def leave_by_exception(self) -> None:
        if self.propagates:
            self.code.ret_raw(0)
        else:
            emit_call(self.code, bail_out, [self.constant(Reason.EXCEPTION)], self.unit)

    def call(self, callee: object, arguments: list[ast.expr]) -> IrValue[int]:
        found = emit_call(self.code, callee, list(map(self.value, arguments)), self.unit)
        if may_raise(callee, self.unit):
            with self.code.when(has_raised(self.code, self.unit)):
                self.leave_by_exception()
        return found

    def count(self, slot: IrPointer[int], bounds: list[IrValue[int]], body: list[ast.stmt]) -> None:
        """Emits a `range` loop. The step must be positive."""
        code = self.code
        start, stop, step = (*([self.constant(0)] if len(bounds) == 1 else []), *bounds, self.constant(1))[:3]
        code.store(slot, start)
        self.loop(
            lambda yes, no: code.branch(code.get(f"icmp slt i64 {code.load(slot)}, {stop}"), yes, no),
            body,
            lambda: code.store(slot, code.get(f"add nsw i64 {code.load(slot)}, {step}")),
        )

    def loop(self, test: Callable[[str, str], None], body: list[ast.stmt], step: Callable[[], None]) -> None:
        head, inside, again, after = (self.code.label() for _ in range(4))
        self.code.begin(head)
        test(inside, after)
        self.code.begin(inside)
        self.loops.append((again, after))
        self.block(body)
        self.loops.pop()
        self.code.begin(again)
        step()
        self.code.jump(head)
        self.code.begin(after)

    def test(self, node: ast.expr, yes: str, no: str, is_likely: bool = False) -> None:
        match node:
            case ast.Call(ast.Name("likely"), [inner]):
                self.test(inner, yes, no, is_likely=True)
            case ast.BoolOp(operator, [*others, last]):
                for each in others:
                    on = self.code.label()
                    self.test(each, *((on, no) if isinstance(operator, ast.And) else (yes, on)), is_likely)
                    self.code.begin(on)
                self.test(last, yes, no, is_likely)
            case ast.UnaryOp(ast.Not(), operand):
                self.test(operand, no, yes)
            case ast.Compare():
                self.code.branch(self.compare(node), yes, no, is_likely)
            case _:
                self.code.branch(self.code.is_set(self.value(node)), yes, no, is_likely)

    def compare(self, node: ast.Compare) -> str:
        code, left = self.code, self.value(node.left)
        match node.ops[0], node.comparators[0]:
            case ((ast.In() | ast.NotIn()) as operator, ast.Tuple(choices)):
                found = "true" if isinstance(operator, ast.NotIn) else "false"
                join, test = ("and", "ne") if isinstance(operator, ast.NotIn) else ("or", "eq")
                for choice in map(self.value, choices):
                    found = code.get(f"{join} i1 {found}, {code.get(f'icmp {test} i64 {left}, {choice}')}")
                return found
        found = "true"
        for comparison, right in zip(node.ops, map(self.value, node.comparators), strict=True):
            holds = code.get(f"icmp {_COMPARISONS[type(comparison)]} i64 {left}, {right}")
            found, left = holds if found == "true" else code.get(f"and i1 {found}, {holds}"), right
        return found

    def value(self, node: ast.expr) -> IrValue[int]:
        code = self.code
        match node:
            case ast.Constant(int(number)):
                return self.constant(number)
            case ast.Name(name) if name in self.slots:
                return code.load(self.slots[name])
            case ast.Name(name):
                return self.given.get(name) or self.constant(self.globals[name])
            case ast.Attribute(word, "bits") | ast.Call(ast.Name("Tagged" | "Tag") | ast.Subscript(), [word]):
                return self.value(word)  # a cast
            case ast.Attribute(ast.Name(owner), name):
                return self.constant(getattr(self.globals[owner], name))
            case ast.BinOp(left, operator, right):
                return code.get(f"{_OPERATORS[type(operator)]} i64 {self.value(left)}, {self.value(right)}")
            case ast.UnaryOp(ast.USub(), operand):
                return code.get(f"sub i64 0, {self.value(operand)}")
            case ast.UnaryOp(ast.Invert(), operand):
                return code.get(f"xor i64 -1, {self.value(operand)}")
            case ast.Call(ast.Name(name), arguments):
                return self.call(self.globals[name], arguments)
            case ast.Compare():
                return code.get(f"zext i1 {self.compare(node)} to i64")
            case ast.IfExp(test, one, other):
                return self.either(test, one, other)
            case ast.BoolOp() | ast.UnaryOp():
                return self.either(node, ast.Constant(1), ast.Constant(0))
        raise NotImplementedError(ast.unparse(node))

    def either(self, test: ast.expr, one: ast.expr, other: ast.expr) -> IrValue[int]:
        code = self.code
        slot, yes, no, after = code.slot(int), code.label(), code.label(), code.label()
        self.test(test, yes, no)
        for label, node in ((yes, one), (no, other)):
            code.begin(label)
            code.store(slot, self.value(node))
            code.jump(after)
        code.begin(after)
        return code.load(slot)

    def constant(self, word: int | Tagged | Feature) -> IrValue[int]:
        return IrValue(
            literal(word in self.unit.features if isinstance(word, Feature) else word, self.unit.heap.base)
        )
