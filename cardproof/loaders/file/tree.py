"""A user's game as a `GameTree`, in Python."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from random import Random
from typing import NoReturn, cast

from cardproof.base.memory import MemoryLimit
from cardproof.core.node import Option, Order, Step
from cardproof.loaders.file import hash_order, laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition, brief
from cardproof.loaders.file.guidance import HINT, hint_at
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.values import spell
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch, located
from cardproof.search.node_tree import NodeTree


def _chosen(policy: str, state: Position, rng: Random) -> int:
    values = [move.value for move in state.moves.values()]
    chosen = state.ask(policy, list(values), rng)
    # Identity first: `1 == True`, and a game's own `==` may overlook more.
    for is_it in (lambda value: value is chosen, lambda value: bool(value == chosen)):
        for index, value in enumerate(values):
            if state.definition.call(is_it, value):
                return index
    problem = f"{policy}() must return one of the moves that it is given, not {brief(chosen)}"
    raise state.definition.fault("interface", policy, problem)


class _Queries:
    def __init__(self, watch: Watch | None) -> None:
        self._watch = watch
        self.known_prizes: dict[tuple[Hashable, str, int], list[str]] = {}

    def _asked(self, state: Position, name: str, answer: Callable[[Position], Hashable]) -> Hashable:
        return self._watch.asked(state, name, answer) if self._watch else answer(state)

    def holds(self, name: str, state: Position) -> bool | None:
        def answer(at: Position) -> bool | None:
            found = at.ask(name)
            return (
                None if found is None else at.definition.call(bool, found, at=at.definition.functions[name])
            )

        return cast(bool | None, self._asked(state, name, answer))

    def prizes(self, name: str, state: Position, seat: int) -> list[str]:
        def answer(at: Position) -> tuple[str, ...]:
            found = at.ask(name, seat)
            if isinstance(found, bool):
                return (name,) if found else ()
            return tuple(sorted(at.definition.call(list, map(spell, at.definition.as_list(name, found)))))

        if (asked := (state.key, name, seat)) not in self.known_prizes:
            self.known_prizes[asked] = list(cast(tuple[str, ...], self._asked(state, name, answer)))
        return self.known_prizes[asked]

    def is_sealed(self, state: Position) -> bool:
        return state.is_sealed

    def choose(self, policy: str, state: Position, moves: Sequence[Option], rng: Random) -> int:
        if state.watched:
            hash_order.answer_is_steady(state, policy, lambda twin: _chosen(policy, twin, copy(rng)))
        return _chosen(policy, state, rng)

    def measure(self, name: str, state: Position) -> object:
        if name != HINT:
            return state.ask(name)
        with located(state):
            return hint_at(state)


class FileTree(NodeTree[Position]):
    """With a `watch`, each position is checked as it is made. `last` is the latest one of real play."""

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        watch: Watch | None = None,
        limit: MemoryLimit | None = None,
    ) -> None:
        super().__init__(limit)
        self.definition, self.rules, self.watch = definition, rules, watch
        self.is_watched = watch is not None
        self.last: Position | None = None
        self._queries = _Queries(watch)

    @property
    def queries(self) -> _Queries:
        return self._queries

    def deck(self) -> Order:
        return self.definition.deck(self.rules)

    def start(self, deal: Order) -> Position:
        self.last = None
        return self._made(Position(self.definition, self.rules, deal, self.is_watched))

    def apply(self, state: Position, move: Step) -> Position:
        return self._made(state.after(move))

    def _replay(self, state: Position, step: Step) -> Position:
        with located(state):
            following = state.after(step)
        return self._made(following)

    def _made(self, position: Position) -> Position:
        if position.before is self.last:
            self.last = position
        if self.watch:
            self.watch.examine(position)
        return position

    def examine(self, state: Position) -> None:
        if not self.watch:
            laws.someone_can_move(state)
            laws.cards_are_conserved(state)
            laws.state_laws_hold(state)

    def examine_move(self, before: Position, move: Option, after: Position) -> None:
        if not self.watch:
            laws.step_laws_hold(after)

    def stuck(self, state: Position) -> NoReturn:
        laws.someone_can_move(state)
        raise GameFault("progress", self.definition.file, "nobody has a move")

    def forget(self) -> None:
        super().forget()
        self._queries.known_prizes.clear()

    def doubt(self, is_proof: bool, is_compiled: bool) -> str | None:
        if not is_compiled and (name := self.definition.outside.changed()):
            return (
                f"play changes `{name}`, which is outside the state, so one line of play may affect "
                "another. Keep it in the state; or if it only saves work, use functools.cache."
            )
        if not is_compiled and (name := self.definition.outside.changed_cache()):
            return (
                f"play changes a result of `{name}`, which is cached, so one line of play may affect "
                "another. Change a copy of it."
            )
        if is_proof and self.watch and (kind := self.watch.opaque):
            return (
                f"a state holds a {kind.__name__}, which cardproof cannot inspect, so it cannot "
                "tell which states are the same. Use plain values, such as tuples and dataclasses."
            )
        return None
