"""A static analysis that finds the parts of a state that can affect the rest of the game.

Each function is analysed backwards, from what is needed of its result to what is needed of its arguments. Any
construct that the analysis does not understand needs all of its inputs.

The result is valid only for compiled code, which bails out on any class that it was not compiled for. If a
class has its own special methods, the whole state is needed.
"""

import ast
import dataclasses
import inspect
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import reduce
from types import FunctionType
from typing import Literal, NamedTuple, cast

from cardproof.jit.classes import ClassLayout
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.syntax import name_bound_by, parameters_of, statements_of, tree_of, yields_in
from cardproof.loaders.file.definition import ROLLING, Definition
from cardproof.loaders.file.identity import Reader
from cardproof.loaders.file.kit import Card

_MAX_DEPTH = 4  # nesting of parts


class Part(NamedTuple):
    """Of a sequence, its emptiness and these parts are needed. Of a record, `fields`. Otherwise all."""

    has_length: bool = False
    first: "Need" = None
    last: "Need" = None
    fields: tuple[tuple[str, "Need"], ...] = ()
    is_indexed: bool = False

    def of(self, field: str) -> "Need":
        return dict(self.fields).get(field)


Need = Part | Literal[True] | None  # True is the whole value, and None only its type


def joined(one: Need, other: Need, depth: int = 0) -> Need:
    if one is True or other is True or (depth == _MAX_DEPTH and (one, other) != (None, None)):
        return True
    if one is None and other is None:
        return None
    one, other = one or Part(), other or Part()
    names = sorted({name for name, _ in one.fields + other.fields})
    return Part(
        one.has_length or other.has_length,
        joined(one.first, other.first, depth + 1),
        joined(one.last, other.last, depth + 1),
        tuple((name, joined(one.of(name), other.of(name), depth + 1)) for name in names),
        one.is_indexed or other.is_indexed,
    )


def need_of_states(definition: Definition, layouts: Sequence[ClassLayout], goals: Sequence[str] = ()) -> Need:
    """States that agree on this have the same moves and winners, and their successors agree on it too.

    They also keep or break the same laws, so a merge cannot hide a violation. `goals` names further
    functions of a state on which they must agree.
    """
    reader, own = _Rules(definition, layouts), definition.functions
    if any(layout.own or _is_computed(layout, "turn") for layout in layouts):
        return True
    need: Need = Part(fields=(("turn", True),))
    to_roll, rolled = ([name] * definition.has_rolls for name in ROLLING)
    for name in ("moves", "winners", "to_shuffle", *to_roll, *goals):
        need = joined(need, reader.of_first_argument(own[name], True) if name in own else None)
    for name in definition.laws.values():
        need = joined(need, reader.of_first_argument(own[name], True))
    for name in definition.step_laws.values():
        found = list((reader.of_arguments(own[name], True) or {}).values())
        need = joined(need, joined(found[0], found[2]) if found else True)  # of `before` and `after`
    while True:
        makers = (
            reader.of_first_argument(own[name], need)
            for name in ("apply", "shuffled", *rolled)
            if name in own
        )
        if (more := reduce(joined, makers, need)) == need:
            return need
        need = more


def _is_computed(layout: ClassLayout, name: str) -> bool:
    return name not in layout.fields and hasattr(layout.kind, name)


class _Rules:
    def __init__(self, definition: Definition, layouts: Sequence[ClassLayout]) -> None:
        self.texts, self._layouts = definition.call.texts(), layouts
        self.records = {layout.kind: layout for layout in layouts if layout.is_record}
        self._known: dict[tuple[object, Need], dict[str, Need] | None] = {}
        self._being_read: set[object] = set()

    def is_plain_field(self, name: str) -> bool:
        """Whether the name is a stored field in every class that has such an attribute."""
        is_field = any(name in layout.fields for layout in self._layouts)
        is_other = hasattr(tuple, name) or hasattr(list, name)
        return is_field and not is_other and not any(_is_computed(each, name) for each in self._layouts)

    def may_replace_plainly(self, names: set[str]) -> bool:
        """Whether replacing these fields runs none of the game's code."""
        return not any(
            (hasattr(kind, "__post_init__") and names <= set(layout.fields))
            or (not issubclass(kind, tuple) and hasattr(kind, "_replace"))
            for kind, layout in self.records.items()
        )

    def of_first_argument(self, function: object, result: Need) -> Need:
        found = self.of_arguments(function, result)
        return next(iter(found.values())) if found else True

    def of_arguments(self, function: object, result: Need) -> dict[str, Need] | None:
        """What is needed of each parameter, or None if the function cannot be analysed."""
        if not isinstance(function, FunctionType) or function in self._being_read:
            return None
        if (function, result) not in self._known:
            text = self.texts.get(function.__code__.co_filename)
            self._being_read.add(function)
            self._known[function, result] = _read(self, function, text, result) if text else None
            self._being_read.remove(function)
        return self._known[function, result]


