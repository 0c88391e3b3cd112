"""Compiles a function as a routine, a generator or a closure, or inlines it."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrFunction, IrValue
from cardproof.jit.codegen.frames import FRAME, PARENT, Frame, Variable
from cardproof.jit.codegen.loops import start_iterator
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Consumer,
    Lazy,
    Operand,
    Static,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import FunctionEnv, Scope, block
from cardproof.jit.codegen.targets import unpack
from cardproof.jit.codegen.unit import CompilationUnit
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import iteration, memory, sequences
from cardproof.jit.runtime.instructions import ATTRIBUTES
from cardproof.jit.stdlib.intrinsics import KEYWORDS
from cardproof.jit.syntax import (
    Function,
    assigned_in,
    declared_global,
    parameters_of,
    statements_of,
    yields_in,
)
from cardproof.jit.words import Address, Field, Tagged

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def accepts_arguments(function: Callable[..., object], arguments: Arguments) -> bool:
    """Whether the real function that this stdlib function replaces would accept the arguments."""
    signature = inspect.signature(function)
    by_name = [each.name for each in signature.parameters.values() if each.kind is each.KEYWORD_ONLY]
    if not arguments.keywords.keys() <= {*by_name, *KEYWORDS.get(function, ())}:
        return False
    if arguments.rest:
        return any(each.kind is each.VAR_POSITIONAL for each in signature.parameters.values())
    try:
        signature.bind(*arguments.positional, **arguments.keywords)
    except TypeError:
        return False
    return True


def bind_arguments(signature: inspect.Signature, arguments: Arguments, scope: Scope) -> dict[str, Operand]:
    """Binds the arguments to the parameters, in the order of the signature."""
    parameters, positional, rest = signature.parameters.values(), list(arguments.positional), arguments.rest
    named = [each for each in parameters if each.kind in _POSITIONAL]
    takes_more = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    if rest and (len(positional) < len(named) or not takes_more):
        due = [each for each in named[len(positional) :] if each.name not in arguments.keywords]
        if defaults := tuple(each.default for each in due if each.default is not each.empty):
            rest = Word(scope.run(sequences.padded, rest, len(due) - len(defaults), Constant(defaults)))
        parts = unpack(rest, len(due) + takes_more, len(due) if takes_more else None, scope)
        positional += parts[: len(due)]
        rest = Word(scope.run(sequences.as_tuple, parts[-1])) if takes_more else None
    try:
        given = signature.bind(*positional, **arguments.keywords).arguments
    except TypeError:
        raise UnsupportedCode("a call with these arguments") from None
    found: dict[str, Operand] = {}
    for each in parameters:
        if each.kind is each.VAR_KEYWORD:
            raise UnsupportedCode(f"**{each.name}")
        if each.kind is not each.VAR_POSITIONAL:
            found[each.name] = given.get(each.name) or Constant(each.default)
        elif rest and each.name in given:
            found[each.name] = Word(
                scope.run(sequences.joined, at.TUPLE, VirtualTuple(given[each.name]), rest)
            )
        else:
            found[each.name] = rest or VirtualTuple(given.get(each.name, ()))
    return found


def _declare(scope: Scope, node: Function, given: Mapping[str, Variable[Tagged] | Operand]) -> None:
    scope.node, scope.global_names = node, declared_global(node)
    scope.names.update(given)
    for name in sorted(assigned_in(node)):
        if not isinstance(held := given.get(name), Variable):
            scope.names[name] = (
                scope.frame.variable(scope.word(held)) if held else scope.frame.unset_variable()
            )


def _finish(scope: Scope) -> None:
    scope.frame.finish(lambda: scope.unit.runtime(memory.allocate_zeros))
    scope.unit.add(scope.code)


def _write(scope: Scope, node: Function, given: Mapping[str, Operand]) -> None:
    """Emits the whole routine that `scope` belongs to."""
    if yields_in(node):
        words = {name: each for name, each in given.items() if isinstance(each, Word)}

        def body(inner: Scope, held: list[Variable[Tagged]]) -> None:
            _declare(inner, node, {**given, **dict(zip(words, held, strict=True))})
            block(statements_of(node), inner)

        parent = scope.frame.parent
        scope.code.ret(new_generator(scope, body, [word.name for word in words.values()], parent, PARENT))
    else:
        leave = scope.frame.target()

        def on_return(result: Operand) -> None:
            scope.code.store(slot, scope.word(result))
            scope.frame.jump(leave)

        slot, scope.on_return = scope.code.slot(Tagged), on_return
        _declare(scope, node, {name: scope.held(each) for name, each in given.items()})
        block(statements_of(node), scope)
        on_return(Constant(None))
        scope.code.begin(leave.label)
        scope.code.ret(scope.code.load(slot))
    _finish(scope)


def new_generator(
    scope: Scope,
    body: Callable[[Scope, list[Variable[Tagged]]], None],
    words: Sequence[IrValue[Tagged]],
    parent: Frame | None,
    parent_object: IrValue[Address[int]],
) -> IrValue[Tagged]:
    """Emits a generator, and the code that creates it. `body` gets variables that hold the `words`."""
    code = scope.unit.routine("generator", 1)
    inner = scope.inner(frame := Frame(code, parent, is_generator=True))
    held, points, done = [frame.unset_variable() for _ in words], [code.label()], frame.target()
    frame.assigned.update(held)

    def pause(word: IrValue[Tagged], point: int) -> None:
        code.store(code.pointer(FRAME, at.RESUME_POINT), point)
        code.ret(word)

    def take(item: Operand) -> None:
        points.append(label := code.label())
        pause(inner.word(item), len(points) - 1)
        code.begin(label)

    def on_unordered(flag: str) -> None:
        with code.when(flag):
            inner.run(memory.set_flags, code.add_tag(FRAME, at.SEQUENCE), at.UNORDERED)

    inner.consumer, inner.on_return = Consumer(take, on_unordered), lambda result: frame.jump(done)
    code.jump(choose := code.label())
    code.begin(points[0])
    body(inner, held)
    code.begin(done.label)
    pause(inner.literal(at.ABSENT), -1)
    code.begin(choose)
    cases = " ".join(f"i64 {number}, label %{label}" for number, label in enumerate(points))
    code.end(f"switch i64 {code.load(code.pointer(FRAME, at.RESUME_POINT))}, label %{done.label} [{cases}]")
    _finish(inner)

    here = scope.code
    here.callees.add(code.name)
    entry = IrValue[int](f'ptrtoint (ptr @"{code.name}" to i64)')
    made = scope.run(iteration.new_frame, frame.size, entry, parent_object)
    for variable, word in zip(held, words, strict=True):
        here.store(here.pointer(made, Field[Tagged](variable.offset or 0)), word)
    return here.add_tag(made, at.SEQUENCE)


def routine_for(unit: CompilationUnit, function: FunctionType, static: Mapping[str, Operand]) -> str:
    """The name of the routine that is specialised for the `static` arguments and takes the others."""
    node = unit.tree_of(function)
    names = [name for name in parameters_of(node) if name not in static]

    def write(code: IrFunction) -> None:
        given = {**static, **dict(zip(names, map(Word, code.parameters), strict=True))}
        _write(Scope(unit, Frame(code), FunctionEnv.of(function, unit)), node, given)

    key = (function, *((name, id(getattr(each, "value"))) for name, each in static.items()))  # noqa: B009
    return unit.once(key, function.__name__, len(names), write, ATTRIBUTES.get(function, ""))


def call_routine(function: FunctionType, given: Mapping[str, Operand], scope: Scope) -> Word:
    static = {
        n: each for n, each in given.items() if isinstance(each, Constant) and isinstance(each.value, Static)
    }
    words = [scope.word(each) for name, each in given.items() if name not in static]
    found = scope.code.call(routine_for(scope.unit, function, static), words)
    if (hook := scope.unit.extension.after_call.get(function)) and scope.is_user_code and len(words) == 1:
        scope.run(hook, words[0], found)
    scope.locate()
    return Word(found)


def _inline_body(scope: Scope, node: Function) -> Operand:
    """Inlines a function's body. An unconditional result keeps its compile-time form."""
    frame, code = scope.frame, scope.code
    branches, leave, slot, results = frame.branches, frame.target(), code.slot(Tagged), list[Operand | None]()

    def on_return(result: Operand) -> None:
        results.append(result if frame.branches == branches and not results else None)
        if not results[-1]:
            code.store(slot, scope.word(result))
            frame.jump(leave)

    scope.on_return = on_return
    if not block(statements_of(node), scope):
        on_return(Constant(None))
    if results and results[0]:
        return results[0]
    code.begin(leave.label)
    return Word(code.load(slot))


