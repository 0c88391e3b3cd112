"""Walks that follow a line, or play at random."""

from collections.abc import Sequence
from random import Random

from cardproof.core.parts import M, S
from cardproof.loaders.file.walker import Choice, Order, Walker


def any_order(cards: Order, rng: Random) -> Order:
    return tuple(rng.sample(cards, len(cards)))


def reached(game: Walker[S, M], deal: Order, choices: Sequence[Choice]) -> S:
    state = game.start(deal)
    for choice in choices:
        if isinstance(choice, int):
            state = game.apply(state, game.moves(state)[choice])
        else:
            state = game.shuffled(state, choice)
    return state


def played_out(game: Walker[S, M], state: S, rng: Random, most_moves: int) -> S:
    """To the end, if it comes within so many steps."""
    while most_moves and game.winners(state) is None:
        most_moves -= 1
        if cards := game.to_shuffle(state):
            state = game.shuffled(state, any_order(cards, rng))
        elif moves := game.moves(state):
            state = game.apply(state, moves[rng.randrange(len(moves))])
        else:
            game.stuck(state)
    return state


def random_end(game: Walker[S, M], number: int, most_moves: int) -> S:
    rng = game.luck(number)
    return played_out(game, game.start(any_order(game.deck(), rng)), rng, most_moves)
