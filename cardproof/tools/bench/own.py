"""Random games of a user's own: compiled, and in a bare loop of plain Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from statistics import median
from time import process_time
from typing import Any

from cardproof.core.parts import M, S
from cardproof.loaders.file import laws
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.playouts import any_order, played_out, random_end
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import PlainWalker, Walker
from cardproof.loaders.file.watch import Watch
from cardproof.native.running import HandedBack, Runner
from cardproof.tools.bench.timer import clocked, sampled

_WARMING_SECONDS, _RUN_SECONDS = 1.0, 0.4  # a run needs many games, as they differ so much in length


@dataclass(frozen=True)
class OwnSpeed:
    compiled: bool
    compile_s: float | None
    games_per_s: float
    plain_games_per_s: float
    handed_back: str | None = None


def random_games(game: Walker[S, M], seed: int, games: int, most_moves: int) -> None:
    rng = game.luck(seed)
    mark = game.mark()
    for _ in range(games):
        played_out(game, game.start(any_order(game.deck(), rng)), rng, most_moves)
        game.release(mark)


def bare_games(definition: Definition, rules: Rules, rng: Random, games: int) -> None:
    """As fast as the file runs: nothing is checked, and the moves are not put in order."""
    own: Mapping[str, Callable[..., Any]] = definition.functions
    start, moves, apply, winners = own["start"], own["moves"], own["apply"], own["winners"]
    deck, to_shuffle = definition.deck(rules), own.get("to_shuffle")
    for _ in range(games):
        state = start(any_order(deck, rng), rules)
        for _ in range(definition.most_moves):
            if winners(state) is not None:
                break
            if to_shuffle and (cards := tuple(to_shuffle(state) or ())):
                state = own["shuffled"](state, any_order(cards, rng))
            else:
                state = apply(state, rng.choice(list(moves(state))))


def measure(definition: Definition, rules: Rules, compiles: bool = True) -> OwnSpeed:
    laws.play_begins(definition, rules, may_deal_decide=True)
    random_end(
        PlainWalker(definition, rules, Watch()), 0, definition.most_moves
    )  # names a hole, if it is common
    rng, runner = Random(0), Runner(definition, rules, [random_games], compiles)
    plain = clocked(lambda games: definition.call(bare_games, definition, rules, rng, games), process_time)

    def play(games: int) -> None:
        runner.run(random_games, rules, rng.getrandbits(32), games, definition.most_moves)

    try:
        # Python works out the words of each move once, which a long run soon leaves behind.
        warm = process_time() + _WARMING_SECONDS
        while process_time() < warm:
            play(50)
        ours, theirs = map(median, sampled([clocked(play, process_time), plain], _RUN_SECONDS))
    except HandedBack:
        [theirs] = map(median, sampled([plain], _RUN_SECONDS))
        return OwnSpeed(False, None, 1 / theirs, 1 / theirs, runner.remark)
    return OwnSpeed(True, runner.program.seconds if runner.program else None, 1 / ours, 1 / theirs)