def call_inline(function: FunctionType, given: Mapping[str, Operand], scope: Scope) -> Operand:
    """Inlines the call, so that lambdas and iterators among its arguments are inlined too."""
    node, frame, env = scope.unit.tree_of(function), scope.frame, FunctionEnv.of(function, scope.unit)
    sources = {each.arg for each in node.args.args if getattr(each.annotation, "id", "") == "Source"}
    given = {name: start_iterator(each, scope) if name in sources else each for name, each in given.items()}
    if yields_in(node) > 1:
        return call_routine(function, given, scope)
    if not yields_in(node):
        _declare(inner := Scope(scope.unit, frame, env), node, given)
        return _inline_body(inner, node)
    held = {name: scope.held(each) for name, each in given.items()}

    def feed(consumer: Consumer) -> None:
        done = frame.target()
        inner = Scope(scope.unit, frame, env, consumer=consumer, on_return=lambda result: frame.jump(done))
        _declare(inner, node, held)
        with frame.maybe():
            block(statements_of(node), inner)
        scope.code.begin(done.label)

    return Lazy(
        feed, lambda: call_routine(function, {n: scope.taken(h) for n, h in held.items()}, scope).name
    )


def closure(node: Function, scope: Scope) -> Closure:
    given = node.args
    if (
        given.defaults
        or given.vararg
        or given.kwonlyargs
        or given.kwarg
        or getattr(node, "decorator_list", None)
    ):
        raise UnsupportedCode("an inner function with a decorator, defaults or starred parameters")
    names = parameters_of(node)

    def inline(arguments: Arguments) -> Operand:
        if arguments.keywords or arguments.rest or len(arguments.positional) != len(names) or yields_in(node):
            raise UnsupportedCode(Reason.EXCEPTION)
        variables = [scope.frame.variable(scope.word(each)) for each in arguments.positional]
        for variable in variables:
            variable.is_reused = True
        _declare(inner := scope.inner(), node, dict(zip(names, variables, strict=True)))
        return _inline_body(inner, node)

    def make() -> IrValue[Tagged]:
        scope.frame.has_object = True
        code = scope.unit.routine(
            node.name if isinstance(node, ast.FunctionDef) else "lambda", 1 + len(names)
        )
        _write(
            scope.inner(Frame(code, scope.frame)),
            node,
            dict(zip(names, map(Word, code.parameters[1:]), strict=True)),
        )
        scope.unit.closures.append((code.name, len(names)))
        return scope.run(memory.new_closure, len(scope.unit.closures) - 1, FRAME)

    return Closure(inline, make)
