"""The patterns of `match`."""

import ast
from collections.abc import Mapping, Sequence
from functools import partial

from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator import comparisons, methods, objects, sequences
from cardproof.symbolic.evaluator.expressions import evaluate, unpack
from cardproof.symbolic.evaluator.iterators import iterate
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.scopes import Variables
from cardproof.symbolic.evaluator.values import FIRST, Cell, boolean

_SELF_MATCHING = (bool, int, float, str, tuple, list, set, frozenset, dict)


def fits(
    run: Evaluation, pattern: ast.pattern, value: object, scope: Variables, captures: Mapping[str, Cell]
) -> int:
    """Whether the value matches. What the pattern captures goes into `captures`."""
    circuit = run.circuit

    def signed_fit(inner: ast.pattern, each: object, sign: int) -> int:
        return sign * fits(run, inner, each, scope, captures)

    def all_fit(pairs: Sequence[tuple[ast.pattern, object]], sign: int = 1) -> int:
        found = TRUE
        for inner, each in pairs:
            found = circuit.both(found, run.holds_where(found, signed_fit, inner, each, sign))
        return sign * found

    def as_sequence(parts: Sequence[ast.pattern], each: object) -> object:
        if not issubclass(objects.kind_of(run, each), tuple | list | range):
            return False
        has_star, size = any(isinstance(part, ast.MatchStar) for part in parts), len(parts)
        guards = [
            TRUE,
            *sequences.taken(run, iterate(run, each), size + 1, FIRST).guards,
            *[FALSE] * (size + 1),
        ]
        is_long_enough = guards[size - 1] if has_star else circuit.both(guards[size], -guards[size + 1])
        return run.if_else(
            is_long_enough,
            lambda: boolean(all_fit([*zip(parts, unpack(run, parts, each), strict=True)])),
            lambda: False,
        )

    def as_instance(node: ast.MatchClass, kind: object, each: object) -> object:
        if objects.is_instance(run, each, kind) is not True:
            return False
        names = getattr(kind, "__match_args__", ())[: len(node.patterns)]
        if kind in _SELF_MATCHING and len(node.patterns) == 1:
            values = [each]
        elif len(names) == len(node.patterns) and not set(names) & set(node.kwd_attrs):
            values = [methods.attribute(run, each, name) for name in names]
        else:
            run.give_up("this class pattern")
        values += [methods.attribute(run, each, name) for name in node.kwd_attrs]
        return boolean(all_fit([*zip([*node.patterns, *node.kwd_patterns], values, strict=True)]))

    match pattern:
        case ast.MatchValue():
            return comparisons.equal(run, value, evaluate(run, pattern.value, scope))
        case ast.MatchSingleton():
            return comparisons.is_same(run, value, pattern.value)
        case ast.MatchAs() | ast.MatchStar():
            if pattern.name:
                run.write(captures[pattern.name], value)
            inner = pattern.pattern if isinstance(pattern, ast.MatchAs) else None
            return all_fit([(inner, value)] if inner else [])
        case ast.MatchOr():
            return all_fit([(each, value) for each in pattern.patterns], sign=-1)
        case ast.MatchSequence():
            return run.literal(run.each(value, partial(as_sequence, pattern.patterns)))
        case ast.MatchClass() if isinstance(kind := evaluate(run, pattern.cls, scope), type):
            return run.literal(run.each(value, partial(as_instance, pattern, kind)))
    return run.give_up("this pattern")
