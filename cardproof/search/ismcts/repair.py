"""Extends a world by a step, changing its earlier ones by local search until the new observation fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.core.tree import CHANCE
from cardproof.search.ismcts.tree import (
    Observation,
    Parts,
    SeatTree,
    cards_in,
    excess,
    is_a_size,
    sight_digest,
)
from cardproof.search.ismcts.worlds import (
    SHUFFLE,
    Saved,
    Seen,
    World,
    WorldStep,
    after_shuffle,
    kept,
    likeness,
    matches,
    replays,
)
from cardproof_spec.cards import Card

_TRIES = 600  # changes to a world, after which a run returns, since compiled code has to free its memory
_FAR = 1 << 30
_WRONG_SIZE = 1000  # of a place. It counts most, since no swap of cards mends it.
_MOVES_COMPARED = 200
_PROBES = 3  # failed moves of a card, after which it is pinned


@dataclass
class Attempt(Generic[S]):
    """The step from a world that comes nearest to an observation. At distance 0, it reproduces it."""

    step: WorldStep = (SHUFFLE, 0, None)
    distance: int = _FAR
    state: S | None = None
    shown: Sequence[Card] = ()  # what the seat would see
    hand: Sequence[Card] = ()  # the mover's
    playable: Sequence[Card] = ()  # the cards that the mover's legal moves name

    def cost(self, seen: Observation) -> int:
        """Where the distance stays the same, it helps to give the mover the cards, and less choice."""
        lacking, weight = len(excess(seen.new, self.hand)), 8 if self.distance < _WRONG_SIZE else 256
        return self.distance and 16 * self.distance + weight * lacking + min(15, len(set(self.playable)))


def _misplaced(shown: Sequence[Card], seen: Observation) -> list[tuple[Card, Card]]:
    return [(one, other) for one, other in zip(shown, seen.cards, strict=False) if one != other]


def _consider(
    tree: SeatTree[S, M], best: Attempt[S], step: WorldStep, after: S, known: Seen, number: int
) -> None:
    seen, sight = known.history[number], tree.sight(after, known.seat)
    shown, distance = cards_in(sight), 0
    if not matches(tree, after, known, number):
        parts: Parts = {}
        sight_digest(sight, tree.actor(after), parts)
        differing = [path for path, digest in parts.items() if seen.parts.get(path) != digest]
        distance = 1 + len(differing) + _WRONG_SIZE * len([path for path in differing if is_a_size(path)])
        wrong = len(excess(shown, seen.cards)) + len(excess(seen.cards, shown))
        distance += 2 * (len(seen.cards) + 2 * wrong if wrong else len(_misplaced(shown, seen)))
    if distance < best.distance:
        best.distance, best.step, best.state, best.shown = distance, step, after, shown


def _attempt(tree: SeatTree[S, M], world: World[S], known: Seen, rng: Stream) -> Attempt[S]:
    found: Attempt[S] = Attempt()
    state, number = world.state, len(world.steps)
    seen, order = known.history[number], len([step for step in world.steps if step[0] == SHUFFLE])
    if (after := after_shuffle(tree, world, order, state, rng)) is not None:
        _consider(tree, found, (SHUFFLE, order, None), after, known, number)
    if after is not None or state is None:
        return found
    world.orders, world.pinned = world.orders[:order], world.pinned[:order]
    actor = tree.actor(state)
    others = [seat for seat in range(tree.seats()) if seat not in (known.seat, actor)]
    for mover in [known.seat] if seen.move else others if actor == known.seat else [actor, *others]:
        moves = [m for m in tree.moves_of(state, mover) if not seen.move or tree.described(m)[0] == seen.move]
        ranked = sorted(rng.shuffled(moves), key=lambda m: -likeness(tree.described(m)[2], seen.new))
        nearest = found.distance
        for move in ranked[:_MOVES_COMPARED]:
            digest, _, cards, _, _ = tree.described(move)
            if found.distance:
                named = cards if not seen.move and excess(cards, seen.cards) else None
                _consider(tree, found, (mover, digest, named), tree.apply(state, move), known, number)
                chosen = cards
            elif matches(tree, tree.apply(state, move), known, number):  # the seat cannot tell them apart
                found.step = mover, found.step[1], chosen
                break
        if not found.distance:
            break
        if found.distance < nearest and mover != CHANCE and not seen.move:
            found.hand = tree.hand(state, mover)
            found.playable = [card for move in moves for card in tree.described(move)[2]]
    return found


def _copies(world: World[S], order: int, card: Card, takes_pinned: bool = False) -> list[int]:
    pinned = world.pinned[order]
    return [
        at for at, each in enumerate(world.orders[order]) if each == card and (takes_pinned or not pinned[at])
    ]


def _swap(world: World[S], one: Card, other: Card, rng: Stream, takes_pinned: bool = False) -> None:
    """In the last order that has both. Now and then it moves a pinned card, which may be pinned in error."""
    takes_pinned = takes_pinned or rng.below(8) == 0
    for order in range(len(world.orders) - 1, world.first_order - 1, -1):
        firsts, seconds = _copies(world, order, one, takes_pinned), _copies(world, order, other, takes_pinned)
        if firsts and seconds:
            first, second = rng.choice(firsts), rng.choice(seconds)
            world.permute(order, (first, second), (second, first))
            pinned = world.pinned[order]
            pinned[first], pinned[second] = pinned[second], pinned[first]
            if rng.below(8):
                return


def _change(world: World[S], near: Attempt[S], seen: Observation, rng: Stream) -> None:
    """One of the changes that tend to help."""
    extra, missing = excess(near.shown, seen.cards), excess(seen.cards, near.shown)
    order = world.first_order + rng.below(len(world.orders) - world.first_order)
    free = world.free(order) if rng.below(8) else list(range(len(world.orders[order])))
    spare = excess(near.hand, seen.new)
    if spare and (not extra or rng.below(2)):
        extra, missing = spare, excess(missing, near.hand)
    pairs = list(zip(rng.shuffled(extra), rng.shuffled(missing), strict=False))
    if len(near.shown) == len(seen.cards) and not excess(near.shown, seen.cards):
        pairs = _misplaced(near.shown, seen)
    if pairs and rng.below(4):
        for one, other in pairs if rng.below(3) == 0 else [rng.choice(pairs)]:
            _swap(world, one, other, rng)
        if rng.below(3) == 0:  # the card may have had to arrive at another time
            _swap(world, other, rng.choice(world.orders[order]), rng, True)
    elif near.playable and free and rng.below(4):  # such a card may forbid the move, as in following suit
        _swap(world, rng.choice(near.playable), world.orders[order][rng.choice(free)], rng)
    elif free and rng.below(4):
        places = rng.shuffled(free)[: 2 if rng.below(2) else 2 + rng.below(len(free))]
        world.permute(order, places, places[::-1])
    else:
        world.forget_move(rng)
    if rng.below(8) == 0:
        world.forget_move(rng)


def _pinned(tree: SeatTree[S, M], world: World[S], card: Card, known: Seen, rng: Stream) -> World[S]:
    """Pins a card that has come into view. Among equal cards, it is the one that cannot move."""
    orders = [each for each in range(world.first_order, len(world.orders)) if card in world.orders[each]]
    if not orders:
        return world
    order = orders[-1]
    copies, place, failures = world.orders[order].count(card), -1, 0
    for _ in range(4 * _PROBES * copies):
        places = _copies(world, order, card)
        free = [each for each in world.free(order) if each not in places]
        if not places:
            break
        place = place if failures else rng.choice(places)
        if copies == 1 or not free or failures == _PROBES:
            world.pinned[order][place] = True
            break
        mark, other, target = tree.arena.mark(), world.copy(), rng.choice(free)
        other.permute(order, (place, target), (target, place))
        if replays(tree, other, known, rng):
            world, failures = kept(tree, other), 0
        else:
            failures += 1
        tree.arena.release(mark)
    return world


def restored(tree: SeatTree[S, M], saved: Saved, known: Seen, rng: Stream) -> World[S] | None:
    world: World[S] = World(saved[0], saved[1], saved[2])
    world = world.copy()
    return world if replays(tree, world, known, rng) else None


def extended(
    tree: SeatTree[S, M], seat: int, history: Sequence[tuple[object, ...]], saved: Saved, key: int
) -> Saved:
    """The world with as many more of the observed steps as a limited search finds."""
    known, rng, tries = Seen(seat, [Observation(*each) for each in history]), Stream(mixed(key, 0)), 0  # type: ignore[arg-type]
    world = restored(tree, saved, known, rng)
    if world is None:  # the last step does not give the moves that the seat has since been offered
        return extended(tree, seat, history, (saved[0], saved[1], saved[2][:-1]), key)
    while len(world.steps) < len(history) and tries < _TRIES:
        seen, near = known.history[len(world.steps)], _attempt(tree, world, known, rng)
        while near.distance and tries < _TRIES:
            mark, other, tries = tree.arena.mark(), world.copy(), tries + 1
            _change(other, near, seen, rng)
            if replays(tree, other, known, rng):
                found = _attempt(tree, other, known, rng)
                if found.cost(seen) <= near.cost(seen) + (0 if rng.below(32) else 256):
                    world, near = kept(tree, other), tree.arena.keep(found)
            tree.arena.release(mark)
        if not near.distance:
            world.steps, world.state = [*world.steps, near.step], near.state
            for card in seen.new:
                world, tries = _pinned(tree, world, card, known, rng), tries + 1
    return world.orders, world.pinned, world.steps
