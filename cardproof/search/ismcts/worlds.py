"""Worlds: deals, shuffles, rolls and moves that reproduce all that a seat has observed.

A world is made from the observations alone. Each change to one is a guess, which counts only if a replay of
the game gives the same observations. So a bad guess costs time, and never makes an impossible world.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.digests import Stream
from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.search.ismcts.tree import Observation, SeatTree, excess, list_digest, sight_digest
from cardproof_spec.cards import Card

# Who made a step, the digest of the move, and the cards that it names if the seat could not tell which move
# it was. The deal and a shuffle have the number of their order in place of a digest.
WorldStep = tuple[int, int, Order | None]
SHUFFLE = -2
Saved = tuple[list[list[Card]], list[list[bool]], list[WorldStep]]

_OTHER_MOVES_TRIED = 20
_RECENT_STEPS = 8


@dataclass
class World(Generic[S]):
    orders: list[list[Card]]  # of the deal, and then of each shuffle
    pinned: list[list[bool]]  # for each of their cards, whether the seat seems to have seen it since
    steps: list[WorldStep]
    state: S | None = None  # after the last step
    # Earlier rounds are not changed again, so a replay begins at the last shuffle of the whole deck.
    first_step: int = 0
    first_order: int = 0
    first_state: S | None = None
    recent: Sequence[tuple[S, int]] = ()  # the states before the last few moves, each with the step

    def copy(self) -> "World[S]":
        orders, pinned = [list(each) for each in self.orders], [list(each) for each in self.pinned]
        return World(
            orders, pinned, list(self.steps), None, self.first_step, self.first_order, self.first_state
        )

    def free(self, order: int) -> list[int]:
        return [place for place, is_pinned in enumerate(self.pinned[order]) if not is_pinned]

    def hidden_moves(self) -> list[int]:
        return [step for step in range(self.first_step, len(self.steps)) if self.steps[step][2] is not None]

    def permute(self, order: int, places: Sequence[int], sources: Sequence[int]) -> None:
        """Puts at each place the card from its source. A hidden move then names the new card."""
        cards = self.orders[order]
        old, new = [cards[place] for place in places], [cards[place] for place in sources]
        for index, place in enumerate(places):
            cards[place] = new[index]
        for step in self.hidden_moves():
            mover, key, named = self.steps[step]
            renamed = [
                new[old.index(card)] if self._is_moved(order, card, old) else card for card in named or ()
            ]
            self.steps[step] = mover, key, tuple(renamed)

    def _is_moved(self, order: int, card: Card, moved: list[Card]) -> bool:
        return card in moved and moved.count(card) == self.orders[order].count(card)

    def forget_move(self, rng: Stream) -> None:
        """The next replay picks another of some hidden move at random."""
        if hidden := self.hidden_moves():
            step = hidden[-1] if rng.below(2) else rng.choice(hidden)
            self.steps[step] = self.steps[step][0], 0, ()


@dataclass
class Seen:
    """All that a seat knows."""

    seat: int
    history: Sequence[Observation]


def kept(tree: SeatTree[S, M], world: World[S]) -> World[S]:
    """A copy that outlives `arena.release`, which can then free the replay. Its lists cannot grow."""
    world.recent = ()
    return tree.arena.keep(world)


def matches(tree: SeatTree[S, M], state: S, known: Seen, step: int) -> bool:
    seen = known.history[step]
    if sight_digest(tree.sight(state, known.seat), tree.actor(state)) != seen.digest:
        return False
    return not seen.listed or seen.listed == list_digest(tree, tree.moves_of(state, known.seat))


def likeness(cards: Sequence[Card], named: Order) -> int:
    in_place = [place < len(named) and named[place] == card for place, card in enumerate(cards)]
    return sum(in_place) + len(cards) - len(excess(cards, named))


def _after_move(
    tree: SeatTree[S, M], world: World[S], step: int, state: S, known: Seen, rng: Stream
) -> S | None:
    mover, key, named = world.steps[step]
    moves = tree.moves_of(state, mover)
    if named is None:
        for move in moves:
            if tree.described(move)[0] == key and matches(
                tree, after := tree.apply(state, move), known, step
            ):
                return after
    if mover == known.seat:
        return None
    ranked = sorted(
        rng.shuffled(moves),
        key=lambda m: -2 * likeness(tree.described(m)[2], named or ()) - (tree.described(m)[0] == key),
    )
    for move in ranked[:_OTHER_MOVES_TRIED]:
        if matches(tree, after := tree.apply(state, move), known, step):
            digest, _, cards, _, _ = tree.described(move)
            world.steps[step] = mover, digest, None if named is None else cards
            return after
    return None


def after_shuffle(
    tree: SeatTree[S, M], world: World[S], number: int, state: S | None, rng: Stream
) -> S | None:
    """If other cards are due than the order has, they take the places of those that have gone."""
    due = tree.deck() if state is None else tree.to_shuffle(state)
    if not due:
        return None
    if number == len(world.orders) or len(world.orders[number]) != len(due):
        world.orders = [*world.orders[:number], rng.shuffled(due), *world.orders[number + 1 :]]
        world.pinned = [*world.pinned[:number], [False] * len(due), *world.pinned[number + 1 :]]
    order = world.orders[number]
    if state is None:
        return tree.start(tuple(order))
    for old, new in zip(excess(order, due), excess(due, order), strict=True):
        places = [place for place, card in enumerate(order) if card == old]
        order[min(places, key=lambda place: world.pinned[number][place])] = new
    return tree.shuffled(state, tuple(order))


def replays(tree: SeatTree[S, M], world: World[S], known: Seen, rng: Stream) -> bool:
    """Whether its steps give the seat's observations. If so, the world's state is set."""
    state, recent = world.first_state, []
    for step in range(world.first_step, len(world.steps)):
        mover, number, _ = world.steps[step]
        if mover == SHUFFLE:
            before, state = state, after_shuffle(tree, world, number, state, rng)
            if state is None or not matches(tree, state, known, step):
                return False
            if len(world.orders[number]) == len(tree.deck()) and before is not None:
                world.first_step, world.first_order, world.first_state = step, number, before
            continue
        if state is not None and step >= len(world.steps) - _RECENT_STEPS:
            recent.append((state, step))
        if state is None or (state := _after_move(tree, world, step, state, known, rng)) is None:
            return False
    world.state, world.recent = state, recent
    return True
