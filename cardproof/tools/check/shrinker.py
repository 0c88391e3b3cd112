"""Shrinking a failing game: fewer moves, and a deal nearer to the deck's own order.

It only replays games, and never edits a state, so what is left is always a state that the rules can reach.
"""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from random import Random

from cardproof.core.node import Node, Order, Step
from cardproof.core.violations import Violation
from cardproof.search.space import SomeSpace
from cardproof.tools.check.referee import NodeViolation, Referee, steps_to

_EFFORT = 1500  # positions examined in each pass


def shrink(space: SomeSpace, rules: object, violation: NodeViolation, given: Node | None) -> NodeViolation:
    """If the user has `given` a start, the result still passes through it."""
    shrinker, node = _Shrinker(Referee(space, rules, given), violation), violation.history.start
    if start := (node.before or node).as_start():
        shrinker.last_steps(start)
    elif not violation.is_undecided:
        passes = [shrinker.other_games, shrinker.cuts, shrinker.nearest]
        for shorten in passes if given else [*passes, shrinker.plainer_deal]:
            shrinker.run(shorten)
    return shrinker.best


class _Shrinker:
    def __init__(self, referee: Referee, violation: NodeViolation) -> None:
        self.referee, self.best = referee, violation
        self._given = referee.start.history if referee.start else []

    def run(self, shorten: Callable[[], None]) -> None:
        self.referee.positions = 0
        shorten()

    @property
    def has_effort(self) -> bool:
        return self.referee.positions < _EFFORT

    @property
    def node(self) -> Node:
        return self.best.history.start

    @property
    def steps(self) -> list[Step]:
        return steps_to(self.best)

    def last_steps(self, previous: Node) -> None:
        """Starts at the position with the fault, or else at the one before it."""
        node, steps = self.node, self.steps
        for start, first in ((node.as_start(), node.depth), (previous, max(node.depth - 1, 0))):
            if start and self._keep(self.referee.follow(start, steps[first:])):
                return

    def other_games(self) -> None:
        rng = Random(0)
        while self.has_effort and self.steps:
            self._keep(self.referee.play(rng, longest=len(self.steps) - 1))

    def cuts(self) -> None:
        """Leaves out runs of moves, the longest first."""
        size = len(self.steps) // 2
        while size:
            at = len(self._given)
            while self.has_effort and at + size <= len(steps := self.steps):
                if not self._keep(self._replayed((), steps[:at] + steps[at + size :])):
                    at += max(1, size // 2)
            size = size // 2 if size > 6 else size - 1

    def nearest(self) -> None:
        """Breadth first on the same deal, which in a small game finds the shortest way."""
        seen: set[Hashable] = set()
        waiting, length = deque([self._replayed((), self._given)]), len(self.steps)
        while waiting and self.has_effort:
            at = waiting.popleft()
            if isinstance(at, Node) and at.key not in seen and at.depth + 1 < length:
                seen.add(at.key)
                for step in at.steps:
                    waiting.append(self.referee.advance(at, step))
                    if self._keep(waiting[-1]) or not self.has_effort:
                        return

    def plainer_deal(self) -> None:
        deck = self.referee.space.game.spec.deck(self.referee.rules)
        self._keep(self._replayed(deck, self.steps), ties=True)
        for place, card in enumerate(deck):
            deal = list(self.node.deal)
            if self.has_effort and deal[place] != card and card in deal[place:]:
                deal[deal.index(card, place)], deal[place] = deal[place], card
                self._keep(self._replayed(tuple(deal), self.steps), ties=True)

    def _replayed(self, deal: Order, steps: Sequence[Step]) -> Node | NodeViolation:
        return self.referee.follow(self.node.restart(deal), steps)

    def _keep(self, found: Node | NodeViolation | None, ties: bool = False) -> bool:
        if not isinstance(found, Violation) or found.kind != self.best.kind:
            return False
        if is_better := len(steps_to(found)) < len(self.steps) + ties:
            self.best = found
        return is_better
