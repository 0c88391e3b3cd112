"""Compiles functions that play a built-in game on its spec, with or without a house rule."""

import inspect
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from types import ModuleType
from typing import cast

from cardproof.base.memory import share_of
from cardproof.core.digests import PURE_FUNCTIONS
from cardproof.core.rule_hooks import STAND_IN, Replacement
from cardproof.jit.backend.executable import Executable
from cardproof.jit.codegen.operands import Static
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.extension import Extension, InternedClass
from cardproof.jit.runtime import iteration
from cardproof.jit.stdlib.intrinsics import Value
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.native import shared
from cardproof.native.cache import cached_code
from cardproof.native.runtime import sampling
from cardproof.native.table import NativeArena
from cardproof.search.runner import MEMORY
from cardproof_spec.cards import Card
from cardproof_spec.hooks import HasHooks, in_force, usual

_Function = Callable[..., object]


def _hook(house: _Function, otherwise: _Function, index: int, takes_rules: bool) -> _Function:
    """Like the spec's `hook`, but each call has a target that is known at compile time."""

    def dispatch(*arguments: Value) -> object:
        rules = arguments[index] if takes_rules else arguments[index].rules
        return house(*arguments) if rules.hooks else otherwise(*arguments)

    return dispatch


def _itself(function: _Function, rules: HasHooks) -> _Function:
    return function


def _stand_in(hooks: Mapping[str, _Function], shortcuts: Sequence[Replacement], function: object) -> object:
    inner = getattr(function, "__wrapped__", None)
    if function is in_force:
        return _itself
    if type(inner) is partial:  # a cache of a house rule's answers, which are quicker to work out again
        return inner
    if inspect.isfunction(function) and function.__code__.co_filename == usual.__code__.co_filename and inner:
        otherwise, parameters = (
            dict(shortcuts).get(function, inner),
            list(inspect.signature(inner).parameters),
        )
        if not (house := hooks.get(function.__name__)):
            return otherwise
        takes_rules = "rules" in parameters
        return _hook(house, otherwise, parameters.index("rules" if takes_rules else "state"), takes_rules)
    return getattr(function, "__dict__", {}).get(STAND_IN, function)


def _texts_of(spec: ModuleType) -> dict[str, str]:
    shared_by_all = spec.__name__.rpartition(".")[0]
    modules = [
        each
        for name, each in list(sys.modules.items())
        if name.rpartition(".")[0] in (spec.__name__, shared_by_all)
    ]
    return {
        inspect.getfile(each): inspect.getsource(each) for each in modules if not hasattr(each, "__path__")
    }


class SpecProgram:
    """Raises UnsupportedCode if `functions` cannot be compiled at all.

    `first` is their first argument, and `values` holds all that their others do. `rules` are those they
    will play by, with at most one house rule among them. `texts` has that rule's code.
    """

    def __init__(
        self,
        functions: Sequence[_Function],
        first: Static,
        values: Sequence[object],
        spec: ModuleType,
        rules: Sequence[HasHooks],
        texts: Mapping[str, str],
        shortcuts: Sequence[Replacement],
        overloads: Mapping[object, tuple[_Function, ...]],
        pure_functions: Collection[_Function],
    ) -> None:
        hooks = {name: hook for each in rules for name, hook in each.hooks.items()}
        extension = Extension(
            interned=InternedClass(Card, Card._fields),
            package="cardproof",
            runtime="cardproof.native.runtime",
            globals_end=shared.GLOBALS_END,
            overloads={inspect.isgenerator: (iteration.is_generator,), **overloads},
            stand_in=cache(partial(_stand_in, hooks, shortcuts)),
            constant_functions=(usual,),
            has_special_methods=bool(hooks),
            pure_functions=(Card, *pure_functions),
            cached=cached_code,
            on_branch=sampling.pass_branch,
        )
        sources = {**_texts_of(spec), **texts}
        try:
            self._executable = Executable(
                functions, sources, share_of(MEMORY) & -4096, extension, first, [*rules, *values]
            )
        except (OSError, AttributeError) as error:  # without POSIX, or with too little memory
            raise UnsupportedCode(f"this system ({error!s:.80})", spec.__name__) from error
        self.heap = self._executable.heap

    def run(self, function: _Function, *arguments: object) -> tuple[object, bool]:
        """The result, and whether the run took a branch that no earlier run did."""
        heap = self.heap
        found = self._executable.run(function, *arguments)
        is_new, heap[shared.HAS_NEW_BRANCH] = bool(heap[shared.HAS_NEW_BRANCH]), 0
        return found, is_new


def seat_program(space: SomeSpecSpace, rules: object, algorithms: Sequence[_Function]) -> SpecProgram:
    """Of algorithms on a `SeatTree`."""
    tree, spec = space.seat_tree(rules, NativeArena()), cast(ModuleType, space.usual_spec)
    played_by, shortcuts = [cast(HasHooks, rules)], space.preset.shortcuts
    return SpecProgram(algorithms, tree, [], spec, played_by, space.texts, shortcuts, {}, PURE_FUNCTIONS)
