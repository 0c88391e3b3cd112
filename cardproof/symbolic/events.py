"""What may happen in a state. A claim is that some event never does."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from itertools import compress
from math import inf
from typing import Concatenate, ParamSpec, TypeVar, cast

from cardproof.loaders.file import measures
from cardproof.loaders.file.definition import SEALED
from cardproof.loaders.file.values import cards_within, has_own_text
from cardproof.symbolic.circuit import FALSE, TRUE, plus
from cardproof.symbolic.evaluator import comparisons, numbers
from cardproof.symbolic.evaluator.iterators import iterate
from cardproof.symbolic.evaluator.methods import attribute
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    IteratorCell,
)
from cardproof.symbolic.model import GameModel, SymbolicStep, TimeFrame
from cardproof.symbolic.solver import CircuitSolver, OutOfTime
from cardproof.symbolic.vectors import fields_in
from cardproof.symbolic.writing import mutables

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Event:
    """It comes with the axioms of the variables that it depends on."""

    ways: Sequence[int]  # it happens if any of these holds. A solver is much quicker on one at a time.
    axioms: Sequence[int] = ()
    stops: Sequence[Stop] = ()  # that explain it

    @classmethod
    def of(cls, stops: Sequence[Stop], axioms: Sequence[int] = ()) -> "Event":
        return cls([stop.guard for stop in stops], axioms, stops)


@dataclass(frozen=True)
class Claim:
    """That an event happens in no state, and if `in_start` is given, that another does not in `start`."""

    event: Callable[[TimeFrame], Event]
    in_start: Callable[[SymbolicStep], Event] = lambda start: Event(())
    is_lemma: bool = False  # once proved, it is worth telling the solver


def once_per_frame(
    function: Callable[Concatenate[TimeFrame, P], T],
) -> Callable[Concatenate[TimeFrame, P], T]:
    """Each evaluation makes new variables, so a second one would give a different event."""

    @wraps(function)
    def remembered(at: TimeFrame, /, *given: P.args, **named: P.kwargs) -> T:
        if (key := (function, *given, *named.items())) not in at.events:
            at.events[key] = function(at, *given, **named)
        return cast(T, at.events[key])

    return remembered


def escape(made: SymbolicStep, cards_are_conserved: bool) -> Event:
    """The model cannot follow play."""
    doubles = [each for each in made.doubles if not (cards_are_conserved and made.model.in_zones(each.pile))]
    stops = [stop for stop in made.stops if not stop.error]
    return Event.of([*stops, *(each.stop for each in doubles)], made.axioms)


def exception(made: SymbolicStep) -> Event:
    return Event.of([stop for stop in made.stops if stop.error], made.axioms)


@once_per_frame
def crash(at: TimeFrame) -> Event:
    """In play, or in a function that describes the state. The model may be unable to follow the latter."""
    model, functions = at.model, at.model.definition.functions
    calls: list[tuple[int, str, Sequence[int]]] = [(TRUE, SEALED, ())] * (SEALED in functions)
    calls += [(at.is_over, name, ()) for name in measures.labels_of(model.definition, model.rules)]
    calls += [(TRUE, "view", [seat]) for seat in range(model.rules.players) if "view" in functions]

    def used_up(run: Evaluation, result: object) -> None:
        rest = run.each(result, lambda each: iterate(run, each) if isinstance(each, IteratorCell) else each)
        if any(isinstance(each, IteratorCell) for each, _ in mutables(run, rest)):
            run.give_up("an iterator inside a result")

    def asking(name: str, more: Sequence[int], run: Evaluation) -> None:
        used_up(run, model.call(run, name, at.state, *more))

    def audiences(zone: str, function: object, run: Evaluation) -> None:
        def ask(index: object) -> None:
            used_up(run, run.call(run.lift(function), at.state, index))

        run.place, entries = model.definition.place("ZONES"), attribute(run, at.state, zone)
        is_dict = run.call(isinstance, entries, dict) is True
        for guard, index in iterate(
            run, entries if is_dict else run.call(range, run.call(len, entries))
        ).entries:
            run.where(guard, partial(ask, index))

    tasks: list[tuple[Callable[[Evaluation], object], int]] = [
        (partial(asking, name, more), when) for when, name, more in calls
    ]
    tasks += [
        (partial(audiences, *each), TRUE) for each in model.definition.zones.items() if callable(each[1])
    ]
    tasks += [(partial(own_texts, value=move), guard) for guard, move in (*at.move[0], *at.roll[0])]
    found, extras = exception(at.step), [at.evaluate(task, when) for task, when in tasks]
    stops = [*found.stops, *(stop for each in extras for stop in each.stops)]
    return Event.of(stops, [*found.axioms, *(axiom for each in extras for axiom in each.axioms)])


def own_texts(run: Evaluation, value: object) -> object:
    """What the user's `__str__` methods make of the parts of a move."""

    def of(each: object) -> object:
        contents = run.peek(each) if isinstance(each, Cell) else each
        if isinstance(contents, Instance) and has_own_text(contents.kind):
            return run.call(run.lift(contents.kind.__str__), each)
        match contents:
            case Instance(fields=fields):
                parts = [(TRUE, field) for field in fields.values()]
            case Items(entries=entries):
                parts = list(entries)
            case Entries(by_key=by_key):
                parts = [
                    pair
                    for key, (guard, item) in by_key.items()
                    for pair in ((guard, run.lift(key)), (guard, item))
                ]
            case _:
                return None
        inner = [(guard, run.where(guard, partial(own_texts, run, part))) for guard, part in parts]
        found = tuple(entry for entry in inner if entry[1] is not None)
        return Items(tuple, found, getattr(contents, "is_ordered", True)) if found else None

    return None if numbers.are_scalars(run, value) else run.each(value, of)


