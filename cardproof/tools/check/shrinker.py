"""Cutting a failing game of a user's down: fewer moves, and a deal nearer to the deck's own order.

Only games played from a deal are tried, so what is left is always a state that the rules can reach.
"""

from collections import deque
from collections.abc import Callable, Hashable
from random import Random

from cardproof.loaders.file.position import Position, Shuffle
from cardproof.tools.check.referee import Hole, Referee

_EFFORT = 1500  # positions examined in each pass


def shrink(hole: Hole) -> Hole:
    if hole.is_undecided:
        return hole
    shrinker = _Shrinker(hole)
    for shorten in (shrinker.other_games, shrinker.cuts, shrinker.nearest, shrinker.plainer_deal):
        shrinker.run(shorten)
    return shrinker.best


class _Shrinker:
    def __init__(self, hole: Hole) -> None:
        self.best = hole
        self.referee = Referee(hole.position.definition, hole.position.rules)

    def run(self, shorten: Callable[[], None]) -> None:
        self.referee.positions = 0
        shorten()

    @property
    def has_effort(self) -> bool:
        return self.referee.positions < _EFFORT

    def other_games(self) -> None:
        rng = Random(0)
        while self.has_effort and self.best.steps:
            self._keep(self.referee.play(rng, longest=len(self.best.steps) - 1))

    def cuts(self) -> None:
        """Leave out runs of moves, the longest first."""
        size = len(self.best.steps) // 2
        while size:
            at = 0
            while self.has_effort and at + size <= len(steps := self.best.steps):
                if not self._keep(
                    self.referee.follow(self.best.position.deal, steps[:at] + steps[at + size :])
                ):
                    at += max(1, size // 2)
            size = size // 2 if size > 6 else size - 1

    def nearest(self) -> None:
        """Breadth first on the same deal, which in a small game finds the shortest way."""
        seen: set[Hashable] = set()
        waiting = deque([self.referee.begin(self.best.position.deal)])
        while waiting and self.has_effort:
            at = waiting.popleft()
            if isinstance(at, Position) and at.key not in seen and at.depth + 1 < len(self.best.steps):
                seen.add(at.key)
                for step in [Shuffle(at.to_shuffle)] if at.to_shuffle else at.moves.values():
                    waiting.append(self.referee.advance(at, step))
                    if self._keep(waiting[-1]) or not self.has_effort:
                        return

    def plainer_deal(self) -> None:
        deck = self.referee.definition.deck(self.referee.rules)
        self._keep(self.referee.follow(deck, self.best.steps), ties=True)
        for place, card in enumerate(deck):
            deal = list(self.best.position.deal)
            if self.has_effort and deal[place] != card and card in deal[place:]:
                deal[deal.index(card, place)], deal[place] = deal[place], card
                self._keep(self.referee.follow(deal, self.best.steps), ties=True)

    def _keep(self, found: Position | Hole | None, ties: bool = False) -> bool:
        if not isinstance(found, Hole) or found.kind != self.best.kind:
            return False
        if is_better := len(found.steps) < len(self.best.steps) + ties:
            self.best = found
        return is_better
