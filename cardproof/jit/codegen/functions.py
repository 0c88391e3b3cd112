"""Compiles a function as a routine, a generator or a closure, or inlines it."""

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import FunctionType
from typing import NoReturn

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrFunction, IrValue
from cardproof.jit.codegen.binding import bind_arguments, signature_of
from cardproof.jit.codegen.frames import FRAME, PARENT, Frame, Variable
from cardproof.jit.codegen.loops import collected, for_each, start_iterator
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Consumer,
    Lazy,
    Operand,
    Static,
    Word,
)
from cardproof.jit.codegen.scopes import FunctionEnv, Scope, block, evaluate
from cardproof.jit.codegen.unit import CompilationUnit, InnerFunction
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import iteration, memory, recall
from cardproof.jit.runtime.instructions import ATTRIBUTES
from cardproof.jit.syntax import (
    Function,
    assigned_in,
    declared_global,
    has_loop,
    parameters_of,
    statements_of,
    yields_in,
)
from cardproof.jit.words import Address, Field, Tagged


def _declare(scope: Scope, node: Function, given: Mapping[str, Variable[Tagged] | Operand]) -> None:
    scope.node, scope.global_names, frame = node, declared_global(node), scope.frame
    scope.names.update(given)
    for name in sorted(assigned_in(node)):
        if not isinstance(held := given.get(name), Variable):
            scope.names[name] = made = frame.variable(scope.word(held)) if held else frame.unset_variable()
            if not held and frame.loops and scope.is_user_code:  # an earlier iteration may have set it
                scope.code.store(made.pointer, scope.literal(at.NULL))


def _finish(scope: Scope) -> None:
    scope.frame.finish(lambda: scope.unit.runtime(memory.allocate_zeros))
    scope.unit.add(scope.code)


def _never() -> NoReturn:
    raise AssertionError


def _feed(
    scope: Scope,
    env: FunctionEnv | None,
    node: Function,
    held: Mapping[str, Variable[Tagged] | Operand],
    consumer: Consumer,
) -> None:
    """Inlines a generator function, with the consumer's code at each `yield`."""
    frame, done = scope.frame, scope.frame.target()
    inner = Scope(scope.unit, frame, env, consumer=consumer, on_return=lambda result: frame.jump(done))
    _declare(inner, node, held)
    with frame.maybe():
        block(statements_of(node), inner)
    scope.code.begin(done.label)


def _write(scope: Scope, node: Function, given: Mapping[str, Operand], collects: bool = False) -> None:
    """Emits the whole routine that `scope` belongs to. If it `collects`, it returns its items as a list."""
    if collects:
        held = {name: scope.held(each) for name, each in given.items()}
        generator = Lazy(partial(_feed, scope, scope.env, node, held), _never)
        scope.code.ret(collected(generator, scope).name)
    elif yields_in(node):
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


def routine_for(
    unit: CompilationUnit, function: FunctionType, static: Mapping[str, Operand], collects: bool = False
) -> str:
    """The name of the routine that is specialised for the `static` arguments and takes the others."""
    node = unit.tree_of(function)
    names = [name for name in parameters_of(node) if name not in static]

    def write(code: IrFunction) -> None:
        given = {**static, **dict(zip(names, map(Word, code.parameters), strict=True))}
        _write(Scope(unit, Frame(code), FunctionEnv.of(function, unit)), node, given, collects)

    key = (function, collects, *((name, id(getattr(each, "value"))) for name, each in static.items()))  # noqa: B009
    return unit.once(key, function.__name__, len(names), write, ATTRIBUTES.get(function, ""))


def call_routine(
    function: FunctionType, given: Mapping[str, Operand], scope: Scope, collects: bool = False
) -> Word:
    unit, static = scope.unit, _static_among(given)
    words = [scope.word(each) for name, each in given.items() if name not in static]
    name = routine_for(unit, function, static, collects)
    is_remembered = _is_remembered(function, given, unit) and (
        collects or not yields_in(unit.tree_of(function))
    )
    found = _call_remembering(name, words, scope) if is_remembered else scope.call_routine(name, words)
    scope.locate()
    return Word(found, is_fresh=collects)


def _static_among(given: Mapping[str, object]) -> dict[str, Operand]:
    return {
        n: each for n, each in given.items() if isinstance(each, Constant) and isinstance(each.value, Static)
    }


def _is_remembered(function: FunctionType, given: Mapping[str, object], unit: CompilationUnit) -> bool:
    """Never with probes, which must count each call's branches."""
    is_costly = unit.is_user_code(function) and has_loop(unit.tree_of(function))
    return is_costly and 1 <= len(given) <= 3 and not _static_among(given) and not unit.extension.probes


def _three(
    words: Sequence[IrValue[Tagged]], scope: Scope
) -> tuple[IrValue[Tagged], IrValue[Tagged], IrValue[Tagged]]:
    one, two, three, *_ = *words, *[scope.literal(at.NULL)] * 2
    return one, two, three


