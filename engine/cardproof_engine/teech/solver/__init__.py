"""Who wins a hand of Teech with open cards and best play. `sweep.py` has the method."""

from cardproof_engine import cache
from cardproof_engine.teech.combinations import covers
from cardproof_engine.teech.match import check_cards
from cardproof_engine.teech.moves import PASS
from cardproof_engine.teech.solver.layout import Columns, Rows
from cardproof_engine.teech.solver.table import Verdicts, Workspace, decide

cache.mark_compiled("teech-solver")


class Solver:
    """It checks its arguments, and keeps memory between calls, so it is for one thread."""

    def __init__(self, thrift: bool = True) -> None:
        self.thrift = thrift
        self._workspace = Workspace()

    def winning_moves(self, mine: int, theirs: int, table: int = PASS, multiples: bool = False) -> list[int]:
        """Every move with which the player to move can force a win."""
        check_cards((mine, theirs), table, multiples)
        plays, passing_wins = self._sweep(mine, theirs, (multiples, multiples), every_play=True)
        if not table:
            return plays
        return [play for play in plays if covers(play, table)] + [PASS] * passing_wins

    def leaders_win(
        self, one: int, other: int, multiples: tuple[bool, bool] = (False, False)
    ) -> tuple[bool, bool]:
        """Whether each hand wins if it has the lead. `multiples` says which may play multiple sequences."""
        check_cards((one, other), PASS, False)
        plays, passing_wins = self._sweep(one, other, multiples, every_play=False)
        return bool(plays), not passing_wins

    def _sweep(self, mine: int, theirs: int, multiples: tuple[bool, bool], every_play: bool) -> Verdicts:
        if not mine or not theirs:
            raise ValueError("both players must hold cards")
        rows = Rows(mine, multiples[0], thrift=self.thrift and not every_play)
        return decide(rows, Columns(theirs, multiples[1], self.thrift), self._workspace)
