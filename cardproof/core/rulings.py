"""What `moves`, `judge` and `play` need from a game, with helpers for the climbing games."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from cardproof.core.parts import S
from cardproof.core.scores import Score
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Pass, Ranked
from cardproof_spec.errors import IllegalMove

_R_in = TypeVar("_R_in", contravariant=True)
_M_in = TypeVar("_M_in", contravariant=True)


@dataclass(frozen=True)
class ListedPlay:
    """A legal move that plays cards, as `moves` and `judge` show it."""

    cards: Sequence[Card]
    kind: str
    rank: float
    text: str
    details: Mapping[str, object] = field(default_factory=dict)  # game-specific fields

    def to_json(self) -> dict[str, object]:
        cards = [card.name for card in self.cards]
        return {"cards": cards, "kind": self.kind, "rank": self.rank, **self.details, "text": self.text}


class Rulings(Protocol[_R_in, S, _M_in]):
    @property
    def KEY(self) -> str:
        """The legend of a drawn position: its suits, special cards and teams."""

    def position_of(
        self, rules: _R_in, hand: str, table: str | None, wish: str | None, play: str | None, /
    ) -> S:
        """A state in which seat 0 holds this hand and faces this table. The other hands are placeholders.

        `play` has the moves to come, one on each line.
        """

    def reworded(self, state: S, move: _M_in, refusal: IllegalMove, /) -> IllegalMove:
        """Rewords a refusal in terms of the input to `position_of`. BadInput if a placeholder caused it."""

    def describe_play(self, state: S, move: _M_in, /) -> ListedPlay | None:
        """None for a move that plays no card."""

    def is_pass(self, move: _M_in, /) -> bool: ...

    def is_public(self, move: _M_in, /) -> bool:
        """Whether every seat is sure to see the whole move, and the score after it."""

    def score(self, before: S, after: S, /) -> Score | None:
        """The points scored by this step, or else the score so far. None in a game without points."""

    def draw(self, state: S, marked: Collection[Card], /) -> str:
        """The position as it would lie on a table."""


def listed(play: Ranked, text: str, **details: object) -> ListedPlay:
    return ListedPlay(play.cards, play.kind, play.rank, text, details)


def is_pass(move: object) -> bool:
    return isinstance(move, Pass)
