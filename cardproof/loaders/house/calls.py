"""Calling a function of a house rule's file, and checking its result.

An error is raised as a Fault, because `conform` would blame the engine for a BadInput.
"""

import inspect
import threading
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import TypeVar, cast

from cardproof.core.rule_hooks import InvalidResult, compiles_as
from cardproof.core.violations import Fault
from cardproof.loaders.file.calls import Caller, GameFault
from cardproof.loaders.file.definition import brief
from cardproof_spec.cards import Card, names
from cardproof_spec.climbing import Ranked

T = TypeVar("T")

_REPEATED_FIRST, _REPEATED_EVERY = 200, 16  # these calls are made twice, to detect randomness


class _NestedFault(BaseException):
    """Carries the fault of an inner hook past the exception handlers of the hook that called it."""


class _Depth(threading.local):
    is_inside = False


_depth = _Depth()


class RuleFunction:
    def __init__(self, name: str, function: Callable[..., object], takes_usual: bool, call: Caller) -> None:
        self.name, self.place = name, call.place_of(function)
        self.text = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        self._function, self._takes_usual, self._call = function, takes_usual, call
        self._calls, self.texts = 0, call.texts()
        compiles_as(_unguarded(function, takes_usual))(self)

    def __call__(self, parse: Callable[[object], T], usual: Callable[..., object], *arguments: object) -> T:
        if _depth.is_inside:  # for example, `covers` reads `is_bomb`; the outer timer covers both
            try:
                return self._answer(parse, usual, arguments, _directly)
            except Fault as fault:
                raise _NestedFault(fault) from None
        _depth.is_inside = True
        try:
            return self._answer(parse, usual, arguments, self._call)
        except _NestedFault as nested:
            raise nested.args[0] from None
        finally:
            _depth.is_inside = False

    def _answer(
        self,
        parse: Callable[[object], T],
        usual: Callable[..., object],
        arguments: tuple[object, ...],
        call: Callable[..., object],
    ) -> T:
        self._calls += 1
        is_repeated = self._calls <= _REPEATED_FIRST or self._calls % _REPEATED_EVERY == 0
        given, answers = (*arguments, usual) if self._takes_usual else arguments, []
        for _ in range(1 + is_repeated):
            try:
                result = call(self._function, *given)
                result = call(_drained, result) if inspect.isgenerator(result) else result
                answers.append(parse(result))
            except GameFault as fault:
                problem = f"{fault.problem}, when asked {self._shown(arguments)}"
                raise Fault(fault.check, None, problem, fault.place) from None
            except InvalidResult as wanted:
                lacks = "; does it lack a return?" if result is None else ""
                problem = f"{self._shown(arguments)} must return {wanted}, not {brief(result)}{lacks}"
                raise Fault("interface", None, problem, self.place) from None
        if is_repeated and answers[0] != answers[1]:
            problem = f"{self._shown(arguments)} gave two answers; a rule depends on its arguments alone"
            raise Fault("random", None, problem, self.place)
        return answers[0]

    def _shown(self, arguments: tuple[object, ...]) -> str:
        return f"{self.name}({', '.join(map(_text, arguments))})"


def _unguarded(function: Callable[..., object], takes_usual: bool) -> Callable[..., object]:
    """Compiled code falls back at any fault, and Python then reports it."""

    def call(parse: Callable[[object], T], usual: Callable[..., object], *arguments: object) -> T:
        try:
            return parse(_drained(function(*arguments, usual) if takes_usual else function(*arguments)))
        except Exception as error:  # which the spec must not take for an illegal move
            raise _NestedFault from error

    return call


def _drained(result: object) -> object:
    return list(result) if inspect.isgenerator(result) else result


def _directly(function: Callable[..., object], *arguments: object) -> object:
    return function(*arguments)


def _text(value: object) -> str:
    if is_dataclass(value):
        play = cast(Ranked, value)
        return f"{play.kind}: {names(play.cards)}"
    return names(value) if type(value) is tuple and value and isinstance(value[0], Card) else str(value)
