"""Random play of a game, with every law checked in every position."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import cast

from cardproof.core.node import Node, Option, Shuffle, Step
from cardproof.core.violations import Fault, History, Violation
from cardproof.search.space import Observer, SomeSpace

# Its history starts at the node with the fault, which knows the way to it. The offer is a step that failed.
NodeViolation = Violation[Node, Step]

_SIDE_MOVES = 3  # tried in each position, beside the one played
_BIASED_MOVES = 200  # after which play is uniform, so that a bias for passing cannot keep a game going


def steps_to(violation: NodeViolation) -> list[Step]:
    node, failed = violation.history.start, violation.history.offer
    return [*node.history, *([failed] if failed else [])]


class Referee:
    """Plays games from `start`, or else from random starts, and counts what it examines."""

    def __init__(
        self, space: SomeSpace, rules: object, start: Node | None = None, observer: Observer | None = None
    ) -> None:
        self.space, self.rules, self.start, self._observer = space, rules, start, observer or Observer()
        self.positions = self.cut_off = 0

    def begin(self, node: Node) -> Node | NodeViolation:
        self.positions += 1
        try:
            self.space.examine(node)
            self._observer.see(node)
        except Fault as fault:
            return Violation(fault, History(node))
        return node

    def advance(self, node: Node, step: Step) -> Node | NodeViolation:
        try:
            following = node.after(step)
        except Fault as fault:
            return Violation(fault, History(node, offer=step))
        return self.begin(following)

    def follow(self, start: Node, steps: Sequence[Step]) -> Node | NodeViolation:
        """Makes each of the steps that is legal when its time comes."""
        at = self.begin(start)
        for step in steps:
            if not isinstance(at, Node):
                break
            if at.to_shuffle:
                fits = isinstance(step, Shuffle) and tuple(sorted(step.cards)) == at.to_shuffle
                at = self.advance(at, step if fits else Shuffle(at.to_shuffle))
            elif own := isinstance(step, Option) and at.own_option(step):
                at = self.advance(at, own)
        return at

    def play(self, rng: Random, longest: int | None = None) -> NodeViolation | None:
        """One game. In half of them each kind of move has a random weight and all rolls are equally likely,
        which reaches rarer states.
        """
        is_biased = rng.random() < 0.5
        biases: dict[str, float] = defaultdict(lambda: 30 ** rng.uniform(-1, 1))
        if self.start:
            at = self.follow(self.start.restart(), self.start.history)
        else:
            at = self.begin(self.space.random_start(self.rules, rng))
        while isinstance(at, Node) and at.winners is None and not at.is_abandoned and at.depth != longest:
            if at.to_shuffle:
                at = self.advance(at, cast(Step, at.chance_step(rng)))
                continue
            moves: list[Option] = [*at.moves.values(), *at.rolls.values()]
            if found := next(self._side_faults(at, rng.sample(moves, min(_SIDE_MOVES, len(moves)))), None):
                return found
            has_bias = is_biased and at.depth < _BIASED_MOVES
            if at.rolls:
                weights: list[float] = [1 if has_bias else roll.weight for roll in at.rolls.values()]
            else:
                weights = [
                    at.weight(move) * (biases[move.kind] if has_bias else 1) for move in at.moves.values()
                ]
            at = self.advance(at, rng.choices(moves, weights)[0])
        if not isinstance(at, Node):
            return at
        self.cut_off += at.is_abandoned and at.winners is None
        return None

    def _side_faults(self, node: Node, moves: list[Option]) -> Iterator[NodeViolation]:
        for move in moves:
            try:
                self.space.examine_step(node.after(move))
            except Fault as fault:
                yield Violation(fault, History(node, offer=move))
