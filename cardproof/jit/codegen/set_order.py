"""Decides whether a loop gives the same result in any order, and so may iterate over a set."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from cardproof.jit.codegen.aliases import CHANGING_METHODS, closure_escapes, is_captured, is_private, names_in
from cardproof.jit.syntax import COMPREHENSIONS, Function, name_bound_by, own_nodes

_GATHERING_METHODS = {"append", "extend", "add", "update"}


@dataclass
class LoopEffects:
    """The effects of an order-independent loop. What it accumulates ends up in an unknown order."""

    gathers: set[str] = field(default_factory=set)  # variables that it adds to
    counts: set[str] = field(default_factory=set)  # variables whose entries it adds to
    yields: bool = False
    result: ast.Constant | None = None  # the constant that it may return


class _OrderMatters(Exception):
    pass


def loop_effects(loop: ast.For, function: Function, fresh: frozenset[str]) -> LoopEffects | None:
    """Returns None if the order may matter."""
    reader = _Reader(loop, fresh)
    try:
        reader.block(loop.body, reader.bound(loop.target))
    except _OrderMatters:
        return None
    found = reader.found
    gathered = found.gathers | found.counts
    shared = {
        n for each in ast.walk(function) if isinstance(each, ast.Nonlocal | ast.Global) for n in each.names
    }
    if (
        len(reader.returns) > 1
        or (reader.returns and (gathered or found.yields))
        or gathered & (reader.read | reader.assigned)
        or reader.assigned & shared
        or closure_escapes(loop.body, reader.assigned | gathered)
        or any(_is_read_outside(name, loop, function) for name in reader.assigned - reader.flags)
        or any(is_captured(name, loop, function) for name in gathered | reader.assigned)
        or not all(is_private(name, loop, function) for name in gathered & fresh)
    ):
        return None
    found.result = next(iter(reader.returns.values()), None)
    return found


def _is_read_outside(name: str, loop: ast.For, node: ast.AST) -> bool:
    """Ignores reads in places where another loop has rebound the name."""
    if node is loop:
        return any(_is_read_outside(name, loop, each) for each in (loop.iter, *loop.orelse))
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.AugAssign) and name_bound_by(node.target) == name:
        return True
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.For) and name in names_in(node.target) and loop not in ast.walk(node):
        children = [node.iter, *node.orelse]
    elif isinstance(node, COMPREHENSIONS) and any(name in names_in(each.target) for each in node.generators):
        children = [node.generators[0].iter]
    return any(_is_read_outside(name, loop, child) for child in children)


class _Reader:
    """Visits a loop's body. `sure` holds the variables that the current iteration has certainly assigned."""

    def __init__(self, loop: ast.For, fresh: frozenset[str]) -> None:
        self.fresh, self.found = fresh, LoopEffects()
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        self.returns: dict[str, ast.Constant] = {}
        self._depth = 0  # of inner loops
        nodes = list(own_nodes(loop))
        added = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
        self._changing = {name for node in nodes if node not in added and (name := name_bound_by(node))}
        # A flag is only ever set to one constant.
        constants: dict[ast.AST, str] = {
            node.targets[0]: ast.dump(node.value)
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        }
        given = {
            name: {constants.get(n) for n in nodes if name_bound_by(n) == name} for name in self._changing
        }
        self.flags = {name for name, values in given.items() if len(values) == 1 and None not in values}

    def bound(self, target: ast.expr) -> set[str]:
        if any(isinstance(node, ast.Subscript | ast.Attribute) for node in ast.walk(target)):
            raise _OrderMatters
        self.assigned |= (names := names_in(target))
        return names

    def expression(self, node: ast.AST, sure: set[str]) -> None:
        if isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom):
            raise _OrderMatters
        if isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS and self._is_fresh(node.value):
            if ast.unparse(node.value) not in sure:
                raise _OrderMatters
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in sure:
            self.read.add(node.id)
            if node.id in self._changing:
                raise _OrderMatters
        elif isinstance(node, COMPREHENSIONS):
            self.expression(node.generators[0].iter, sure)
            sure = sure.union(*(names_in(each.target) for each in node.generators))
        for child in ast.iter_child_nodes(node):
            self.expression(child, sure)

    def _is_fresh(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.fresh

    def block(self, statements: list[ast.stmt], sure: set[str]) -> set[str]:
        sure = set(sure)
        for node in statements:
            sure |= self.statement(node, sure)
        return sure

    def statement(self, node: ast.stmt, sure: set[str]) -> set[str]:
        parts: list[ast.AST | None] = []
        match node:
            case ast.Assign([target], value):
                self.expression(value, sure)
                return self.bound(target)
            case ast.AugAssign(ast.Name(name), _, value) if name in sure:
                parts = [value]
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as operator, value):
                self._gather(self.found.gathers, name, operator)
                parts = [value]
            case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add() | ast.Sub(), value):
                if name not in self.fresh or name in sure:
                    raise _OrderMatters
                self.found.counts.add(name)
                parts = [key, value]
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [value], [])) if (
                method in _GATHERING_METHODS - {"update"} and name in self.fresh - sure
            ):
                self.found.gathers.add(name)
                parts = [value]
            case ast.Expr(ast.Yield(value) | ast.YieldFrom(value)):
                self.found.yields, parts = True, [value]
            case ast.Expr() | ast.Assert() | ast.Raise() | ast.Pass() | ast.Continue():
                parts = [node]
            case ast.Return(ast.Constant() as value):
                self.returns[ast.dump(value)] = value
            case ast.Break() if self._depth:
                pass
            case ast.If(test, body, otherwise):
                self.expression(test, sure)
                return self.block(body, sure) & self.block(otherwise, sure)
            case ast.For(_, source, body, []) | ast.While(source, body, []):
                self.expression(source, sure)
                self._depth += 1
                self.block(body, sure | (self.bound(node.target) if isinstance(node, ast.For) else set()))
                self._depth -= 1
            case _:
                raise _OrderMatters
        for part in filter(None, parts):
            self.expression(part, sure)
        return set()

    def _gather(self, names: set[str], name: str, operator: ast.operator) -> None:
        """Set difference and union do not commute, unlike subtraction and addition of numbers."""
        if isinstance(operator, ast.Sub) and name in self.fresh:
            raise _OrderMatters
        names.add(name)
