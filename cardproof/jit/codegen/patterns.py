"""The `match` statement."""

import ast

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrPointer
from cardproof.jit.codegen.attributes import attribute
from cardproof.jit.codegen.dispatch import is_instance
from cardproof.jit.codegen.expressions import compare
from cardproof.jit.codegen.operands import Constant, Operand, Word
from cardproof.jit.codegen.scopes import Scope, block, evaluate, execute
from cardproof.jit.codegen.special_forms import classes_in
from cardproof.jit.codegen.targets import (
    bind,
    condition,
    has_at_least,
    unpack,
)
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import dicts, iteration, memory
from cardproof.jit.words import Tagged

_MATCH_THEMSELVES = (bool, int, float, str, tuple, list, set, frozenset, dict)


@execute.register
def _match(node: ast.Match, scope: Scope) -> None:
    code = scope.code
    subject, after = scope.word(evaluate(node.subject, scope)), code.label()
    for case in node.cases:
        with scope.frame.maybe():
            captured = _match_pattern(case.pattern, Word(subject), miss := code.label(), scope)
            for name, value in captured.items():
                bind(name, value, scope)
            if case.guard:
                _unless(scope.flag(condition(case.guard, scope)), miss, scope)
            block(case.body, scope)
        code.jump(after)
        code.begin(miss)
    code.begin(after)


def _unless(flag: str, miss: str, scope: Scope) -> None:
    scope.code.branch(flag, on := scope.code.label(), miss)
    scope.code.begin(on)


def _match_pattern(pattern: ast.pattern, value: Operand, miss: str, scope: Scope) -> dict[str, Operand]:
    """Jumps to `miss` unless the pattern matches. Returns the captures, to be bound after a full match."""
    code, inner = scope.code, list[tuple[ast.pattern, Operand]]()
    match pattern:
        case ast.MatchValue(node):
            _unless(scope.flag(compare(value, ast.Eq(), evaluate(node, scope), scope)), miss, scope)
        case ast.MatchSingleton(constant):
            _unless(scope.flag(compare(value, ast.Is(), Constant(constant), scope)), miss, scope)
        case ast.MatchAs(name=name) | ast.MatchStar(name):
            within = getattr(pattern, "pattern", None)
            return (_match_pattern(within, value, miss, scope) if within else {}) | (
                {name: value} if name else {}
            )
        case ast.MatchOr(choices):
            return _any_of(choices, value, miss, scope)
        case ast.MatchSequence(patterns):
            star = next((i for i, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
            _unless(scope.code.is_set(scope.run(iteration.is_matched_as_sequence, value)), miss, scope)
            exactly = code.get(f"icmp eq i64 {scope.run(memory.size, value)}, {len(patterns)}")
            _unless(
                exactly if star is None else has_at_least(scope.word(value), len(patterns) - 1, scope),
                miss,
                scope,
            )
            inner += zip(patterns, unpack(value, len(patterns), star, scope), strict=True)
        case ast.MatchClass(node, patterns, names, named):
            [kind] = classes_in(evaluate(node, scope))
            _unless(is_instance(value, (kind,), scope).name, miss, scope)
            if kind in _MATCH_THEMSELVES and len(patterns) == 1:
                inner, patterns = [(patterns[0], value)], []
            if len(fields := getattr(kind, "__match_args__", ())[: len(patterns)]) < len(patterns):
                raise UnsupportedCode(f"this many patterns in {kind.__name__}()")
            parts = [attribute(value, name, scope) for name in (*fields, *names)]
            inner += zip((*patterns, *named), parts, strict=True)
        case ast.MatchMapping(keys, patterns, None) if len({*map(ast.dump, keys)}) == len(keys):
            _unless(is_instance(value, dict, scope).name, miss, scope)
            for key, each in zip(keys, patterns, strict=True):
                entry = scope.run(dicts.value_or, value, evaluate(key, scope), at.NULL)
                _unless(code.is_set(entry), miss, scope)
                inner.append((each, Word(entry)))
        case _:
            raise UnsupportedCode("** in a pattern")
    return {
        name: found for each, part in inner for name, found in _match_pattern(each, part, miss, scope).items()
    }


def _any_of(choices: list[ast.pattern], value: Operand, miss: str, scope: Scope) -> dict[str, Operand]:
    code, slots, matched = scope.code, dict[str, IrPointer[Tagged]](), scope.code.label()
    for choice in choices:
        for name, found in _match_pattern(choice, value, other := code.label(), scope).items():
            code.store(slots.setdefault(name, code.slot(Tagged)), scope.word(found))
        code.jump(matched)
        code.begin(other)
    code.jump(miss)
    code.begin(matched)
    return {name: Word(code.load(slot)) for name, slot in slots.items()}
