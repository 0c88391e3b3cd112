"""A built-in game or a house rule as a `SeatTree`. It runs in Python and compiled."""

from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache
from typing import Generic, Protocol, cast

from cardproof.core.digests import class_digest, digest_of, numbers_digest
from cardproof.core.node import Order
from cardproof.core.parts import M, R, S
from cardproof.core.tree import CHANCE, Arena
from cardproof.jit.codegen.operands import Static
from cardproof.search.ismcts.tree import Description, Sight, description
from cardproof_spec.cards import Card
from cardproof_spec.interface import Spec
from cardproof_spec.zones import View


class _State(Protocol):
    hands: Sequence[Collection[Card]]
    scores: Sequence[int]  # by team, in a game of rounds


@lru_cache(maxsize=1 << 16)
def _described(move: object, cards: Order) -> Description:
    verb, _ = class_digest(cast(Hashable, type(move)))
    return description(digest_of(move), verb, cards, numbers_digest(move, "seat"))


class SpecSeatTree(Static, Generic[R, S, M]):
    def __init__(self, spec: Spec[R, S, M], rules: R, seats: int, arena: Arena) -> None:
        self._spec, self._rules, self._seats, self.arena = spec, rules, seats, arena
        self._deck, self._has_rounds = spec.deck(rules), spec.LONGEST_ROUND is not None

    def seats(self) -> int:
        return self._seats

    def deck(self) -> Order:
        return self._deck

    def start(self, deal: Order) -> S:
        return self._spec.start(deal, self._rules)

    def winners(self, state: S) -> tuple[int, ...] | None:
        if outcome := self._spec.outcome(state):
            return outcome.winners
        return tuple(range(self._seats)) if self._has_rounds and self._spec.to_shuffle(state) else None

    def scores(self, state: S, since: S) -> Sequence[int] | None:
        """Each seat's lead in the round."""
        if not self._has_rounds:
            return None
        before, after = cast(_State, since).scores, cast(_State, state).scores
        gains = [new - old for old, new in zip(before, after, strict=True)]
        return [2 * gains[seat % len(gains)] - sum(gains) for seat in range(self._seats)]

    def to_shuffle(self, state: S) -> Order:
        return self._spec.to_shuffle(state)

    def shuffled(self, state: S, order: Order) -> S:
        return self._spec.apply(state, self._spec.shuffled(order))

    def actor(self, state: S) -> int:
        seat = self._spec.to_act(state)
        return CHANCE if seat is None else seat

    def moves(self, state: S) -> Sequence[M]:
        return sorted(self._spec.legal_moves(state, self.actor(state)), key=lambda m: self.described(m)[0])

    def moves_of(self, state: S, seat: int) -> Sequence[M]:
        listed = self._spec.legal_moves(state, seat) if seat != CHANCE else []
        moves = [form for move in listed for form in self._spec.variations(state, move)]
        return sorted(moves, key=lambda move: self.described(move)[0])

    def weights(self, moves: Sequence[M]) -> Sequence[int]:
        return ()

    def apply(self, state: S, move: M) -> S:
        return self._spec.apply(state, move)

    def sight(self, state: S, seat: int) -> Sight:
        return self.sight_of(self._spec.view(state, seat))

    def sight_of(self, view: View) -> Sight:
        facts = {name: value for name, value in view.facts.items() if name != "rules"}
        return [(each.known, each.hidden) for each in view.places.values()], facts

    def hand(self, state: S, seat: int) -> Sequence[Card]:
        return sorted(cast(_State, state).hands[seat])

    def described(self, move: M) -> Description:
        return _described(move, self._spec.cards_of(move))
