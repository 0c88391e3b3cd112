"""Statements in a loop over a set whose independence of the order is checked at run time."""

import ast
from collections.abc import Callable, Iterator

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen.contests import contest_in
from cardproof.jit.codegen.dynamic_calls import call_method
from cardproof.jit.codegen.expressions import ORDERINGS, compare
from cardproof.jit.codegen.frames import Target, Variable
from cardproof.jit.codegen.loop_roles import RESULT, Role
from cardproof.jit.codegen.operands import Arguments, Flag, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, SetLoop, call, evaluate
from cardproof.jit.codegen.targets import bind, condition
from cardproof.jit.runtime import containers, set_loops
from cardproof.jit.words import Tagged


def loops_noting(node: ast.AST, scope: Scope) -> list[SetLoop]:
    return [each for each in scope.set_loops if node in each.effects.statements]


def _over_sets(node: ast.AST, scope: Scope) -> Iterator[Variable[Tagged]]:
    """Yields each loop's note on the statement's variable, in code that runs only if that loop saw a set."""
    for loop in loops_noting(node, scope):
        with scope.when(scope.code.is_set(scope.frame.load(loop.saw_set))):
            yield loop.notes[loop.effects.statements[node]]


def _note_rival(node: ast.AST, rival: Word, best: Word, how: int, scope: Scope) -> None:
    for note in _over_sets(node, scope):
        scope.frame.store(note, scope.run(set_loops.noted_rival, scope.frame.load(note), rival, best, how))


def is_better(node: ast.If, scope: Scope) -> Flag:
    """The test of a running minimum or maximum."""
    code, contest = scope.code, contest_in(node)
    assert contest
    slot, done = code.slot(int), code.label()
    code.store(slot, 0)

    def go_on_if(flag: str) -> None:
        code.branch(flag, on := code.label(), done)
        code.begin(on)

    with scope.frame.maybe():
        for test in contest.filters:
            go_on_if(scope.flag(condition(test, scope)))
        if contest.is_first:
            kept = contest.values[ast.unparse(contest.is_first.left)]
            for _ in _over_sets(node, scope) if isinstance(kept, ast.Name | ast.Constant) else ():
                scope.run(set_loops.guard_not_none, evaluate(kept, scope))
            with scope.when(scope.flag(condition(contest.is_first, scope))):
                for note in _over_sets(node, scope):
                    scope.frame.store(note, scope.run(set_loops.noted_first, scope.frame.load(note)))
                code.store(slot, 1)
                code.jump(done)
        [operator], [other] = contest.test.ops, contest.test.comparators
        left, right = (Word(scope.word(evaluate(each, scope))) for each in (contest.test.left, other))
        how = ORDERINGS[type(operator)] ^ (at.GREATER if contest.is_reversed else 0)
        rival, best = (right, left) if contest.is_reversed else (left, right)
        _note_rival(node, rival, best, how | (set_loops.ALONE if contest.is_alone else 0), scope)
        code.store(slot, code.get(f"zext i1 {scope.flag(compare(left, operator, right, scope))} to i64"))
    code.begin(done)
    return Flag(code.is_set(code.load(slot)))


def guard_key(node: ast.AST, table: IrValue[Tagged], key: IrValue[Tagged], scope: Scope) -> None:
    for _ in _over_sets(node, scope):
        scope.run(set_loops.guard_first_key, table, key)


def assign_noted(node: ast.AST, target: ast.expr, value: ast.expr, scope: Scope) -> None:
    """`table[key] = value`, or `best = min(best, value)`."""
    if isinstance(target, ast.Subscript):
        entry, table, key = (
            scope.word(evaluate(each, scope)) for each in (value, target.value, target.slice)
        )
        guard_key(node, table, key, scope)
        is_count = Role.COUNTS in (
            each.effects.roles[each.effects.statements[node]] for each in loops_noting(node, scope)
        )
        for note in () if is_count else _over_sets(node, scope):
            scope.frame.store(
                note, scope.run(set_loops.noted_entry, scope.frame.load(note), table, key, entry)
            )
        scope.run(containers.set_item, table, key, entry)
        return
    assert isinstance(target, ast.Name)
    assert isinstance(value, ast.Call)
    one, other = (Word(scope.word(evaluate(each, scope))) for each in value.args)
    is_first = ast.unparse(value.args[0]) == target.id  # which is kept in a tie
    how = (at.GREATER if ast.unparse(value.func) == "max" else at.LESS) | (0 if is_first else at.AT_MOST)
    _note_rival(node, *((other, one) if is_first else (one, other)), how | set_loops.ALONE, scope)
    bind(target.id, call(evaluate(value.func, scope), Arguments([one, other]), scope), scope)


def add_to_group(node: ast.AST, addition: ast.Call, scope: Scope) -> None:
    """`groups[key].append(value)`, or with `setdefault` or `add`. Only this loop has seen the group."""
    assert isinstance(addition.func, ast.Attribute)
    lookup = addition.func.value
    if isinstance(lookup, ast.Subscript):
        table, key = (scope.word(evaluate(each, scope)) for each in (lookup.value, lookup.slice))
        guard_key(node, table, key, scope)
        since = scope.run(set_loops.effects)
        group = Word(scope.run(containers.get_item, table, key))
        scope.run(set_loops.restore_effects, since)
    else:
        assert isinstance(lookup, ast.Call)
        assert isinstance(lookup.func, ast.Attribute)
        table, key, empty = (scope.word(evaluate(each, scope)) for each in (lookup.func.value, *lookup.args))
        guard_key(node, table, key, scope)
        group = call_method(Word(table), lookup.func.attr, Arguments([Word(key), Word(empty)]), scope)
    call_method(group, addition.func.attr, Arguments([evaluate(addition.args[0], scope)]), scope)
    for _ in _over_sets(node, scope):
        scope.run(set_loops.mark_unordered, group)


def _end_later(loop: SetLoop, result: Operand, again: Target, scope: Scope) -> None:
    """Finishes a set first. In Python's order, another item might raise, or end the loop differently."""
    frame, note = scope.frame, loop.notes[RESULT]
    with scope.when(scope.code.is_set(frame.load(loop.saw_set))):
        frame.store(note, scope.run(set_loops.noted_result, frame.load(note), result))
        frame.jump(again)


def return_later(
    loop: SetLoop, again: Target, on_return: Callable[[Operand], None], scope: Scope, value: Operand
) -> None:
    word = Word(scope.word(value))
    _end_later(loop, word, again, scope)
    on_return(word)


def break_later(node: ast.Break, again: Target, scope: Scope) -> None:
    for loop in scope.set_loops:
        if node in loop.effects.breaks:
            kept = sorted(name for name, role in loop.effects.roles.items() if role is Role.FOUND)
            _end_later(loop, VirtualTuple(tuple(map(scope.look_up, kept))), again, scope)
