"""A user's game as a `SeatTree`, in Python."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import TypeVar, cast

from cardproof.core.digests import text_digest
from cardproof.core.node import Option, Order, Shuffle, Step
from cardproof.core.tree import CHANCE
from cardproof.loaders.file import laws, measures, zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.position import Position, move_key
from cardproof.loaders.file.values import cards_within
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import located
from cardproof.search.ismcts.tree import Description, Sight, description
from cardproof.search.node_tree import NoArena, weights_of
from cardproof_spec.cards import Card
from cardproof_spec.zones import View

T = TypeVar("T")


def cards_by_word(deck: Order) -> dict[str, Card]:
    return {move_key(card.name): card for card in deck}


def described(key: str, value: object, named: Mapping[str, Card]) -> Description:
    """A move that holds no card, such as `Play(rank=7, count=2)`, may still name some in its text."""
    first, *_ = words = key.split() or [""]
    cards = cast(Order, cards_within(value)) or [named[word] for word in words if word in named]
    verb = "" if first in named or first.isdecimal() else first
    form = " ".join(word for word in words if word not in named)
    return description(text_digest(key), text_digest(verb), tuple(cards), text_digest(form))


def _at(state: Position, answer: Callable[[], T]) -> T:
    """Any deal can come up, so a fault in one that the player imagines is a real one."""
    try:
        return answer()
    except GameFault:
        with located(state):
            raise


class FileSeatTree:
    def __init__(self, definition: Definition, rules: Rules) -> None:
        self._definition, self._rules, self.arena = definition, rules, NoArena()
        self._named, self._described = cards_by_word(self.deck()), dict[str, Description]()
        self.has_scores = SCORES in measures.labels_of(definition, rules)

    def seats(self) -> int:
        return self._rules.players

    def deck(self) -> Order:
        return self._definition.deck(self._rules)

    def start(self, deal: Order) -> Position:
        return Position(self._definition, self._rules, deal, watched=False)

    def winners(self, state: Position) -> tuple[int, ...] | None:
        return _at(state, lambda: state.winners)

    def scores(self, state: Position, since: Position) -> Sequence[float] | None:
        if not self.has_scores:
            return None
        found = measures.by_seat(_at(state, lambda: state.ask(SCORES)), self.seats())
        return [float(each) if isinstance(each, Real) else 0 for each in found or [0] * self.seats()]

    def to_shuffle(self, state: Position) -> Order:
        return _at(state, lambda: state.to_shuffle)

    def shuffled(self, state: Position, order: Order) -> Position:
        return self.apply(state, Shuffle(order))

    def actor(self, state: Position) -> int:
        seat = _at(state, lambda: state.turn)
        return CHANCE if seat is None else seat

    def moves(self, state: Position) -> Sequence[Option]:
        _at(state, lambda: laws.someone_can_move(state))
        return state.options

    def moves_of(self, state: Position, seat: int) -> Sequence[Option]:
        return self.moves(state) if seat == self.actor(state) else ()

    def weights(self, moves: Sequence[Option]) -> Sequence[int]:
        return weights_of(moves)

    def apply(self, state: Position, move: Step) -> Position:
        return _at(state, lambda: state.after(move))

    def sight(self, state: Position, seat: int) -> Sight:
        places, facts = _at(state, lambda: (zones.places(state), zones.facts(state, seat)))
        return [(cast(Order, p.cards), 0) if seat in p.seen_by else ((), len(p.cards)) for p in places], facts

    def sight_of(self, view: View) -> Sight:
        return [(each.known, each.hidden) for each in view.places.values()], view.facts

    def hand(self, state: Position, seat: int) -> Sequence[Card]:
        places = (each for each in _at(state, lambda: zones.places(state)) if seat in each.seen_by)
        return cast(Order, [c for each in places if len({*each.seen_by}) < self.seats() for c in each.cards])

    def described(self, move: Option) -> Description:
        if move.key not in self._described:
            self._described[move.key] = described(move.key, move.value, self._named)
        return self._described[move.key]
