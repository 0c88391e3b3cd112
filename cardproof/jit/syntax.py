"""Finds the syntax tree of a function, and answers simple questions about it."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import FunctionType

from cardproof.jit.errors import UnsupportedCode

Function = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NAMED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)


@lru_cache(maxsize=64)
def _functions_in(text: str) -> dict[tuple[str, int], list[Function]]:
    found: dict[tuple[str, int], list[Function]] = {}
    for node in nodes_of(text):
        if isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found.setdefault((node.name, first), []).append(node)
    return found


def tree_of(function: FunctionType, text: str | None = None) -> Function:
    """`text` is the source of the function's file. By default it is read from disk."""
    code = function.__code__
    text = text or "".join(linecache.getlines(code.co_filename))
    nodes = _functions_in(text).get((code.co_name, code.co_firstlineno), [])
    if len(nodes) > 1:  # several lambdas on one line
        spans = {(line, column, last, end) for line, last, column, end in code.co_positions()}
        nodes = [node for node in nodes if spans.intersection(map(_span, _parts(node)))][:1]
    if not nodes:
        raise UnsupportedCode(f"{function.__name__}(), whose source it cannot find")
    return nodes[0]


@lru_cache(maxsize=64)
def nodes_of(text: str) -> tuple[ast.AST, ...]:
    """Private attributes are renamed, as Python does."""
    nodes = tuple(ast.walk(ast.parse(text)))
    for owner in reversed([each for each in nodes if isinstance(each, ast.ClassDef)]):  # the innermost first
        for node in (each for statement in owner.body for each in ast.walk(statement)):
            if (
                isinstance(node, ast.Attribute)
                and node.attr[:2] == "__" != node.attr[-2:]
                and owner.name.lstrip("_")
            ):
                node.attr = f"_{owner.name.lstrip('_')}{node.attr}"
    return nodes


def _parts(node: Function) -> Iterator[ast.expr]:
    return (each for each in own_nodes(node) if isinstance(each, ast.expr))


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def own_nodes(node: Function | ast.stmt) -> Iterator[ast.AST]:
    """The nodes inside it, excluding the bodies of inner functions and the targets of comprehensions."""
    waiting: list[ast.AST] = [*statements_of(node)] if isinstance(node, Function) else [node]
    for each in waiting:
        yield each
        if isinstance(each, ast.comprehension):
            waiting += [each.iter, *each.ifs]
        elif not isinstance(each, Function):
            waiting += ast.iter_child_nodes(each)


def statements_of(node: Function) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body


def parameters_of(node: Function) -> list[str]:
    given = node.args
    parameters = *given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg
    return [each.arg for each in parameters if each]


def name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return (
        node.rest if isinstance(node, ast.MatchMapping) else node.name if isinstance(node, _NAMED) else None
    )


@lru_cache(maxsize=4096)
def declared_global(node: Function) -> frozenset[str]:
    return frozenset(name for each in own_nodes(node) if isinstance(each, ast.Global) for name in each.names)


@lru_cache(maxsize=4096)
def assigned_in(node: Function) -> frozenset[str]:
    """Its local variables. A parameter is included only if it is assigned to."""
    declarations = (each for each in own_nodes(node) if isinstance(each, ast.Nonlocal | ast.Global))
    shared = {name for each in declarations for name in each.names}
    return frozenset(filter(None, map(name_bound_by, own_nodes(node)))) - shared


@lru_cache(maxsize=4096)
def yields_in(node: Function | ast.stmt) -> int:
    return sum(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(node))


@lru_cache(maxsize=4096)
def has_loop(node: Function) -> bool:
    return any(isinstance(each, ast.For | ast.While | ast.comprehension) for each in ast.walk(node))
