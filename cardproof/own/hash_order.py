"""The law that no result depends on the order of a set, which changes with PYTHONHASHSEED.

A game that uses sets is loaded twice more, with them in opposite orders, and each position has a twin in
either copy. So the verdict does not rest on this run's own order. The twins may hold a sequence in
different orders, as long as no move, outcome or answer comes to differ by that.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from cardproof.own.calls import GameFault
from cardproof.own.definition import Definition, Rules
from cardproof.own.imports import nodes_in
from cardproof.own.kit import Card
from cardproof.own.position import Move, Position, Shuffle
from cardproof.own.reordering import SetOrder, describe, makes_set
from cardproof_spec.cards import names

_MOST_SHIFTS = 5  # so each member of a set of up to six comes first in turn


class _Copy(NamedTuple):
    definition: Definition
    order: SetOrder

    def cards(self, cards: Iterable[Card], rules: Rules) -> tuple[Card, ...]:
        own = {card.name: card for card in self.definition.deck(rules)}
        return tuple(own.get(card.name, card) for card in cards)


@cache
def _copies(definition: Definition) -> Sequence[_Copy]:
    nodes = (node for text in definition.call.texts().values() for node in nodes_in(text))
    if definition.outside.names.isdisjoint(("set", "frozenset", "hash")) and not any(map(makes_set, nodes)):
        return ()
    orders, source = [SetOrder(is_reversed) for is_reversed in (False, True)], definition.source
    try:
        return [_Copy(Definition(source, source.run(how=order.execute)), order) for order in orders]
    except GameFault as fault:
        problem = f"the file fails when it is run again, with its sets in another order: {fault.problem}"
        raise GameFault("determinism", fault.place, problem) from None


def _fault(definition: Definition, name: str) -> GameFault:
    what = f"{name}() gives a result that" if name.isidentifier() else name
    problem = (
        f"{what} depends on the order of a set, which changes from one run of Python to the next; "
        "go through sorted(the_set) instead"
    )
    return definition.fault("determinism", name.partition("[")[0], problem)


def varying_constant(definition: Definition) -> str | None:
    """The name of a variable of the file that the order of a set has shaped."""
    if not (copies := _copies(definition)):
        return None
    one, other = ({name: describe(value) for name, value in each.outside.named()} for each, _ in copies)
    return next((name for name in one if one[name] != other.get(name)), None)


def deck_is_steady(definition: Definition, rules: Rules) -> None:
    """Or else a seed would not stand for a deal."""
    text = definition.write_rules(rules)
    if len({names(each.deck(each.rules_from(text))) for each, _ in _copies(definition)}) > 1:
        raise _fault(definition, "deck")


def play_is_steady(position: Position) -> None:
    if _copies(position.definition):
        for each in list(takewhile(lambda each: each.twins is None, position.line()))[::-1]:
            each.twins = _twins_of(each)


def _in_any_order(value: object) -> str:
    return describe(value, is_ordered=False)


def answer_is_steady(
    position: Position,
    name: str,
    *arguments: object,
    read: Callable[[object], Hashable] = _in_any_order,
) -> None:
    """For a further function of the game's. `read` gives what matters of its result."""
    play_is_steady(position)

    def answer(number: int) -> Hashable:
        twin = (position.twins or ())[number]
        if name not in twin.definition.functions:
            twin.definition.functions[name] = getattr(twin.definition.module, name)
        return twin.definition.call(read, twin.ask(name, *arguments))

    if position.twins and len({_or_fault(answer, number) for number in _tries(position)}) > 1:
        raise _fault(position.definition, name)


def _tries(position: Position) -> Iterator[int]:
    """The number of the copy to ask: each once, and if a set's order was asked for, the first some more."""
    order = _copies(position.definition)[0].order
    order.largest = 0
    yield from (0, 1)
    stride = -(-(order.largest - 1) // _MOST_SHIFTS) or 1
    try:
        for order.shift in range(1 + position.depth % stride, order.largest, stride):  # noqa: B020
            yield 0
    finally:
        order.shift = 0


def _or_fault(ask: Callable[..., Hashable], *arguments: object) -> Hashable:
    try:
        return ask(*arguments)
    except GameFault as fault:
        return fault.check, fault.place


def _twins_of(position: Position) -> Sequence[Position]:
    """None if the copies cannot come to it, for a fault that the other laws report."""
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
            found["moves"] = twin.turn, *twin.moves
        seen.append(found)
    for name in (position.maker, "winners", "to_shuffle", "moves"):
        if len({found.get(name, GameFault) for found in seen}) > 1:
            raise _fault(position.definition, name)
    if "moves" not in seen[0]:
        return ()
    if (twins[0].winners, *twins[0].moves) == (position.winners, *position.moves):
        return twins[:2]
    if copies[0].order.was_asked:  # this run's own order is none of those that were tried
        raise _fault(position.definition, "moves" if twins[0].winners == position.winners else "winners")
    return ()


def _twin(position: Position, number: int, copy: _Copy) -> Position:
    if not (position.before and position.before.twins and position.move):
        rules = copy.definition.rules_from(position.definition.write_rules(position.rules))
        return Position(copy.definition, rules, copy.cards(position.deal, rules), watched=False)
    before, step = position.before.twins[number], position.move
    own = before.moves[step.key] if isinstance(step, Move) else Shuffle(copy.cards(step.cards, before.rules))
    twin = before.after(own)
    twin.before = None  # it needs no history, which would hold on to memory
    return twin
