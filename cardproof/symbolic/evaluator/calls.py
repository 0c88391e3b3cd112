"""Calls, from the outermost one inwards."""

import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from types import FunctionType

from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.syntax import assigned_in, declared_global, statements_of, yields_in
from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import TRUE, Circuit, Integer
from cardproof.symbolic.evaluator import (
    comparisons,
    containers,
    library,
    methods,
    numbers,
    objects,
    pure,
    sequences,
)
from cardproof.symbolic.evaluator.expressions import Spread
from cardproof.symbolic.evaluator.iterators import generate, lazily
from cardproof.symbolic.evaluator.methods import Applied
from cardproof.symbolic.evaluator.natives import Evaluation, Natives
from cardproof.symbolic.evaluator.paths import OrderMatters, PathEnded, Stop
from cardproof.symbolic.evaluator.scopes import UNBOUND, LocalFunction, OpenCall, Output, Variables
from cardproof.symbolic.evaluator.statements import execute
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    OneOf,
    Unreadable,
    fixed,
    row_of,
    serial_numbers,
)

_DEEPEST = 24  # calls
_CACHED = type(functools.cache(len))
# Equal arguments of these types are alike, so sharing a result is safe.
_CACHE_KEYS = {type(None), int, str, Card, tuple, frozenset}


class Interpreter(Evaluation):
    depth = 0

    def call(self, function: object, /, *given: object, **named: object) -> object:
        return self.each(self.readable(function), lambda each: self._call(each, given, named))

    def _call(self, function: object, given: Sequence[object], named: Mapping[str, object]) -> object:
        if isinstance(function, Applied) and not function.is_built_in:
            return self.call(function.function, *function.first, *given, **{**function.named, **named})
        if _is_library(function):
            function = library.IN_PYTHON.get(function, function)
        built_in = _built_in(function)
        if isinstance(function, FunctionType) and not built_in:
            function = self._defined(function)
        if given and isinstance(last := given[-1], Spread) and not _takes_rest(function, len(given) - 1):
            rows = sequences.by_length(self, last.items)
            return self.fork(
                [(g, partial(self._call, function, [*given[:-1], *row], named)) for g, row in rows]
            )
        if isinstance(function, LocalFunction):
            return self._invoke(function, given, named)
        if built_in:
            try:
                inspect.signature(built_in).bind(self, *given, **named)
            except TypeError:
                self.give_up(f"this call of {getattr(function, '__name__', 'a method')}")
            return built_in(self, *given, **named)
        if isinstance(function, type):
            return methods.construct(self, function, *given, **named)
        return self.give_up(f"a call of {getattr(function, '__name__', 'this value')}")

    def _defined(self, function: FunctionType) -> LocalFunction:
        try:
            node = self.natives.tree_of(function)
        except UnsupportedCode as refusal:
            self.give_up(refusal.construct)
        code, lift = function.__code__, self.natives.lift
        file = code.co_filename if code.co_filename in self.natives.texts else None
        scope = Variables(function.__globals__, file, OpenCall())
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            try:
                scope.values[name] = lift(cell.cell_contents)
            except ValueError:
                scope.values[name] = UNBOUND
        names, defaults = code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1]
        given = {**dict(zip(names, defaults, strict=False)), **(function.__kwdefaults__ or {})}
        return LocalFunction(node, scope, {name: lift(value) for name, value in given.items()})

    def _arguments(
        self, function: LocalFunction, given: Sequence[object], named: Mapping[str, object]
    ) -> dict[str, object]:
        wanted = function.node.args
        positional = [each.arg for each in (*wanted.posonlyargs, *wanted.args)]
        by_name = [each.arg for each in (*wanted.args, *wanted.kwonlyargs)]
        found, rest = dict(zip(positional, given, strict=False)), given[len(positional) :]
        spare = {name: value for name, value in named.items() if name not in by_name}
        if (
            (rest and not wanted.vararg)
            or (spare and not wanted.kwarg)
            or any(n in found and n in by_name for n in named)
        ):
            self.raise_(TypeError)
        found = {
            **function.defaults,
            **found,
            **{name: value for name, value in named.items() if name in by_name},
        }
        if any(name not in found for name in (*positional, *by_name)):
            self.raise_(TypeError)
        if wanted.vararg:
            is_spread = bool(rest) and isinstance(rest[-1], Spread)
            more = rest[-1].items if rest and isinstance(rest[-1], Spread) else fixed(tuple, ())
            found[wanted.vararg.arg] = sequences.joined(fixed(tuple, rest[: len(rest) - is_spread]), more)
        if wanted.kwarg:
            found[wanted.kwarg.arg] = Cell(
                Entries(dict, {name: (TRUE, value) for name, value in spare.items()})
            )
        return found

    def _invoke(
        self, function: LocalFunction, given: Sequence[object], named: Mapping[str, object]
    ) -> object:
        node, first_serial = function.node, next(serial_numbers)
        if declared_global(node):
            self.give_up("`global`")
        arguments, call = self._arguments(function, given, named), OpenCall()

        def body() -> object:
            start, place, scope = self.here(), self.place, function.scope.inner(call)
            scope.cells = {name: Cell(arguments.get(name, UNBOUND)) for name in sorted(assigned_in(node))}
            scope.values = {name: value for name, value in arguments.items() if name not in scope.cells}
            if self.depth == _DEEPEST:
                self.give_up("recursion this deep")
            self.depth += 1
            with suppress(PathEnded):
                execute(self, statements_of(node), scope)
                call.returns.append(self.here())
            self.depth -= 1
            result, self.place = self.join(start, call.returns), place
            if not call.output and self.changes is not start.changes and _has_no_cells(result):
                older = {cell: value for cell, value in self.changes.items() if cell.serial < first_serial}
                if all(
                    _has_no_cells(value)
                    for cell, value in older.items()
                    if start.changes.get(cell) is not value
                ):
                    self.changes = older  # nothing can reach the call's own cells now
            return result

        def generated() -> Items:
            output = call.output = Output(self.conditions)
            call.returns = []
            generate(self, body, is_users=function.scope.file is not None)
            return row_of(output.entries, output.is_ordered)

        return lazily(self, [], generated) if yields_in(node) else body()


