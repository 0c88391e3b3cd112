"""The built-in player, which plays each move out on redeals of the cards that it cannot see."""

from collections.abc import Hashable, Sequence
from random import Random

from cardproof.core.parts import M, S
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.playouts import any_order, played_out
from cardproof.loaders.file.walker import Walker

PLAYOUTS = 200  # for each choice, by default
_LONGEST_PLAYOUT = 500  # moves
Made = tuple[int, Hashable]  # a seat and the words of its move; the seat of a shuffle is -1


def _place_of(game: Walker[S, M], words: Hashable, moves: Sequence[M]) -> int:
    return next((index for index, move in enumerate(moves) if game.words_of(move) == words), -1)


def _world(game: Walker[S, M], opened: S, sealed: Sequence[Made], seat: int, rng: Random) -> S | None:
    """A state that the seat cannot tell from the real one. The others' sealed moves are drawn anew."""
    state = game.redealt(opened, seat, rng)
    for mover, words in (*sealed, (seat, None)):
        if game.winners(state) is not None or (mover < 0) != bool(cards := game.to_shuffle(state)):
            return None
        if cards:
            state = game.shuffled(state, any_order(cards, rng))
        elif game.turn(state) != mover:
            return None
        elif words is not None:
            moves = game.moves(state) or game.stuck(state)
            index = _place_of(game, words, moves) if mover == seat else rng.randrange(len(moves))
            if index < 0:
                return None
            state = game.apply(state, moves[index])
    return state


def _try_each(
    game: Walker[S, M], world: S, seat: int, moves: Sequence[M], rng: Random, tally: list[int]
) -> None:
    """`tally` has for each move its wins, and then its playouts."""
    legal = game.moves(world)
    for index, move in enumerate(moves):
        if (place := _place_of(game, game.words_of(move), legal)) >= 0:
            mark = game.mark()
            end = played_out(game, game.apply(world, legal[place]), rng, _LONGEST_PLAYOUT)
            tally[2 * index] += seat in (game.winners(end) or ())
            tally[2 * index + 1] += 1
            game.release(mark)


def best_move(
    game: Walker[S, M],
    opened: S,
    sealed: Sequence[Made],
    seat: int,
    moves: Sequence[M],
    rng: Random,
    playouts: int,
) -> int:
    """The place of the move that wins most, or -1 if no redeal could be played.

    `opened` is the last state in which nothing was sealed, and `sealed` has the moves since.
    """
    tally = [0] * (2 * len(moves))
    for _ in range(-(-playouts // len(moves))):
        mark = game.mark()
        try:
            if (world := _world(game, opened, sealed, seat, rng)) is not None:
                _try_each(game, world, seat, moves, rng, tally)
        except GameFault:  # a redeal may break what the rules rely on, which is no hole of theirs
            pass
        game.release(mark)
    first = rng.randrange(len(moves))
    tried = [
        index % len(moves)
        for index in range(first, first + len(moves))
        if tally[2 * (index % len(moves)) + 1]
    ]
    return max(tried, key=lambda index: tally[2 * index] / tally[2 * index + 1], default=-1)
