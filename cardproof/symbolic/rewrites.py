"""Where a rewritten file may differ from the game that is modelled."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from cardproof.loaders.file import measures
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.variants import Rules
from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.equivalence import Translation, missing_from, surely_same
from cardproof.symbolic.evaluator import sequences
from cardproof.symbolic.evaluator.calls import Evaluated
from cardproof.symbolic.evaluator.iterators import iterate
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.values import Cell, Items, IteratorCell
from cardproof.symbolic.events import Claim, Event, once_per_frame, own_texts
from cardproof.symbolic.model import Forms, GameModel, NotModelled, SymbolicStep, TimeFrame
from cardproof.symbolic.reading import StateReader
from cardproof.symbolic.writing import SHARED_OBJECT, StateWriter, mutables, settled


class _RewrittenModel(GameModel):
    """The other file's functions, on the same circuit. Its states need not fit the shape."""

    def __init__(self, old: GameModel, definition: Definition, rules: Rules) -> None:
        vars(self).update(vars(old), definition=definition, rules=rules)

    def written(self, run: Evaluation, state: object) -> tuple[StateWriter, object]:
        seen: dict[Cell, int] = {}
        for cell, guard in mutables(run, state):
            run.give_up_if(run.circuit.both(guard, seen.get(cell, FALSE)), SHARED_OBJECT)
            seen[cell] = run.circuit.either(guard, seen.get(cell, FALSE))
        return StateWriter(run, self.guesser), settled(run, state)


class _RewrittenFrame(TimeFrame):
    def __init__(self, model: GameModel, old: TimeFrame, state: Evaluated) -> None:
        self.model, self.circuit, self.is_reached, self.vector = (
            model,
            old.circuit,
            old.is_reached,
            old.vector,
        )
        self._old, self._state = old, state

    @cached_property
    def _read(self) -> tuple[StateReader, object, Sequence[int]]:
        return self._old._read[0], self._state.value, self._state.axioms


class _Comparison:
    """Gathers the ways in which the two files may differ. `where` evaluates a task."""

    def __init__(self, where: GameModel | TimeFrame, new: GameModel) -> None:
        self._where, self._new, self._circuit = where, new, new.circuit
        self._ways, self._parts = list[int](), list[Evaluated | SymbolicStep]()
        classes = [(name, value) for name, value in new.definition.outside.named() if isinstance(value, type)]
        self._classes = {name.rpartition(".")[2]: value for name, value in classes} | dict(classes)

    def translated(self, run: Evaluation, value: object) -> object:
        run.place = self._new.definition.file
        return Translation(run, self._classes)(value)

    def evaluate(self, task: Callable[[Evaluation], object], premise: int = TRUE) -> Evaluated:
        self._parts.append(found := self._where.evaluate(task, premise))
        self._ways.append(-found.alive)
        return found

    def test(self, premise: int, ways: Callable[[Evaluation], Sequence[int]]) -> None:
        found = self.evaluate(ways, premise).value
        self._ways += [self._circuit.both(premise, way) for way in (found if isinstance(found, list) else ())]

    def flags(self, old: int, new: int, premise: int = TRUE) -> None:
        self._ways.append(self._circuit.both(premise, -self._circuit.iff(old, new)))

    def values(self, premise: int, pair: Callable[[Evaluation], Sequence[object]]) -> None:
        def ways(run: Evaluation) -> list[int]:
            old, new = pair(run)
            return [-surely_same(run, self.translated(run, old), new)]

        self.test(premise, ways)

    def sets(self, premise: int, old: Items, new: Items) -> None:
        def ways(run: Evaluation) -> list[int]:
            ours = self.translated(run, old)
            assert isinstance(ours, Items)
            return [*missing_from(run, ours, new), *missing_from(run, new, ours)]

        self.test(premise, ways)

    def steps(self, old: SymbolicStep, new: SymbolicStep) -> None:
        self._parts += [old, new]
        self._ways += [stop.guard for stop in new.stops if not stop.error]
        self.flags(old.is_made, new.is_made)
        self.values(self._circuit.both(old.is_made, new.is_made), lambda run: (old.value, new.value))

    def event(self) -> Event:
        stops = [stop for each in self._parts for stop in each.stops if not stop.error]
        axioms = [axiom for each in self._parts for axiom in each.axioms]
        return Event([way for way in self._ways if way != FALSE], axioms, stops)