def _read(rules: _Rules, function: FunctionType, text: str, result: Need) -> dict[str, Need] | None:
    try:
        node = tree_of(function, text)
    except UnsupportedCode:
        return None
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    shares = any(isinstance(each, ast.Global | ast.Nonlocal) for each in ast.walk(node))
    if shares or node.args.vararg or node.args.kwarg or names & {"locals", "vars", "eval", "exec", "super"}:
        return None
    reader = _Function(rules, function, node)
    while True:
        before = dict(reader.variables)
        for statement in statements_of(node):
            reader.statement(statement, True if yields_in(node) else result)
        if reader.variables == before:
            return {name: before.get(name) for name in parameters_of(node)}


class _Function:
    """A flow-insensitive analysis: a variable's need is the union over all its uses."""

    def __init__(self, rules: _Rules, function: FunctionType, node: ast.AST) -> None:
        self.rules, self.function = rules, function
        self.variables: dict[str, Need] = {}
        self._locals = {
            each.arg if isinstance(each, ast.arg) else name_bound_by(each) for each in ast.walk(node)
        }

    def statement(self, node: ast.AST, result: Need) -> None:
        match node:
            case ast.Return(value) if value:
                self.expression(value, result)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value:
                self._assignment(target, value)
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self.expression(test, Part())
                for each in (*body, *otherwise):
                    self.statement(each, result)
            case ast.expr():
                self.expression(node, True)
            case _:
                for child in ast.iter_child_nodes(node):
                    self.statement(child, True if isinstance(node, ast.FunctionDef) else result)

    def _assignment(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Name(name), _:
                self.expression(value, self.variables.get(name))
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values) and not _starred(
                *targets, *values
            ):
                for pair in zip(targets, values, strict=True):
                    self._assignment(*pair)
            case _:
                self.expression(target, True)
                self.expression(value, True)

    def expression(self, node: ast.expr, need: Need) -> None:
        for each, part in self._parts(node, need):
            self.expression(each, part)

    def _parts(self, node: ast.expr, need: Need) -> Iterator[tuple[ast.expr, Need]]:
        match node:
            case ast.Name(name):
                self.variables[name] = joined(self.variables.get(name), need)
            case ast.Attribute(owner, name, ast.Load()) if self.rules.is_plain_field(name):
                yield owner, Part(fields=((name, need),))
            case ast.Subscript(seq, index, ast.Load()) if ast.unparse(index) in ("0", "-1"):
                is_first = ast.unparse(index) == "0"
                yield (
                    seq,
                    Part(first=need if is_first else None, last=None if is_first else need, is_indexed=True),
                )
            case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()) if need is not True:
                yield from _items(items, need or Part())
            case ast.BinOp(left, ast.Add(), right):
                yield from ((left, need), (right, need))
            case ast.UnaryOp(ast.Not(), operand):
                yield operand, Part()
            case ast.BoolOp(_, values):
                yield from ((value, joined(need, Part())) for value in values)
            case ast.IfExp(test, one, other):
                yield from ((test, Part()), (one, need), (other, need))
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                yield left, None
            case ast.Call() if (found := self._arguments(node, need)) is not None:
                yield from found
            case _:
                for each in ast.iter_child_nodes(node):
                    self.statement(each, True)

    def _callee(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return (
                dataclasses.replace
                if self._callee(node.value) is dataclasses and node.attr == "replace"
                else None
            )
        if (
            not isinstance(node, ast.Name)
            or node.id in self._locals
            or node.id in self.function.__code__.co_freevars
        ):
            return None
        return self.function.__globals__.get(node.id, {"len": len, "bool": bool}.get(node.id))

    def _arguments(self, node: ast.Call, need: Need) -> Sequence[tuple[ast.expr, Need]] | None:
        callee, given = self._callee(node.func), list(node.args)
        named = {keyword.arg or "": keyword.value for keyword in node.keywords}
        if isinstance(node.func, ast.Attribute) and node.func.attr == "_replace":
            callee, given = dataclasses.replace, [node.func.value, *given]
        if _starred(*given) or "" in named:
            return None
        if (callee is len or callee is bool) and len(given) == 1 and not named:
            return [(given[0], Part(has_length=callee is len))]
        by_fields = need is not True and not (need and need.is_indexed)
        part = need if isinstance(need, Part) else Part()
        if callee is dataclasses.replace and len(given) == 1:
            if not by_fields or not self.rules.may_replace_plainly(set(named)):
                return None
            kept = Part(fields=tuple(pair for pair in part.fields if pair[0] not in named))
            return [(given[0], kept), *((value, part.of(name)) for name, value in named.items())]
        needs: Mapping[str, Need] | None = self.rules.of_arguments(callee, need)
        if isinstance(callee, type) and by_fields and (layout := self.rules.records.get(callee)):
            needs = (
                None if hasattr(callee, "__post_init__") else {name: part.of(name) for name in layout.fields}
            )
        try:
            bound = (
                inspect.signature(cast(type, callee), follow_wrapped=False).bind(*given, **named)
                if needs
                else None
            )
        except TypeError:
            return None
        return [(value, needs[name]) for name, value in bound.arguments.items()] if needs and bound else None


def _starred(*nodes: ast.expr) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _items(items: list[ast.expr], need: Part) -> Iterator[tuple[ast.expr, Need]]:
    """A starred item may be empty, so its neighbours may be first or last too."""
    for index, item in enumerate(items):
        may_be_first = all(isinstance(each, ast.Starred) for each in items[:index])
        may_be_last = all(isinstance(each, ast.Starred) for each in items[index + 1 :])
        first, last = need.first if may_be_first else None, need.last if may_be_last else None
        if isinstance(item, ast.Starred):
            yield item.value, Part(need.has_length, first, last, is_indexed=True)
        else:
            yield item, joined(first, last)


def _by_field(layout: ClassLayout, need: Part) -> tuple[Need, ...] | None:
    if (layout.is_record or layout.kind is Card) and not need.is_indexed:
        return tuple(map(need.of, layout.fields))
    return None


def shape_of(need: Need, layouts: Sequence[ClassLayout]) -> object:
    """Encodes `need` for the runtime's `write_state`."""
    if not isinstance(need, Part):
        return need
    by_class = {layout.number: needs for layout in layouts if (needs := _by_field(layout, need))}
    fields = tuple(
        tuple(shape_of(each, layouts) for each in by_class[number]) if number in by_class else None
        for number in range(max(by_class, default=-1) + 1)
    )
    return need.has_length, shape_of(need.first, layouts), shape_of(need.last, layouts), fields


class Projector:
    """Computes in Python the projection that `shape_of` describes."""

    def __init__(self, definition: Definition, layouts: Sequence[ClassLayout]) -> None:
        self._constants = definition.outside.constants
        self._layouts = {layout.kind: layout for layout in layouts}

    def part_of(self, value: object, need: Need) -> object:
        kind = type(value)
        if not isinstance(need, Part):
            return value if need else kind
        if (layout := self._layouts.get(kind)) and (needs := _by_field(layout, need)):
            return kind, *(
                self.part_of(getattr(value, n), each) for n, each in zip(layout.fields, needs, strict=True)
            )
        if kind not in (tuple, list) or not isinstance(value, tuple | list):
            return value
        ends = (self.part_of(value[0], need.first), self.part_of(value[-1], need.last)) if value else ()
        return kind, len(value) if need.has_length else 0, *ends

    def key(self, state: object, need: Need) -> Hashable:
        return Reader(self._constants).key(self.part_of(state, need))


def describe(state: object, need: Need, layouts: Sequence[ClassLayout]) -> dict[str, str]:
    """Describes what matters of each field that is not needed in full."""
    layout = next((each for each in layouts if each.kind is type(state)), None)
    needs = _by_field(layout, need) if layout and isinstance(need, Part) else None
    found = {}
    for name, each in zip(layout.fields, needs, strict=True) if layout and needs else ():
        if each is None:
            found[name] = "nothing"
        elif isinstance(each, Part) and type(getattr(state, name)) in (tuple, list):
            ends = [_end(word, part) for word, part in (("first", each.first), ("last", each.last)) if part]
            found[name] = " and ".join(["its length" if each.has_length else "whether it is empty", *ends])
    return found


def _end(word: str, need: Need) -> str:
    names = [name for name, _ in need.fields] if isinstance(need, Part) and not need.is_indexed else []
    return f"the {' and '.join(names)} of its {word} item" if names else f"its {word} item"
