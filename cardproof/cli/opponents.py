"""The seats that policies play in `cardproof play`."""

from collections.abc import Sequence
from functools import cache, partial
from random import Random
from typing import cast

from cardproof.core.seating import Seating
from cardproof.core.tree import PlayerTree
from cardproof.entry import SomeEntry
from cardproof.loaders.policies import search_policy
from cardproof.tools.study.keyed_random import KeyedStream
from cardproof.tools.study.match import MatchOptions
from cardproof.tools.study.sides import Side
from cardproof_spec.errors import BadInput


class Opponents:
    """The person has the seat `human`: by default, the lowest that is not given a policy of its own."""

    def __init__(
        self, entry: SomeEntry, rules: object, texts: Sequence[str], human: int | None, seed: int
    ) -> None:
        self._space, self._spec, self._rules = entry.space, entry.game.spec, rules
        terms = entry.match([Side.of(entry.space, rules)], MatchOptions(texts)).terms
        seats = entry.space.seats(rules)
        if not (free := [seat for seat in seats if seat not in terms.lineup.by_seat]):
            raise BadInput("every seat has a --policy, so none is left for you")
        if human is not None and human not in free:
            raise BadInput(f"--seat must be one without a --policy of its own: {', '.join(map(str, free))}")
        self.human, self.most_moves = free[0] if human is None else human, terms.most_moves
        self.policies = {seat: terms.lineup.of(seat) for seat in seats if seat != self.human}
        self._factory = cache(lambda make: make(self._space, rules, True))
        factories = {
            seat: self._factory(each.players) for seat, each in self.policies.items() if each.players
        }
        self.names = {seat: factories.get(seat, each).name for seat, each in self.policies.items()}
        self._seating, self._rng = Seating(self._spec, factories, seed), Random(f"opponents {seed}")
        self._seed = seed

    def show(self, state: object) -> None:
        self._seating.show(state)

    def move_of(self, state: object, seat: int) -> object | None:
        """None if the seat waits."""
        policy, moves = self.policies[seat], partial(self._spec.legal_moves, state)
        is_on_turn = seat == self._spec.to_act(state)
        if is_on_turn and not moves(seat):
            raise BadInput(f"seat {seat} is to act, but has no move")
        if policy.players:
            return self._seating.ask(state, seat)
        if choose := policy.choose if is_on_turn else policy.interrupt:
            return choose(state, seat, moves, KeyedStream(self._rng.getrandbits(48)))
        if not is_on_turn:
            return None
        if policy.function:
            tree = cast(PlayerTree[object, object], self._space.tree(self._rules, is_replay=True))
            return moves(seat)[tree.queries.choose(policy.function, state, moves(seat), self._rng)]
        return self._rng.choice(moves(seat))

    def hint(self, states: Sequence[object], made: Sequence[object]) -> object | None:
        """What `search` would do for the person, after the moves `made` between these states."""
        seating = Seating(self._spec, {self.human: self._factory(search_policy().players)}, self._seed)
        for state, move in zip(states, made, strict=False):
            seating.show(state)
            if self._spec.seat_of(move) == self.human:
                seating.tell(state, self.human, self._space.in_full(state, move))
        seating.show(states[-1])
        return seating.ask(states[-1], self.human)