def _has_no_cells(value: object) -> bool:
    match value:
        case OneOf(options):
            return all(_has_no_cells(each) for _, each in options)
        case Items(entries=entries):
            return all(type(each) is Card or _has_no_cells(each) for _, each in entries)
        case Instance(fields=fields):
            return all(map(_has_no_cells, fields.values()))
    return numbers.is_plain(value) or isinstance(value, Integer | Unreadable)


def _takes_rest(function: object, before: int) -> bool:
    if not isinstance(function, LocalFunction):
        return False
    wanted = function.node.args
    return bool(wanted.vararg) and before >= len(wanted.posonlyargs) + len(wanted.args)


def _is_library(function: object) -> bool:
    """Whether it can be looked up in a table without running any of the user's code."""
    return type(function) in (FunctionType, type(len), type)


def _built_in(function: object) -> Callable[..., object] | None:
    """What stands for a library function. It takes the evaluation first."""
    if isinstance(function, Applied):
        return lambda run, /, *given, **named: _checked(run, function, given, named)
    if isinstance(function, _CACHED):
        return partial(_cached, function)
    if isinstance(function, operator.attrgetter | operator.itemgetter):
        kind, keys = type(function), function.__reduce__()[1]
        return lambda run, value, /: _got(run, kind, [run.lift(key) for key in keys], value)
    if not _is_library(function):
        return None
    if function in library.PURE and callable(function):
        return lambda run, /, *given, **named: pure.purely(run, function, *given, **named)
    return library.FUNCTIONS.get(function) or _FUNCTIONS.get(function)


