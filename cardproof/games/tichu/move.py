"""A move as the public API shows it."""

from typing import Self

from cardproof.games.tichu.conversion import combination_of, move_of
from cardproof.tools.board.move import BaseMove
from cardproof_engine.tichu.moves import BOMB, SINGLE
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu import write_move
from cardproof_spec.tichu.cards import MAH_JONG
from cardproof_spec.tichu.notation import read_wish
from cardproof_spec.tichu.state import Exchange, Play, Take


class Move(BaseMove):
    __slots__ = ("_wish",)

    def __init__(self, seat: int, word: int, wish: int = 0) -> None:
        self._seat = seat
        self._word = word
        self._wish = wish

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def action(self) -> str:
        """One of play, pass, take, give, grand, decline, tichu and exchange."""
        return "play" if self._word >= SINGLE else str(self).split()[1]

    @property
    def cards(self) -> tuple[str, ...]:
        """The cards played, lowest first, or those given: to the next seat, the partner, the seat before."""
        move = move_of(self._seat, self._word)
        return tuple(card.name for card in move.cards) if isinstance(move, Play | Exchange) else ()

    @property
    def kind(self) -> str | None:
        return combination_of(self._word).kind.value if self._word >= SINGLE else None

    @property
    def rank(self) -> float | None:
        return combination_of(self._word).rank if self._word >= SINGLE else None

    @property
    def phoenix(self) -> float | None:
        """The rank that the Phoenix has in this play."""
        return combination_of(self._word).phoenix if self._word >= SINGLE else None

    @property
    def is_bomb(self) -> bool:
        return self._word >= BOMB

    @property
    def wish(self) -> int | None:
        return self._wish or None

    @property
    def give_to(self) -> int | None:
        """The seat that gets the Dragon's trick."""
        move = move_of(self._seat, self._word)
        return move.give_to if isinstance(move, Take) else None

    def with_wish(self, rank: int | str) -> Self:
        """This play of the Mah Jong, with a wish such as 8, 14 or "A"."""
        if MAH_JONG.name not in self.cards or self.action != "play":
            raise BadInput(f"only a play of the Mah Jong brings a wish, and '{self}' is not one")
        return type(self)(self._seat, self._word, read_wish(str(rank)))

    def _parts(self) -> tuple[int, int, int]:
        return self._seat, self._word, self._wish

    def __str__(self) -> str:
        return write_move(move_of(*self._parts()))
