"""`raise`, `assert`, `try` and `with suppress`.

Only the class of an exception is kept. It propagates by early returns, and only in a program with a `try`.
Wherever it is not certain which exception Python would raise, compiled code bails out instead.
"""

import ast
from contextlib import suppress
from types import WrapperDescriptorType
from typing import cast

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen.dispatch import by_host
from cardproof.jit.codegen.operands import Constant, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, block, evaluate, execute
from cardproof.jit.codegen.targets import condition
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import instructions
from cardproof.jit.syntax import own_nodes, yields_in
from cardproof.jit.words import Tagged

# Python itself catches some of these, or they are not plain to construct.
_NEVER_RAISED = (AttributeError, OSError, UnicodeError, SyntaxError, BaseExceptionGroup)


def _throw(kind: IrValue[Tagged], scope: Scope) -> None:
    scope.run(instructions.write, at.RAISED, kind)
    scope.propagate()


def _take_raised(scope: Scope) -> IrValue[Tagged]:
    found = scope.run(instructions.read, at.RAISED)
    scope.run(instructions.write, at.RAISED, at.NULL)
    return found


def _raise_new(maker: ast.expr, scope: Scope) -> None:
    named, given = (maker.func, maker.args) if isinstance(maker, ast.Call) else (maker, [])
    kind = getattr(evaluate(named, scope), "value", None)
    if not (type(kind) is type and issubclass(kind, Exception)) or getattr(maker, "keywords", None):
        raise UnsupportedCode("raising this value")
    if issubclass(kind, _NEVER_RAISED) or (issubclass(kind, StopIteration) and kind is not StopIteration):
        raise UnsupportedCode(Reason.EXCEPTION)
    if any("__new__" in vars(base) and base.__module__ != "builtins" for base in kind.__mro__):
        raise UnsupportedCode(f"{kind.__name__}.__new__")
    parts = [evaluate(each, scope) for each in given]
    if type(getattr(kind, "__init__")) is not WrapperDescriptorType:  # noqa: B009
        by_host(("raise", id(kind)), lambda *values: kind(*values) is None, parts, scope)
    _throw(scope.word(Constant(kind)), scope)


@execute.register
def _raise(node: ast.Raise, scope: Scope) -> bool:
    names = _handler_names(scope)
    if not scope.catches:
        scope.bail_out(Reason.EXCEPTION)
    elif not node.exc:
        _throw(scope.frame.load(scope.caught), scope) if scope.caught else scope.bail_out(Reason.EXCEPTION)
    elif node.cause and ast.unparse(node.cause) not in ("None", *names):
        raise UnsupportedCode("`raise` with this cause")
    else:
        _raise_new(node.exc, scope)
    return True


def _handler_names(scope: Scope) -> set[str | None]:
    return (
        {each.name for each in own_nodes(scope.node) if isinstance(each, ast.ExceptHandler)}
        if scope.node
        else set()
    )


@execute.register
def _assert(node: ast.Assert, scope: Scope) -> None:
    with scope.when(scope.flag(condition(ast.UnaryOp(ast.Not(), node.test), scope))), scope.or_bail_out():
        if not scope.catches:
            raise UnsupportedCode(Reason.EXCEPTION)
        if node.msg:
            evaluate(node.msg, scope)
        _throw(scope.word(Constant(AssertionError)), scope)


@execute.register
def _try(node: ast.Try, scope: Scope) -> None:
    if not node.finalbody:
        _try_except(node, scope)
        return
    leaves = (ast.Return, ast.Break, ast.Continue)
    if yields_in(node) or any(isinstance(each, leaves) for part in node.finalbody for each in ast.walk(part)):
        raise UnsupportedCode("`finally` with `yield`, or with a jump out of it")
    frame, outer = scope.frame, list(scope.frame.handlers)

    def finish() -> None:
        inner = frame.handlers, scope.caught
        frame.handlers, scope.caught = list(outer), None  # a bare `raise` here bails out
        try:
            block(node.finalbody, scope)
        finally:
            frame.handlers, scope.caught = inner

    def finish_and_raise() -> None:
        kind = frame.variable(_take_raised(scope))
        finish()
        _throw(frame.load(kind), scope)

    frame.cleanups.append(finish)
    with scope.on_exception(finish_and_raise):
        _try_except(node, scope)
        frame.cleanups.pop()
    finish()


@execute.register
def _with(node: ast.With, scope: Scope) -> None:
    match node.items:
        case [ast.withitem(ast.Call(maker, kinds, []), None)] if (
            getattr(evaluate(maker, scope), "value", None) is suppress
        ):
            handler = ast.ExceptHandler(ast.Tuple(kinds, ast.Load()), None, [])
            _try_except(ast.Try(node.body, [ast.copy_location(handler, node)], [], []), scope)
        case _:
            raise UnsupportedCode("`with`")


def _try_except(node: ast.Try, scope: Scope) -> None:
    """Outside user code, a handler is not compiled: an exception that reaches it is a bailout."""
    code, frame, after = scope.code, scope.frame, scope.code.label()
    going_on: list[set[object]] = []

    def handle() -> None:
        caught, outer = frame.variable(_take_raised(scope)), scope.caught
        if node.handlers and not scope.is_user_code:
            scope.bail_out(Reason.EXCEPTION)
        for handler in node.handlers if scope.is_user_code else ():
            with scope.when(_matches(handler, Word(frame.load(caught)), scope)):
                scope.caught = caught
                going_on.extend([] if _run_handler(handler, scope) else [set(frame.assigned)])
                scope.caught = outer
                code.jump(after)
        _throw(frame.load(caught), scope)

    if (
        scope.is_user_code
        and yields_in(node)
        and any(_catches(each, GeneratorExit, scope) for each in node.handlers)
    ):
        raise UnsupportedCode("a handler that would catch the closing of a generator")
    with frame.maybe():
        with scope.on_exception(handle):
            has_ended = block(node.body, scope)
        going_on.extend([] if has_ended or block(node.orelse, scope) else [set(frame.assigned)])
    code.begin(after)
    frame.assigned |= set.intersection(*going_on) if going_on else set()


def _classes_of(handler: ast.ExceptHandler, scope: Scope) -> tuple[type, ...]:
    named = evaluate(handler.type, scope) if handler.type else Constant(BaseException)
    found = [
        getattr(each, "value", None) for each in (named.parts if isinstance(named, VirtualTuple) else [named])
    ]
    kinds = found[0] if isinstance(named, Constant) and type(found[0]) is tuple else tuple(found)
    if not all(type(kind) is type and issubclass(kind, BaseException) for kind in kinds):
        raise UnsupportedCode("`except` of this value")
    return cast(tuple[type, ...], kinds)


def _catches(handler: ast.ExceptHandler, kind: type, scope: Scope) -> bool:
    return issubclass(kind, _classes_of(handler, scope))


def _matches(handler: ast.ExceptHandler, caught: Word, scope: Scope) -> str:
    kinds = _classes_of(handler, scope)
    return scope.flag(by_host(("except", kinds), lambda kind: issubclass(kind, kinds), [caught], scope))


def _run_handler(handler: ast.ExceptHandler, scope: Scope) -> bool:
    assert scope.node
    causes = {each.cause for each in ast.walk(handler) if isinstance(each, ast.Raise)}
    uses = [each for each in ast.walk(scope.node) if isinstance(each, ast.Name) and each.id == handler.name]
    with scope.or_bail_out():
        if not causes.issuperset(uses):
            scope.line = handler.lineno
            scope.locate()
            raise UnsupportedCode(f"the use of a caught exception, `{handler.name}`")
        return block(handler.body, scope)
    return True
