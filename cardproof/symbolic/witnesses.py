"""Searches the model for a game, one step deeper at a time, and turns it into a real one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress
from time import monotonic
from typing import cast

from cardproof.core.node import Order, Shuffle, Step
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import FIRST, LAST, Cell, Entries, Instance, Items, options_of
from cardproof.symbolic.events import Event, possible
from cardproof.symbolic.model import GameModel, TimeFrame
from cardproof.symbolic.solver import CircuitSolver, OutOfTime
from cardproof.symbolic.vectors import Name, Vector, fields_in

Goal = Callable[[TimeFrame], Event]
_MOST_WIDENINGS = 8
_PATIENCE = 3  # seconds for one depth. Showing that there is no game of some length can be far harder.


class Unrolling:
    """Games of the model from their deal. The model may allow more than the rules, so Python replays each."""

    def __init__(self, model: GameModel, deadline: float) -> None:
        self.model, self.solver = model, CircuitSolver(model.circuit, deadline)
        self.frames = [model.start.after]
        self.solver.add(model.start.axioms)
        self._deal, axioms = model.counted_out()
        self.solver.add(axioms)
        self.deal_flags = [guard for card in self._deal for guard, _ in options_of(card)]

    def deepen(self) -> bool:
        step = self.frames[-1].step
        self.solver.add(step.axioms)
        self.frames.append(step.after)
        return step.after.is_reached != FALSE

    def misfits(self) -> list[Stop]:
        """Where a state after the last frame is unlike those of the sampled games."""
        last = self.frames[-1]
        self.solver.add(last.step.axioms)
        stops = [stop for stop in last.step.stops if stop.widen]
        return possible(self.solver, stops, last.is_reached, until=monotonic() + _PATIENCE / 3)

    def deal_with(self, condition: int) -> Order | None:
        self.solver.watch(self.deal_flags)
        with suppress(OutOfTime):
            return self.deal() if self.solver.can_hold(condition, until=monotonic() + _PATIENCE) else None
        return None

    def game_with(self, event: Event, *premises: int, patience: float = _PATIENCE) -> Position | None:
        """A real game that is like one in which the event happens in the last frame."""
        circuit, solver, last = self.model.circuit, self.solver, self.frames[-1]
        solver.add(event.axioms)
        self.watch()
        try:
            if not solver.can_hold(
                last.is_reached, circuit.any(event.ways), *premises, until=monotonic() + patience
            ):
                return None
        except OutOfTime:
            if monotonic() >= solver.deadline:
                raise
            return None
        return self.latest_game()

    def watch(self) -> None:
        flags = [flag for at in self.frames for flag in at.vector.flags.values()]
        counters = [at.vector.amount(name) for at in self.frames for name in self.model.layout.counters]
        self.solver.watch([*self.deal_flags, *flags], counters)

    def latest_game(self) -> Position:
        """A real one like that of the solver's latest answer, before which `watch` was called."""
        return replayed(self.model, self.deal(), [self._true_flags(frame.vector) for frame in self.frames])

    def _true_flags(self, vector: Vector) -> set[Name]:
        """With the value of each counter, which may be all that tells two rolls apart."""
        truths, counters = self.solver.truths([*vector.flags.values()]), self.model.layout.counters
        values = self.solver.numbers([vector.amount(name) for name in counters])
        return {*compress(vector.flags, truths), *zip(counters, values, strict=True)}

    def deal(self) -> Order:
        """In the solver's latest answer."""
        counted = []
        for card in map(options_of, self._deal):
            truths = self.solver.truths([guard for guard, _ in card])
            counted += [each for (_, each), holds in zip(card, truths, strict=True) if holds][:1]
        rest = Counter(self.model.deck) - Counter(counted)
        return cast(Order, (*counted, *rest.elements()))


def games_with(model: GameModel, goals: Mapping[str, Goal], deadline: float) -> Iterator[Position]:
    """Real games that may reach a goal, shortest first. The caller may remove goals as it goes."""
    for _ in range(_MOST_WIDENINGS):
        model.provide_for(goals.values())
        unrolling, misfits = Unrolling(model, deadline), list[Stop]()
        for stop in model.start.stops:  # `start` itself may fail
            if not stop.widen and (deal := unrolling.deal_with(stop.guard)):
                yield Position(model.definition, model.rules, deal, watched=False)
        while goals and not misfits and len(unrolling.frames) <= 2 * max(map(len, model.games)):
            for name in list(goals):
                if name in goals and (found := unrolling.game_with(goals[name](unrolling.frames[-1]))):
                    yield found
            misfits = unrolling.misfits()
            if not unrolling.deepen():
                break
        if not (goals and misfits):
            return
        model.widen(misfits)


