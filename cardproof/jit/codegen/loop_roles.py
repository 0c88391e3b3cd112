"""Reads the body of a loop, to find how each variable outlives an iteration."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto

from cardproof.jit.codegen.aliases import CHANGING_METHODS, names_in
from cardproof.jit.codegen.contests import assignments, contest_in, mentioned
from cardproof.jit.syntax import COMPREHENSIONS, Function, name_bound_by, own_nodes

RESULT = "return"  # stands for the value that ends the loop early, in place of a variable's name


class Role(IntEnum):
    """How a variable outlives an iteration. It has one role, and the loop does not otherwise read it."""

    SUM = auto()  # a number or a container that is added to
    UNION = auto()
    INTERSECTION = auto()
    XOR = auto()
    PRODUCT = auto()
    COUNTS = auto()  # its entries are added to
    ENTRIES = auto()  # its entries are set, each to one value
    GROUPS = auto()  # its entries are lists or sets that are added to
    BEST = auto()  # a running minimum or maximum
    COMPANION = auto()  # it is set along with one
    FOUND = auto()  # it is set just before a `break`
    RESULT = auto()


_FOLDS = {
    **{ast.Add: Role.SUM, ast.Sub: Role.SUM, ast.Mult: Role.PRODUCT},
    **{ast.BitOr: Role.UNION, ast.BitAnd: Role.INTERSECTION, ast.BitXor: Role.XOR},
}


@dataclass
class LoopEffects:
    """The effects of an order-independent loop. What it accumulates ends up in an unknown order."""

    roles: dict[str, Role] = field(default_factory=dict)
    statements: dict[ast.AST, str] = field(
        default_factory=dict
    )  # those checked at run time, and their variables
    breaks: set[ast.Break] = field(default_factory=set)
    yields: bool = False

    @property
    def noted(self) -> set[str]:
        return set(self.statements.values())


class OrderDependence(Exception):
    pass


def _holds_new_groups(name: str, loop: ast.For, function: Function) -> bool:
    """Whether the variable was just given a container of nothing but empty lists or sets, each its own."""
    for block in (
        each for node in ast.walk(function) for _, each in ast.iter_fields(node) if isinstance(each, list)
    ):
        if loop in block:
            earlier = [node for node in block[: block.index(loop)] if name in mentioned(node)]
            value = (assignments(earlier[-1:]) or {}).get(name)
            group = value.value if isinstance(value, ast.DictComp) else getattr(value, "elt", None)
            if isinstance(value, ast.DictComp | ast.ListComp) and group:
                return ast.unparse(group) in ("[]", "set()")
            return value is not None and ast.unparse(value) in ("{}", "defaultdict(list)", "defaultdict(set)")
    return False


class BodyReader:
    """Visits a loop's body. `sure` holds the variables that the current iteration has certainly assigned."""

    def __init__(
        self, loop: ast.For, function: Function, fresh: frozenset[str], is_shadowed: Callable[[str], bool]
    ) -> None:
        self._loop, self._function, self._is_shadowed = loop, function, is_shadowed
        self.fresh, self.found = fresh, LoopEffects()
        self.rebound: set[str] = set()  # those with a role that are assigned to, not changed in place
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        self.returns = False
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
            raise OrderDependence
        self.assigned |= (names := names_in(target))
        return names

    def expression(self, node: ast.AST, sure: set[str]) -> None:
        if isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom):
            raise OrderDependence
        if isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS and self._is_fresh(node.value):
            if ast.unparse(node.value) not in sure:
                raise OrderDependence
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in sure:
            self.read.add(node.id)
            if node.id in self._changing:
                raise OrderDependence
        elif isinstance(node, COMPREHENSIONS):
            self.expression(node.generators[0].iter, sure)
            sure = sure.union(*(names_in(each.target) for each in node.generators))
        for child in ast.iter_child_nodes(node):
            self.expression(child, sure)

    def _is_fresh(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.fresh

    def block(self, statements: list[ast.stmt], sure: set[str]) -> set[str]:
        sure = set(sure)
        for index, node in enumerate(statements):
            if (
                isinstance(statements[-1], ast.Break)
                and not self._depth
                and self._finds(statements[index:], sure)
            ):
                break
            sure |= self.statement(node, sure)
        return sure

    def _finds(self, statements: list[ast.stmt], sure: set[str]) -> bool:
        """Reads a `break`, and the assignments before it. Each `break` must come after the same ones."""
        *before, last = statements
        if (values := assignments(before)) is None or not isinstance(last, ast.Break):
            return False
        if self.found.breaks and values.keys() != self.found.roles.keys() - {RESULT}:
            raise OrderDependence
        for name, value in values.items():
            self._rebind(name, Role.FOUND, sure)
            self.expression(value, sure)
        self.found.breaks.add(last)
        self._give(RESULT, Role.RESULT)
        return True

    def _give(self, name: str, role: Role, checked: ast.AST | None = None) -> None:
        if self.found.roles.setdefault(name, role) is not role:
            raise OrderDependence
        if checked:
            self.found.statements[checked] = name

    def _rebind(self, name: str, role: Role, sure: set[str], checked: ast.AST | None = None) -> None:
        if name in sure or (role in (Role.BEST, Role.COMPANION) and name in self.found.roles):
            raise OrderDependence
        self._give(name, role, checked)
        self.rebound.add(name)

    def _reduction(self, node: ast.stmt, sure: set[str]) -> list[ast.expr] | None:
        """If the statement gives a variable a role, the expressions in it that do not involve that."""
        own = self.fresh - sure
        match node:
            case ast.AugAssign(ast.Name(name), operator, value) if (
                name not in sure and type(operator) in _FOLDS
            ):
                if isinstance(operator, ast.Sub) and name in self.fresh:  # it does not commute with a union
                    raise OrderDependence
                self._give(name, _FOLDS[type(operator)])
                return [value]
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), operator, value)) if (
                same == name and name not in sure and type(operator) in _FOLDS.keys() - {ast.Sub}
            ):
                self._rebind(name, _FOLDS[type(operator)], sure)
                return [value]
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("min" | "max" as function), [one, other], [])
            ) if (
                name not in sure
                and name in map(ast.unparse, (one, other))
                and not self._is_shadowed(function)
            ):
                self._rebind(name, Role.BEST, sure, node)
                return [other if ast.unparse(one) == name else one]
            case ast.If() if (contest := contest_in(node)) and sure.isdisjoint(contest.values):
                for index, name in enumerate(contest.values):
                    self._rebind(name, Role.COMPANION if index else Role.BEST, sure, None if index else node)
                best = contest.test.left if contest.is_reversed else contest.test.comparators[0]
                if not sure.isdisjoint(mentioned(best)):  # it must mean the same in each iteration
                    raise OrderDependence
                self.expression(best, set(contest.values))
                return [*contest.filters, contest.rival, *contest.values.values()]
            case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add() | ast.Sub(), value) if (
                name in own
            ):
                self._give(name, Role.COUNTS, node)
                return [key, value]
            case ast.Assign([ast.Subscript(ast.Name(name), key)], ast.BinOp(old, ast.Add(), value)) if (
                name in own and ast.unparse(old) == f"{name}.get({ast.unparse(key)}, 0)"
            ):
                self._give(name, Role.COUNTS, node)
                return [key, value]
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value) if name in own and not isinstance(
                key, ast.Slice
            ):
                self._give(name, Role.ENTRIES, node)
                return [key, value]
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [value], [])) if name in own:
                if role := {
                    "append": Role.SUM,
                    "extend": Role.SUM,
                    "add": Role.UNION,
                    "update": Role.UNION,
                }.get(method):
                    self._give(name, role)
                    return [value]
            case ast.Expr(ast.Call(ast.Attribute(group, "append" | "add"), [value], [])):
                return self._grouping(node, group, value, own)
        return None

    def _grouping(
        self, node: ast.stmt, group: ast.expr, value: ast.expr, own: frozenset[str]
    ) -> list[ast.expr] | None:
        match group:
            case ast.Subscript(ast.Name(name), key):
                pass
            case ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [key, empty], []) if ast.unparse(
                empty
            ) in ("[]", "set()"):
                pass
            case _:
                return None
        is_plain = not isinstance(key, ast.Slice) and not isinstance(value, ast.Starred)
        are_built_in = not self._is_shadowed("set") and not self._is_shadowed("list")
        if not (
            is_plain and are_built_in and name in own and _holds_new_groups(name, self._loop, self._function)
        ):
            return None
        self._give(name, Role.GROUPS, node)
        return [key, value]

    def statement(self, node: ast.stmt, sure: set[str]) -> set[str]:
        if (operands := self._reduction(node, sure)) is not None:
            for each in operands:
                self.expression(each, sure)
            return set()
        parts: list[ast.AST | None] = []
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self.expression(value, sure)
                return self.bound(target)
            case ast.AugAssign(ast.Name(name), _, value) if name in sure:
                parts = [value]
            case ast.Expr(ast.Yield(value) | ast.YieldFrom(value)):
                self.found.yields, parts = True, [value]
            case ast.Expr() | ast.Assert() | ast.Raise() | ast.Pass() | ast.Continue():
                parts = [node]
            case ast.Return(value):
                self.returns, parts = True, [value]
                self._give(RESULT, Role.RESULT)
            case ast.Break() if self._depth:
                pass
            case ast.If(test, body, otherwise):
                self.expression(test, sure)
                return self._either([body, otherwise], sure)
            case ast.Try(body, handlers, otherwise, []) if not any(each.name for each in handlers):
                for handler in handlers:
                    self.expression(handler.type or ast.Pass(), sure)
                return self._either([[*body, *otherwise], *(each.body for each in handlers)], sure)
            case ast.For(_, source, body, []) | ast.While(source, body, []):
                self.expression(source, sure)
                self._depth += 1
                self.block(body, sure | (self.bound(node.target) if isinstance(node, ast.For) else set()))
                self._depth -= 1
            case _:
                raise OrderDependence
        for part in filter(None, parts):
            self.expression(part, sure)
        return set()

    def _either(self, branches: list[list[ast.stmt]], sure: set[str]) -> set[str]:
        """What is sure after whichever branch runs to its end."""
        ends = [(self.block(body, sure), body[-1:]) for body in branches]
        jumps = ast.Continue | ast.Break | ast.Return | ast.Raise
        going_on = [after for after, last in ends if not (last and isinstance(last[0], jumps))]
        return set.intersection(*going_on) if going_on else set()
