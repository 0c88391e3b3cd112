"""Matches the arguments of a call with the parameters of a function."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter
from itertools import takewhile

from cardproof.jit import layout as at
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import dicts, memory, sequences
from cardproof.jit.stdlib.intrinsics import KEYWORDS
from cardproof.jit.syntax import Function
from cardproof.jit.words import Tagged

DefaultOf = Callable[[Parameter], Operand]

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


def accepts_arguments(function: Callable[..., object], arguments: Arguments) -> bool:
    """Whether the real function that this stdlib function replaces would accept the arguments."""
    signature = inspect.signature(function)
    kinds = {each.kind for each in signature.parameters.values()}
    by_name = [each.name for each in signature.parameters.values() if each.kind is each.KEYWORD_ONLY]
    are_known = not arguments.more and arguments.keywords.keys() <= {*by_name, *KEYWORDS.get(function, ())}
    if not are_known and Parameter.VAR_KEYWORD not in kinds:
        return False
    if arguments.rest:
        return Parameter.VAR_POSITIONAL in kinds
    try:
        signature.bind(*arguments.positional, **arguments.keywords)
    except TypeError:
        return False
    return True


def signature_of(node: Function) -> tuple[inspect.Signature, list[ast.expr]]:
    """For an inner function. Each default in the signature is an index into the list of their expressions."""
    given, parameters, defaults = node.args, [], list[ast.expr]()
    positional = [*given.posonlyargs, *given.args]
    padded: list[ast.expr | None] = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    for kind, names, values in (
        (Parameter.POSITIONAL_ONLY, given.posonlyargs, padded),
        (Parameter.POSITIONAL_OR_KEYWORD, given.args, padded[len(given.posonlyargs) :]),
        (Parameter.VAR_POSITIONAL, filter(None, [given.vararg]), [None]),
        (Parameter.KEYWORD_ONLY, given.kwonlyargs, given.kw_defaults),
        (Parameter.VAR_KEYWORD, filter(None, [given.kwarg]), [None]),
    ):
        for name, value in zip(names, values, strict=False):
            parameters.append(Parameter(name.arg, kind, default=len(defaults) if value else Parameter.empty))
            defaults += filter(None, [value])
    return inspect.Signature(parameters), defaults


def _constant_default(parameter: Parameter) -> Operand:
    return Constant(parameter.default)


def bind_arguments(
    signature: inspect.Signature,
    arguments: Arguments,
    scope: Scope,
    default_of: DefaultOf = _constant_default,
) -> dict[str, Operand]:
    """Binds the arguments to the parameters, in the order of the signature."""
    parameters = list(signature.parameters.values())
    # The keywords that no parameter has taken yet.
    more = arguments.more and Word(scope.run(dicts.merged, scope.run(dicts.new_dict), arguments.more))
    positional, rest = _spread(parameters, replace(arguments, more=more), scope, default_of)
    try:
        given = signature.bind_partial(*positional, **arguments.keywords).arguments
    except TypeError:
        raise UnsupportedCode("a call with these arguments") from None
    found: dict[str, Operand] = {}
    for each in parameters:
        if each.kind is each.VAR_POSITIONAL:
            found[each.name] = _joined(given.get(each.name, ()), rest, scope)
        elif each.kind is each.VAR_KEYWORD:
            table = new_dict(given.get(each.name, {}), scope)
            found[each.name], more = (
                Word(scope.run(dicts.joined_keywords, table, more)) if more else table,
                None,
            )
        elif each.name in given:
            found[each.name] = given[each.name]
            if more and each.kind in _NAMED:
                scope.run(dicts.guard_lacks, more, Constant(each.name))
        elif more and each.kind in _NAMED:
            found[each.name] = _taken(more, each, scope, default_of)
        elif each.default is each.empty:
            raise UnsupportedCode("a call with these arguments")
        else:
            found[each.name] = default_of(each)
    if more:
        with scope.when(scope.flag(more)):
            scope.bail_out(Reason.EXCEPTION)
    return found


def new_dict(entries: dict[str, Operand], scope: Scope) -> Word:
    made = scope.run(dicts.new_dict)
    for name, value in entries.items():
        scope.run(dicts.set_value, made, Constant(name), value)
    return Word(made)


def _joined(first: tuple[Operand, ...], rest: Operand | None, scope: Scope) -> Operand:
    if first and rest:
        return Word(scope.run(sequences.joined, at.TUPLE, VirtualTuple(first), rest))
    return rest or VirtualTuple(first)


def _taken(more: Operand, parameter: Parameter, scope: Scope, default_of: DefaultOf) -> Word:
    code = scope.code
    code.store(slot := code.slot(Tagged), word := scope.run(dicts.taken, more, Constant(parameter.name)))
    with scope.when(code.get(f"icmp eq i64 {word}, 0")):
        if parameter.default is parameter.empty:
            scope.bail_out(Reason.EXCEPTION)
        else:
            code.store(slot, scope.word(default_of(parameter)))
    return Word(code.load(slot))


def _spread(
    parameters: list[Parameter], arguments: Arguments, scope: Scope, default_of: DefaultOf
) -> tuple[list[Operand], Operand | None]:
    """Gives starred arguments to the positional parameters. Also returns those left for `*args`."""
    positional, rest, code = list(arguments.positional), arguments.rest, scope.code
    named = [each for each in parameters if each.kind in _POSITIONAL][len(positional) :]
    takes_more = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    if not rest or (takes_more and not named):
        return positional, rest
    due = list(takewhile(lambda each: each.name not in arguments.keywords, named))
    seq = scope.run(sequences.as_ordered, rest)
    length = scope.run(memory.size, seq)
    for index, each in enumerate(due):
        slot = code.slot(Tagged)
        with scope.when(code.get(f"icmp sgt i64 {length}, {index}")):
            code.store(slot, scope.run(memory.item, seq, index))
        with scope.when(code.get(f"icmp sle i64 {length}, {index}")):
            if arguments.more and each.kind in _NAMED:
                code.store(slot, _taken(arguments.more, each, scope, default_of).name)
            elif each.default is each.empty:
                scope.bail_out(Reason.EXCEPTION)
            else:
                code.store(slot, scope.word(default_of(each)))
        positional.append(Word(code.load(slot)))
    if takes_more and due == named:
        return positional, Word(scope.run(sequences.part_of, seq, Constant(len(due)), Constant(None)))
    scope.run(memory.guard, code.get(f"zext i1 {code.get(f'icmp sle i64 {length}, {len(due)}')} to i64"))
    return positional, None
