"""The engine's public face. The engine decides everything; the spec lends only its notation and views."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from operator import itemgetter
from typing import Generic, Self, TypeVar, cast

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.pages.notebook import draw_position
from cardproof.tools.board.arguments import checked_seat, checked_text, rules_from, seed_or_chance
from cardproof.tools.board.move import BaseMove
from cardproof.tools.board.move_list import MoveList
from cardproof_engine.jit import Words
from cardproof_engine.matches import BaseMatch
from cardproof_engine.refusals import Refused
from cardproof_spec.cards import Card, check_deal
from cardproof_spec.errors import BadInput, IllegalMove

MatchT = TypeVar("MatchT", bound=BaseMatch)
MoveT = TypeVar("MoveT", bound=BaseMove)
_Pickled = tuple[dict[str, object] | None, dict[str, object]]  # a subclass's attributes, and the slots


@dataclass(frozen=True, kw_only=True)
class Binding(Generic[R, S, M, MatchT, MoveT]):
    """What ties a board to its game."""

    game: Game[R, S, M]
    match: type[MatchT]
    move: type[MoveT]
    read_cards: Callable[[str], Sequence[Card]]
    match_of: Callable[[S], MatchT]
    state_of: Callable[[MatchT], S]
    move_of: Callable[[MatchT, M], MoveT]  # may raise Refused


class BaseBoard(Generic[R, S, M, MatchT, MoveT]):
    """A call that fails changes nothing."""

    __slots__ = ("_history",)

    _BINDING: Binding[R, S, M, MatchT, MoveT]

    # Each state's words, its seat to act, and the parts of the move that led to it. The words are never
    # changed, so copies share them. With a Match and a Move here, the collector would take half of the time.
    _history: list[tuple[Words, int | None, tuple[object, ...]]]

    def _start(
        self,
        deal: str | Iterable[str] | None,
        seed: int | None,
        variant: str | None,
        switches: Mapping[str, object],
    ) -> None:
        game = self._BINDING.game
        rules = rules_from(game, variant, switches)
        match = self._BINDING.match_of(game.spec.start(self._deal(rules, deal, seed), rules))
        self._history = [(match.words, match.to_act(), ())]

    @classmethod
    def from_position(cls, text: str) -> Self:
        return cls._of(cls._BINDING.match_of(cls._BINDING.game.spec.read_state(checked_text(text))))

    @classmethod
    def _of(cls, match: MatchT) -> Self:
        board = object.__new__(cls)
        board._history = [(match.words, match.to_act(), ())]
        return board

    def _around(self, words: Words) -> MatchT:
        match = object.__new__(self._BINDING.match)
        match.words = words
        return match

    @property
    def _match(self) -> MatchT:
        return self._around(self._history[-1][0])

    def _state(self) -> S:
        return self._BINDING.state_of(self._match)

    @property
    def to_act(self) -> int | None:
        """The seat that play waits for, or None at a shuffle or the end."""
        return self._history[-1][1]

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, once the game is over."""
        outcome = self._BINDING.game.spec.outcome(self._state())
        return outcome.winners if outcome else ()

    def hand(self, seat: int) -> tuple[str, ...]:
        place, zones = f"hand {self._seat(seat)}", self._BINDING.game.spec.zones(self._state())
        return names_of(sorted(card for zone in zones if zone.place == place for card in zone.cards))

    def known_cards(self, seat: int) -> dict[str, tuple[str, ...]]:
        """The cards that a seat can see or has given, by the place where they lie."""
        places = self._BINDING.game.spec.view(self._state(), self._seat(seat)).places
        return {place: names_of(glimpse.known) for place, glimpse in places.items() if glimpse.known}

    def is_game_over(self) -> bool:
        return self.to_act is None and self._BINDING.game.spec.outcome(self._state()) is not None

    @property
    def legal_moves(self) -> list[MoveT]:
        """The moves of the seat to act."""
        words, seat, _ = self._history[-1]
        return [] if seat is None else MoveList(self._BINDING.move, seat, self._around(words).listed(seat))

    def legal_moves_of(self, seat: int) -> list[MoveT]:
        """The moves of any seat, which out of turn are few or none."""
        seat = self._seat(seat)
        return MoveList(self._BINDING.move, seat, self._match.listed(seat))

    def parse_move(self, text: str) -> MoveT:
        """The legal move that a text names. Raises BadInput, Ambiguous or IllegalMove."""
        return self._of(self._match).push(text)

    def is_legal(self, move: MoveT | str) -> bool:
        try:
            self._of(self._match).push(move)
        except IllegalMove:
            return False
        return True

    def push(self, move: MoveT | str) -> MoveT:
        """Make a move, given as a Move or as text, and return it."""
        after = self._around(self._history[-1][0].copy())
        made = move if isinstance(move, self._BINDING.move) else self._meant(move)
        parts = made._parts()
        try:
            after.push(*parts)  # type: ignore[arg-type]
        except Refused as refusal:
            raise self._illegal(refusal) from None
        self._history.append((after.words, after.to_act(), parts))
        return made

    def pop(self) -> MoveT:
        """Take back the last move, and return it."""
        if len(self._history) == 1:
            raise IndexError("there is no move to take back")
        return self._BINDING.move(*self._history.pop()[2])  # type: ignore[arg-type]

    @property
    def move_stack(self) -> list[MoveT]:
        return list(starmap(self._BINDING.move, map(itemgetter(2), self._history[1:])))

    def position(self) -> str:
        """Text that `from_position` reads back."""
        return self._BINDING.game.spec.write_state(self._state())

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._history = self._history.copy()
        return twin

    def _meant(self, text: object, seat: int | None = None) -> MoveT:
        binding = self._BINDING
        if not isinstance(text, str):
            given = "a move of another game" if isinstance(text, BaseMove) else type(text).__name__
            raise TypeError(f"expected text or a Move of {binding.game.name}, not {given}")
        try:
            return binding.move_of(self._match, binding.game.spec.read_move(text, self._state(), seat))
        except Refused as refusal:
            raise self._illegal(refusal) from None

    def _seat(self, seat: int) -> int:
        return checked_seat(seat, self._players())

    def _players(self) -> int:
        raise NotImplementedError

    def _illegal(self, refusal: Refused) -> IllegalMove:
        rule = self._BINDING.game.spec.Rule(refusal.rule)
        return IllegalMove(rule, rule.text)

    def _deal(self, rules: R, deal: str | Iterable[str] | None, seed: int | None) -> Sequence[Card]:
        game = self._BINDING.game
        if deal is None:
            return game.deal(rules, seed_or_chance(seed))
        if seed is not None:
            raise BadInput("give a deal or a seed, not both")
        cards = self._BINDING.read_cards(deal if isinstance(deal, str) else " ".join(deal))
        check_deal(cards, game.spec.deck(rules))
        return cards

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> _Pickled:
        """A Match pickles as its position, which outlives the layout of its words."""
        matches = (self._around(words) for words, _, _ in self._history)
        attributes, slots = cast(_Pickled, super().__getstate__())
        return attributes, slots | {"_history": list(zip(matches, [None, *self.move_stack], strict=True))}

    def __setstate__(self, state: _Pickled) -> None:
        for name, value in ((state[0] or {}) | state[1]).items():
            setattr(self, name, value)
        steps = cast(list[tuple[MatchT, MoveT | None]], self._history)
        self._history = [(each.words, each.to_act(), move._parts() if move else ()) for each, move in steps]

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their positions are, however they came about."""
        return isinstance(other, BaseBoard) and self._state() == other._state()

    def __str__(self) -> str:
        return self.position()

    def __repr__(self) -> str:
        return f"Board.from_position({'; '.join(self.position().splitlines())!r})"

    def _repr_html_(self) -> str:
        return draw_position(self._BINDING.game, self._state())


class RoundBoard(BaseBoard[R, S, M, MatchT, MoveT]):
    """One round of a game that is scored over several."""

    __slots__ = ()

    @property
    def scores(self) -> tuple[int, int]:
        raise NotImplementedError

    def is_round_over(self) -> bool:
        return self.to_act is None

    def next_round(self, deal: str | Iterable[str] | None = None, *, seed: int | None = None) -> Self:
        """A new board with these scores and rules, and a fresh deal."""
        game, state = self._BINDING.game, self._state()
        engine = game.load_engine()(state)
        engine.push(game.spec.shuffled(self._deal(game.spec.rules_of(state), deal, seed)))
        return self._of(self._BINDING.match_of(engine.state()))

    def play_out(self, seed: int | None = None) -> tuple[int, int]:
        """The scores after finishing the round at random. The board stays as it is."""
        match = self._match.__copy__()
        self._finish(match, seed_or_chance(seed))
        return self._of(match).scores

    def _finish(self, match: MatchT, seed: int) -> None:
        raise NotImplementedError


def names_of(cards: Iterable[Card]) -> tuple[str, ...]:
    return tuple(card.name for card in cards)
