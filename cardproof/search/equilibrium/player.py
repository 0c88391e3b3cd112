"""The `equilibrium` policy."""

from collections.abc import Sequence
from random import Random

from cardproof.core.players import Player
from cardproof.search.equilibrium.extensive_form import NO_ACTION, InformationSet
from cardproof.search.equilibrium.solution import Equilibrium
from cardproof_spec.errors import BadInput
from cardproof_spec.zones import View


class _Player:
    def __init__(self, solved: Equilibrium, seat: int, seed: int) -> None:
        self._solved, self._rng = solved, Random(seed)
        self._history: int | None = -1 - seat  # None once the game is over
        self._action = NO_ACTION

    def see(self, view: View, turn: int | None) -> None:
        sight = self._solved.expander.sight(view, turn)
        if self._history is None or sight is None:
            self._history = None
        else:
            self._history = self._solved.form.histories.get((self._history, self._action, sight))
        self._action = NO_ACTION

    def choose(self, moves: Sequence[object], may_wait: bool) -> int:
        at = self._information_set(moves)
        [self._action] = self._rng.choices(at.actions, [self._solved.strategy[each] for each in at.actions])
        return self._action - at.first

    def made(self, moves: Sequence[object], index: int) -> None:
        self._action = self._information_set(moves).first + index

    def _information_set(self, moves: Sequence[object]) -> InformationSet:
        found = None if self._history is None else self._solved.form.sets.get(self._history)
        if not found or len(found.moves) != len(moves):
            raise BadInput("`equilibrium` met a position that it did not solve; run `check` on the game")
        return found


class EquilibriumPlayers:
    def __init__(self, name: str, solved: Equilibrium, remarks: Sequence[str]) -> None:
        self.name, self._solved, self.remarks = name, solved, remarks

    def __call__(self, seat: int, seed: int) -> Player[object]:
        return _Player(self._solved, seat, seed)
