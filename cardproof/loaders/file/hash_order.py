"""The law that no result depends on set order, which changes with PYTHONHASHSEED.

A game that uses sets is loaded twice more, with sets in opposite orders, and each position has a twin in both
copies. So the verdict does not depend on this process's own order. The twins may order a sequence
differently, as long as no move, outcome or answer differs as a result.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from math import factorial
from typing import NamedTuple

from cardproof.core.node import Shuffle
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.imports import nodes_in
from cardproof.loaders.file.ordered_sets import SetOrder, describe, may_make_sets
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof_spec.cards import Card, names

_FURTHER_ORDERS = 5  # so each member of a set of up to six comes first in turn
_EARLY_STEPS, _EARLY_ORDERS = 20, 30  # the first steps that iterate a set try more: all, for four members


class _Copy(NamedTuple):
    definition: Definition
    order: SetOrder

    def cards(self, cards: Iterable[Card], rules: Rules) -> tuple[Card, ...]:
        own = {card.name: card for card in self.definition.deck(rules)}
        return tuple(own.get(card.name, card) for card in cards)


@cache
def _copies(definition: Definition) -> Sequence[_Copy]:
    """Two copies, plus one for each further order that gives the file different constants."""
    if not any(may_make_sets(nodes_in(text)) for text in definition.call.texts().values()):
        return ()
    found = [_loaded(definition, SetOrder(is_reversed)) for is_reversed in (False, True)]
    known = list(map(_constants, found))
    for permutation in range(1, min(found[0].order.largest, 1 + _FURTHER_ORDERS)):
        if (constants := _constants(copy := _loaded(definition, SetOrder(False, permutation)))) not in known:
            found.append(copy)
            known.append(constants)
    return found


def _loaded(definition: Definition, order: SetOrder) -> _Copy:
    try:
        return _Copy(Definition(definition.source, definition.source.run(how=order.execute)), order)
    except GameFault as fault:
        problem = f"the file fails when it is run again, with its sets in another order: {fault.problem}"
        raise GameFault("determinism", fault.place, problem) from None


def _constants(copy: _Copy) -> dict[str, str]:
    return {name: describe(value) for name, value in copy.definition.outside.named()}


def _fault(definition: Definition, name: str) -> GameFault:
    what = f"{name}() gives a result that" if name.isidentifier() else name
    problem = (
        f"{what} depends on the order of a set, which changes from one run of Python to the next; "
        "iterate over sorted(the_set) instead"
    )
    return definition.fault("determinism", name.partition("[")[0], problem)


def varying_constant(definition: Definition) -> str | None:
    """The name of a variable in the file whose value depends on set order."""
    if not (copies := _copies(definition)):
        return None
    one, *others = map(_constants, copies)
    return next((name for other in others for name in one if one[name] != other.get(name)), None)


def deck_is_steady(definition: Definition, rules: Rules) -> None:
    """The deck must not depend on set order, or a seed would not identify a deal."""
    text = definition.write_rules(rules)
    if len({names(each.deck(each.rules_from(text))) for each, _ in _copies(definition)}) > 1:
        raise _fault(definition, "deck")


def play_is_steady(position: Position) -> None:
    if _copies(position.definition):
        for each in list(takewhile(lambda each: each.twins is None, position.line()))[::-1]:
            each.twins = _twins_of(each)


def _in_any_order(value: object) -> str:
    return describe(value, is_ordered=False)


def answer_is_steady(position: Position, name: str, ask: Callable[[Position], Hashable]) -> None:
    """Checks another function of the game. `ask` gives the relevant part of its result at a position."""
    play_is_steady(position)

    def answer(number: int) -> Hashable:
        twin = (position.twins or ())[number]
        if name not in twin.definition.functions:
            twin.definition.functions[name] = getattr(twin.definition.module, name)
        return ask(twin)

    if position.twins and len({_or_fault(answer, number) for number in _tries(position)}) > 1:
        raise _fault(position.definition, name)


def restart_early_steps(definition: Definition) -> None:
    """So that the orders tried from now on do not depend on what this process has checked before."""
    with suppress(GameFault):  # the first position reports it
        for copy in _copies(definition):
            copy.order.steps = 0


def _tries(position: Position) -> Iterator[int]:
    """The indexes of the copies to try: each once, and the first several more times if set order is used."""
    copies = _copies(position.definition)
    order = copies[0].order
    order.largest = 0
    yield from range(len(copies))
    if not (size := order.largest):
        return
    order.steps += 1
    stride, start = -(-(size - 1) // _FURTHER_ORDERS), size * position.depth
    further = [*range(start + 1 + position.depth % stride, start + size, stride)]
    if order.steps <= _EARLY_STEPS:
        further += range(1, min(factorial(min(size, 5)), _EARLY_ORDERS))
    try:
        for order.permutation in further:
            yield 0
    finally:
        order.permutation = 0


def _or_fault(ask: Callable[..., Hashable], *arguments: object) -> Hashable:
    try:
        return ask(*arguments)
    except GameFault as fault:
        return fault.check, fault.place


def _twins_of(position: Position) -> Sequence[Position]:
    """None if the copies cannot reach the position, because of a fault that the other laws report."""
    if position.before and not position.before.twins:
        return ()
    copies, twins, seen = _copies(position.definition), list[Position](), list[dict[str, Hashable]]()
    for number in _tries(position):
        found: dict[str, Hashable] = {position.maker: None}
        with suppress(GameFault):
            twin = _twin(position, number, copies[number])
            found[position.maker] = twin.definition.call(_in_any_order, twin.state)
            twins.append(twin)
            found["winners"] = twin.winners
            found["to_shuffle"] = names(twin.to_shuffle)
            found["to_roll"] = tuple((roll.key, roll.weight) for roll in twin.rolls.values())
            found["moves"] = twin.turn, *twin.moves
        seen.append(found)
    for name in (position.maker, "winners", "to_shuffle", "to_roll", "moves"):
        if len({found.get(name, GameFault) for found in seen}) > 1:
            raise _fault(position.definition, name)
    if "moves" not in seen[0]:
        return ()
    asked = (("winners", "winners"), ("to_roll", "rolls"), ("moves", "moves"))
    odd = [name for name, answer in asked if getattr(twins[0], answer) != getattr(position, answer)]
    if not odd:
        return twins[: len(copies)]
    if copies[0].order.was_asked:  # this process's own order may differ from all those tried
        raise _fault(position.definition, odd[0])
    return ()


def _twin(position: Position, number: int, copy: _Copy) -> Position:
    if not (position.before and position.before.twins and position.move):
        rules = copy.definition.rules_from(position.definition.write_rules(position.rules))
        return Position(copy.definition, rules, copy.cards(position.deal, rules), watched=False)
    before, step = position.before.twins[number], position.move
    if isinstance(step, Shuffle):
        twin = before.after(Shuffle(copy.cards(step.cards, before.rules)))
    else:
        twin = before.after((before.moves or before.rolls)[step.key])
    twin.before = None  # it needs no history, which would hold on to memory
    return twin
