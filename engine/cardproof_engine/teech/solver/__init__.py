"""Who wins a hand of Teech with open cards and best play. `sweep.py` has the method."""

from cardproof_engine.teech.match import check_cards
from cardproof_engine.teech.moves import PASS
from cardproof_engine.teech.solver.duel import TRIES, Duel, Ordering, Player
from cardproof_engine.teech.solver.layout import Leads
from cardproof_engine.teech.solver.move_ordering import MoveOrdering
from cardproof_engine.teech.solver.shortcuts import PARTIAL_SWEEPS
from cardproof_engine.teech.solver.table import Workspace
from cardproof_engine.teech.solver.winning_moves import winning_moves


class Solver:
    """Checks its arguments. It reuses memory between calls, so it is not thread-safe."""

    def __init__(
        self, off: int = 0, tries: tuple[int, ...] = TRIES, ordering: Ordering = MoveOrdering
    ) -> None:
        """No setting may change an answer. `off` is a mask of `SHORTCUTS`."""
        self._off, self._tries, self._ordering = off, () if off & PARTIAL_SWEEPS else tries, ordering
        self._workspace = Workspace()

    @property
    def work(self) -> int:
        """The words of memory that its sweeps have taken, summed."""
        return self._workspace.taken

    def winning_moves(self, mine: int, theirs: int, table: int = PASS, multiples: bool = False) -> list[int]:
        """Every move with which the player to move can force a win."""
        _check((mine, theirs), table, multiples)
        players = self._players(mine, theirs, (multiples, multiples))
        return winning_moves(*players, table, self._workspace, self._tries)

    def leaders_win(
        self, one: int, other: int, multiples: tuple[bool, bool] = (False, False)
    ) -> tuple[bool, bool]:
        """Whether each hand wins if it has the lead. `multiples` says which may play multiple sequences."""
        duel = self._duel(one, other, multiples)
        return duel.winner(0) == 0, duel.winner(1) == 1

    def leader_wins(self, leader: int, other: int, multiples: tuple[bool, bool] = (False, False)) -> bool:
        return self._duel(leader, other, multiples).winner(0) == 0

    def _duel(self, one: int, other: int, multiples: tuple[bool, bool]) -> Duel:
        _check((one, other), PASS, False)
        return Duel(self._players(one, other, multiples), self._workspace, self._tries)

    def _players(self, one: int, other: int, multiples: tuple[bool, bool]) -> tuple[Player, Player]:
        first, second = Leads(one, multiples[0], self._off), Leads(other, multiples[1], self._off)
        return Player(first, second, self._ordering), Player(second, first, self._ordering)


def _check(hands: tuple[int, int], table: int, multiples: bool) -> None:
    check_cards(hands, table, multiples)
    if not all(hands):
        raise ValueError("both players must hold cards")
