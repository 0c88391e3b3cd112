"""Learns about a game by playing it: first at random, and then to improve the playout policy."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple, cast

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.search.ismcts.policy import (
    FEATURES,
    ONE,
    POINT,
    Model,
    Preferences,
    compared,
    drawn,
    next_choice,
    payoffs,
    preferences_of,
)
from cardproof.search.ismcts.tree import SeatTree, list_digest, sight_digest

Decision = tuple[int, Preferences, int]  # a seat, its preferences, and the index that it drew

_RATE = 4  # at the end, in 1000ths of a logit for a typical difference of payoffs; at first three times that
_ENTROPY = 10  # per cent of that difference for a nat, so that the policy goes on exploring
_RAREST = 16 * 200  # one game in 200 has a result of its own
_MOST_WEIGHT = 3 * ONE  # so that no move is ruled out


class RandomGame(NamedTuple):
    digest: int  # of each seat's sights, hands and moves
    steps: int
    listed: int  # moves, over all steps
    winners: tuple[int, ...] | None
    scores: Sequence[float] | None


def random_game(tree: SeatTree[S, M], number: int, most_steps: int, is_digested: bool) -> RandomGame:
    rng = Stream(mixed(number, 0))
    start = state = tree.start(tuple(rng.shuffled(tree.deck())))
    digest = steps = listed = 0
    while steps < most_steps and tree.winners(state := next_choice(tree, state, rng, most_steps)) is None:
        if (seat := tree.actor(state)) < 0 or not (moves := tree.moves(state)):
            break
        for each in range(tree.seats() if is_digested else 0):
            digest = mixed(digest, sight_digest(tree.sight(state, each), seat) + len(tree.hand(state, each)))
            digest = mixed(digest, list_digest(tree, tree.moves_of(state, each)))
        state, steps, listed = tree.apply(state, rng.choice(moves)), steps + 1, listed + min(len(moves), 64)
    winners = tree.winners(state)
    scores = None if winners is None else tree.scores(state, start)
    return RandomGame(digest, steps, listed, winners, scores)


def _self_play(tree: SeatTree[S, M], model: Model, start: S, rng: Stream, made: list[Decision]) -> list[int]:
    state, steps = start, 0
    while steps < model.most_steps and tree.winners(state := next_choice(tree, state, rng, 100)) is None:
        if (seat := tree.actor(state)) < 0 or not (moves := compared(tree.moves(state), rng)):
            break
        index = 0
        if len(moves) > 1:
            liked = preferences_of(tree, model, state, seat, moves)
            made.append((seat, liked, index := drawn(liked.weights, rng)))
        state, steps = tree.apply(state, moves[index]), steps + 1
    return payoffs(tree, model, state, start, steps)


def work_of(tree: SeatTree[S, M], given: Model, games: int) -> tuple[int, int]:
    """The steps of so many games of self-play, and the bytes that compiled code used for them."""
    model, rng, steps, memory = Model(*given), Stream(2), 0, 0
    for _ in range(games):
        mark, made = tree.arena.mark(), cast(list[Decision], [])
        _self_play(tree, model, tree.start(tuple(rng.shuffled(tree.deck()))), rng, made)
        steps, memory = steps + len(made), memory + tree.arena.mark() - mark
        tree.arena.release(mark)
    return steps, memory


def _reinforce(weights: list[int], made: Sequence[Decision], steps: Sequence[int]) -> None:
    """`steps` are by seat."""
    for seat, liked, chosen in made:
        total, step = sum(liked.weights), steps[seat]
        mean = sum([weight * liked.logits[index] for index, weight in enumerate(liked.weights)]) // total
        for index, features in enumerate(liked.features if step else ()):
            spreading = abs(step) * _ENTROPY * (mean - liked.logits[index]) // 100  # in ONEs
            change = step * total * (index == chosen) + (spreading - step * ONE) * liked.weights[index] // ONE
            change = (change + total // 2) // total
            for feature in features:
                at = feature & (FEATURES - 1)
                weights[at] = max(-_MOST_WEIGHT, min(weights[at] + change, _MOST_WEIGHT))


def trained(tree: SeatTree[S, M], given: Model, deals: int) -> tuple[list[int], int]:
    """The weights and the spread, by REINFORCE. Two games of each deal are each other's baseline."""
    weights, rng, gaps, total = [0] * FEATURES, Stream(1), 1, 0
    model = Model(*given)._replace(weights=weights)
    for deal in range(deals):
        mark, start = tree.arena.mark(), tree.start(tuple(rng.shuffled(tree.deck())))
        first: list[Decision] = []
        second: list[Decision] = []
        ours, theirs = _self_play(tree, model, start, rng, first), _self_play(tree, model, start, rng, second)
        leads = [one - other for one, other in zip(ours, theirs, strict=True)]
        gaps, total = gaps + len([lead for lead in leads if lead]), total + sum([abs(lead) for lead in leads])
        spread, rate = max(1, total // gaps), ONE * _RATE * (3 * deals - 2 * deal) // (1000 * deals)
        rate = rate * isqrt(min(16 * len(leads) * (deal + 1) // gaps, _RAREST)) // 4  # as if by the deviation
        steps = [rate * max(-3 * spread, min(lead, 3 * spread)) // spread for lead in leads]
        _reinforce(weights, first, steps)
        _reinforce(weights, second, [-step for step in steps])
        tree.arena.release(mark)
    return weights, total // gaps or POINT
