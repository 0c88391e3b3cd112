"""Teech's `Board` and `Move`."""

from collections.abc import Iterable

from cardproof.games.teech.adapter import word_in
from cardproof.games.teech.conversion import cards_of, combination_of, move_of, position_of, state_of
from cardproof.games.teech.game import GAME
from cardproof.tools.board.board import Binding, RoundBoard, names_of
from cardproof.tools.board.move import BaseMove
from cardproof_engine.teech import Match
from cardproof_spec import teech as spec
from cardproof_spec.climbing import Deal
from cardproof_spec.errors import BadInput
from cardproof_spec.teech import state as values
from cardproof_spec.teech.notation import read_cards


class Move(BaseMove):
    __slots__ = ()

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def action(self) -> str:
        """Either play or pass."""
        return "play" if self._word else "pass"

    @property
    def cards(self) -> tuple[str, ...]:
        """The cards played, lowest first."""
        return names_of(cards_of(self._word))

    @property
    def kind(self) -> str | None:
        return combination_of(self._word).kind.value if self._word else None

    @property
    def rank(self) -> int | None:
        return combination_of(self._word).rank if self._word else None

    def __str__(self) -> str:
        return spec.write_move(move_of(self._seat, self._word))


def _move_of(match: Match, meant: values.Move) -> Move:
    if isinstance(meant, Deal):
        raise BadInput("a deal starts a new board: use next_round")
    return Move(meant.seat, word_in(match, meant))


class Board(RoundBoard[spec.Rules, values.State, values.Move, Match, Move]):
    """One hand of Teech, with the game's running scores. A call that fails changes nothing."""

    __slots__ = ()

    _BINDING = Binding(
        game=GAME,
        match=Match,
        move=Move,
        read_cards=read_cards,
        match_of=lambda state: Match(position_of(state)),
        state_of=lambda match: state_of(match.position()),
        move_of=_move_of,
    )

    def __init__(
        self,
        deal: str | Iterable[str] | None = None,
        *,
        seed: int | None = None,
        variant: str | None = None,
        **switches: bool | int,
    ) -> None:
        """Start a game from the 36 cards in the order dealt, from a seed, or at random."""
        self._start(deal, seed, variant, switches)

    @property
    def scores(self) -> tuple[int, int]:
        """The hands that each seat has won."""
        position = self._match.position()
        return position.score_0, position.score_1

    @property
    def table(self) -> Move | None:
        """The play to cover."""
        position = self._match.position()
        return Move(1 - position.turn, position.table) if position.table else None

    @property
    def dealer(self) -> int:
        """Once a hand is won, the dealer of the next."""
        return self._match.position().dealer

    def _players(self) -> int:
        return len(values.SEATS)

    def _finish(self, match: Match, seed: int) -> None:
        match.play_out(seed)
