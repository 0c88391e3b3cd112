"""How a house rule replaces a function of the spec.

The replacements travel on the rules value, so every function still depends on its arguments alone.
"""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature, unwrap
from typing import Any, ClassVar, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


class HasHooks:
    """The base of each game's `Rules`. A house rule is a subclass of `Rules` that fills in `hooks`."""

    hooks: ClassVar[Mapping[str, Callable[..., Any]]] = {}  # replacements, by the name of the function


def hook(function: Callable[P, T]) -> Callable[P, T]:
    """Marks a function that a house rule may replace. It must be given `rules` or `state` by position."""
    name, parameters = function.__name__, list(signature(function).parameters)
    takes_rules = "rules" in parameters
    index = parameters.index("rules" if takes_rules else "state")

    @wraps(function)
    def dispatch(*arguments: Any, **keywords: Any) -> Any:
        hooks = (arguments[index] if takes_rules else arguments[index].rules).hooks
        return (hooks.get(name, function) if hooks else function)(*arguments, **keywords)

    return dispatch


def usual(function: Callable[P, T]) -> Callable[P, T]:
    """A hook as the spec defines it. The hooks that it calls still follow the house rule."""
    return cast(Callable[P, T], unwrap(function))


def in_force(function: Callable[P, T], rules: HasHooks) -> Callable[P, T]:
    """What a call of this hook would run under these rules. A long loop looks it up once."""
    return rules.hooks.get(function.__name__) or cast(Callable[P, T], vars(function)["__wrapped__"])