def stuck(at: TimeFrame) -> Event:
    is_stuck = at.circuit.all([at.is_choosing, -at.is_chance, -at.has_move])
    return Event([is_stuck], [*at.ending.axioms, *at.options.axioms])


def win(at: TimeFrame) -> Event:
    return Event([at.circuit.both(at.is_over, at.circuit.any(at.winners.guards))], at.ending.axioms)


@once_per_frame
def miscounts(at: TimeFrame) -> dict[int, int]:
    """For each card, by its id, whether the zones hold too few or too many copies of it."""
    model, deck = at.model, at.model.guesser.deck
    flags: dict[int, list[int]] = {key: [] for key in deck}
    for each in model.layout.cards:
        if model.in_zones(each.flag):
            flags.setdefault(id(each.card), []).append(at.vector.flag(each.flag))
    wrong = {}
    for key, found in flags.items():
        due = deck[key][1] if key in deck else 0
        counts = at.circuit.at_least(found, due + 1)
        wrong[key] = at.circuit.either(-counts[due], counts[due + 1])
    return wrong


def lengths_add_up(at: TimeFrame) -> int:
    """True if no card is lost or doubled, though the solver could not count that out."""
    model, circuit, vector = at.model, at.circuit, at.vector
    piles = [vector.amount(name) for name in model.layout.lengths if model.in_zones(name)]
    slots = [
        circuit.any(map(vector.flag, each)) for each in model.layout.card_slots if model.in_zones(each[0])
    ]
    return circuit.equal(plus(*piles, circuit.tally((slot, 1) for slot in slots)), len(model.deck))


def lost_card(made: SymbolicStep) -> Event:
    """Or a doubled one."""
    circuit, model = made.model.circuit, made.model
    if reason := _uncounted(model):
        return Event.of([Stop(TRUE, model.definition.place("ZONES"), reason)])
    by_card = {key: [circuit.both(made.is_made, each)] for key, each in miscounts(made.after).items()}
    for each in made.doubles:
        by_card.setdefault(each.card, []).extend([each.stop.guard] * model.in_zones(each.pile))
    return Event(list(map(circuit.any, by_card.values())), made.axioms)


def _uncounted(model: GameModel) -> str | None:
    """What keeps the model from counting the cards in the zones."""
    names = model.any_state.vector.flags
    fields = {next(fields_in(name), None) for name in names}
    if missing := [zone for zone in model.definition.zones if zone not in fields]:
        return f"the zone `{missing[0]}`, which is not a field of the state"
    if any(cards_within(part) for name in names if model.in_zones(name) for part in fields_in(name)):
        return "a zone that holds cards as the keys of a dict, or within the members of a set"
    return None


@once_per_frame
def goal_met(at: TimeFrame, name: str) -> Event:
    """The function is true of the state. It may also fail, or be beyond the model."""
    return _answered(at, name, TRUE, [(TRUE, [at.state])], is_law=False)


@once_per_frame
def law_broken(at: TimeFrame, name: str) -> Event:
    return _answered(at, name, TRUE, [(TRUE, [at.state])], is_law=True)


@once_per_frame
def step_law_broken(at: TimeFrame, name: str) -> Event:
    is_moved = at.circuit.both(at.step.is_made, -at.is_chance)
    cases = [(guard, [at.state, move, at.step.value]) for guard, move in at.move[0]]
    found = _answered(at, name, is_moved, cases, is_law=True)
    return replace(found, axioms=[*at.step.axioms, *found.axioms])


def _answered(
    at: TimeFrame, name: str, premise: int, cases: Sequence[tuple[int, list[object]]], is_law: bool
) -> Event:
    def task(run: Evaluation) -> int:
        result = run.fork([(guard, partial(at.model.call, run, name, *given)) for guard, given in cases])
        if not is_law:
            return comparisons.truth(run, result)
        odd = [g for g, each in run.options(result) if each is None or not numbers.are_scalars(run, each)]
        run.give_up_if(at.circuit.any(odd), "a law that does not return True or False")
        return -comparisons.truth(run, result)

    found = at.evaluate(task, premise)
    happens = at.circuit.both(premise, found.value if isinstance(found.value, int) else FALSE)
    return Event([happens, -found.alive], found.axioms, found.stops)


def possible(solver: CircuitSolver, stops: Sequence[Stop], *premises: int, until: float = inf) -> list[Stop]:
    """Those that the solver finds can happen."""
    found, waiting = list[Stop](), list(stops)
    solver.watch(stop.guard for stop in waiting)
    with suppress(OutOfTime):
        while solver.can_hold(*premises, solver.circuit.any([stop.guard for stop in waiting]), until=until):
            hits = solver.truths([stop.guard for stop in waiting])
            found += compress(waiting, hits)
            waiting = [stop for stop, is_hit in zip(waiting, hits, strict=True) if not is_hit]
    return found
