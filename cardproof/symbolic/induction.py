"""Proves that events never happen, by induction over one or two steps."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from time import monotonic

from cardproof.loaders.file.position import Position
from cardproof.symbolic import events
from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import options_of
from cardproof.symbolic.events import Claim, Event
from cardproof.symbolic.invariants import CaseSplit, Invariant, Point, examples_of, point_of
from cardproof.symbolic.model import GameModel, NotModelled, TimeFrame
from cardproof.symbolic.samples import is_conserved
from cardproof.symbolic.solver import CircuitSolver, OutOfTime
from cardproof.symbolic.vectors import same_vector

FOLLOWS = ""  # the claim that the model can follow play. No law has this name.
CONSERVES = "conservation"
_STEPS_COMPARED = 12


class Induction:
    """What it proves holds up to the first step that the model cannot follow, so FOLLOWS must be proved too.

    Likewise, if it `trusts_cards`, it holds up to the first step that loses a card. No proof about a state
    may assume anything of a later one, or these claims could rest on each other.
    """

    def __init__(
        self, model: GameModel, claims: Mapping[str, Claim], trusts_cards: bool, deadline: float
    ) -> None:
        self.model, self.circuit, self.trusts_cards, self.deadline = (
            model,
            model.circuit,
            trusts_cards,
            deadline,
        )
        follows = Claim(
            lambda at: events.escape(at.step, trusts_cards), lambda start: events.escape(start, trusts_cards)
        )
        self.claims, self.examples = {FOLLOWS: follows, **claims}, examples_of(model)
        self.proved: list[str] = []
        self.invariants: list[Invariant] = []
        self.obstacles: dict[str, Stop | None] = {}  # of a failed induction, if it ended in a stop
        self.timed_out: set[str] = set()
        self.queries: list[Callable[[], str]] = []  # the unsatisfiable ones, on which the proofs rest
        self.starts, self.steps = CircuitSolver(self.circuit, deadline), CircuitSolver(self.circuit, deadline)
        self.starts.add(model.start.axioms)
        self.steps.add(model.any_state.step.axioms)
        first = model.start.after
        self._is_dealt = self.circuit.both(
            first.is_reached, events.lengths_add_up(first) if trusts_cards else TRUE
        )
        self._frames, self._entries, self._counted = [model.any_state], [TRUE], 1
        self._assume_known()

    def holds(self, name: str) -> bool:
        """Whether the claim is proved outright."""
        return {name, FOLLOWS, CONSERVES if self.trusts_cards else name} <= set(self.proved)

    def frame(self, number: int) -> TimeFrame:
        """So many steps after any state."""
        while len(self._frames) <= number:
            step, entry = self._frames[-1].step, self.circuit.boolean()
            is_entered = self.circuit.both(self._entries[-1], step.after.is_reached)
            self.steps.add([*step.axioms, self.circuit.implies(entry, is_entered)])
            self._frames.append(step.after)
            self._entries.append(entry)
            self._assume_known()
        return self._frames[number]

    def enters(self, number: int) -> int:
        """The assumption that play gets to that frame, where all that has been proved holds."""
        self.frame(number)
        return self._entries[number]

    def point(self, frame: TimeFrame) -> Point:
        return point_of(self.circuit, self.model.layout, frame.vector)

    def _assume_known(self) -> None:
        for number, (frame, entry) in enumerate(zip(self._frames, self._entries, strict=True)):
            facts = [invariant.holds(self.point(frame)) for invariant in self.invariants]
            for name, claim in self.claims.items():
                if claim.is_lemma and name in self.proved:
                    self.steps.add((event := claim.event(frame)).axioms)
                    facts += [-way for way in event.ways]
            if self.trusts_cards:
                facts.append(events.lengths_add_up(frame))
                facts += (
                    [-each for each in events.miscounts(frame).values()] if number < self._counted else []
                )
            self.steps.add(self.circuit.implies(entry, fact) for fact in facts)

    def note(self, solver: CircuitSolver, *assumptions: int) -> None:
        self.queries.append(solver.query(*assumptions))

    def compare_with_real_games(self) -> None:
        """Raises NotModelled if a step that Python took is impossible in the model."""
        model, circuit, now = self.model, self.circuit, self.model.any_state
        steps = [at for game in model.games for at in game[1:]]
        ends = [game[-1] for game in model.games[:2]]
        for at in [model.games[0][0], *ends, *Random(0).sample(steps, min(len(steps), _STEPS_COMPARED))]:
            before, after = at.before and model.vector_of(at.before), model.vector_of(at)
            if not after or (at.before and not before) or not is_conserved(at.before):
                continue
            made, solver = (now.step, self.steps) if before else (model.start, self.starts)
            gives_it = circuit.all([made.is_made, *same_vector(circuit, now.vector, made.vector, after)])
            escapes = circuit.any(events.escape(made, cards_are_conserved=False).ways)
            given = same_vector(circuit, now.vector, now.vector, before) if before else self._dealing(at)
            if not solver.can_hold(*given, circuit.either(gives_it, escapes)):
                raise NotModelled(
                    "the model cannot repeat a step of a sampled game", model.definition.place(at.maker)
                )

    def _dealing(self, start: Position) -> list[int]:
        cards, axioms = self.model.counted_out()
        self.starts.add(axioms)
        pairs = zip(cards, map(self.model.natives.lift, start.deal), strict=False)
        return [
            self.circuit.any([guard for guard, each in options_of(card) if each is real])
            for card, real in pairs
        ]

    def strengthen(self, parts: Sequence[CaseSplit]) -> bool:
        """Adds the strongest invariant of this form, unless it takes too long to find."""
        invariant = Invariant(self.circuit, parts, [*filter(None, dict.fromkeys(self.examples))])
        first, before, after = map(self.point, (self.model.start.after, self.frame(0), self.frame(1)))
        if not (
            invariant.weaken(self.starts, None, first, self._is_dealt)
            and invariant.weaken(self.steps, before, after, self.enters(1))
        ):
            return False
        self.note(self.starts, self._is_dealt, -invariant.holds(first))
        self.note(self.steps, self.enters(1), invariant.holds(before), -invariant.holds(after))
        self.invariants.append(invariant)
        self._assume_known()
        return True

    def _can_happen(self, name: str, solver: CircuitSolver, event: Event, *premises: int) -> bool:
        """A question that takes a third of the time that is left counts as yes, so that others get a turn."""
        solver.add(event.axioms)
        solver.watch(stop.guard for stop in event.stops)
        limit = monotonic() + (self.deadline - monotonic()) / 3
        try:
            if not any(solver.can_hold(*premises, way, until=limit) for way in event.ways):
                if event.ways:
                    self.note(solver, *premises, self.circuit.any(event.ways))
                return False
        except OutOfTime:
            if monotonic() >= self.deadline:
                raise
            self.timed_out.add(name)
            return True
        self.timed_out.discard(name)
        hits = solver.truths([stop.guard for stop in event.stops]) if event.stops else []
        self.obstacles[name] = next((s for s, is_hit in zip(event.stops, hits, strict=True) if is_hit), None)
        return True

    def _fails_in_start(self, name: str) -> bool:
        return self._can_happen(name, self.starts, self.claims[name].in_start(self.model.start))

    def prove_conservation(self) -> None:
        if (
            self.trusts_cards
            and CONSERVES not in self.proved
            and not self._can_happen(CONSERVES, self.steps, events.lost_card(self.frame(0).step))
            and not self._can_happen(CONSERVES, self.starts, events.lost_card(self.model.start))
        ):
            self.proved.append(CONSERVES)

    def prove_directly(self) -> None:
        """From what is known of every state."""
        for name, claim in self.claims.items():
            if not (
                name in self.proved
                or self._can_happen(name, self.steps, claim.event(self.frame(0)))
                or self._fails_in_start(name)
            ):
                self.proved.append(name)
                self._assume_known()

    def prove_by_a_step(self, names: Sequence[str]) -> None:
        """Those of the claims that hold in the first state, and together survive a step."""
        first = self.model.start.after
        waiting = [
            name
            for name in names
            if name not in self.proved
            and not self._fails_in_start(name)
            and not self._can_happen(name, self.starts, self.claims[name].event(first), self._is_dealt)
        ]
        if waiting:  # until now, the cards of the second frame would only have slowed the solver
            self._counted = 2
            self.frame(1)
            self._assume_known()
        while waiting:
            held = [self.claims[name].event(self.frame(0)) for name in waiting]
            self.steps.add(axiom for event in held for axiom in event.axioms)
            premises = [self.enters(1), *(-way for event in held for way in event.ways)]
            for name in waiting:
                if self._can_happen(name, self.steps, self.claims[name].event(self.frame(1)), *premises):
                    waiting.remove(name)
                    break
            else:
                self.proved += waiting
                self._assume_known()
                return

    def misfits(self, only_likely: bool) -> list[Stop]:
        """Where a wider shape would make room for what the invariants do not rule out."""
        found: list[Stop] = []
        for solver, made in ((self.starts, self.model.start), (self.steps, self.frame(0).step)):
            stops = [stop for stop in made.stops if stop.widen and (stop.is_likely or not only_likely)]
            found += events.possible(solver, stops) if FOLLOWS not in self.proved else []
        return found
