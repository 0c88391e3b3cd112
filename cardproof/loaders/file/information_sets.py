"""Sampling a seat's information set: the games in which it sees the same cards and moves as in the real one.

Each is the real game played again, with the same moves and rolls, after some cards change places in the deal
or in one shuffle. The choice of cards is a guess. A sample is valid because every step is compared.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from random import Random
from typing import Self, TypeVar

from cardproof.core.node import Move, Option, Order, Shuffle, Step
from cardproof.loaders.file import zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.values import cards_within

T = TypeVar("T")


def order_of(chance: Position) -> Order:
    """The deal or shuffle that made the position."""
    return chance.move.cards if isinstance(chance.move, Shuffle) else chance.deal


@dataclass(frozen=True)
class Reordering:
    """The game up to `end`, with another `order` in the deal or shuffle that made the position `chance`."""

    end: Position
    seat: int
    chance: Position
    order: Order

    def played(self) -> Position | None:
        """The end of that game, unless the seat can tell it from the real one before then."""
        start, real = self.chance, list(takewhile(lambda at: at is not self.chance, self.end.line()))
        other: Position | None = (
            _after(start.before.unchecked(), Shuffle(self.order))
            if start.before
            else Position(start.definition, start.rules, self.order, watched=False)
        )
        for ours in (start, *reversed(real)):
            if other and ours is not start:
                other = _after(other, ours.move) if _has_turn_of(other, ours.before) else None
            if not other or not _looks_like(other, ours, self.seat):
                return None
        return other

    def single_swaps(self) -> Iterator[Self]:
        """Those of its changes that exchange just two cards."""
        real = order_of(self.chance)
        changed = [place for place, card in enumerate(real) if card != self.order[place]]
        for one in changed:
            order = list(real)
            other = next(place for place in changed if real[place] == self.order[one])
            order[one], order[other] = order[other], order[one]
            yield replace(self, order=tuple(order))


def random_reordering(end: Position, seat: int, rng: Random) -> Reordering | None:
    """It mostly moves cards that the seat has not seen. With duplicates, it may have seen another copy."""
    chances = [at for at in end.line() if not isinstance(at.move, Option)]
    number = rng.randrange(len(chances)) * rng.randrange(2)  # the latest, at least half of the time
    hidden = {card.name for place in zones.hidden_from(end, seat) for card in place.cards}
    if rng.randrange(4):
        hidden -= _seen(end)[seat]
    hidden -= {card.name for later in chances[:number] for card in order_of(later)}
    real = order_of(chances[number])
    places = [place for place, card in enumerate(real) if card.name in hidden]
    if len(places) < 2:
        return None
    # Moving many cards changes more fields, and moving few keeps more moves legal.
    order = _rotated(real, rng.sample(places, round(2 * (len(places) / 2) ** rng.random())))
    return Reordering(end, seat, chances[number], order)


def last_step_redealt(position: Position, seat: int, rng: Random) -> Position | None:
    """The last move, made after rearranging the cards that the seat has still not seen.

    It takes one step instead of a whole game, but play may be unable to reach the result.
    """
    if not (before := position.before):
        return None
    hidden, seen = zones.hidden_from(before, seat), _seen(position)[seat]
    cards = [card for place in hidden for card in place.cards]
    places = [place for place, card in enumerate(cards) if card.name not in seen]
    if len(places) < 2:
        return None
    other = zones.refilled_with(before, hidden, _rotated(cards, rng.sample(places, len(places))))
    following = _after(other, position.move) if _has_turn_of(other, before) else None
    return following if following and _looks_like(following, position, seat) else None


def _rotated(cards: Sequence[T], places: Sequence[int]) -> tuple[T, ...]:
    found = list(cards)
    for index, place in enumerate(places):
        found[place] = cards[places[index - 1]]
    return tuple(found)


def _seen(position: Position) -> Sequence[frozenset[str]]:
    """For each seat, the cards that it has seen or a move has named since they were last shuffled."""
    seen: Sequence[frozenset[str]] = ()
    for at in list(takewhile(lambda each: each.seen is None, position.line()))[::-1]:
        seen = (at.before and at.before.seen) or [frozenset()] * at.rules.players
        if isinstance(at.move, Move):
            named = [card.name for card in cards_within(at.move.value)]
            seen = [cards.union(named) for cards in seen]
        elif not isinstance(at.move, Option):
            seen = [cards.difference(card.name for card in order_of(at)) for cards in seen]
        at.seen = [
            cards.union([card.name for p in zones.places(at) if seat in p.seen_by for card in p.cards])
            for seat, cards in enumerate(seen)
        ]
    return position.seen or seen


def _after(position: Position, step: Step | None) -> Position | None:
    """None if the step cannot be made. A shuffle of other cards takes them in place of the missing ones."""
    with suppress(GameFault):  # it is reported if `check` plays this game itself
        if isinstance(step, Option):
            return position.after(own) if (own := position.own_option(step)) else None
        if step and len(step.cards) == len(position.to_shuffle):
            left = Counter(position.to_shuffle)
            spare = (left - Counter(step.cards)).elements()
            order = []
            for card in step.cards:
                left[card] -= 1
                order.append(card if left[card] >= 0 else next(spare))
            return position.after(Shuffle(tuple(order)))
    return None


def _has_turn_of(position: Position, real: Position | None) -> bool:
    """For a position that looks like the real one, or is a rearrangement of it."""
    with suppress(GameFault):
        return real is not None and position.turn == real.turn
    return False


def _looks_like(position: Position, real: Position, seat: int) -> bool:
    with suppress(GameFault):
        return _sight(position, seat) == _sight(real, seat) and position.winners is None
    return False


def _sight(position: Position, seat: int) -> list[object]:
    return [
        (field, entry, cards if seat in seen_by else len(cards))
        for field, entry, cards, seen_by in zones.places(position)
    ]