def same_game(model: GameModel, definition: Definition, rules: Rules) -> Claim:
    """That from each state of the model, the other file allows the same steps, with the same results."""
    if sorted(map(id, map(model.natives.lift, definition.deck(rules)))) != sorted(map(id, model.deck)):
        raise NotModelled("the files have different decks", definition.place("deck"))
    if rules.players != model.rules.players:
        raise NotModelled("the files have different numbers of players", definition.place("Rules"))
    rewritten = _RewrittenModel(model, definition, rules)

    def in_start(start: SymbolicStep) -> Event:
        assert isinstance(start.given, Items)
        (compared := _Comparison(model, rewritten)).steps(start, rewritten.dealt(start.given))
        return compared.event()

    return Claim(lambda at: _difference(at, rewritten), in_start)


@once_per_frame
def _difference(old: TimeFrame, rewritten: GameModel) -> Event:
    circuit, compared = old.circuit, _Comparison(old, rewritten)
    new = _RewrittenFrame(rewritten, old, compared.evaluate(lambda run: compared.translated(run, old.state)))
    compared.flags(old.is_over, new.is_over)
    compared.flags(old.is_choosing, new.is_choosing)
    compared.sets(old.is_over, old.winners, new.winners)
    ours, theirs = old.choices, new.choices
    compared.flags(ours.is_shuffle, theirs.is_shuffle, old.is_choosing)
    compared.flags(ours.is_roll, theirs.is_roll, old.is_choosing)
    compared.test(
        circuit.both(old.is_choosing, ours.is_shuffle), partial(_miscounts, ours.cards, theirs.cards)
    )
    if ours.is_roll != FALSE:
        compared.values(circuit.both(old.is_choosing, ours.is_roll), lambda run: (ours.odds, theirs.odds))
    compared.sets(circuit.both(old.is_choosing, -old.is_chance), ours.moves, theirs.moves)

    def translated(forms: Forms) -> Forms:
        found = compared.evaluate(
            lambda run: [(g, compared.translated(run, each)) for g, each in forms]
        ).value
        return found if isinstance(found, list) else []

    moves, rolls = translated(old.move[0]), translated(old.roll[0])
    compared.steps(old.step, new.stepped(moves, rolls, old.order, ()))
    for (guard, move), (_, new_move) in zip((*old.move[0], *old.roll[0]), (*moves, *rolls), strict=False):
        compared.values(
            guard, partial(lambda pair, run: [own_texts(run, each) for each in pair], (move, new_move))
        )
    if all(SCORES in measures.labels_of(each.definition, each.rules) for each in (old.model, rewritten)):
        compared.values(old.is_over, lambda run: [_scores(run, each) for each in (old, new)])
    return compared.event()


def _miscounts(one: Items, other: Items, run: Evaluation) -> list[int]:
    ours, theirs = (sequences.copies(run, each) for each in (one, other))
    return [
        -run.circuit.iff(
            *([*each.get(key, (None, []))[1][copy : copy + 1], FALSE][0] for each in (ours, theirs))
        )
        for key, (_, flags) in [*ours.items(), *theirs.items()]
        for copy in range(len(flags))
    ]


def _scores(run: Evaluation, at: TimeFrame) -> object:
    """A list and a tuple of scores mean the same."""

    def listed(scores: object) -> object:
        contents = run.peek(scores) if isinstance(scores, Cell) else scores
        is_row = isinstance(scores, IteratorCell) or getattr(contents, "kind", None) in (tuple, list)
        return iterate(run, scores) if is_row else settled(run, scores)

    return run.each(at.model.call(run, SCORES, at.state), listed)
