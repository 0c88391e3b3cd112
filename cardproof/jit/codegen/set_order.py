"""Decides whether a loop gives the same result in any order, and so may iterate over a set."""

import ast
from collections.abc import Callable, Iterable

from cardproof.jit.codegen.aliases import closure_escapes, is_captured, is_private, names_in
from cardproof.jit.codegen.loop_roles import RESULT, BodyReader, LoopEffects, OrderDependence, Role
from cardproof.jit.syntax import COMPREHENSIONS, Function, name_bound_by


def loop_effects(
    loop: ast.For, function: Function, fresh: frozenset[str], is_shadowed: Callable[[str], bool]
) -> LoopEffects | None:
    """Returns None if the order may matter."""
    reader = BodyReader(loop, function, fresh, is_shadowed)
    try:
        reader.block(loop.body, reader.bound(loop.target))
    except OrderDependence:
        return None
    found = reader.found
    kept = found.roles.keys() - {RESULT}
    shared = {
        n for each in ast.walk(function) if isinstance(each, ast.Nonlocal | ast.Global) for n in each.names
    }
    if RESULT in found.roles and (
        found.yields
        or (found.breaks and reader.returns)
        or any(found.roles[name] is not Role.FOUND for name in kept)
        or any(_is_read_outside(name, loop, function) for name in reader.assigned)
    ):
        return None
    if (
        kept & (reader.read | reader.assigned)
        or (reader.assigned | reader.rebound) & shared
        or closure_escapes(loop.body, reader.assigned | kept)
        or any(_is_read_outside(name, loop, function) for name in reader.assigned - reader.flags)
        or any(is_captured(name, loop, function) for name in kept | reader.assigned)
        or not all(is_private(name, loop, function) for name in (kept - reader.rebound) & fresh)
    ):
        return None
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
