"""The `Board` of a game that has no engine of its own: a user's game, or a house rule."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Self

from cardproof.core.node import Node
from cardproof.pages.notebook import draw_cards, draw_story
from cardproof.search.space import SomeSpace
from cardproof.tools.board.arguments import checked_seat, checked_text, seed_or_chance
from cardproof_spec.errors import BadInput, IllegalMove


@dataclass(frozen=True)
class SpecMove:
    """A hashable value. Get one from `Board.legal_moves` or `Board.parse_move`; `str(move)` reads back."""

    seat: int | None  # None for a shuffle or a roll
    _text: str
    cards: tuple[str, ...] = field(compare=False)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def _repr_html_(self) -> str | None:
        return draw_cards(self.cards, str(self)) if self.cards else None


class SpecBoard:
    """A call that fails changes nothing."""

    def __init__(self, space: SomeSpace, start: object) -> None:
        self._space, self._spec = space, space.game.spec
        self._states, self._moves = [start], list[SpecMove]()

    def from_position(self, text: str) -> Self:
        """A new board of the same game."""
        return type(self)(self._space, self._spec.read_state(checked_text(text)))

    def position(self) -> str:
        """Text that `from_position` reads back."""
        return self._spec.write_state(self._states[-1])

    @property
    def state(self) -> object:
        """The game's own state, with every hidden card. It must not be changed."""
        return self._node.state

    @property
    def _node(self) -> Node:
        return self._space.node_of(self._states[-1])

    @property
    def to_act(self) -> int | None:
        """The seat that play waits for, or None at a shuffle, a roll or the end."""
        return self._spec.to_act(self._states[-1])

    def is_game_over(self) -> bool:
        return self._spec.outcome(self._states[-1]) is not None

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, once the game is over."""
        outcome = self._spec.outcome(self._states[-1])
        return outcome.winners if outcome else ()

    def hand(self, seat: int) -> tuple[str, ...]:
        """The seat's entry in the zones called `hand` or `hands`, or else in those that it alone sees."""
        seat, zones = self._seat(seat), self._spec.zones(self._states[-1])
        named = [zone for zone in zones if zone.place in (f"hand {seat}", f"hands {seat}", "hand")]
        own = named or [
            zone for zone in zones if zone.place.endswith(f" {seat}") and [*zone.seen_by] == [seat]
        ]
        return tuple(card.name for card in sorted(card for zone in own for card in zone.cards))

    def known_cards(self, seat: int) -> dict[str, tuple[str, ...]]:
        """The cards that a seat can see, by the place where they lie."""
        places = self._spec.view(self._states[-1], self._seat(seat)).places
        return {
            place: tuple(card.name for card in seen.known) for place, seen in places.items() if seen.known
        }

    @property
    def legal_moves(self) -> list[SpecMove]:
        """The moves of the seat to act."""
        return [] if (seat := self.to_act) is None else self.legal_moves_of(seat)

    def legal_moves_of(self, seat: int) -> list[SpecMove]:
        self._space.prepare(state := self._states[-1])
        return [self._shown(move) for move in self._spec.legal_moves(state, self._seat(seat))]

    def parse_move(self, text: str) -> SpecMove:
        """The legal move that a text names. Raises BadInput, Ambiguous or IllegalMove."""
        return self._judge(text)[0]

    def is_legal(self, move: SpecMove | str) -> bool:
        try:
            self._judge(move)
        except IllegalMove:
            return False
        return True

    def push(self, move: SpecMove | str) -> SpecMove:
        """Make a move, given as a Move or as text, and return it."""
        made, after = self._judge(move)
        self._states.append(after)
        self._moves.append(made)
        return made

    def pop(self) -> SpecMove:
        """Take back the last move, and return it."""
        if not self._moves:
            raise IndexError("there is no move to take back")
        self._states.pop()
        return self._moves.pop()

    @property
    def move_stack(self) -> list[SpecMove]:
        return self._moves.copy()

    def is_shuffle_due(self) -> bool:
        """As it is between two rounds of a game that has them."""
        return bool(self._spec.to_shuffle(self._states[-1]))

    def shuffle(self, seed: int | None = None) -> SpecMove:
        """Make the shuffle that is due at random, and return it."""
        if not self.is_shuffle_due():
            raise BadInput("no shuffle is due")
        return self._push_chance(seed)

    def is_roll_due(self) -> bool:
        return bool(self._space.game.rolls(self._states[-1]))

    @property
    def rolls(self) -> dict[SpecMove, Fraction]:
        """The outcomes of the roll that is due, each with its probability."""
        total = sum((rolls := self._space.game.rolls(self._states[-1])).values())
        return {self._shown(roll): Fraction(weight, total) for roll, weight in rolls.items()}

    def roll(self, seed: int | None = None) -> SpecMove:
        """Make the roll that is due at random, and return it."""
        if not self.is_roll_due():
            raise BadInput("no roll is due")
        return self._push_chance(seed)

    def _push_chance(self, seed: int | None) -> SpecMove:
        move = self._space.game.chance_move(self._states[-1], Random(seed_or_chance(seed)))
        return self.push(self._spec.write_move(move))

    def play_out(self, seed: int | None = None, max_moves: int = 1000) -> tuple[int, ...] | None:
        """The winners after a random finish, or None if the moves run out. The board stays as it is."""
        if self.is_game_over():
            return self.winners
        if self._space.unit == "round" and self.is_shuffle_due():
            score = self._space.game.rulings.score(self._states[-2:][0], self._states[-1])
            return tuple(score.ahead) if score else ()
        return self._space.play_out(self._states[-1], str(seed_or_chance(seed)), max(max_moves, 0))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _states=self._states.copy(), _moves=self._moves.copy())
        return twin

    def _judge(self, move: object) -> tuple[SpecMove, object]:
        if not isinstance(move, str | SpecMove):
            raise TypeError(f"expected text or a Move of {self._space.game.name}, not {type(move).__name__}")
        self._space.prepare(state := self._states[-1])
        read = self._spec.read_move(str(move), state)
        after = self._spec.apply(state, read)
        self._spec.to_act(after)  # a user's rules may fail on the state that they have made
        if isinstance(move, SpecMove):
            return move, after
        return self._shown(self._space.in_full(state, read)), after

    def _shown(self, move: object) -> SpecMove:
        cards = tuple(card.name for card in self._space.cards_of(move))
        return SpecMove(self._spec.seat_of(move), self._spec.write_move(move), cards)

    def _seat(self, seat: int) -> int:
        return checked_seat(seat, len(self._spec.seats(self._states[-1])))

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        """As text, since a user's states may not pickle."""
        start = self._spec.write_state(self._states[0])
        return _replayed, (self._space, start, list(map(str, self._moves)))

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their positions are, however they came about."""
        return (
            isinstance(other, SpecBoard)
            and self._space.game is other._space.game
            and self._states[-1] == other._states[-1]
        )

    def __str__(self) -> str:
        return self.position()

    def __repr__(self) -> str:
        return f"<Board of {self._space.game.name}, after {len(self._moves)} moves>"

    def _repr_html_(self) -> str:
        return draw_story(self._space.story("", self._node))


def _replayed(space: SomeSpace, start: str, moves: Sequence[str]) -> SpecBoard:
    board = SpecBoard(space, space.game.spec.read_state(start))
    for move in moves:
        board.push(move)
    return board


def dealt(space: SomeSpace, rules: object, deal: str | Iterable[str] | None, seed: int | None) -> SpecBoard:
    if deal is None:
        cards = space.game.deal(rules, seed_or_chance(seed))
    elif seed is not None:
        raise BadInput("give a deal or a seed, not both")
    else:
        cards = list(space.read_deal(deal if isinstance(deal, str) else " ".join(map(str, deal)), rules))
    return SpecBoard(space, space.game.spec.start(cards, rules))
