"""A user's game as a transition system: any start, and one step from any state."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.rolls import outcomes_in, weighted
from cardproof.loaders.file.variants import Rules
from cardproof.symbolic.circuit import FALSE, TRUE, Circuit
from cardproof.symbolic.evaluator import comparisons, methods, numbers, sequences
from cardproof.symbolic.evaluator.calls import Evaluated, evaluated
from cardproof.symbolic.evaluator.iterators import iterate
from cardproof.symbolic.evaluator.natives import Evaluation, Natives, constant
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.sequences import as_dealt
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Given,
    Instance,
    Items,
    IteratorCell,
    Kept,
    Others,
    merge,
    options_of,
)
from cardproof.symbolic.reading import StateReader
from cardproof.symbolic.samples import sampled_games
from cardproof.symbolic.shapes import Guesser
from cardproof.symbolic.vectors import Layout, Name, Vector, fields_in, record
from cardproof.symbolic.writing import StateWriter, settled

_SAMPLED_GAMES, _SAMPLED_POSITIONS = 200, 3000
_SHORT_ROW = 4  # cards, or one for each seat, that are kept in order

Forms = Sequence[tuple[int, object]]  # a value for each form that it may have, with the condition for that


class Choices(NamedTuple):
    """What may happen next: a shuffle, or else a roll, or else a move."""

    is_shuffle: int
    cards: Items
    is_roll: int
    odds: Items  # pairs of an outcome and its weight
    outcomes: Items
    moves: Items


class NotModelled(Exception):
    """The arguments say why, and where."""


class GameModel:
    def __init__(
        self, definition: Definition, rules: Rules, more_code: Mapping[str, str] | None = None
    ) -> None:
        self.definition, self.rules, self.circuit = definition, rules, Circuit()
        self.natives = Natives({**definition.call.texts(), **(more_code or {})})
        self.deck = [self.natives.lift(card) for card in definition.deck(rules)]
        self.games = sampled_games(definition, rules, _SAMPLED_GAMES, _SAMPLED_POSITIONS)
        if not self.games:
            raise NotModelled("no game gets started", definition.place("start"))
        self.guesser = Guesser(self.deck, max(_SHORT_ROW, rules.players))
        self.shape = self.guesser.shape_of(self.natives.lift(at.state) for game in self.games for at in game)
        self.is_widened = False  # the shape has room for what the samples lack
        self.rebuild()

    def rebuild(self, reads: Callable[["TimeFrame"], object] = lambda at: None) -> None:
        """Repeats until it keeps each end of a pile that a step, or whatever else `reads`, looks at."""
        while True:
            self.any_state = TimeFrame(self, None)
            self.layout = self.any_state.layout
            reads(self.any_state), self.any_state.step
            if not self.keep_ends():
                break
        self.start = self.dealt(self.shuffled_deck())

    def keep_ends(self) -> bool:
        """Whether that changes the shape."""
        lacking = [pile for pile in self.layout.piles.values() if pile.ends != pile.ends_read]
        for pile in lacking:
            pile.ends = frozenset(pile.ends_read)
        return bool(lacking)

    def widen(self, stops: Iterable[Stop]) -> None:
        for widen in dict.fromkeys(stop.widen for stop in stops if stop.widen):
            widen()
        self.is_widened = True
        self.rebuild()

    def provide_for(self, claims: Iterable[Callable[["TimeFrame"], object]]) -> None:
        def reads(at: TimeFrame) -> object:
            return [claim(at) for claim in claims]

        reads(self.any_state)
        if self.keep_ends():
            self.rebuild(reads)

    def evaluate(self, task: Callable[[Evaluation], object], premise: int = TRUE) -> Evaluated:
        def begun(run: Evaluation) -> object:
            run.widen_ranges = self._widen_ranges
            return run.where(premise, partial(task, run))

        return evaluated(self.circuit, self.natives, begun)

    def _widen_ranges(self) -> None:
        self.guesser.widen_ranges(self.shape)

    def call(self, run: Evaluation, name: str, *arguments: object) -> object:
        run.place = self.definition.place(name)
        result = run.call(run.lift(self.definition.functions[name]), *arguments)
        run.place = self.definition.place(name)
        return result

    def shuffled_deck(self) -> Items:
        entries = tuple((TRUE, card) for card in self.deck)
        return as_dealt(Items(tuple, entries, is_ordered=False, origin=Given(len(entries), lambda end: None)))

    def dealt(self, deal: Items) -> "SymbolicStep":
        def task(run: Evaluation) -> object:
            return self.written(run, self.call(run, "start", deal, run.lift(self.rules)))

        return SymbolicStep(self, self.evaluate(task), TRUE, deal)

    def counted_out(self) -> tuple[list[object], Sequence[int]]:
        """The cards of the deal, as far as `start` took them one by one, and their axioms."""
        deal, count = self.start.given, 0
        assert isinstance(deal, Items)
        rest: object = deal
        while isinstance(rest, Items) and ("end", FIRST) in rest.memo:
            count += 1
            later = (
                each
                for key, each in rest.memo.items()
                if isinstance(key, tuple) and key[:2] == ("without", FIRST)
            )
            rest = next(later, None)
        found = self.evaluate(lambda run: sequences.taken(run, deal, count, FIRST).values)
        return found.value if isinstance(found.value, list) else [], found.axioms

    def written(self, run: Evaluation, state: object) -> tuple[StateWriter, object]:
        writing = StateWriter(run, self.guesser)
        writing.value(self.shape, state)
        return writing, settled(run, state)

    def vector_of(self, position: Position, with_cards: bool = True) -> Vector | None:
        """None if the state does not fit."""
        fits = record(vector := Vector(), self.shape, self.natives.lift(position.state), (), with_cards)
        return vector if fits else None

    def in_zones(self, name: Name) -> bool:
        return next(fields_in(name), None) in self.definition.zones


class SymbolicStep:
    """The making of a state, by `start`, `apply`, `shuffled` or `rolled`."""

    def __init__(self, model: GameModel, made: Evaluated, is_tried: int, given: object) -> None:
        self.model, self.axioms, self.stops, self.given = model, made.axioms, made.stops, given
        writing, self.value = made.value if isinstance(made.value, tuple) else (None, None)
        self.vector: Vector = writing.vector if writing else Vector()
        self.is_made = model.circuit.both(is_tried, made.alive) if writing else FALSE
        self.doubles = [
            each._replace(stop=replace(each.stop, guard=model.circuit.both(self.is_made, each.stop.guard)))
            for each in (writing.doubles if writing else ())
        ]

    @cached_property
    def after(self) -> "TimeFrame":
        return TimeFrame(self.model, self)


class TimeFrame:
    """One state of a game. All that it offers means something only where the state `is_reached`."""

    def __init__(self, model: GameModel, source: SymbolicStep | None) -> None:
        self.model, self.circuit = model, model.circuit
        doubles = [each.stop.guard for each in source.doubles] if source else []
        self.is_reached = self.circuit.all([source.is_made, *(-each for each in doubles)]) if source else TRUE
        self._source = source
        self.events: dict[Hashable, object] = {}  # those that have been worked out
        self.vector = source.vector if source else self._read[0].vector

    @cached_property
    def _read(self) -> tuple[StateReader, object, Sequence[int]]:
        def task(run: Evaluation) -> tuple[StateReader, object]:
            reading = StateReader(run, self._source.vector if self._source else None)
            return reading, reading.value(self.model.shape)

        found = self.model.evaluate(task)
        assert isinstance(found.value, tuple)
        return found.value[0], found.value[1], self._given_reached(found.axioms)

    def _given_reached(self, axioms: Sequence[int]) -> list[int]:
        return [self.circuit.implies(self.is_reached, axiom) for axiom in axioms]

    @property
    def layout(self) -> Layout:
        return self._read[0].layout

    @property
    def state(self) -> object:
        return self._read[1]

    @property
    def axioms(self) -> Sequence[int]:
        return self._read[2]

    def evaluate(self, task: Callable[[Evaluation], object], premise: int = TRUE) -> Evaluated:
        found = self.model.evaluate(task, premise)
        return replace(found, axioms=[*self.axioms, *self._given_reached(found.axioms)])

    @cached_property
    def ending(self) -> Evaluated:
        """Its value is whether the game is over, and the winning seats."""

        def task(run: Evaluation) -> tuple[int, Items]:
            found = self.model.call(run, "winners", self.state)
            is_over = -comparisons.is_same(run, found, None)
            seats = run.where(is_over, lambda: run.each(found, partial(self._seats, run)))
            return is_over, seats if isinstance(seats, Items) else Items(tuple, ())

        return self.evaluate(task)

    def _seats(self, run: Evaluation, found: object) -> Items:
        if found is None:
            return Items(tuple, ())
        seats = Items(tuple, ((TRUE, found),)) if numbers.is_whole(found) else iterate(run, found)
        for guard, seat in seats.entries:
            run.where(guard, partial(self._require_seat, run, seat))
        return seats

    def _require_seat(self, run: Evaluation, seat: object) -> None:
        for guard, each in run.options(seat):
            run.give_up_if(
                guard if isinstance(each, bool) or not numbers.is_whole(each) else FALSE,
                "a seat that is not an int",
            )
        amount, circuit = numbers.amount(run, seat), self.circuit
        if numbers.are_atoms(run, seat):
            is_odd = circuit.any(
                [g for g, each in run.options(seat) if each not in range(self.model.rules.players)]
            )
        else:
            is_odd = -circuit.both(
                circuit.at_most(0, amount), circuit.at_most(amount, self.model.rules.players - 1)
            )
        run.raise_if(is_odd, ValueError)

    @property
    def is_over(self) -> int:
        return (
            self.circuit.both(self.ending.alive, self.ending.value[0])
            if isinstance(self.ending.value, tuple)
            else FALSE
        )

    @property
    def winners(self) -> Items:
        return self.ending.value[1] if isinstance(self.ending.value, tuple) else Items(tuple, ())

    @cached_property
    def options(self) -> Evaluated:
        """Its value is the `Choices`."""
        model, nothing = self.model, Items(tuple, ())

        def cards(run: Evaluation) -> Items:
            found = model.call(run, "to_shuffle", self.state)
            items = run.if_else(
                comparisons.truth(run, found), partial(run.each, found, partial(listed, run)), lambda: nothing
            )
            assert isinstance(items, Items)
            for guard, value in items.entries:
                odd = [inner for inner, each in options_of(value) if id(each) not in model.guesser.deck]
                run.give_up_if(
                    self.circuit.both(guard, self.circuit.any(odd)),
                    "a shuffle of anything but the deck's cards",
                )
            return items

        def listed(run: Evaluation, found: object) -> Items:
            return iterate(run, found) if found else nothing  # it may be None or False on other paths

        def odds(run: Evaluation) -> Items:
            found = run.each(
                model.call(run, "to_roll", self.state),
                lambda each: iterate(run, each) if isinstance(each, IteratorCell) else each,
            )
            pairs = run.call(weighted, found)
            run.place = model.definition.place("to_roll")
            run.give_up_if(comparisons.is_same(run, pairs, None), "a result of to_roll() that is not valid")
            return items_of(
                settled(run, run.each(pairs, lambda each: iterate(run, each) if each else nothing))
            )

        def items_of(found: object) -> Items:
            assert found is None or isinstance(found, Items)  # None if no path gets there
            return found or nothing

        def moves(run: Evaluation) -> object:
            has_turn = model.rules.players > 1 or hasattr(model.games[0][0].state, "turn")
            self._require_seat(run, methods.attribute(run, self.state, "turn") if has_turn else 0)
            found = model.call(run, "moves", self.state)
            run.give_up_if(
                self.circuit.any([g for g, each in run.options(found) if isinstance(each, str)]),
                "moves that are a string",
            )
            return settled(run, iterate(run, found, allows_others=True))

        def task(run: Evaluation) -> Choices:
            due = cards(run) if "to_shuffle" in model.definition.functions else nothing
            is_shuffle, is_roll, pairs, outcomes = sequences.has_any(run, due), FALSE, nothing, nothing
            if model.definition.has_rolls:
                pairs = items_of(run.where(-is_shuffle, partial(odds, run)))
                is_roll = self.circuit.both(-is_shuffle, sequences.has_any(run, pairs))
                outcomes = items_of(
                    run.where(is_roll, lambda: settled(run, iterate(run, run.call(outcomes_in, pairs))))
                )
            legal = run.where(-self.circuit.either(is_shuffle, is_roll), partial(moves, run))
            return Choices(is_shuffle, due, is_roll, pairs, outcomes, items_of(legal))

        return self.evaluate(task, self._plays_on)

    @property
    def _plays_on(self) -> int:
        return self.circuit.both(self.ending.alive, -self.is_over)

    @property
    def choices(self) -> Choices:
        found, nothing = self.options.value, Items(tuple, ())
        return (
            found if isinstance(found, Choices) else Choices(FALSE, nothing, FALSE, nothing, nothing, nothing)
        )

    @property
    def is_chance(self) -> int:
        return self.circuit.either(self.choices.is_shuffle, self.choices.is_roll)

    @cached_property
    def has_move(self) -> int:
        return self.circuit.any(
            [guard for guard, move in self.choices.moves.entries if not isinstance(move, Others)]
        )

    @cached_property
    def move(self) -> tuple[Forms, Sequence[int]]:
        """A choice of any move, and its axioms."""
        return self._any_of(self.choices.moves)

    @cached_property
    def roll(self) -> tuple[Forms, Sequence[int]]:
        """Likewise of any outcome, however unlikely."""
        return ((), ()) if self.choices.is_roll == FALSE else self._any_of(self.choices.outcomes)

    def _any_of(self, items: Items) -> tuple[Forms, Sequence[int]]:
        entries = [entry for entry in items.entries if not isinstance(entry[1], Others)]
        found = self.evaluate(lambda run: sequences.any_entry(run, [guard for guard, _ in entries], {}, ()))
        assert isinstance(found.value, list)
        by_form: dict[Hashable, list[tuple[int, object]]] = {}
        for mark, (_, move) in zip(found.value, entries, strict=True):
            for guard, each in options_of(move):
                by_form.setdefault(_form(each), []).append((self.circuit.both(mark, guard), each))
        forms = [
            (self.circuit.any([g for g, _ in group]), merge(self.circuit, group))
            for group in by_form.values()
        ]
        return forms, found.axioms

    @cached_property
    def is_choosing(self) -> int:
        return self.circuit.both(self._plays_on, self.options.alive)

    @cached_property
    def order(self) -> Items:
        """The cards that are to be shuffled, in any order."""
        cards = self.choices.cards
        return as_dealt(Items(tuple, cards.entries, is_ordered=False, origin=Kept(cards, (), None, True)))

    def stepped(self, moves: Forms, rolls: Forms, order: Items, axioms: Sequence[int]) -> SymbolicStep:
        model, circuit, due = self.model, self.circuit, self.choices

        def task(run: Evaluation) -> object:
            def made_by(name: str, forms: Forms) -> Callable[[], object]:
                calls = [(guard, partial(model.call, run, name, self.state, each)) for guard, each in forms]
                return partial(run.fork, calls)

            listed = partial(run.if_else, due.is_roll, made_by("rolled", rolls), made_by("apply", moves))
            shuffled = partial(model.call, run, "shuffled", self.state, order)
            return model.written(run, run.if_else(due.is_shuffle, shuffled, listed))

        is_tried = circuit.both(self.is_choosing, circuit.either(self.is_chance, self.has_move))
        made = self.evaluate(task, is_tried)
        earlier = [self.ending, self.options]
        made = replace(made, axioms=[*axioms, *(axiom for each in (*earlier, made) for axiom in each.axioms)])
        made = replace(made, stops=[stop for each in (*earlier, made) for stop in each.stops])
        return SymbolicStep(model, made, circuit.both(self.is_reached, is_tried), order)

    @cached_property
    def step(self) -> SymbolicStep:
        (moves, axioms), (rolls, more) = self.move, self.roll
        return self.stepped(moves, rolls, self.order, [*axioms, *more])


def _form(move: object) -> Hashable:
    """Moves of one form are applied together, such as every ("play", card)."""
    contents = move.initial if isinstance(move, Cell) else move
    if isinstance(contents, Items):
        first = constant(contents.values[0]) if contents.entries else None
        return contents.kind, len(contents.entries), first if isinstance(first, str) else None
    if isinstance(contents, Instance | Entries):
        return contents.kind
    return (move,) if isinstance(move, str) else type(move).__name__
