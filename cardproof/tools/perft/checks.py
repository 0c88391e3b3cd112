"""The part of `verify` that checks an engine's bulk kernels against the spec."""

from collections.abc import Callable
from functools import partial
from random import Random

from cardproof.core.assertions import Expect
from cardproof.core.bulk import Bulk
from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.core.violations import History
from cardproof.tools.perft.counts import on_the_spec, perft

_STARTS, _MOST_EXPANDED = 6, 150  # in a job; and positions that the spec lists for one start


def _run(game: Game[R, S, M], load: Callable[[], Bulk[S]], number: int, rng: Random) -> int:
    assert game.generators
    bulk, counted = load(), 0
    for _ in range(_STARTS):
        start = game.generators.PLAYOUTS[0].draw(rng)
        expect, depth = Expect[S, M]("perft", History(start, ())), 1
        while depth < 8 and sum(perft(bulk.lines, start, depth)) <= _MOST_EXPANDED:
            depth += 1
        due = perft(on_the_spec(game.spec), start, depth)
        expect.equal("the count of lines at each depth", perft(bulk.lines, start, depth), due)
        counted += sum(due)
        if (seat := game.spec.to_act(start)) is not None:
            listed = game.spec.legal_moves(start, seat)
            expect.equal("the count of a timed list", bulk.lister([start] * 2)(3), 2 * len(listed))
        expect.that(bulk.player(start)(2) >= 2, "two random rounds have fewer than two steps")
    return counted


def perft_check(game: Game[R, S, M], load: Callable[[], Bulk[S]]) -> Check:
    """Kernels do not pickle, so each worker loads them."""
    claim = "the kernels of `perft` and `bench` count the spec's lines of play"
    return Check("perft", claim, "line", partial(_run, game, load), jobs=2)
