"""Evaluates expressions."""

import ast
import dataclasses
import operator
from collections.abc import Callable, Sequence
from functools import partial

from cardproof.jit.syntax import name_bound_by
from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator import (
    comparisons,
    containers,
    library,
    loops,
    methods,
    numbers,
    pure,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import truth
from cardproof.symbolic.evaluator.iterators import generate, iterate, lazily
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.operators import binary
from cardproof.symbolic.evaluator.scopes import UNBOUND, LocalFunction, Output, Variables
from cardproof.symbolic.evaluator.values import (
    FIRST,
    LAST,
    Cell,
    Entries,
    Items,
    Unreadable,
    boolean,
    fixed,
    items_in,
    row_of,
)

OPERATORS: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_CONVERSIONS: dict[int, Callable[[object], str]] = {
    -1: format,
    ord("s"): str,
    ord("r"): repr,
    ord("a"): ascii,
}
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Spread:
    """The last positional argument, if it is `*items`. A function with `*rest` can take it whole."""

    def __init__(self, items: Items) -> None:
        self.items = items


def note_place(run: Evaluation, node: ast.expr | ast.stmt, scope: Variables) -> None:
    if scope.file:
        run.place = f"{scope.file}, line {node.lineno}"


def condition(run: Evaluation, node: ast.expr, scope: Variables) -> int:
    """Whether an expression is true. It does not need the value of `and` or `or`."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return -condition(run, node.operand, scope)
    if not isinstance(node, ast.BoolOp):
        return truth(run, evaluate(run, node, scope))
    sign, found = (1 if isinstance(node.op, ast.And) else -1), TRUE

    def goes_on(part: ast.expr) -> int:
        return sign * condition(run, part, scope)

    for part in node.values:
        if (found := run.circuit.both(found, run.holds_where(found, goes_on, part))) == FALSE:
            break
    return sign * found


def evaluate(run: Evaluation, node: ast.expr, scope: Variables) -> object:
    def of(inner: ast.expr | None) -> object:
        return None if inner is None else evaluate(run, inner, scope)

    match node:
        case ast.Name():
            return scope.load(run, node.id)
        case ast.Constant():
            return run.lift(node.value)
        case ast.Attribute():
            return methods.attribute(run, of(node.value), node.attr)
        case ast.Call():
            return _call(run, node, scope)
        case ast.Compare():
            return boolean(
                _chain(run, of(node.left), list(zip(node.ops, node.comparators, strict=True)), scope)
            )
        case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper, step=step)):
            return containers.slice_of(run, of(node.value), [of(lower), of(upper), of(step)])
        case ast.Subscript():
            return run.readable(containers.item_of(run, of(node.value), of(node.slice)))
        case ast.BinOp():
            return binary(run, OPERATORS[type(node.op)], of(node.left), of(node.right))
        case ast.UnaryOp(op=ast.Not()):
            return boolean(condition(run, node, scope))
        case ast.UnaryOp(op=ast.USub()):
            if numbers.is_whole(value := of(node.operand)):
                return binary(run, operator.sub, 0, value)
            return numbers.natively(run, operator.neg, value)
        case ast.UnaryOp():
            return numbers.natively(
                run, operator.pos if isinstance(node.op, ast.UAdd) else operator.invert, of(node.operand)
            )
        case ast.BoolOp():
            return _short_circuit(run, node.values, isinstance(node.op, ast.Or), scope)
        case ast.IfExp():
            return run.if_else(
                condition(run, node.test, scope), partial(of, node.body), partial(of, node.orelse)
            )
        case ast.Tuple() | ast.List():
            return containers.contained(
                _display(run, node.elts, scope).as_kind(tuple if isinstance(node, ast.Tuple) else list)
            )
        case ast.Set():
            return Cell(containers.as_set(run, _display(run, node.elts, scope), set))
        case ast.Dict():
            found = Entries(dict, {})
            for key, item in zip(node.keys, node.values, strict=True):
                pairs = fixed(tuple, [fixed(tuple, [of(key), of(item)])]) if key else _keywords(run, of(item))
                found = containers.updated(run, found, pairs)
            return Cell(found)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return _comprehension(run, node, scope)
        case ast.Lambda():
            return define(run, node, scope)
        case ast.NamedExpr():
            run.write(scope.cell(run, node.target.id), value := of(node.value))
            return value
        case ast.JoinedStr():
            return _formatted(run, node, scope)
    return run.give_up(f"`{ast.unparse(node):.40}`")


def define(run: Evaluation, node: ast.FunctionDef | ast.Lambda, scope: Variables) -> LocalFunction:
    given = node.args
    positional = [*given.posonlyargs, *given.args][::-1]
    pairs = [*reversed([*zip(positional, given.defaults[::-1], strict=False)])]
    pairs += [
        (name, default) for name, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default
    ]
    return LocalFunction(node, scope, {name.arg: evaluate(run, default, scope) for name, default in pairs})


def _short_circuit(run: Evaluation, parts: Sequence[ast.expr], stops_at: bool, scope: Variables) -> object:
    value = evaluate(run, parts[0], scope)
    if len(parts) == 1:
        return value
    stops = truth(run, value) * (1 if stops_at else -1)
    return run.if_else(
        stops, lambda: run.readable(value), partial(_short_circuit, run, parts[1:], stops_at, scope)
    )


def _chain(
    run: Evaluation, left: object, rest: Sequence[tuple[ast.cmpop, ast.expr]], scope: Variables
) -> int:
    kind, right = type(rest[0][0]), evaluate(run, rest[0][1], scope)
    if kind in (ast.Eq, ast.NotEq):
        holds = comparisons.equal(run, left, right)
    elif kind in (ast.In, ast.NotIn):
        holds = containers.contains(run, right, left)
    elif kind in (ast.Is, ast.IsNot):
        holds = comparisons.is_same(run, left, right)
    else:
        holds = comparisons.compare(run, _ORDERS[kind], left, right)
    holds *= -1 if kind in (ast.NotEq, ast.NotIn, ast.IsNot) else 1
    if len(rest) == 1:
        return holds
    return run.circuit.both(holds, run.holds_where(holds, _chain, run, right, rest[1:], scope))


def _display(run: Evaluation, parts: Sequence[ast.expr], scope: Variables) -> Items:
    if not any(isinstance(part, ast.Starred) for part in parts):
        return fixed(tuple, [evaluate(run, part, scope) for part in parts])
    found = fixed(tuple, ())
    for part in parts:
        if isinstance(part, ast.Starred):
            found = sequences.joined(
                found, iterate(run, evaluate(run, part.value, scope), allows_others=True)
            )
        else:
            found = sequences.joined(found, fixed(tuple, [evaluate(run, part, scope)]))
    return found


def _keywords(run: Evaluation, source: object) -> Items:
    if not all(
        isinstance(each, Cell) and isinstance(run.peek(each), Entries) for _, each in run.options(source)
    ):
        run.give_up("`**` of a value of this type")
    return library.pairs_of(run, source)


def _ignores_order(function: object) -> bool:
    """Of its keyword arguments."""
    return function is dataclasses.replace or (
        isinstance(function, type) and dataclasses.is_dataclass(function)
    )


def _call(run: Evaluation, node: ast.Call, scope: Variables) -> object:
    function = evaluate(run, node.func, scope)
    star = node.args[-1] if node.args and isinstance(node.args[-1], ast.Starred) else None
    given = _display(run, node.args[: -1 if star else None], scope)
    spread = evaluate(run, star.value, scope) if star else None
    if star and len(node.args) > 1:  # Python goes through a lone `*items` only after the keywords
        spread = iterate(run, spread, allows_others=True)
    named: list[tuple[int, object, object]] = []
    for keyword in node.keywords:
        value = evaluate(run, keyword.value, scope)
        pairs = fixed(tuple, [fixed(tuple, [keyword.arg, value])]) if keyword.arg else _keywords(run, value)
        if not pairs.is_ordered and not _ignores_order(function):
            run.give_up("`**` of a dict whose order is not known")
        named += [
            (guard, items_in(pair).values[0], items_in(pair).values[1]) for guard, pair in pairs.entries
        ]
    last = [Spread(iterate(run, spread, allows_others=True))] if star else []
    note_place(run, node, scope)

    def with_keywords(
        values: list[object], known: dict[str, object], waiting: Sequence[tuple[int, object, object]]
    ) -> object:
        if not waiting:
            return run.call(function, *values, *last, **known)
        guard, name, value = waiting[0]

        def passing() -> object:
            if not isinstance(name, str) or name in known:
                run.give_up("this keyword argument")
            return with_keywords(values, {**known, name: value}, waiting[1:])

        return run.if_else(guard, passing, partial(with_keywords, values, known, waiting[1:]))

    rows = [(TRUE, given.values)] if given.is_fixed else sequences.by_length(run, given)
    result = run.fork([(guard, partial(with_keywords, values, {}, named)) for guard, values in rows])
    note_place(run, node, scope)
    return result


def _formatted(run: Evaluation, node: ast.JoinedStr, scope: Variables) -> object:
    parts = []
    for part in node.values:
        value = evaluate(run, part.value if isinstance(part, ast.FormattedValue) else part, scope)
        if isinstance(part, ast.FormattedValue) and (part.conversion != -1 or not part.format_spec):
            value = pure.text(run, _CONVERSIONS[part.conversion], value)
        if isinstance(part, ast.FormattedValue) and part.format_spec:
            value = pure.purely(run, format, value, evaluate(run, part.format_spec, scope))
        parts.append(value)
    size = 1
    for value in parts:
        size *= len(run.options(value))
    if size > pure.MOST_TEXTS or any(isinstance(each, Unreadable) for each in parts):
        return Unreadable("a text with so many possible values")
    return pure.purely(run, lambda *each: "".join(each), *parts)


def _comprehension(run: Evaluation, node: _Comprehension, scope: Variables) -> object:
    first = evaluate(run, node.generators[0].iter, scope)
    produce = partial(_produced, run, node, first, scope)
    if isinstance(node, ast.GeneratorExp):
        return lazily(run, [first], produce)
    if isinstance(node, ast.DictComp):
        return Cell(containers.updated(run, Entries(dict, {}), produce()))
    return Cell(
        produce().as_kind(list) if isinstance(node, ast.ListComp) else containers.as_set(run, produce(), set)
    )


def _produced(run: Evaluation, node: _Comprehension, first: object, scope: Variables) -> Items:
    output, circuit = Output(run.conditions), run.circuit
    element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
    sources: list[Items] = []
    by_turn: list[tuple[int, object]] = []  # with one `for`: what each entry gave

    def give(inner: Variables) -> None:
        value = evaluate(run, element, inner)
        if isinstance(node, ast.GeneratorExp):
            output.hand_over(run, value, has_variables=False)
        output.entries.append((circuit.all(run.conditions - output.start), value))

    def clause(number: int, iterable: object, outer: Variables) -> None:
        generator = node.generators[number]
        if generator.is_async:
            run.give_up("`async for`")

        def turn(value: object) -> None:
            inner, before = outer.inner(), len(output.entries)
            try:
                _bind(run, generator.target, value, inner)
                passes = condition(run, ast.BoolOp(ast.And(), generator.ifs), inner)
                if number + 1 == len(node.generators):
                    run.where(passes, give, inner)
                else:
                    later = node.generators[number + 1].iter
                    run.where(passes, lambda: clause(number + 1, evaluate(run, later, inner), inner))
            finally:
                inner.values.update(
                    dict.fromkeys(inner.values, Unreadable("a comprehension's variable, used later"))
                )
                by_turn.append(output.entries[before] if len(output.entries) > before else (FALSE, value))

        source = loops.source_of(run, node, iterable)
        sources.append(source.items)
        loops.go_through(run, node, source, outer, turn, output)

    # The target of a later `for` hides an outer variable from the start.
    targets = (each for later in node.generators[1:] for each in ast.walk(later.target))
    own = scope.inner()
    own.values = dict.fromkeys(filter(None, map(name_bound_by, targets)), UNBOUND)
    if isinstance(node, ast.GeneratorExp):
        generate(run, partial(clause, 0, first, own), is_users=scope.file is not None)
    else:
        clause(0, first, own)
    if len(node.generators) == 1 and sources and len(by_turn) == len(sources[0].entries):
        entries = [
            (circuit.both(g, guard), value)
            for guard, (g, value) in zip(sources[0].guards, by_turn, strict=True)
        ]
        return sequences.kept(run, sources[0], entries)
    return row_of(output.entries, output.is_ordered)


def _bind(run: Evaluation, target: ast.expr, value: object, scope: Variables) -> None:
    if isinstance(target, ast.Name):
        scope.values[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List):
        for part, each in zip(target.elts, unpack(run, target.elts, value), strict=True):
            _bind(run, part.value if isinstance(part, ast.Starred) else part, each, scope)
    else:
        run.give_up("this target of a comprehension")


def unpack(run: Evaluation, targets: Sequence[ast.AST], value: object) -> list[object]:
    """A value for each target, of which one may be starred."""
    star = next((n for n, each in enumerate(targets) if isinstance(each, ast.Starred | ast.MatchStar)), None)
    if star is None:
        return containers.unpacked(run, value, len(targets))
    items, after = iterate(run, value), len(targets) - star - 1
    front = containers.unpacked(run, sequences.taken(run, items, star, FIRST), star)
    rest = sequences.dropped(run, items, star, FIRST)
    back = containers.unpacked(run, sequences.taken(run, rest, after, LAST), after)
    return [*front, Cell(sequences.dropped(run, rest, after, LAST).as_kind(list)), *back[::-1]]
