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
from cardproof.symbolic.evaluator.values import Items, IteratorCell
from cardproof.symbolic.model import Event, Frame, GameModel, NotModelled, Transition
from cardproof.symbolic.vectors import Reading, Writing, settled


class _RewrittenModel(GameModel):
    """The other file's functions, on the same circuit. Its states need not fit the shape."""

    def __init__(self, old: GameModel, definition: Definition, rules: Rules) -> None:
        vars(self).update(vars(old), definition=definition, rules=rules)

    def written(self, run: Evaluation, state: object) -> tuple[Writing, object]:
        return Writing(run, self.guesser), settled(run, state)


class _RewrittenFrame(Frame):
    def __init__(self, model: GameModel, old: Frame, state: Evaluated) -> None:
        self.model, self.circuit, self.is_reached, self.vector = (
            model,
            old.circuit,
            old.is_reached,
            old.vector,
        )
        self._old, self._state = old, state

    @cached_property
    def _read(self) -> tuple[Reading, object, Sequence[int]]:
        return self._old._read[0], self._state.value, self._state.axioms


class Rewrite:
    def __init__(self, model: GameModel, definition: Definition, rules: Rules) -> None:
        self.old, self.circuit = model, model.circuit
        self.new = _RewrittenModel(model, definition, rules)
        if sorted(map(id, map(model.natives.lift, definition.deck(rules)))) != sorted(map(id, model.deck)):
            raise NotModelled("the files have different decks", definition.place("deck"))
        if rules.players != model.rules.players:
            raise NotModelled("the files have different numbers of players", definition.place("Rules"))
        self._names = {name: value for name, value in definition.outside.named() if isinstance(value, type)}
        self._names |= {
            name.rpartition(".")[2]: value
            for name, value in self._names.items()
            if name.rpartition(".")[2] not in self._names
        }
        self._found: dict[Frame, Event] = {}

    def _translated(self, run: Evaluation, value: object) -> object:
        run.place = self.new.definition.file
        return Translation(run, self._names)(value)

    def at_the_deal(self) -> Event:
        """The claim about `start` itself."""
        return self._difference(self.old.start.after, is_deal=True)

    def __call__(self, at: Frame) -> Event:
        if at not in self._found:
            self._found[at] = self._difference(at)
        return self._found[at]

    def _difference(self, old: Frame, is_deal: bool = False) -> Event:
        circuit, ways, parts = self.circuit, list[int](), list[Evaluated | Transition]()

        def evaluate(premise: int, task: Callable[[Evaluation], object]) -> object:
            parts.append(found := (self.old if is_deal else old).evaluate(task, premise))
            ways.append(-found.alive)
            return found.value

        def compare(premise: int, test: Callable[[Evaluation], Sequence[int]]) -> None:
            found = evaluate(premise, test)
            ways.extend(circuit.both(premise, way) for way in (found if isinstance(found, list) else ()))

        def same_values(one: object, other: object, run: Evaluation) -> list[int]:
            return [-surely_same(run, self._translated(run, one), other)]

        def same_sets(one: Items, other: Items, run: Evaluation) -> list[int]:
            ours = self._translated(run, one)
            assert isinstance(ours, Items)
            return [*missing_from(run, ours, other), *missing_from(run, other, ours)]

        def same_steps(ours: Transition, theirs: Transition) -> None:
            parts.append(theirs)
            ways.append(-circuit.iff(ours.is_made, theirs.is_made))
            ways.extend(stop.guard for stop in theirs.stops if not stop.error)
            compare(
                circuit.both(ours.is_made, theirs.is_made), partial(same_values, ours.value, theirs.value)
            )

        if is_deal:
            assert isinstance(deal := self.old.start.given, Items)
            same_steps(self.old.start, self.new.dealt(deal))
            return Event(
                ways,
                [axiom for each in parts for axiom in each.axioms],
                [s for each in parts for s in each.stops],
            )
        evaluate(TRUE, lambda run: self._translated(run, old.state))
        assert isinstance(state := parts[-1], Evaluated)
        new = _RewrittenFrame(self.new, old, state)
        ways += [-circuit.iff(old.is_over, new.is_over), -circuit.iff(old.is_choosing, new.is_choosing)]
        compare(old.is_over, partial(same_sets, old.winners, new.winners))
        (is_due, cards, moves), (is_due_too, new_cards, new_moves) = old.choices, new.choices
        ways.append(circuit.both(old.is_choosing, -circuit.iff(is_due, is_due_too)))
        compare(circuit.both(old.is_choosing, is_due), partial(_miscounts, cards, new_cards))
        compare(circuit.both(old.is_choosing, -is_due), partial(same_sets, moves, new_moves))
        forms = evaluate(
            TRUE, lambda run: [(guard, self._translated(run, move)) for guard, move in old.move[0]]
        )
        same_steps(old.step, new.stepped(forms if isinstance(forms, list) else [], old.order, ()))
        if all(SCORES in measures.labels_of(each.definition, each.rules) for each in (self.old, self.new)):
            compare(old.is_over, lambda run: same_values(*(_scores(run, each) for each in (old, new)), run))
        stops = [stop for each in parts for stop in each.stops if not stop.error]
        axioms = [*old.step.axioms, *(axiom for each in parts for axiom in each.axioms)]
        return Event([way for way in ways if way != FALSE], axioms, stops)


def _miscounts(one: Items, other: Items, run: Evaluation) -> list[int]:
    ours, theirs = (sequences.copies(run, each) for each in (one, other))
    return [
        -run.circuit.iff(
            *([*each.get(key, (None, []))[1][copy : copy + 1], FALSE][0] for each in (ours, theirs))
        )
        for key, (_, flags) in [*ours.items(), *theirs.items()]
        for copy in range(len(flags))
    ]


def _scores(run: Evaluation, at: Frame) -> object:
    """A list and a tuple of scores mean the same."""

    def listed(scores: object) -> object:
        contents = (
            run.peek(scores)
            if hasattr(scores, "initial") and not isinstance(scores, IteratorCell)
            else scores
        )
        return iterate(run, scores) if isinstance(contents, Items | IteratorCell) else settled(run, scores)

    return run.each(at.model.call(run, SCORES, at.state), listed)
