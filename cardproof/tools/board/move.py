"""What the moves of all boards share."""

from cardproof.pages.notebook import draw_cards


class BaseMove:
    """A hashable value. Get one from `Board.legal_moves` or `Board.parse_move`; `str(move)` reads back."""

    __slots__ = ("_seat", "_word")

    def __init__(self, seat: int, word: int) -> None:
        self._seat = seat
        self._word = word

    @property
    def cards(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _parts(self) -> tuple[object, ...]:
        """The arguments of the engine's `push`."""
        return self._seat, self._word

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __str__(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str | None:
        """A move without cards is left to its text."""
        return draw_cards(self.cards, str(self)) if self.cards else None
