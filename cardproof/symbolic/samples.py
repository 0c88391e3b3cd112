"""Real games, played in Python: examples for the model's guesses, and the last word on any witness."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import cast

from cardproof.core.node import Step
from cardproof.loaders.file import laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.search.playouts import any_order

_LONGEST = 300  # steps of one game


def random_game(definition: Definition, rules: Rules, rng: Random) -> Iterator[Position]:
    return played_on(Position(definition, rules, any_order(definition.deck(rules), rng), watched=False), rng)


def played_on(at: Position, rng: Random) -> Iterator[Position]:
    """It stops quietly at a fault. In half of the games each kind of move has a random weight.

    In those, all the outcomes of a roll are equally likely.
    """
    is_biased, last = rng.random() < 0.5, at.depth + _LONGEST
    weights: dict[str, float] = defaultdict(lambda: 10 ** rng.uniform(-1, 1) if is_biased else 1)
    try:
        while True:
            yield at
            if at.winners is not None or at.depth == last or not at.steps:
                return
            if moves := list(at.moves.values()):
                step: Step = rng.choices(moves, [weights[move.kind] for move in moves])[0]
            else:
                step = rng.choice(at.steps) if at.rolls and is_biased else cast(Step, at.chance_step(rng))
            at = at.after(step)
    except GameFault:
        return


def sampled_games(definition: Definition, rules: Rules, games: int, positions: int) -> list[list[Position]]:
    """So many games, or fewer if they have so many positions. Most long ones are cut short."""
    found: list[list[Position]] = []
    while len(found) < games and sum(map(len, found)) < positions:
        game = random_game(definition, rules, Random(len(found)))
        found.append(list(islice(game, None if len(found) % 4 == 0 else _LONGEST // 3)))
    return [game for game in found if game[0].has_state]


def is_conserved(at: Position | None) -> bool:
    try:
        if at:
            laws.cards_are_conserved(at)
    except GameFault:
        return False
    return True
