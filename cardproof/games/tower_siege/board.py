"""Tower Siege's `Board` and `Move`."""

from collections.abc import Iterable
from operator import index
from random import Random

from cardproof.games.tower_siege.adapter import parts_of
from cardproof.games.tower_siege.conversion import cards_of, move_of, position_of, state_of
from cardproof.games.tower_siege.game import GAME
from cardproof.tools.board.arguments import seed_or_chance
from cardproof.tools.board.board import BaseBoard, Binding, names_of
from cardproof.tools.board.move import BaseMove
from cardproof_engine.tower_siege import Match
from cardproof_engine.tower_siege.game import SHUFFLE
from cardproof_engine.tower_siege.state import NONE
from cardproof_spec import tower_siege as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.tower_siege import state as values
from cardproof_spec.tower_siege.notation import read_cards


class Move(BaseMove):
    __slots__ = ("_order",)

    def __init__(self, seat: int, word: int, order: tuple[int, ...] = ()) -> None:
        self._seat = seat
        self._word = word
        self._order = order

    @property
    def seat(self) -> int | None:
        """None for a reshuffle."""
        return spec.seat_of(self._value())

    @property
    def action(self) -> str:
        """One of attack, assault, discard, strengthen, end and reshuffle."""
        return str(self).split()[self._word != SHUFFLE]

    @property
    def cards(self) -> tuple[str, ...]:
        """The cards spent, lowest first, or the new pile from the top."""
        return names_of(spec.cards_of(self._value()))

    @property
    def line(self) -> int | None:
        move = self._value()
        return move.line if isinstance(move, values.Attack | values.Assault | values.PickLine) else None

    def _value(self) -> values.Move:
        if self._word == SHUFFLE:
            return values.Reshuffle(cards_of(self._order))
        return move_of(self._seat, self._word)

    def _parts(self) -> tuple[int, int, tuple[int, ...]]:
        return self._seat, self._word, self._order

    def __str__(self) -> str:
        return spec.write_move(self._value())


class Board(BaseBoard[spec.Rules, values.State, values.Move, Match, Move]):
    """A game of Tower Siege. A call that fails changes nothing."""

    __slots__ = ()

    _BINDING = Binding(
        game=GAME,
        match=Match,
        move=Move,
        read_cards=read_cards,
        match_of=lambda state: Match(position_of(state)),
        state_of=lambda match: state_of(match.position()),
        move_of=lambda match, meant: Move(*parts_of(meant)),
    )

    def __init__(
        self,
        deal: str | Iterable[str] | None = None,
        *,
        seed: int | None = None,
        variant: str | None = None,
        **switches: bool | int | str,
    ) -> None:
        """Start a game from the cards in the order drawn, from a seed, or at random."""
        self._start(deal, seed, variant, switches)

    @property
    def lines(self) -> tuple[tuple[str, ...], ...]:
        """Each from foot to head."""
        return tuple(map(names_of, self._state().lines))

    @property
    def guard(self) -> str | None:
        card = self._state().guard
        return card.name if card else None

    def is_reshuffle_due(self) -> bool:
        return bool(self._match.to_shuffle())

    def reshuffle(self, seed: int | None = None) -> Move:
        """Make the discards a new pile, when that is due. It is a move: `push` takes one in a given order."""
        cards = self._match.to_shuffle()
        Random(seed_or_chance(seed)).shuffle(cards)
        return self.push(Move(NONE, SHUFFLE, tuple(cards)))

    def play_out(self, seed: int | None = None, max_moves: int = 1000) -> tuple[int, ...] | None:
        """The winners after a random finish, or None if it takes more moves. The board stays as it is."""
        if index(max_moves) < 0:
            raise BadInput(f"max_moves must be at least 0, not {max_moves}")
        board, rng = self._of(self._match), Random(seed_or_chance(seed))
        for _ in range(max_moves):
            while board.is_reshuffle_due():
                board.reshuffle(rng.getrandbits(64))
            if board.to_act is None:
                break
            board.push(rng.choice(board.legal_moves))
            board = self._of(board._match)  # a long game needs no history
        return board.winners if board.is_game_over() else None

    def _players(self) -> int:
        return self._state().rules.players
