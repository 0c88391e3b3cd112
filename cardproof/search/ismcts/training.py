"""Learns about a game by playing it: first at random, and then to improve the playout policy."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.search.ismcts.policy import (
    FEATURES,
    ONE,
    POINT,
    VERBS,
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

_RATE, _PRIOR = ONE // 4, 7  # AdaGrad's step size, and the norm that it starts from
# The cost of a nat away from the untrained policy, in per cent of a typical difference of payoffs. It keeps
# training exploring, and falls to nothing by the end.
_ENTROPY = 20
_PERTURBATION, _VERB_RATE, _MOST_TUNING = 3 * ONE // 2, ONE // 32, 600
_ROUNDING = POINT // 4  # a smaller change in the total payoff comes from the games' lengths
_MOST_WORK = 30_000_000  # moves that are weighed in training: about half a minute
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


class _AdaGrad:
    """Its lists never grow, so they outlive `arena.release`."""

    def __init__(self, weights: list[int]) -> None:
        self.weights, self.gradient, self.is_touched = weights, [0] * FEATURES, [False] * FEATURES
        self.norms = [_PRIOR * ONE << 8] * FEATURES  # of all the gradients so far, with 8 more bits

    def add(self, made: Sequence[Decision], leads: Sequence[int], entropy: int, touched: list[int]) -> None:
        """The gradient of one game, by REINFORCE. `leads` are by seat, in ONEs of a typical difference."""
        gradient, is_touched = self.gradient, self.is_touched
        for seat, liked, chosen in made:
            total, lead = sum(liked.weights), leads[seat]
            mean = sum([weight * liked.learnt[at] for at, weight in enumerate(liked.weights)]) // total
            for index, features in enumerate(liked.features if lead else ()):
                spreading = abs(lead) * entropy * (mean - liked.learnt[index]) // (100 * ONE)
                change = (
                    lead * (index == chosen)
                    + ((spreading - lead) * liked.weights[index] + total // 2) // total
                )
                for feature in features if change else ():
                    if not is_touched[at := feature & (FEATURES - 1)]:
                        is_touched[at] = True
                        touched.append(at)
                    gradient[at] += change

    def step(self, touched: Sequence[int]) -> None:
        for at in touched:
            change, self.gradient[at], self.is_touched[at] = self.gradient[at], 0, False
            small, large = min(self.norms[at], abs(change) << 8), max(self.norms[at], abs(change) << 8)
            self.norms[at] = norm = large + small * small // (2 * large)  # nearly their hypotenuse
            weight = self.weights[at] + ((_RATE * change << 8) + norm // 2) // norm
            self.weights[at] = max(-_MOST_WEIGHT, min(weight, _MOST_WEIGHT))


def _tune_verbs(tree: SeatTree[S, M], model: Model, weights: list[int], deals: int, rng: Stream) -> None:
    """Raises the total payoff of all seats by simultaneous perturbation of the verbs' weights.

    Where random play hardly ever wins, only a habit that is kept for a whole game finds a win to learn from.
    """
    for _ in range(deals):
        mark, start = tree.arena.mark(), tree.start(tuple(rng.shuffled(tree.deck())))
        old, signs, lead = weights[:VERBS], [2 * rng.below(2) - 1 for _ in range(VERBS)], 0
        for side in 1, -1:
            for verb in range(VERBS):
                weights[verb] = old[verb] + side * signs[verb] * _PERTURBATION
            lead += side * sum(_self_play(tree, model, start, rng, []))
        step = _VERB_RATE * ((lead > _ROUNDING) - (lead < -_ROUNDING))
        for verb in range(VERBS):
            weights[verb] = max(-_MOST_WEIGHT, min(old[verb] + step * signs[verb], _MOST_WEIGHT))
        tree.arena.release(mark)


def trained(tree: SeatTree[S, M], given: Model, deals: int) -> tuple[list[int], int]:
    """The weights and the spread, by REINFORCE. Two games of each deal are each other's baseline."""
    weights, rng, gaps, total, work = [0] * FEATURES, Stream(1), 1, 0, 0
    model = Model(*given)._replace(weights=weights)
    _tune_verbs(tree, model, weights, min(deals // 8, _MOST_TUNING), rng)
    optimiser = _AdaGrad(weights)
    for deal in range(deals):
        mark, start = tree.arena.mark(), tree.start(tuple(rng.shuffled(tree.deck())))
        first: list[Decision] = []
        second: list[Decision] = []
        ours, theirs = _self_play(tree, model, start, rng, first), _self_play(tree, model, start, rng, second)
        leads = [one - other for one, other in zip(ours, theirs, strict=True)]
        gaps, total = gaps + len([lead for lead in leads if lead]), total + sum([abs(lead) for lead in leads])
        spread, touched = max(1, total // gaps), cast(list[int], [])
        leads = [ONE * max(-3 * spread, min(lead, 3 * spread)) // spread for lead in leads]
        entropy = min(_ENTROPY * (deals - deal) // deals, _ENTROPY * (_MOST_WORK - work) // _MOST_WORK)
        optimiser.add(first, leads, entropy, touched)
        optimiser.add(second, [-lead for lead in leads], entropy, touched)
        optimiser.step(touched)
        work += sum([len(liked.weights) for _, liked, _ in first + second])
        tree.arena.release(mark)
        if work > _MOST_WORK:
            break
    return weights, total // gaps or POINT
