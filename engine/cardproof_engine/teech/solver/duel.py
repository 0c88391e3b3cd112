"""Finds only the winner, by letting each player in turn try to win with a few promising parts."""

from collections.abc import Callable
from functools import cached_property

from cardproof_engine.jit import Words
from cardproof_engine.teech.solver.layout import Columns, Leads, Rows
from cardproof_engine.teech.solver.move_ordering import LEAD, MoveOrdering
from cardproof_engine.teech.solver.table import Workspace, decide

TRIES = (200, 600, 1800)  # parts
_CLEAR_FAVOURITE = 150  # by this much burden

Ordering = Callable[[Rows, Leads, Leads], MoveOrdering]


class Player:
    def __init__(self, mine: Leads, theirs: Leads, ordering: Ordering) -> None:
        self.rows, self._theirs = Rows(mine), theirs
        self.ordering = ordering(self.rows, mine, theirs)
        self.tried = 0  # the most parts so far

    @cached_property
    def columns(self) -> Columns:
        return Columns(self._theirs)


class Duel:
    def __init__(self, players: tuple[Player, Player], workspace: Workspace, tries: tuple[int, ...]) -> None:
        self._players = players
        self._workspace, self._tries = workspace, tries
        self._winners: dict[int, int] = {}  # by the leader

    def winner(self, leader: int) -> int:
        edge = self._players[1 - leader].ordering.burden - self._players[leader].ordering.burden + LEAD
        favourite = leader if edge >= 0 else 1 - leader
        head_start = 1 + 2 * (abs(edge) // _CLEAR_FAVOURITE)
        turns = [(2 * step, favourite, count) for step, count in enumerate(self._tries)]
        turns += [(turn + head_start, 1 - favourite, count) for turn, _, count in turns]
        for _, seat, count in sorted(turns):
            player = self._players[seat]
            if leader not in self._winners and player.tried < count < len(player.rows.parts) // 2:
                player.tried = count
                self._sweep(seat, player.ordering.best(count))
        if leader not in self._winners:
            self._sweep(favourite, None)
        return self._winners[leader]

    def _sweep(self, seat: int, chosen: Words | None) -> None:
        """A loss with only some of the parts proves nothing."""
        player = self._players[seat]
        moves_win = decide(player.rows, player.columns, self._workspace, chosen).wins()
        for leader, wins in ((seat, moves_win[:-1].any()), (1 - seat, moves_win[-1])):
            if wins or chosen is None:
                self._winners[leader] = seat if wins else 1 - seat
