"""The `search` policy's players. Each keeps what its seat has seen, and one world that fits it."""

from collections import Counter
from collections.abc import Sequence
from typing import Generic, Protocol, cast

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.core.tree import CHANCE
from cardproof.search.ismcts.preparation import Prepared
from cardproof.search.ismcts.repair import extended
from cardproof.search.ismcts.search import WAIT, best_move
from cardproof.search.ismcts.tree import (
    Observation,
    Parts,
    SeatTree,
    Sight,
    cards_in,
    list_digest,
    sight_digest,
)
from cardproof.search.ismcts.worlds import Saved
from cardproof.search.runner import Runner
from cardproof_spec.zones import View

_STALLS = 4  # runs that add no step to a world, before it is begun again
_RESTARTS = 100  # for one choice. A seat that needs more gives up for that game, since restarts are slow.

_LOW_WINS = "`search` plays for a low score, since that is what wins this game."
_UNLEARNT = "In self-play, no choice changed a result, so `search` learnt nothing and may play badly."
_LOST = "`search` could not always find a deal that fits what its seat had seen. It then moved at random."


class PythonTree(SeatTree[S, M], Protocol[S, M]):
    def sight_of(self, view: View) -> Sight: ...


class SearchPlayers(Generic[S, M]):
    """A `PlayerFactory`."""

    def __init__(self, tree: PythonTree[S, M], runner: Runner, rules: object, playouts: int | None) -> None:
        self.tree, self.prepared, self._runner = tree, Prepared(tree, runner, rules, playouts), runner
        self.name, self.was_lost = f"search:{self.prepared.playouts}", False

    @property
    def remarks(self) -> list[str]:
        model, slow = self.prepared.model, self._runner.remark
        found = {_LOW_WINS: model.sign < 0, _UNLEARNT: not any(model.weights), _LOST: self.was_lost}
        return [text for text, holds in found.items() if holds] + ([f"`search`: {slow}"] if slow else [])

    def __call__(self, seat: int, seed: int) -> "SearchPlayer[S, M]":
        return SearchPlayer(self, seat, seed)


class SearchPlayer(Generic[S, M]):
    def __init__(self, players: SearchPlayers[S, M], seat: int, seed: int) -> None:
        self._players, self._seat, self._key = players, seat, seed % (1 << 40)
        self._history: list[Observation] = []
        self._world: Saved = [], [], []
        self._move = 0  # the digest of its move, until it sees the result
        self._is_lost = False

    def see(self, view: View, turn: int | None) -> None:
        sight, parts = self._players.tree.sight_of(view), cast(Parts, {})
        digest, cards = sight_digest(sight, CHANCE if turn is None else turn, parts), tuple(cards_in(sight))
        new = Counter(cards) - Counter(self._history[-1].cards if self._history else ())
        self._history.append(Observation(digest, self._move, 0, cards, tuple(new.elements()), parts))
        self._move = 0

    def choose(self, moves: Sequence[M], may_wait: bool) -> int | None:
        players = self._players
        self._history[-1] = self._history[-1]._replace(listed=list_digest(players.tree, moves))
        digests, key = (
            [players.tree.described(move)[0] for move in moves],
            mixed(self._key, len(self._history)),
        )
        if len(moves) == 1 and not may_wait:
            self._move = digests[0]
        elif self._has_world(key):
            given = players.prepared.given, self._seat, self._observed(len(self._history)), self._world
            self._move, self._world = players.prepared.run(best_move, *given, key, players.prepared.playouts)
        else:
            players.was_lost = True
            self._move = WAIT if may_wait else Stream(key).choice(sorted(digests))
        return None if self._move == WAIT else digests.index(self._move)

    def made(self, moves: Sequence[M], index: int) -> None:
        tree = self._players.tree
        self._history[-1] = self._history[-1]._replace(listed=list_digest(tree, moves))
        self._move = tree.described(moves[index])[0]

    def _observed(self, first_in_full: int) -> list[tuple[object, ...]]:
        return [
            tuple(each) if number >= first_in_full else (*each[:3], (), (), None)
            for number, each in enumerate(self._history)
        ]

    def _has_world(self, key: int) -> bool:
        """Brings its world up to date."""
        stalls, restarts = 0, 0
        while not self._is_lost:
            done, key = len(self._world[2]), mixed(key, stalls)
            self._world = self._players.prepared.run(
                extended, self._seat, self._observed(done - 1), self._world, key
            )
            if len(self._world[2]) == len(self._history):
                return True
            stalls = 0 if len(self._world[2]) > done else stalls + 1
            if stalls == _STALLS:
                self._world, restarts, stalls = ([], [], []), restarts + 1, 0
                self._is_lost = restarts == _RESTARTS
        return False
