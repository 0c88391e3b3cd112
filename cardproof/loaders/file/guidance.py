"""The optional names by which a game's file helps the solver: HINT and INTERCHANGEABLE."""

from collections.abc import Sequence
from random import Random

from cardproof.base.values import parts
from cardproof.loaders.file.definition import Definition, brief
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.search.space import Guidance
from cardproof_spec.text import quote

HINT, INTERCHANGEABLE = "HINT", "INTERCHANGEABLE"


def guidance_of(definition: Definition, rules: Rules) -> Guidance:
    """A HINT that is no function is ignored, since a game may use the name for a kind of move."""
    given = getattr(definition.module, HINT, None)
    hint = definition.adopt(HINT, "state") if callable(given) and not isinstance(given, type) else None
    if groups := _groups(definition):
        deck = definition.deck(rules)
        _require_piles(Position(definition, rules, tuple(Random(0).sample(deck, len(deck)))), groups)
    return Guidance(hint, groups, definition.place(INTERCHANGEABLE))


def hint_at(position: Position) -> object:
    found = position.ask(HINT)
    if not isinstance(found, int | float):
        lacks = "; does it lack a return?" if found is None else ""
        problem = f"{HINT}() must return an int or a float, not {brief(found)}{lacks}"
        raise position.definition.fault("interface", HINT, problem)
    return found


def _groups(definition: Definition) -> tuple[tuple[str, ...], ...]:
    given = getattr(definition.module, INTERCHANGEABLE, ())
    entries = given if isinstance(given, list | tuple | set | frozenset) else [given]
    groups = [tuple(each) if isinstance(each, list | tuple) else (each,) for each in entries]
    names = [name for group in groups for name in group]
    if not all(groups) or not all(isinstance(name, str) for name in names):
        problem = f'{INTERCHANGEABLE} lists fields of the state, such as ["columns"], not {brief(given)}'
    elif twice := [name for name in names if names.count(name) > 1]:
        problem = f"{INTERCHANGEABLE} names {quote(twice[0])} twice"
    else:
        return tuple(sorted(groups))
    raise definition.fault("interface", INTERCHANGEABLE, problem)


def _require_piles(start: Position, groups: Sequence[Sequence[str]]) -> None:
    fields = parts(start.state)
    for group in groups:
        lengths: set[int] = set()
        for name in group:
            if name not in fields:
                problem = f"names {quote(name)}, but the fields of the state are {', '.join(fields)}"
            elif not isinstance(piles := fields[name], tuple | list):
                problem = f"names {quote(name)}, which must be a tuple or a list, not {brief(piles)}"
            elif lengths - {len(piles)}:
                problem = f"pairs {quote(group[0])} with {quote(name)}, but their lengths differ"
            else:
                lengths.add(len(piles))
                continue
            raise start.definition.fault("interface", INTERCHANGEABLE, f"{INTERCHANGEABLE} {problem}")