def _call_remembering(name: str, words: Sequence[IrValue[Tagged]], scope: Scope) -> IrValue[Tagged]:
    code, unit = scope.code, scope.unit

    def write(code: IrFunction) -> None:
        inner, credit = Scope(unit, Frame(code)), IrValue[Address[int]](unit.credit_of(name))
        one, two, three = _three(code.parameters, inner)
        with code.when(code.is_set(known := inner.run(recall.recalled, credit, one, two, three))):
            code.ret(known)
        found = inner.call_routine(name, code.parameters)
        inner.run_unchecked(recall.remember, (credit, one, two, three, found))
        code.ret(found)
        _finish(inner)
        unit.lowlevel.add(code.name)  # it is no level of Python's recursion

    remembering = unit.once(("remembering", name), "remembering", len(words), write, "noinline")
    credit, slot = (
        scope.run(recall.credit_left, IrValue[Address[int]](unit.credit_of(name))),
        code.slot(Tagged),
    )
    code.branch(code.get(f"icmp sgt i64 {credit}, 0"), yes := code.label(), no := code.label())
    after = code.label()
    for label, routine in ((yes, remembering), (no, name)):
        code.begin(label)
        code.store(slot, scope.call_routine(routine, words))
        code.jump(after)
    code.begin(after)
    return code.load(slot)


def call_generator(function: FunctionType, given: Mapping[str, Operand], scope: Scope) -> Lazy:
    """A generator object is slow, so one is made only if the items are not used at once."""
    node, env = scope.unit.tree_of(function), FunctionEnv.of(function, scope.unit)
    held = {
        name: each if isinstance(each, Constant) else scope.held(Word(scope.word(each)))
        for name, each in given.items()
    }

    def call(collects: bool = False) -> Word:
        return call_routine(
            function, {name: scope.taken(each) for name, each in held.items()}, scope, collects
        )

    def listed_if_alike() -> Word:
        """A list, which can be remembered, if nothing could tell it from the generator."""
        code, words = scope.code, [scope.word(scope.taken(each)) for each in held.values()]
        credit = IrValue[Address[int]](
            scope.unit.credit_of(routine_for(scope.unit, function, {}, collects=True))
        )
        code.store(slot := code.slot(Tagged), scope.literal(at.NULL))
        with scope.when(code.is_set(scope.run(recall.may_recall, credit, *_three(words, scope)))):
            code.store(slot, scope.run(recall.if_only_values, call(collects=True)))
        with scope.when(code.get(f"icmp eq i64 {code.load(slot)}, 0")):
            code.store(slot, call().name)
        return Word(code.load(slot))

    def feed(consumer: Consumer) -> None:
        inlined = scope.frame.inlined
        if node in inlined or len(inlined) > 1 or not _can_share_a_frame(node):
            may_list = (
                consumer.reads_all and not scope.catches and _is_remembered(function, given, scope.unit)
            )
            for_each(scope, listed_if_alike() if may_list else call(), consumer)
            return
        inlined.append(node)
        try:
            _feed(scope, env, node, held, consumer)
        finally:
            inlined.pop()
        scope.locate()

    return Lazy(feed, lambda: call().name, collect=lambda: call(collects=True))


def _can_share_a_frame(node: Function) -> bool:
    """A closure would see the variables of a later call, and a `try` the consumer's exceptions."""
    inner = (each for statement in statements_of(node) for each in ast.walk(statement))
    return yields_in(node) == 1 and not any(
        isinstance(each, Function | ast.GeneratorExp | ast.Try) for each in inner
    )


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

    return Lazy(
        partial(_feed, scope, env, node, held),
        lambda: call_routine(function, {n: scope.taken(h) for n, h in held.items()}, scope).name,
    )


def closure(node: Function, scope: Scope) -> Closure:
    names, (signature, expressions) = parameters_of(node), signature_of(node)
    defaults = [scope.held(Word(scope.word(evaluate(each, scope)))) for each in expressions]

    def inline(arguments: Arguments) -> Operand:
        if yields_in(node):
            raise UnsupportedCode(Reason.EXCEPTION)
        given = bind_arguments(signature, arguments, scope, lambda each: scope.taken(defaults[each.default]))
        variables = {name: scope.frame.variable(scope.word(each)) for name, each in given.items()}
        for variable in variables.values():
            variable.is_reused = True
        _declare(inner := scope.inner(), node, variables)
        return _inline_body(inner, node)

    def make() -> IrValue[Tagged]:
        scope.frame.has_object = True
        code = scope.unit.routine(getattr(node, "name", "lambda"), 1 + len(names))
        given = dict(zip(names, map(Word, code.parameters[1:]), strict=True))
        _write(scope.inner(Frame(code, scope.frame)), node, given)
        scope.unit.closures.append(InnerFunction(code.name, signature))
        words = [scope.word(scope.taken(each)) for each in defaults]
        made = scope.run(memory.new_closure, len(scope.unit.closures) - 1, FRAME, len(words))
        for index, word in enumerate(words):
            scope.code.store(scope.code.pointer(scope.code.address_of(made), at.DEFAULTS, index), word)
        return made

    return Closure(inline, make)
