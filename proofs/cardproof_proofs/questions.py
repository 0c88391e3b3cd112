"""A named question, and decorators that turn a function into one. This module does not import Z3."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cardproof_proofs.answers import Answer

Answerer = Callable[[Any], Answer]  # from a game's rules, or from a user's inquiry
TEN_MINUTES = 600


@dataclass(frozen=True)
class NamedQuestion:
    name: str  # the game's name, a dot, and its own
    text: str
    function: Answerer
    expects: Literal["yes", "no"] | None = None  # makes it a theorem, which `cardproof prove` must establish
    seconds: float = 30  # the time-out, unless one is given
    rests_on: Sequence["NamedQuestion"] = ()  # the theorems that its argument assumes
    on_kernels: bool = False  # it reads the engine's source, and so loads the engine
    is_slow: bool = False

    @property
    def game(self) -> str:
        return self.name.partition(".")[0]

    def __call__(self, rules: object) -> Answer:
        """Answer it in this process, with no deadline."""
        return self.function(rules)


def question(name: str) -> Callable[[Answerer], NamedQuestion]:
    """A question whose answer is not known beforehand. Its text is the first line of the docstring."""
    return lambda function: NamedQuestion(name, _text_of(function), _picklable(function))


def theorem(
    name: str,
    *,
    seconds: float = 30,
    rests_on: Sequence[NamedQuestion] = (),
    on_kernels: bool = False,
    is_slow: bool = False,
) -> Callable[[Answerer], NamedQuestion]:
    """A question whose answer must be yes."""
    return lambda function: NamedQuestion(
        name, _text_of(function), _picklable(function), "yes", seconds, tuple(rests_on), on_kernels, is_slow
    )


def _text_of(function: Answerer) -> str:
    return (function.__doc__ or "").partition("\n")[0]


def _picklable(function: Answerer) -> Answerer:
    """The question replaces the function in its module, so pickle must find the function inside it."""
    function.__qualname__ += ".function"
    return function
