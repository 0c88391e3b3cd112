"""Cases for any game, taken from random playouts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.core.play import Transition, play
from cardproof.tools.conform.cases import Case, verdict
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.protocol import Level
from cardproof_spec.errors import BadInput, IllegalMove

LONGEST_PLAYOUT = 150  # legal moves
_COUNTS = {"judge": 3000, "list": 1500, "round": 60, "score": 150}

_Playout = list[Transition[S, M]]


@dataclass(frozen=True)
class RandomCases(Generic[R, S, M]):
    game: Game[R, S, M]
    rules: R
    weight: Callable[[S, M], float] = lambda state, move: 1
    near_misses: Callable[[S, Sequence[M], Random], list[M]] = lambda state, legal, rng: []
    may_ask: Callable[[Level, S, M], bool] = lambda level, state, move: True

    def dealt(self, rng: Random) -> Case[S, M]:
        deck = self.game.spec.deck(self.rules)
        deal = tuple(self.game.as_dealt(rng.sample(deck, len(deck))))
        return Case("round", self.game.spec.start(deal, self.rules), deal=deal)

    def any_move(self, state: S, rng: Random) -> M:
        legal, generators = (
            self.game.spec.legal_moves(state, self.game.spec.to_act(state) or 0),
            self.game.generators,
        )
        return rng.choices(legal, [generators.weight(state, move) for move in legal] if generators else None)[
            0
        ]

    def families(
        self, level: Level, begin: Callable[[Random], Case[S, M]] | None = None, name: str = "deals"
    ) -> list[Family[S, M]]:
        make = {"list": self._lists, "judge": self._offers, "round": self._round, "score": self._scores}[
            level
        ]

        def cases(rng: Random) -> Iterator[Case[S, M]]:
            first = (begin or self.dealt)(rng)
            return make(first, self._playout(first.start, rng), rng)

        return [Family(f"{level} {name}", _COUNTS[level], repeatedly(cases))]

    def _playout(self, start: S, rng: Random) -> _Playout[S, M]:
        """To the end of the round, in a game that has rounds."""

        def player(state: S, legal: Sequence[M]) -> M:
            return rng.choices(legal, [self.weight(state, move) for move in legal])[0]

        def chance(state: S) -> M | None:
            goes_on = game.spec.LONGEST_ROUND is None and game.is_chance_due(state)
            return game.chance_move(state, rng) if goes_on else None

        game = self.game
        return list(islice(play(game.spec, start, player, chance), LONGEST_PLAYOUT))

    def _misses(self, state: S, playout: _Playout[S, M], rng: Random) -> list[M]:
        """Moves from other points in the same game, unchanged or reassigned to the seat on turn."""
        spec = self.game.spec
        moves, seat = self.near_misses(state, [], rng), spec.to_act(state)
        for _, move, _ in rng.sample(playout, min(3, len(playout))):
            if (mover := spec.seat_of(move)) is not None:
                words = spec.write_move(move).partition(" ")[2]
                moves += [move, spec.read_move(f"{mover if seat is None else seat} {words}", state)]
        return [move for move in moves if spec.seat_of(move) is not None and self._is_illegal(state, move)]

    def _is_illegal(self, state: S, move: M) -> bool:
        try:
            return isinstance(verdict(self.game.spec, state, move), IllegalMove)
        except BadInput:
            return False

    def _lists(self, first: Case[S, M], playout: _Playout[S, M], rng: Random) -> Iterator[Case[S, M]]:
        for state, move, _ in rng.sample(playout, min(25, len(playout))):
            if (seat := self.game.spec.seat_of(move)) is not None:
                yield Case("list", state, seat=seat)

    def _offers(self, first: Case[S, M], playout: _Playout[S, M], rng: Random) -> Iterator[Case[S, M]]:
        for state, move, _ in rng.sample(playout, min(15, len(playout))):
            if (seat := self.game.spec.seat_of(move)) is not None:
                misses = [
                    miss for miss in self._misses(state, playout, rng) if self.may_ask("judge", state, miss)
                ]
                other = rng.choice(self.game.spec.legal_moves(state, seat))
                for offer in dict.fromkeys([move, other, *rng.sample(misses, min(3, len(misses)))]):
                    yield Case("judge", state, (offer,))

    def _round(self, first: Case[S, M], playout: _Playout[S, M], rng: Random) -> Iterator[Case[S, M]]:
        moves = []
        for state, move, _ in playout:
            if rng.random() < 0.3 and (offers := self._misses(state, playout, rng)):
                moves.append(rng.choice(offers))
            moves.append(move)
        yield Case("round", first.start, tuple(moves), deal=first.deal)

    def _scores(self, first: Case[S, M], playout: _Playout[S, M], rng: Random) -> Iterator[Case[S, M]]:
        """The last move. If play need not end, one other too, so that the answer is not always yes."""
        others = rng.sample(playout, min(1, len(playout))) if self.game.spec.LONGEST_ROUND is None else []
        for state, move, _ in [*playout[-1:], *others]:
            yield Case("score", state, (move,))