def _checked(
    run: Interpreter, method: Applied, given: Sequence[object], named: Mapping[str, object]
) -> object:
    assert callable(method.function)
    try:
        inspect.signature(method.function).bind(run, *method.first, *given, **named)
    except TypeError:
        run.give_up("this call of a method")
    return method.function(run, *method.first, *given, **named)


def _cached(function: object, run: Interpreter, /, *given: object, **named: object) -> object:
    """Safe if the function changes nothing, its result cannot be changed, and equal arguments are alike."""
    kinds = {kind for each in comparisons.families(run, [*given, *named.values()]) for kind in each}
    is_plain = all(
        kind in _CACHE_KEYS or (issubclass(kind, Enum) and not issubclass(kind, int | str)) for kind in kinds
    )
    first_stop = len(run.stops)
    with run.watching() as effects:
        result = run.call(getattr(function, "__wrapped__", None), *given, **named)
    if not is_plain or effects.read or effects.changed or not _has_no_cells(result):
        run.give_up_since(first_stop, "a cached function with such arguments or such a result")
    return result


def _got(run: Interpreter, kind: object, keys: Sequence[object], value: object) -> object:
    def one(key: object) -> object:
        if kind is operator.itemgetter:
            return containers.item_of(run, value, key)
        if not isinstance(key, str):
            run.give_up("an attribute whose name is not known")
        return functools.reduce(partial(methods.attribute, run), key.split("."), value)

    return one(keys[0]) if len(keys) == 1 else fixed(tuple, map(one, keys))


def _getter(kind: object, run: Interpreter, key: object, /, *keys: object) -> Applied:
    return Applied(_got, (kind, [key, *keys]), is_built_in=True)


def _partial(run: Interpreter, function: object, /, *given: object, **named: object) -> Applied:
    objects.require_callable(run, function)
    return Applied(function, given, named=named)


def _getattr(run: Interpreter, value: object, name: object, /) -> object:
    return run.each(
        name,
        lambda each: methods.attribute(run, value, each) if isinstance(each, str) else run.raise_(TypeError),
    )


def _setattr(run: Interpreter, target: object, name: object, value: object, /) -> None:
    run.each(
        name,
        lambda each: (
            methods.set_attribute(run, target, str(each), value)
            if isinstance(each, str)
            else run.raise_(TypeError)
        ),
    )


_FUNCTIONS: dict[object, Callable[..., object]] = {
    dataclasses.replace: methods.replace_dataclass,
    getattr: _getattr,
    setattr: _setattr,
    functools.partial: _partial,
    operator.attrgetter: partial(_getter, operator.attrgetter),
    operator.itemgetter: partial(_getter, operator.itemgetter),
}


@dataclass(frozen=True)
class Evaluated:
    value: object  # None if every path stops
    stops: Sequence[Stop]
    alive: int  # no path has stopped
    axioms: Sequence[int]


def evaluated(circuit: Circuit, natives: Natives, task: Callable[[Evaluation], object]) -> Evaluated:
    """Runs a task that calls the user's code, as often as it takes to learn which loops need an order."""
    while True:
        run, value = Interpreter(circuit, natives), None
        try:
            value = task(run)
        except PathEnded:
            pass
        except OrderMatters as found:
            if found.loop not in natives.ordered_loops:
                natives.ordered_loops.add(found.loop)
                continue
            run.stops = [Stop(TRUE, run.place, "a loop whose result depends on an unknown order")]
        except UnsupportedCode as refusal:  # a class that the model cannot express, on any path
            run.stops = [Stop(TRUE, run.place, refusal.construct)]
        except RecursionError:
            run.stops = [Stop(TRUE, run.place, "calls or values that are nested this deeply")]
        return Evaluated(value, run.stops, -circuit.any([stop.guard for stop in run.stops]), list(run.axioms))