def replayed(model: GameModel, deal: Order, trace: Sequence[set[Name]]) -> Position:
    """Takes each step that comes nearest to the trace, as far as the rules allow."""

    def distance(flags: set[Name], position: Position) -> float:
        if not (vector := model.vector_of(position)):
            return 1e9
        own = {name for name, flag in vector.flags.items() if flag == TRUE}
        return len(flags ^ {*own, *((name, vector.amount(name)) for name in model.layout.counters)})

    start = partial(Position, model.definition, model.rules, watched=False)
    at = start(deal)
    with suppress(GameFault):
        at = start(_arranged(model, start(deal), deal, trace))
        for number, flags in enumerate(trace[1:], start=1):
            if cards := at.to_shuffle:
                at = at.after(Shuffle(_arranged(model, at.after(Shuffle(cards)), cards, trace[number:])))
            elif following := [each for step in at.options for each in _after(at, step)]:
                at = min(following, key=partial(distance, flags))
    return at


def _after(at: Position, step: Step) -> Iterator[Position]:
    with suppress(GameFault):
        yield at.after(step)


def _arranged(model: GameModel, made: Position, order: Order, trace: Sequence[set[Name]]) -> Order:
    """Exchanges cards of the order until each place gets those that it has in the trace.

    The model picks a pile's cards only as they are drawn, so they are also put in that order.
    """
    state, known = model.natives.lift(made.state), [model.natives.lift(card) for card in order]
    cards, used, due = list(known), set[int](), defaultdict[Name, list[object]](list)
    for each in model.layout.cards:
        due[each.place] += [each.card] * (model.in_zones(each.flag) and each.flag in trace[0])
    for place, wanted in due.items():
        held, positions = cards_at(state, place), list[int]()
        for card in held:
            free = [
                n for n, each in enumerate(known) if each is card and n not in used and n not in positions
            ]
            positions += free[-1:]
        if len(positions) == len(held) == len(wanted):
            used.update(positions)
            in_order = _order_of(place, wanted, trace) if place in model.layout.piles else wanted
            for position, card in zip(positions, in_order, strict=True):
                cards[position] = card
    return cast(Order, tuple(cards)) if Counter(cards) == Counter(known) else order


def cards_at(value: object, path: Name) -> list[object]:
    for key in fields_in(path):
        value = value.initial if isinstance(value, Cell) else value
        if isinstance(value, Items) and isinstance(key, int):
            value = [*value.values[key : key + 1], None][0]
        elif isinstance(value, Instance | Entries):
            value = (
                value.fields.get(str(key))
                if isinstance(value, Instance)
                else value.by_key.get(key, (0, None))[1]
            )
    value = value.initial if isinstance(value, Cell) else value
    return value.values if isinstance(value, Items) else [value]


def _order_of(path: Name, held: Sequence[object], trace: Sequence[set[Name]]) -> list[object]:
    """Each card is put at the end where the trace first shows it. Those that leave with it go beside it."""
    rest, ends, side = list(held), {FIRST: list[object](), LAST: list[object]()}, FIRST

    def copies(card: object, flags: set[Name]) -> int:
        return sum((*path, "card", id(card), copy) in flags for copy in range(len(held)))

    shown: dict[int, object] = {}
    for before, flags in zip([trace[0], *trace], trace, strict=False):
        left = [
            card for card in dict.fromkeys(rest) for _ in range(copies(card, before) - copies(card, flags))
        ]
        for end, card in list(shown.items()):
            if copies(card, flags) < copies(card, before):
                side = end
                left = [each for n, each in enumerate(left) if each is not card or left.index(each) != n]
                del shown[end]
        for card in left:
            if card in rest:
                ends[side].append(rest.pop(rest.index(card)))
        for end in (each for each in ends if each not in shown):
            for card in [card for card in dict.fromkeys(rest) if (*path, "end", end, id(card)) in flags][:1]:
                ends[end].append(shown.setdefault(end, rest.pop(rest.index(card))))
    return [*ends[FIRST], *rest, *ends[LAST][::-1]]
