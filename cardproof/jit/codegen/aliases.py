"""A conservative alias analysis on the syntax tree: can other code reach a variable's value?"""

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import cast

from cardproof.jit.syntax import Function, name_bound_by, own_nodes, parameters_of

CHANGING_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "add", "discard", "update"),
    *("difference_update", "intersection_update", "setdefault", "subtract", "popitem"),
    *("symmetric_difference_update", "appendleft", "popleft", "extendleft", "rotate"),
}
_KEEP_NO_REFERENCE = {*CHANGING_METHODS, "copy", "count", "get", "index"}
_CONSTRUCTORS = {"list", "set", "dict", "sorted", "Counter", "defaultdict", "deque"}
# Functions that consume a generator or a lambda before they return, and those that keep it for later.
_EAGER = {
    *("all", "any", "Counter", "dict", "frozenset", "list", "max", "min", "next", "reduce", "set", "sorted"),
    *("sum", "tuple", "extend", "isdisjoint", "issubset", "issuperset", "join", "sort", "union", "update"),
}
_LAZY = {"chain", "enumerate", "filter", "from_iterable", "groupby", "islice", "map", "takewhile", "zip"}


def may_have_effects(nodes: Iterable[ast.AST]) -> bool:
    return any(
        isinstance(each, ast.Call | ast.AugAssign | ast.Delete)
        or (isinstance(each, ast.Subscript | ast.Attribute) and isinstance(each.ctx, ast.Store))
        for node in nodes
        for each in ast.walk(node)
    )


def closure_escapes(nodes: Sequence[ast.AST], names: set[str]) -> bool:
    """Whether a lambda or a generator that captures one of `names` may run after the variable has changed."""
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
    """The variables that hold only containers created by this call, and have no other name."""

    def is_made(value: ast.expr) -> bool:
        if isinstance(value, ast.Call):
            return isinstance(value.func, ast.Name) and value.func.id in _CONSTRUCTORS - shadowed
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


def _path_to(target: ast.AST, node: ast.AST) -> list[ast.AST]:
    """The nodes from `node` down to `target`, or an empty list."""
    if node is target:
        return [node]
    return next(
        ([node, *path] for each in ast.iter_child_nodes(node) if (path := _path_to(target, each))), []
    )


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _end_of_iteration(path: list[ast.AST]) -> tuple[int, int]:
    """Code before the returned position may run before the last node of the path, because of loops."""
    outer = next((each for each in path if isinstance(each, ast.For | ast.While)), path[-1])
    return getattr(outer, "end_lineno", 0), getattr(outer, "end_col_offset", 0)


def is_captured(name: str, point: ast.AST, function: Function) -> bool:
    """Whether an inner function or a generator that exists before `point` captures the variable."""
    end, within = _end_of_iteration(_path_to(point, function)), set(ast.walk(point))
    for node in ast.walk(function):
        is_closure = node is not function and isinstance(node, Function | ast.GeneratorExp)
        if is_closure and node not in within and _start(node) < end:
            at_once = set(ast.walk(node.generators[0].iter)) if isinstance(node, ast.GeneratorExp) else ()
            own = (
                names_in(node.generators[0].target)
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
def is_private(name: str, point: ast.AST, function: Function) -> bool:
    """Whether a fresh variable is the only reference to its container when `point` starts."""
    path, since, outermost = _path_to(point, function), (0, 0), 0
    for depth, (parent, child) in enumerate(pairwise(path)):
        for block in (
            each for _, each in ast.iter_fields(parent) if isinstance(each, list) and child in each
        ):
            for node in block[: block.index(child)]:
                if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and name in names_in(node):
                    since, outermost = _start(node), depth + 1
    end, within = _end_of_iteration(path[outermost:]), set(ast.walk(point))
    callees = {each.func for each in ast.walk(function) if isinstance(each, ast.Call)}
    for parent in ast.walk(function):
        for node in ast.iter_child_nodes(parent):
            is_read = _is_name(node, name) and not name_bound_by(node) and node not in within
            if (
                is_read
                and since <= _start(node) < end
                and not _keeps_no_reference(parent, node, parent in callees)
            ):
                return False
    return not is_captured(name, point, function)


def _keeps_no_reference(parent: ast.AST, node: ast.AST, is_called: bool) -> bool:
    match parent:
        case ast.Attribute(_, method):
            return method in _KEEP_NO_REFERENCE and is_called
        case ast.Subscript(container) | ast.If(container) | ast.While(container) | ast.Return(container):
            return container is node
        case ast.Compare() | ast.UnaryOp() | ast.Call(ast.Name("len")):
            return True
    return False


def names_in(target: ast.AST) -> set[str]:
    return set(filter(None, map(name_bound_by, ast.walk(target))))
