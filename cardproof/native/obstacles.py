"""Finds all that keeps a game from running compiled, so that the user can mend it in one pass."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from cardproof.base.memory import share_of
from cardproof.core.node import Move, Shuffle
from cardproof.jit.backend.executable import Executable
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.stdlib.intrinsics import Value
from cardproof.jit.syntax import nodes_of
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import REQUIRED, ROLLING, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.native.extension import game_extension
from cardproof.native.runtime import games
from cardproof.search.playouts import any_order

_GAMES, _MOVES, _MEMORY = 4, 100, 200  # the last is in megabytes


def _call(function: Value, arguments: Value) -> None:
    games.drained(function(*arguments))


def _calls(definition: Definition, rules: Rules) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Those of a few random games. Python plays them, so that no obstacle hides one in a later call."""
    for rng in map(Random, range(_GAMES)):
        at = Position(definition, rules, any_order(definition.deck(rules), rng), watched=False)
        yield "start", (at.deal, rules)
        with suppress(GameFault):
            while at.depth < _MOVES:
                yield "winners", (at.state,)
                if not (step := at.random_step(rng)):
                    break
                yield "to_shuffle", (at.state,)
                if isinstance(step, Shuffle):
                    yield "shuffled", (at.state, step.cards)
                else:
                    yield "to_roll", (at.state,)
                    if isinstance(step, Move):
                        yield "moves", (at.state,)
                    yield "apply" if isinstance(step, Move) else "rolled", (at.state, step.value)
                at = at.after(step)


def _surveyed(definition: Definition, rules: Rules, adopted: Sequence[str]) -> list[UnsupportedCode]:
    own, found = definition.functions, list[UnsupportedCode]()
    names = (*REQUIRED, "to_shuffle", "shuffled", *(ROLLING if definition.has_rolls else ()), *adopted)
    functions = {name: own[name] for name in names if name in own}
    del functions["deck"]
    extension, memory = game_extension(definition.call, has_probes=False), share_of(_MEMORY) & -4096
    values = [*functions.values(), rules]
    executable = Executable([_call], definition.call.texts(), memory, extension, values=values, surveys=True)
    for name, arguments in _calls(definition, rules):
        try:
            if name in functions:
                executable.run(_call, functions[name], arguments)
        except UnsupportedCode as error:
            found += [error] if error.place and not error.may_be_a_bug else []
    return [*executable.obstacles(), *found]


def _has_sets(definition: Definition) -> bool:
    nodes = (node for text in definition.call.texts().values() for node in nodes_of(text))
    return any(
        isinstance(each, ast.Set | ast.SetComp) or getattr(each, "id", "") in ("set", "frozenset")
        for each in nodes
    )


def remark_on(
    first: UnsupportedCode,
    definition: Definition,
    rules: Rules,
    adopted: Sequence[str],
    executable: Executable | None,
) -> str:
    """`first` is why compiled code fell back. `executable` is that code, unless it did not compile at all."""
    if type(first) is not UnsupportedCode or first.may_be_a_bug:
        return str(first)
    found = executable.obstacles() if executable else []
    if not executable or _has_sets(definition):
        with suppress(UnsupportedCode, GameFault, OSError, AttributeError):  # the last two without POSIX
            found += _surveyed(definition, rules, adopted)
    others = {(str(each.place), each.construct) for each in found} - {(first.place, first.construct)}
    places: dict[str, list[str]] = {}
    for place, construct in sorted(others, key=lambda pair: (len(pair[0]), pair)):
        places.setdefault(construct, []).append(place.removeprefix(f"{definition.file}, "))
    named = "; ".join(f"{construct} ({', '.join(each)})" for construct, each in places.items())
    return f"{first}. Other obstacles: {named}" if named else str(first)
