"""Whether a loop comes to the same thing in any order, as it must if it is to go through a set."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import cast

from cardproof.compiler.sources import COMPREHENSIONS, Function, name_bound_by, own_nodes, parameters_of

CHANGING_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "add", "discard", "update"),
    *("difference_update", "intersection_update", "setdefault", "subtract"),
}
_GATHERING_METHODS = {"append", "extend", "add", "update"}
_KEEP_NO_REFERENCE = {*CHANGING_METHODS, "copy", "count", "get", "index"}
_EAGER = {
    "all",
    "any",
    "Counter",
    "dict",
    "frozenset",
    "list",
    "max",
    "min",
    "next",
    "reduce",
    "set",
    "sorted",
}
_EAGER |= {
    "sum",
    "tuple",
    "extend",
    "isdisjoint",
    "issubset",
    "issuperset",
    "join",
    "sort",
    "union",
    "update",
}
_LAZY = {"chain", "enumerate", "filter", "from_iterable", "groupby", "islice", "map", "takewhile", "zip"}
_MAKERS = {"list", "set", "dict", "sorted", "Counter", "defaultdict"}


@dataclass
class Tolerance:
    """What a loop leaves in an unknown order."""

    gathers: set[str] = field(default_factory=set)  # variables that it adds to
    counts: set[str] = field(default_factory=set)  # variables to whose entries it adds
    yields: bool = False
    result: ast.Constant | None = None  # that it may return


class _OrderMatters(Exception):
    pass


def may_have_effects(nodes: Iterable[ast.AST]) -> bool:
    return any(
        isinstance(each, ast.Call | ast.AugAssign | ast.Delete)
        or (isinstance(each, ast.Subscript | ast.Attribute) and isinstance(each.ctx, ast.Store))
        for node in nodes
        for each in ast.walk(node)
    )


def lets_closure_out(nodes: Sequence[ast.AST], names: set[str]) -> bool:
    """Whether a lambda or a generator on one of these variables may be used once they have moved on."""
    parents = {child: node for top in nodes for node in ast.walk(top) for child in ast.iter_child_nodes(node)}

    def is_used_at_once(node: ast.AST) -> bool:
        match parent := parents.get(node):
            case ast.keyword("key", _):
                return is_used_at_once(parent)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                return name in _EAGER or (name in _LAZY and is_used_at_once(parent))
            case ast.comprehension():
                return not isinstance(parents.get(parent), ast.GeneratorExp) or is_used_at_once(
                    parents[parent]
                )
        return isinstance(parent, ast.For | ast.Starred | ast.YieldFrom)

    return any(
        isinstance(node, ast.Lambda | ast.GeneratorExp)
        and not is_used_at_once(node)
        and any(isinstance(each, ast.Name) and each.id in names for each in ast.walk(node))
        for node in {*nodes, *parents}
    )


@lru_cache(maxsize=1024)
def fresh_variables(function: Function, shadowed: frozenset[str]) -> frozenset[str]:
    """Those that hold only containers which this very call has made, under no other name."""

    def is_made(value: ast.expr) -> bool:
        if isinstance(value, ast.Call):
            return isinstance(value.func, ast.Name) and value.func.id in _MAKERS - shadowed
        if isinstance(value, ast.BinOp):
            return isinstance(value.op, ast.Mult) and isinstance(value.left, ast.List)
        return isinstance(value, ast.List | ast.Set | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp)

    made: set[ast.AST] = set()
    others = set(parameters_of(function))
    for node in ast.walk(function):
        if isinstance(node, ast.Nonlocal | ast.Global):
            others.update(node.names)
        elif isinstance(node, ast.AugAssign):
            made.add(node.target)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            [target, *more] = node.targets if isinstance(node, ast.Assign) else [node.target]
            are_pairs = isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple)
            targets, values = (_items_of(each) if are_pairs else [each] for each in (target, node.value))
            is_plain = not more and not any(isinstance(each, ast.Starred) for each in (*targets, *values))
            made.update(
                name for name, value in zip(targets, values, strict=False) if is_plain and is_made(value)
            )
            others.update(value.id for value in values if isinstance(value, ast.Name))
    bound = [(name, node) for node in ast.walk(function) if (name := name_bound_by(node))]
    own = {name_bound_by(node) for node in own_nodes(function)}
    others |= {name for name, node in bound if node not in made}
    others |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    return frozenset(name for name, _ in bound if name in own) - others


def _items_of(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def tolerance_of(loop: ast.For, function: Function, fresh: frozenset[str]) -> Tolerance | None:
    """None if the order may matter."""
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
        or lets_closure_out(loop.body, reader.assigned | gathered)
        or any(_is_read_outside(name, loop, function) for name in reader.assigned - reader.flags)
        or any(_is_captured(name, loop, function) for name in gathered | reader.assigned)
        or not all(is_private(name, loop, function) for name in gathered & fresh)
    ):
        return None
    found.result = next(iter(reader.returns.values()), None)
    return found


def _path_to(target: ast.AST, node: ast.AST) -> list[ast.AST]:
    """From `node` down, or nothing."""
    if node is target:
        return [node]
    return next(
        ([node, *path] for each in ast.iter_child_nodes(node) if (path := _path_to(target, each))), []
    )


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _end_of_round(path: list[ast.AST]) -> tuple[int, int]:
    """Code before this point may have run before the last node of the path does."""
    outer = next((each for each in path if isinstance(each, ast.For | ast.While)), path[-1])
    return getattr(outer, "end_lineno", 0), getattr(outer, "end_col_offset", 0)


def _is_captured(name: str, place: ast.AST, function: Function) -> bool:
    """By an inner function or a generator that exists before `place` begins."""
    end, within = _end_of_round(_path_to(place, function)), set(ast.walk(place))
    for node in ast.walk(function):
        is_closure = node is not function and isinstance(node, Function | ast.GeneratorExp)
        if is_closure and node not in within and _start(node) < end:
            at_once = set(ast.walk(node.generators[0].iter)) if isinstance(node, ast.GeneratorExp) else ()
            own = (
                _names_in(node.generators[0].target)
                if isinstance(node, ast.GeneratorExp)
                else parameters_of(cast(Function, node))
            )
            if name not in own and any(
                _is_name(each, name) and each not in at_once for each in ast.walk(node)
            ):
                return True
    return False


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


@lru_cache(maxsize=1024)
def is_private(name: str, place: ast.AST, function: Function) -> bool:
    """Whether a fresh variable is the only way to its container when `place` begins."""
    path, since, outermost = _path_to(place, function), (0, 0), 0
    for depth, (parent, child) in enumerate(pairwise(path)):
        for block in (
            each for _, each in ast.iter_fields(parent) if isinstance(each, list) and child in each
        ):
            for node in block[: block.index(child)]:
                if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and name in _names_in(node):
                    since, outermost = _start(node), depth + 1
    end, within = _end_of_round(path[outermost:]), set(ast.walk(place))
    for parent in ast.walk(function):
        for node in ast.iter_child_nodes(parent):
            is_read = _is_name(node, name) and not name_bound_by(node) and node not in within
            if is_read and since <= _start(node) < end and not _keeps_no_reference(parent, node):
                return False
    return not _is_captured(name, place, function)


def _keeps_no_reference(parent: ast.AST, node: ast.AST) -> bool:
    match parent:
        case ast.Attribute(_, method):
            return method in _KEEP_NO_REFERENCE
        case ast.Subscript(container) | ast.If(container) | ast.While(container) | ast.Return(container):
            return container is node
        case ast.Compare() | ast.UnaryOp() | ast.Call(ast.Name("len")):
            return True
    return False


def _is_read_outside(name: str, loop: ast.For, node: ast.AST) -> bool:
    """Other than where another loop has bound the name again."""
    if node is loop:
        return any(_is_read_outside(name, loop, each) for each in (loop.iter, *loop.orelse))
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.AugAssign) and name_bound_by(node.target) == name:
        return True
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.For) and name in _names_in(node.target) and loop not in ast.walk(node):
        children = [node.iter, *node.orelse]
    elif isinstance(node, COMPREHENSIONS) and any(name in _names_in(each.target) for each in node.generators):
        children = [node.generators[0].iter]
    return any(_is_read_outside(name, loop, child) for child in children)


def _names_in(target: ast.AST) -> set[str]:
    return set(filter(None, map(name_bound_by, ast.walk(target))))


class _Reader:
    """Goes through a loop's body with the variables that this time round has set for sure."""

    def __init__(self, loop: ast.For, fresh: frozenset[str]) -> None:
        self.fresh, self.found = fresh, Tolerance()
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
        self.assigned |= (names := _names_in(target))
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
            sure = sure.union(*(_names_in(each.target) for each in node.generators))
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
        """Taking from a set and adding to it do not commute, as they do for numbers."""
        if isinstance(operator, ast.Sub) and name in self.fresh:
            raise _OrderMatters
        names.add(name)
