"""Proves that events never happen, by induction over one or two steps."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from random import Random
from time import monotonic

from cardproof.loaders.file.position import Position
from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.invariants import Cases, Invariant, Point, control_names, point_of
from cardproof.symbolic.model import Event, Frame, GameModel, NotModelled, possible
from cardproof.symbolic.solver import CircuitSolver, OutOfTime
from cardproof.symbolic.vectors import fields_in, same_vector

Claim = Callable[[Frame], Event]  # that this event never happens
FOLLOWS, CONSERVES, CRASH = "", "conservation", "crash"  # the first claims that the model can follow play
_WELL_SAMPLED = 10  # examples of each
_FEW_CASES, _MOST_CASES = 50, 500  # combinations of control flags in the sampled games
_STEPS_COMPARED = 12


class Induction:
    """What it proves holds up to the first step that the model cannot follow, so FOLLOWS must be proved too.

    Likewise, if it `trusts_cards`, it holds up to the first step that loses a card.
    """

    def __init__(
        self,
        model: GameModel,
        claims: Mapping[str, Claim],
        laws: Sequence[str],
        trusts_cards: bool,
        deadline: float,
    ) -> None:
        self.model, self.circuit, self.deadline = model, model.circuit, deadline
        self.first, self.frames, self.laws = model.start.after, [model.any_state], laws
        self.claims: dict[str, Claim] = {FOLLOWS: lambda at: at.escape(trusts_cards), **claims}
        self.trusts_cards, self._counted = trusts_cards, [model.any_state]
        self.proved: list[str] = []
        self.invariants: list[Invariant] = []
        self.obstacles: dict[str, Stop | None] = {}  # of a failed induction, if it ended in a stop
        self.timed_out: set[str] = set()
        self.queries: list[Callable[[], str]] = []  # the unsatisfiable ones, on which the proofs rest
        # The last two assume nothing of the state after a step, since they are to prove that it is sound.
        self.starts, self.steps, self._dealt, self._moved = (
            CircuitSolver(model.circuit, deadline) for _ in range(4)
        )
        for solver in (self.starts, self._dealt):
            solver.add(model.start.axioms)
        self.starts.add(
            [self.circuit.implies(self.first.is_reached, self.first.lengths_add_up)] * trusts_cards
        )
        for solver in (self.steps, self._moved):
            solver.add(model.any_state.step.axioms)
        self._assume_known(model.any_state)

    def holds(self, name: str) -> bool:
        """Whether the claim is proved outright."""
        return {name, FOLLOWS, CONSERVES if self.trusts_cards else name} <= set(self.proved)

    def frame(self, number: int) -> Frame:
        """So many steps after any state. What has been proved is known of it, where it is reached."""
        while len(self.frames) <= number:
            self.steps.add(self.frames[-1].step.axioms)
            self.frames.append(self.frames[-1].step.after)
            self._assume_known(self.frames[-1])
        return self.frames[number]

    def point(self, frame: Frame) -> Point:
        return point_of(self.circuit, self.model.layout, frame.vector)

    @property
    def has_cases(self) -> bool:
        """Whether an invariant relates lengths to the control flags, or there are none."""
        return not self.model.layout.controls or any(
            part.bits and part.size for each in self.invariants for part in each.parts
        )

    def _assume_known(self, frame: Frame) -> None:
        facts = [invariant.holds(self.point(frame)) for invariant in self.invariants]
        axioms = [*frame.axioms] if frame in self._counted else []
        for name in self.laws:
            if name in self.proved:
                axioms += (event := self.claims[name](frame)).axioms
                facts += [-way for way in event.ways]
        if self.trusts_cards:
            facts += [
                frame.lengths_add_up,
                *(-each for each in frame.miscounts.values() if frame in self._counted),
            ]
        for solver in (self.steps, self._moved) if frame is self.frames[0] else (self.steps,):
            solver.add([*axioms, *(self.circuit.implies(frame.is_reached, fact) for fact in facts)])

    def note(self, solver: CircuitSolver, *assumptions: int) -> None:
        self.queries.append(solver.query(*assumptions))

    def compare_with_real_games(self) -> None:
        """Raises NotModelled if a step that Python took is impossible in the model."""
        model, now, rng = self.model, self.frames[0], Random(0)
        ends = [game[-1] for game in model.games[:2]]
        steps = [at for game in model.games for at in game[1:]]
        for at in [model.games[0][0], *ends, *rng.sample(steps, min(len(steps), _STEPS_COMPARED))]:
            before, after = at.before and model.vector_of(at.before), model.vector_of(at)
            if not after or (at.before and not before):
                continue
            made, solver = (now.step, self.steps) if before else (model.start, self.starts)
            gives_it = self.circuit.all(
                [made.is_made, *same_vector(self.circuit, now.vector, made.vector, after)]
            )
            escapes = self.circuit.any([stop.guard for stop in made.stops if not stop.error])
            given = same_vector(self.circuit, now.vector, now.vector, before) if before else []
            if not solver.can_hold(*given, self.circuit.either(gives_it, escapes)):
                place = model.definition.place(at.maker)
                raise NotModelled("the model cannot repeat a step of a sampled game", place)

    @cached_property
    def examples(self) -> list[Point]:
        model = self.model
        points: dict[Hashable, Point] = {}

        def point_at(position: Position) -> Point:
            if not (vector := model.vector_of(position, with_cards=False)):
                return Point((), ())
            if (key := (*vector.flags, *vector.amounts.items())) not in points:
                points[key] = point_of(self.circuit, model.layout, vector)
            return points[key]

        return [point_at(at) for game in model.games for at in game]

    def guesses(self) -> Iterator[list[Cases]]:
        """Ever stronger forms of invariant."""
        layout = self.model.layout
        names, lengths = control_names(layout), len(layout.lengths)
        amounts, bits = lengths + len(layout.counters), range(len(names))
        groups = [[names.index(name) for name in group] for group in layout.controls]
        turn = next((group for group in groups if [*fields_in(names[group[0]])][:1] == ["turn"]), [])
        seen = Counter(point.bits for point in self.examples)
        are_few, every_case = len(seen) <= _MOST_CASES, [Cases(bits, lengths, lengths, lengths)]
        is_complete = (
            len(seen) <= _FEW_CASES and min(seen.values()) >= _WELL_SAMPLED and not self.model.is_widened
        )
        if is_complete:
            yield every_case
        yield [Cases((), amounts, lengths), *(Cases([bit]) for bit in bits)]
        if not is_complete and groups:
            usual = [
                max(group, key=lambda bit: sum(n for each, n in seen.items() if each[bit:][:1] == (TRUE,)))
                for group in groups
            ]
            yield [Cases(pair) for pair in combinations(usual, 2)]
            yield (
                every_case
                if are_few
                else [Cases([*turn, *g], lengths, lengths, lengths) for g in groups if g is not turn]
            )
        everything = amounts + len(layout.small_numbers)
        if amounts > lengths or (everything > lengths and not are_few):
            yield [
                Cases((), everything, everything),
                Cases(bits if are_few else turn, amounts, amounts, lengths),
            ]

    def strengthen(self, parts: Sequence[Cases]) -> bool:
        invariant = Invariant(self.circuit, parts, [*filter(any, dict.fromkeys(self.examples))])
        now = self.frames[0]
        before, after = self.point(now), self.point(self.frame(1))
        if not (
            invariant.weaken(self.starts, None, self.point(self.first), self.first.is_reached)
            and invariant.weaken(self.steps, before, after, self.frame(1).is_reached)
        ):
            return False
        self.note(self.starts, self.first.is_reached, -invariant.holds(self.point(self.first)))
        self.note(self.steps, self.frame(1).is_reached, invariant.holds(before), -invariant.holds(after))
        self.invariants.append(invariant)
        for frame in self.frames:
            self._assume_known(frame)
        return True

    def _can_happen(self, name: str, solver: CircuitSolver, event: Event, *premises: int) -> bool:
        """A question that takes a third of the time that is left counts as yes, so that others get a turn."""
        solver.add(event.axioms)
        solver.watch(stop.guard for stop in event.stops)
        limit = monotonic() + (self.deadline - monotonic()) / 3
        try:
            if not any(self._can_hold(solver, way, premises, limit) for way in event.ways):
                self.note(solver, *premises, self.circuit.any(event.ways))
                return False
        except OutOfTime:
            if monotonic() >= self.deadline:
                raise
            self.timed_out.add(name)
            return True
        self.timed_out.discard(name)
        hits = solver.truths([stop.guard for stop in event.stops])
        self.obstacles[name] = next((s for s, is_hit in zip(event.stops, hits, strict=True) if is_hit), None)
        return True

    def _can_hold(self, solver: CircuitSolver, way: int, premises: Sequence[int], limit: float) -> bool:
        if (answer := solver.can_hold(*premises, way, until=limit)) is False and not premises:
            solver.add([-way])  # so that no later attempt repeats the work
        return answer

    def _in_the_deal(self, name: str) -> Event:
        """The part of a claim that is about `start` itself."""
        start = self.model.start
        stops = {
            FOLLOWS: start.escapes(self.trusts_cards),
            CRASH: [stop for stop in start.stops if stop.error],
        }.get(name, [])
        at_the_deal = getattr(self.claims[name], "at_the_deal", None)
        return at_the_deal() if at_the_deal else Event([stop.guard for stop in stops], (), stops)

    def prove_conservation(self) -> None:
        if (
            self.trusts_cards
            and CONSERVES not in self.proved
            and not self._can_happen(CONSERVES, self._moved, self.frames[0].step.lost_card)
            and not self._can_happen(CONSERVES, self._dealt, self.model.start.lost_card)
        ):
            self.proved.append(CONSERVES)

    def _accept(self, names: Sequence[str]) -> None:
        self.proved += names
        for frame in self.frames if names else ():
            self._assume_known(frame)

    def prove_directly(self, names: Sequence[str]) -> None:
        """From what is known of every state."""
        for name in names:
            if name in self.proved or self._can_happen(name, self.starts, self._in_the_deal(name)):
                continue
            if not self._can_happen(name, self.steps, self.claims[name](self.frames[0])):
                self._accept([name])

    def prove_by_a_step(self, names: Sequence[str]) -> None:
        """Those of the claims that together survive a step."""
        waiting = [
            name
            for name in names
            if name not in self.proved
            and not self._can_happen(name, self.starts, self._in_the_deal(name))
            and not self._can_happen(name, self.starts, self.claims[name](self.first), self.first.is_reached)
        ]
        if waiting and self.frame(1) not in self._counted:  # until now, that would only slow the solver
            self._counted.append(self.frame(1))
            self._assume_known(self.frame(1))
        while waiting:
            held = [self.claims[name](self.frames[0]) for name in waiting]
            self.steps.add(axiom for event in held for axiom in event.axioms)
            premises = [self.frame(1).is_reached, *(-way for event in held for way in event.ways)]
            failing = (
                n
                for n in waiting
                if self._can_happen(n, self.steps, self.claims[n](self.frames[1]), *premises)
            )
            if (failed := next(failing, None)) is None:
                return self._accept(waiting)
            waiting.remove(failed)
        return None

    def misfits(self, only_likely: bool) -> list[Stop]:
        """Where a wider shape would make room for what the invariants do not rule out."""
        found: list[Stop] = []
        for solver, made in ((self.starts, self.model.start), (self.steps, self.frames[0].step)):
            stops = [stop for stop in made.stops if stop.widen and (stop.is_likely or not only_likely)]
            found += possible(solver, stops) if FOLLOWS not in self.proved else []
        return found


_MOST_ATTEMPTS = 6


def established(
    model: GameModel, claims: Mapping[str, Claim], laws: Sequence[str], deadline: float
) -> Iterator[tuple[Induction, bool]]:
    """Yields the induction after each stage, and whether that was the last. `laws` are among the claims."""
    trusts_cards = True
    for _ in range(_MOST_ATTEMPTS):
        model.provide_for(claims.values())
        proof = Induction(model, claims, laws, trusts_cards, deadline)
        proof.compare_with_real_games()
        misfits: list[Stop] = []
        for parts in proof.guesses():
            if not proof.strengthen(parts):
                continue
            proof.prove_conservation()
            proof.prove_directly(list(proof.claims))
            if misfits := proof.misfits(only_likely=True):
                break
            yield proof, False
            is_worth_a_step = FOLLOWS in proof.proved and proof.has_cases
            proof.prove_by_a_step(list(proof.claims) if is_worth_a_step else laws)
            yield proof, False
        if misfits := misfits or proof.misfits(only_likely=False):
            model.widen(misfits)
            continue
        proof.prove_by_a_step(list(proof.claims))
        is_last = FOLLOWS not in proof.proved or proof.holds(FOLLOWS)
        yield proof, is_last
        if is_last:
            return
        trusts_cards = False
