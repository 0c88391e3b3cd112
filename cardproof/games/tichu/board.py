"""The engine's public face. The engine decides everything; the spec lends only its notation and views."""

from collections.abc import Iterable
from copy import copy
from operator import index
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cardproof.games.tichu import conversion
from cardproof.games.tichu.adapter import illegal, word_of
from cardproof.games.tichu.arguments import checked_seat, checked_text, rules_from, seed_or_chance
from cardproof.games.tichu.entry import GAME
from cardproof.games.tichu.move import Move
from cardproof.pages.notebook import draw_position
from cardproof_engine import tichu as engine
from cardproof_engine.tichu.state import PHASE_NAMES
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card, check_deal
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.notation import read_cards
from cardproof_spec.tichu.state import Deal, State


class Board:
    """One round of Tichu, with the game's running scores. A call that fails changes nothing."""

    __slots__ = ("_history",)

    # Each state with the move that led to it. A stored Match is never changed, so copies can share it.
    _history: list[tuple[engine.Match, Move | None]]

    def __init__(
        self,
        deal: str | Iterable[str] | None = None,
        *,
        seed: int | None = None,
        variant: str = "standard",
        **switches: int,
    ) -> None:
        """Start a game from the 56 cards in the order dealt, from a seed, or at random."""
        start = spec.start(_cards(deal, seed), rules_from(variant, switches))
        self._history = [(engine.Match(conversion.position_of(start)), None)]

    @classmethod
    def from_position(cls, text: str) -> Self:
        return cls._of(engine.Match(conversion.position_of(spec.read_state(checked_text(text)))))

    @classmethod
    def _of(cls, match: engine.Match) -> Self:
        board = object.__new__(cls)
        board._history = [(match, None)]
        return board

    @property
    def _match(self) -> engine.Match:
        return self._history[-1][0]

    def _state(self) -> State:
        return conversion.state_of(self._match.position())

    @property
    def phase(self) -> str:
        """One of grand, exchange, play, last-gift, scored and over."""
        return PHASE_NAMES[self._match.position().phase]

    @property
    def to_act(self) -> int | None:
        """The seat that play waits for, or None once the round is over."""
        return self._match.to_act()

    @property
    def scores(self) -> tuple[int, int]:
        """The totals of seats 0 and 2, and of 1 and 3."""
        return self._state().scores

    @property
    def table(self) -> Move | None:
        """The play to cover."""
        position = self._match.position()
        return Move(position.owner, position.table) if position.table else None

    @property
    def wish(self) -> int | None:
        return self._state().wish

    @property
    def calls(self) -> tuple[str, ...]:
        """For each seat: undecided, none, tichu or grand."""
        return tuple(call.value for call in self._state().calls)

    @property
    def out(self) -> tuple[int, ...]:
        """The seats with no cards left, first out first."""
        return self._state().out

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, once the game is over."""
        outcome = spec.outcome(self._state())
        return outcome.winners if outcome else ()

    def hand(self, seat: int) -> tuple[str, ...]:
        return _names(sorted(self._state().hands[checked_seat(seat)]))

    def tricks(self, seat: int) -> tuple[str, ...]:
        return _names(sorted(self._state().tricks[checked_seat(seat)]))

    def known_cards(self, seat: int) -> dict[str, tuple[str, ...]]:
        """The cards that a seat can see or has given, by the place where they lie."""
        places = spec.view(self._state(), checked_seat(seat)).places
        return {place: _names(glimpse.known) for place, glimpse in places.items() if glimpse.known}

    def is_round_over(self) -> bool:
        return self.to_act is None

    def is_game_over(self) -> bool:
        return self.phase == "over"

    @property
    def legal_moves(self) -> list[Move]:
        """The moves of the seat to act. A wish is added to one by `Move.with_wish`."""
        seat = self.to_act
        return [] if seat is None else self.legal_moves_of(seat)

    def legal_moves_of(self, seat: int) -> list[Move]:
        """The moves of any seat: out of turn, its bombs and calls."""
        seat = checked_seat(seat)
        return [Move(seat, word) for word in self._match.legal_moves(seat)]

    def parse_move(self, text: str) -> Move:
        """The legal move that a text names. Raises BadInput, Ambiguous or IllegalMove."""
        move = self._read(text)
        if rule := self._match.refusal(*move._parts()):
            raise illegal(rule)
        return move

    def is_legal(self, move: Move | str) -> bool:
        try:
            return self._match.refusal(*self._read(move)._parts()) is None
        except IllegalMove:
            return False

    def push(self, move: Move | str) -> Move:
        """Make a move, given as a Move or as text, and return it."""
        move, after = self._read(move), copy(self._match)
        try:
            after.push(*move._parts())
        except engine.Refused as refusal:
            raise illegal(refusal.rule) from None
        self._history.append((after, move))
        return move

    def pop(self) -> Move:
        """Take back the last move, and return it."""
        move = self._history[-1][1]
        if move is None:
            raise IndexError("there is no move to take back")
        self._history.pop()
        return move

    @property
    def move_stack(self) -> list[Move]:
        return [move for _, move in self._history if move]

    def next_round(self, deal: str | Iterable[str] | None = None, *, seed: int | None = None) -> Self:
        """A new board with these scores and rules, and a fresh deal."""
        match = copy(self._match)
        try:
            match.deal(conversion.bits_of(_cards(deal, seed)))
        except engine.Refused as refusal:
            raise illegal(refusal.rule) from None
        return self._of(match)

    def play_out(self, seed: int | None = None) -> tuple[int, int]:
        """The scores after finishing the round at random, in compiled code. The board stays as it is."""
        match = copy(self._match)
        match.play_out(seed_or_chance(seed))
        first, second = match.position().scores
        return first, second

    def position(self) -> str:
        """Text that `from_position` reads back."""
        return spec.write_state(self._state())

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._history = self._history.copy()
        return twin

    def _read(self, move: Move | str) -> Move:
        if isinstance(move, Move):
            return move
        meant = spec.read_move(checked_text(move), self._state())
        if isinstance(meant, Deal):
            raise BadInput("a deal starts a new board: use next_round")
        try:
            return Move(meant.seat, *word_of(self._match, meant))
        except engine.Refused as refusal:
            raise illegal(refusal.rule) from None

    def __copy__(self) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their positions are, however they came about."""
        return isinstance(other, Board) and self._state() == other._state()

    def __str__(self) -> str:
        return self.position()

    def __repr__(self) -> str:
        return f"Board.from_position({'; '.join(self.position().splitlines())!r})"

    def _repr_html_(self) -> str:
        return draw_position(spec, self._state())


def random_rounds(
    count: int, *, seed: int | None = None, variant: str = "standard", **switches: int
) -> NDArray[np.int64]:
    """Deal and play whole rounds at random in compiled code. Each row is the two teams' points in one."""
    if index(count) < 0:
        raise BadInput(f"cannot play {count} rounds")
    rules = conversion.switches_of(rules_from(variant, switches))
    return np.ascontiguousarray(engine.random_rounds(count, seed_or_chance(seed), rules)[:, :2])


def _cards(deal: str | Iterable[str] | None, seed: int | None) -> list[Card]:
    if deal is None:
        return GAME.deal(spec.Rules(), seed_or_chance(seed))
    if seed is not None:
        raise BadInput("give a deal or a seed, not both")
    cards = read_cards(deal if isinstance(deal, str) else " ".join(deal))
    check_deal(cards, DECK)
    return list(cards)


def _names(cards: Iterable[Card]) -> tuple[str, ...]:
    return tuple(card.name for card in cards)
