"""Recognises the `if` statement of a running minimum or maximum."""

import ast
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple

from cardproof.jit.syntax import COMPREHENSIONS


class Contest(NamedTuple):
    """`if filters and (best is None or rival < best): best = rival`, in any of its usual forms."""

    filters: list[ast.expr]
    is_first: ast.Compare | None
    test: ast.Compare
    is_reversed: bool  # the rival is on the right
    values: dict[str, ast.expr]  # what the body assigns
    is_alone: bool  # the rival itself is all that it assigns

    @property
    def rival(self) -> ast.expr:
        return self.test.comparators[0] if self.is_reversed else self.test.left


def assignments(block: list[ast.stmt]) -> dict[str, ast.expr] | None:
    """None unless each statement only assigns to variables, and to each at most once."""
    pairs: list[tuple[ast.expr, ast.expr]] = []
    for node in block:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs += zip(targets, values, strict=True)
            case ast.Assign([target], value):
                pairs.append((target, value))
            case _:
                return None
    found = {target.id: value for target, value in pairs if isinstance(target, ast.Name)}
    return found if len(found) == len(pairs) else None


def mentioned(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)


def _cannot_fail(value: ast.expr) -> bool:
    return all(isinstance(each, ast.Name | ast.Constant | ast.Tuple | ast.Load) for each in ast.walk(value))


@lru_cache(maxsize=256)
def contest_in(node: ast.If) -> Contest | None:
    """After the body has run, the best value must be what the rival was."""
    if node.orelse or not (values := assignments(node.body)):
        return None
    *filters, test = node.test.values if isinstance(getattr(node.test, "op", None), ast.And) else [node.test]  # type: ignore[attr-defined]
    is_first = None
    match test:
        case ast.BoolOp(
            ast.Or(), [ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]) as first, last]
        ):
            is_first, test = first, last
            if name not in values:
                return None
    match test:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            is_reversed = not mentioned(left).isdisjoint(values)
            rival, best = (right, left) if is_reversed else (left, right)
        case _:
            return None
    if any(isinstance(each, (*COMPREHENSIONS, ast.Lambda)) for each in ast.walk(best)) or mentioned(
        best
    ).isdisjoint(values):
        return None
    if ast.dump(_Substitution(values).visit(deepcopy(best))) != (text := ast.dump(rival)):
        return None
    # Python would evaluate the values for other items than compiled code does.
    if not all(_cannot_fail(each) or ast.dump(each) == text for each in values.values()):
        return None
    return Contest(
        filters, is_first, test, is_reversed, values, len(values) == 1 and isinstance(best, ast.Name)
    )
