"""Symbolic execution of a kernel's own source.

The source is interpreted, never called: Python would read `if word == 5` as false for a Z3 term. Both sides
of a branch run, and their values are merged where they meet, so one formula covers every path.
"""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from textwrap import dedent
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numba
import numpy as np
import z3

from cardproof_engine import bits
from cardproof_proofs.kernels import machine_words
from cardproof_proofs.kernels.machine_words import Unsupported, Value, compare, folded, merged, truth, word
from cardproof_proofs.kernels.memory import Array, Record, Unsigned, agree
from cardproof_proofs.logic import both, either, every, implies, no
from cardproof_proofs.solver import Formula

MOST_TURNS = 64  # iterations of one loop
FEW = 16

Kernel = Any


@cache
def source_of(kernel: Kernel) -> str:
    return inspect.getsource(kernel.py_func)


@cache
def _parsed(source: str) -> ast.FunctionDef:
    definition = ast.parse(dedent(source)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition


def _instruction(model: Callable[[Value], Value]) -> Callable[[Value], Value]:
    """The model is built once, and each use substitutes its own operand."""
    operand = z3.BitVec("operand", machine_words.BITS)
    template = cache(lambda: model(operand))
    return lambda value: folded(z3.substitute(template(), (operand, word(value))), value)


def _extreme(sign: ast.cmpop) -> Callable[..., Value]:
    return lambda *values: reduce(lambda best, new: merged(compare(sign, new, best), new, best), values)


_PRIMITIVES: dict[Any, Callable[..., Value]] = {
    bits.popcount: _instruction(machine_words.popcount),
    bits.trailing_zeros: _instruction(machine_words.trailing_zeros),
    bits.leading_zeros: _instruction(machine_words.leading_zeros),
    min: _extreme(ast.Lt()),
    max: _extreme(ast.Gt()),
    int: word,
    bool: truth,
}


class Lemma(NamedTuple):
    """What a kernel is proved to return, without faults, for these arguments when `applies` holds.

    If a kernel changes a record, the argument is the fields that matter, and the result those that it sets.
    """

    kernel: Kernel
    arguments: tuple[Value, ...]
    applies: Formula
    result: Value

    def use(self, *values: Value) -> tuple[Formula, Value]:
        alike = (
            agree(proved, given.fields)
            if isinstance(given, Record)
            else word(given).eq(word(proved)) or word(given) == word(proved)
            for given, proved in zip(values, self.arguments, strict=True)
        )
        return both(self.applies, *alike), self.result


class Schema(NamedTuple):
    """A lemma for many arguments. Given a call's arguments, `use` returns when it applies, and the result."""

    kernel: Kernel
    use: Callable[..., tuple[Formula, Value]]


def unreached(*kernels: Kernel) -> list[Schema]:
    """Lemmas that never apply. They exclude these kernels from a run, which must prove that it calls none."""

    def schema(kernel: Kernel) -> Schema:
        return Schema(kernel, lambda *values: (False, {} if _is_void(kernel) else word(0)))

    return list(map(schema, kernels))


class Run:
    """Symbolic calls of kernels, and the faults that must be proved impossible in them."""

    def __init__(self, assuming: Formula = True, lemmas: Sequence[Lemma | Schema] = ()) -> None:
        self.demands: dict[str, Formula] = {}  # each fault, and the condition that it does not happen
        self.lemmas = {lemma.kernel: lemma for lemma in lemmas}
        self.stores = 0
        self._assuming = assuming

    def call(self, kernel: Kernel, *arguments: Value, when: Formula = True) -> Value:
        definition = _parsed(source_of(kernel))
        signature = inspect.signature(kernel.py_func)
        _require_words(kernel, signature)
        if len(arguments) != len(signature.parameters):
            raise Unsupported(f"a call of {definition.name} that does not give each of its arguments")
        given = zip(signature.parameters.values(), arguments, strict=True)
        frame = _Frame(self, kernel, when)
        rest = frame.block(definition.body, _Path(True, {p.name: _cast(a, p.annotation) for p, a in given}))
        if _is_void(kernel):
            return None
        frame.demand(rest, False, definition, "ends without a result")
        if not frame.results:
            raise Unsupported(f"{definition.name} never returns")
        results = [(taken, _cast(result, signature.return_annotation)) for taken, result in frame.results]
        return reduce(
            lambda later, this: merged(this[0], this[1], later), reversed(results[:-1]), results[-1][1]
        )

    @property
    def is_defined(self) -> Formula:
        return every(self.demands.values())

    def is_possible(self, condition: Formula) -> bool:
        """Only `unsat` ends a loop early. That the loop has ended is later proved again."""
        if isinstance(condition, bool):
            return condition
        solver = z3.SolverFor("QF_BV")
        solver.add(self._assuming, condition)
        return bool(solver.check() != z3.unsat)

    def few_values(self, term: Value) -> list[Value]:
        """All the values that a word can have, or none if they are many."""
        solver, found = z3.SolverFor("QF_FD"), list[Value]()
        solver.add(self._assuming)
        while len(found) <= FEW and solver.check() == z3.sat:
            found.append(solver.model().eval(word(term), model_completion=True))
            solver.add(word(term) != found[-1])
        return sorted(found, key=lambda known: known.as_long()) if len(found) <= FEW else []


def _is_void(kernel: Kernel) -> bool:
    return inspect.signature(kernel.py_func).return_annotation is None


def _require_words(kernel: Kernel, signature: inspect.Signature) -> None:
    """The model follows the annotations, so Numba must have compiled for those types and nothing narrower."""
    annotated = [*(each.annotation for each in signature.parameters.values()), signature.return_annotation]
    compiled = [[*each.args, each.return_type] for each in kernel.nopython_signatures]
    if kernel.locals or compiled != [[_compiled_type(annotation) for annotation in annotated]]:
        raise Unsupported(f"{kernel.__name__} is not compiled for exactly its annotated types")


def _compiled_type(annotation: object) -> object:
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([_compiled_type(part) for part in get_args(annotation)])
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    if annotation is None:
        return numba.void
    if annotation not in (int, bool):
        raise Unsupported(f"a value of type {annotation}")
    return numba.int64 if annotation is int else numba.boolean


def _cast(value: Value, annotation: Any) -> Value:
    if isinstance(value, tuple):
        return tuple(_cast(*pair) for pair in zip(value, annotation.__args__, strict=True))
    if get_origin(annotation) is Annotated:
        if _memory_type(value) != _compiled_type(annotation):
            raise Unsupported(f"an argument that is no {_compiled_type(annotation)}")
        return value
    if isinstance(value, Unsigned):
        value = value.widened
    return word(value) if annotation is int else truth(value)


def _memory_type(value: Value) -> object:
    if isinstance(value, Record):
        return numba.from_dtype(value.layout)
    return numba.from_dtype(value.dtype)[::1] if isinstance(value, Array) else None


class _Path(NamedTuple):
    taken: Formula
    names: Mapping[str, Value]

    def given(self, condition: Formula) -> "_Path":
        return _Path(both(self.taken, condition), self.names)


_DEAD_END = _Path(False, {})


def _joined(one: _Path, other: _Path) -> _Path:
    """A variable that only one branch has set is dropped."""
    if one.taken is False or other.taken is False:
        return other if one.taken is False else one
    names = {
        n: merged(one.taken, value, other.names[n]) for n, value in one.names.items() if n in other.names
    }
    return _Path(either(one.taken, other.taken), names)


@dataclass
class _Loop:
    left: list[_Path] = field(default_factory=list)
    continued: list[_Path] = field(default_factory=list)


@dataclass
class _Frame:
    run: Run
    kernel: Kernel
    called: Formula
    results: list[tuple[Formula, Value]] = field(default_factory=list)
    loops: list[_Loop] = field(default_factory=list)

    def demand(self, path: _Path, condition: Formula, node: ast.AST, fault: str) -> None:
        if condition is not True and path.taken is not False:
            code = ast.unparse(node).removeprefix("@kernel\n").partition("\n")[0]
            text = f"in {self.kernel.__name__}, `{code}` {fault}"
            kept = implies(both(self.called, path.taken), condition)
            self.run.demands[text] = both(self.run.demands.get(text, True), kept)

    def block(self, statements: Sequence[ast.stmt], path: _Path) -> _Path:
        for statement in statements:
            if path.taken is not False:
                path = self.statement(statement, path)
        return path

    def statement(self, node: ast.stmt, path: _Path) -> _Path:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                return path
            case ast.Expr(ast.Call() as call):
                self.call(call, path)
                return path
            case ast.Assign(targets, value):
                result = self.value(value, path)
                return reduce(lambda path, target: self.assigned(path, target, result), targets, path)
            case ast.AugAssign(target, sign, value):
                return self.assigned(path, target, self.value(ast.BinOp(target, sign, value), path))
            case ast.If(test, body, otherwise):
                holds = truth(self.value(test, path))
                return _joined(
                    self.block(body, path.given(holds)), self.block(otherwise, path.given(no(holds)))
                )
            case ast.While(_, _, []):
                return self.while_loop(node, path)
            case ast.For(_, _, _, []):
                return self.for_loop(node, path)
            case ast.Return(value) if value:
                self.results.append((path.taken, self.value(value, path)))
            case ast.Return() if _is_void(self.kernel):
                pass
            case ast.Break():
                self.loops[-1].left.append(path)
            case ast.Continue():
                self.loops[-1].continued.append(path)
            case _:
                raise Unsupported(f"`{ast.unparse(node)}` in {self.kernel.__name__}")
        return _DEAD_END

    def while_loop(self, node: ast.While, start: _Path) -> _Path:
        """A loop over a word with few possible values is run once per value, to keep iterations simple."""
        cases = [start]
        if (
            isinstance(node.test, ast.Name)
            and not machine_words.is_truth(
                tested := self.value(node.test, start)
            )  # it must not become a word
            and (few := self.run.few_values(tested))
        ):
            is_case = [compare(ast.Eq(), tested, known) for known in few]
            self.demand(start, either(*is_case), node, "starts from a value that was not foreseen")
            cases = [
                self.assigned(start.given(is_it), node.test, known)
                for is_it, known in zip(is_case, few, strict=True)
            ]

        def enter(turn: int, path: _Path) -> tuple[Formula, _Path]:
            return truth(self.value(node.test, path)), path

        return reduce(_joined, (self.loop(node, case, enter) for case in cases))

    def for_loop(self, node: ast.For, start: _Path) -> _Path:
        match node.iter:
            case ast.Call(ast.Name("range"), [_] | [_, _] as limits, []) if self.outside("range") is range:
                first, stop = [word(0), *(self.value(limit, start) for limit in limits)][-2:]
            case _:
                raise Unsupported(f"a loop over `{ast.unparse(node.iter)}` in {self.kernel.__name__}")
        # Numba computes the iteration count beforehand, as `stop - first`.
        _, is_counted, _ = machine_words.binary(ast.Sub(), stop, first)
        self.demand(start, is_counted, node.iter, "has a count that overflows")

        def enter(turn: int, path: _Path) -> tuple[Formula, _Path]:
            index = folded(word(first) + turn, first)
            return compare(ast.Lt(), index, stop), self.assigned(path, node.target, index)

        return self.loop(node, start, enter)

    def loop(
        self, node: ast.While | ast.For, path: _Path, enter: Callable[[int, _Path], tuple[Formula, _Path]]
    ) -> _Path:
        self.loops.append(loop := _Loop())
        for turn in range(MOST_TURNS + 1):
            goes_on, inside = enter(turn, path)
            loop.left.append(path.given(no(goes_on)))
            inside = inside.given(goes_on)
            if turn == MOST_TURNS or not self.run.is_possible(goes_on):
                self.demand(inside, False, node, f"goes round more than {turn} times")
                break
            path = self.block(node.body, inside)
            path, loop.continued = reduce(_joined, loop.continued, path), []
            if path.taken is False:
                break
        return reduce(_joined, self.loops.pop().left)

    def value(self, node: ast.expr, path: _Path) -> Value:
        match node:
            case ast.Constant(int(constant)):
                return _constant(constant)
            case ast.Name(name):
                return path.names[name] if name in path.names else _constant(self.outside(name))
            case ast.Tuple(items):
                return tuple(self.value(item, path) for item in items)
            case ast.BinOp(left, sign, right):
                one, other = self.value(left, path), self.value(right, path)
                if isinstance(one, Unsigned) and isinstance(sign, ast.BitAnd) and z3.is_bv(other):
                    one = one.widened
                result, defined, fault = machine_words.binary(sign, one, other)
                self.demand(path, defined, node, fault)
                return result
            case ast.UnaryOp(ast.Not(), operand):
                return no(truth(self.value(operand, path)))
            case ast.UnaryOp(ast.USub(), operand):
                return self.value(ast.BinOp(ast.Constant(0), ast.Sub(), operand), path)
            case ast.UnaryOp(ast.Invert(), operand) if not machine_words.is_truth(
                inverted := self.value(operand, path)
            ):
                return folded(~word(inverted), inverted)
            case ast.BoolOp(sign, [first, *others]):
                rest = ast.BoolOp(sign, others) if others[1:] else others[0]
                left = self.value(first, path)
                goes_on = truth(left) if isinstance(sign, ast.And) else no(truth(left))
                return (
                    left if goes_on is False else merged(goes_on, self.value(rest, path.given(goes_on)), left)
                )
            case ast.Compare(left, [sign], [right]):
                return compare(sign, self.value(left, path), self.value(right, path))
            case ast.Compare(left, [sign, *signs], [middle, *others]):
                links: list[ast.expr] = [
                    ast.Compare(left, [sign], [middle]),
                    ast.Compare(middle, signs, others),
                ]
                return self.value(ast.BoolOp(ast.And(), links), path)
            case ast.IfExp(test, then, otherwise):
                holds = truth(self.value(test, path))
                if isinstance(holds, bool):
                    return self.value(then if holds else otherwise, path)
                sides = self.value(then, path.given(holds)), self.value(otherwise, path.given(no(holds)))
                return merged(holds, *sides)
            case ast.Attribute(owner, name) if isinstance(record := self.value(owner, path), Record):
                array = record.arrays[name]
                return self.load(node, path, array, word(0)) if record.is_scalar(name) else array
            case ast.Subscript(table, index):
                entries, place = self.value(table, path), word(self.value(index, path))
                read = self.load if isinstance(entries, Array) else self.look_up
                return read(node, path, entries, place)
            case ast.Call():
                stores, result = self.run.stores, self.call(node, path)
                if self.run.stores == stores:  # an expression may be run twice here, so it must not store
                    return result
        raise Unsupported(f"`{ast.unparse(node)}` in {self.kernel.__name__}")

    def call(self, node: ast.Call, path: _Path) -> Value:
        if isinstance(node.func, ast.Name) and not node.keywords:
            function, values = self.outside(node.func.id), [self.value(each, path) for each in node.args]
            if function in _PRIMITIVES and (len(values) > 1) == (function in (min, max)) and values:
                return _PRIMITIVES[function](*values)
            if lemma := self.run.lemmas.get(function):
                return self.by_lemma(node, path, lemma, values)
            if hasattr(function, "py_func"):
                return self.run.call(function, *values, when=both(self.called, path.taken))
        raise Unsupported(f"`{ast.unparse(node)}` in {self.kernel.__name__}")

    def by_lemma(self, node: ast.Call, path: _Path, lemma: Lemma | Schema, values: Sequence[Value]) -> Value:
        given = zip(values, inspect.signature(lemma.kernel.py_func).parameters.values(), strict=True)
        applies, result = lemma.use(*(_cast(value, parameter.annotation) for value, parameter in given))
        self.demand(path, applies, node, "has arguments that it was not proved for")
        if not _is_void(lemma.kernel):
            return result
        values[0].update(result, both(self.called, path.taken))
        self.run.stores += 1
        return None

    def assigned(self, path: _Path, target: ast.expr, value: Value) -> _Path:
        match target:
            case ast.Name(name):
                return _Path(path.taken, {**path.names, name: value})
            case ast.Tuple(targets):
                pairs = zip(targets, value, strict=True)
                return reduce(lambda path, pair: self.assigned(path, *pair), pairs, path)
            case ast.Attribute(owner, name) if isinstance(
                record := self.value(owner, path), Record
            ) and record.is_scalar(name):
                self.store(target, path, record.arrays[name], word(0), word(value))
            case ast.Subscript(owner, index) if isinstance(array := self.value(owner, path), Array):
                self.store(target, path, array, word(self.value(index, path)), word(value))
            case _:
                raise Unsupported(f"assigning to `{ast.unparse(target)}`")
        return path

    def load(self, node: ast.expr, path: _Path, array: Array, index: Value) -> Value:
        found = array.load(index)
        self.demand(path, array.has(index), node, "reads outside its array")
        self.demand(path, array.fits(found), node, "holds a value that does not fit it")
        return Unsigned(found) if array.dtype.kind == "u" else found

    def store(self, node: ast.expr, path: _Path, array: Array, index: Value, value: Value) -> None:
        self.demand(path, array.has(index), node, "writes outside its array")
        self.demand(path, array.fits(value), node, "is given a value that does not fit it")
        array.store(index, value, both(self.called, path.taken))
        self.run.stores += 1

    def look_up(self, node: ast.expr, path: _Path, table: Value, index: Value) -> Value:
        if not isinstance(table, tuple) or not table:
            raise Unsupported(f"`{ast.unparse(node)}` in {self.kernel.__name__}")
        self.demand(path, folded(z3.ULT(index, len(table)), index), node, "reads outside its table")
        found = table[0]
        for place, entry in enumerate(table[1:], start=1):
            found = merged(compare(ast.Eq(), index, place), entry, found)
        return found

    def outside(self, name: str) -> Any:
        """A global or a built-in, which Numba freezes when it compiles."""
        function = self.kernel.py_func
        if name in function.__code__.co_varnames:
            raise Unsupported(f"{name} may be read before it is set in {self.kernel.__name__}")
        if name in function.__code__.co_freevars:
            raise Unsupported(f"{name} comes from a function around {self.kernel.__name__}")
        return {**function.__builtins__, **function.__globals__}[name]


def _constant(constant: Any) -> Value:
    if isinstance(constant, np.ndarray):
        # Numba keeps a narrower entry's type, and some operators then work in that width.
        if constant.dtype != np.int64:
            raise Unsupported(f"a table of {constant.dtype}, not of int64")
        constant = constant.tolist()
    if isinstance(constant, tuple | list):
        return tuple(map(_constant, constant))
    return constant if isinstance(constant, bool) else word(constant)
