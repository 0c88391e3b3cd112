"""Samples worlds by a Metropolis chain, in which a world weighs as much as it makes the last moves likely."""

from typing import cast

from cardproof.core.digests import Stream
from cardproof.core.parts import M, S
from cardproof.core.tree import CHANCE
from cardproof.search.ismcts.policy import MOST_COMPARED, Model, preferences_of
from cardproof.search.ismcts.tree import SeatTree
from cardproof.search.ismcts.worlds import Seen, World, kept, replays

_ALL = 256  # the share of the free cards that moves at a time is in 256ths
_MOST_PROPOSALS = 12  # for each sample
_DOUBT = 16  # one move in so many is taken to be random, since the others may not follow the policy


def _likelihood(tree: SeatTree[S, M], model: Model, world: World[S], seat: int) -> int:
    found = 1 << 44
    for state, step in world.recent:
        mover, key, _ = world.steps[step]
        moves = tree.moves_of(state, mover) if mover != seat and mover == tree.actor(state) else ()
        if 0 < len(moves) <= MOST_COMPARED:
            weights = (
                tree.weights(moves)
                if mover == CHANCE
                else preferences_of(tree, model, state, mover, moves).weights
            )
            share = (weights[[tree.described(move)[0] for move in moves].index(key)] << 16) // sum(weights)
            if mover != CHANCE:
                share = ((_DOUBT - 1) * share + (1 << 16) // len(moves)) // _DOUBT
            found = found * share >> 16
    return found + 1


def _proposal(world: World[S], share: int, rng: Stream) -> World[S] | None:
    """None if there is nothing to change."""
    other, is_changed = world.copy(), False
    orders = [each for each in range(other.first_order, len(other.orders)) if len(other.free(each)) > 1]
    for order in orders:
        if order == orders[-1] or share == _ALL or rng.below(2):
            free = other.free(order)
            places = rng.shuffled(free)[: max(2, len(free) * share // _ALL)]
            other.permute(order, places, rng.shuffled(places))
            is_changed = True
    if not is_changed or rng.below(2):
        other.forget_move(rng)
    return other if is_changed or other.hidden_moves() else None


def sampled(
    tree: SeatTree[S, M], model: Model, world: World[S], known: Seen, number: int, rng: Stream
) -> tuple[list[S], World[S]]:
    """The states of so many worlds, and the last world. It moves as many cards as the observations allow."""
    states, share, weight = [], _ALL, _likelihood(tree, model, world, known.seat)
    for _ in range(number):
        for _ in range(min(_MOST_PROPOSALS, 1 + (_ALL // share) ** 2)):
            mark, other = tree.arena.mark(), _proposal(world, share, rng)
            if other is None:
                break
            fits = replays(tree, other, known, rng)
            share = min(_ALL, share * 5 // 4) if fits else max(_ALL // 16, share * 7 // 8)
            if fits and (new := _likelihood(tree, model, other, known.seat)) << 10 > weight * rng.below(
                1 << 10
            ):
                world, weight = kept(tree, other), new
            tree.arena.release(mark)
        states.append(cast(S, world.state))
    return rng.shuffled(states), world  # neighbours in the chain are alike
