"""Random games of a user's file: compiled, and in a bare loop of plain Python."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from random import Random
from statistics import fmean
from time import process_time
from typing import Any

from cardproof.core.parts import M, S
from cardproof.core.tree import GameTree
from cardproof.loaders.file import laws
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch
from cardproof.native.runner import NativeRunner
from cardproof.search.playouts import any_order, played_out, random_end
from cardproof.search.runner import Fallback, Runner
from cardproof.tools.bench.race import OURS, Measured, Race
from cardproof.tools.bench.timer import clocked, sampled
from cardproof_spec.cards import names

_WARMING_SECONDS, _RUN_SECONDS = 1.0, 0.4  # a run needs many games, as they differ so much in length
_COUNTED_GAMES = 10
_COMPILED, PLAIN = "random games", "random games in plain Python"


def random_games(tree: GameTree[S, M], seed: int, games: int, most_moves: int) -> None:
    rng = tree.rng(seed)
    mark = tree.arena.mark()
    for _ in range(games):
        played_out(tree, tree.start(any_order(tree.deck(), rng)), rng, most_moves)
        tree.arena.release(mark)


def bare_games(definition: Definition, rules: Rules, rng: Random, games: int) -> None:
    """As fast as the file runs: nothing is checked, and the moves are not put in order."""
    own: Mapping[str, Callable[..., Any]] = definition.functions
    start, moves, apply, winners = own["start"], own["moves"], own["apply"], own["winners"]
    deck, to_shuffle = definition.deck(rules), own.get("to_shuffle")
    to_roll = own["to_roll"] if definition.has_rolls else None
    for _ in range(games):
        state = start(any_order(deck, rng), rules)
        for _ in range(definition.most_moves):
            if winners(state) is not None:
                break
            if to_shuffle and (cards := tuple(to_shuffle(state) or ())):
                state = own["shuffled"](state, any_order(cards, rng))
            elif to_roll and (outcomes := list((found := to_roll(state)) or ())):
                weights = list(found.values()) if isinstance(found, dict) else None
                state = own["rolled"](state, rng.choices(outcomes, weights)[0])
            else:
                state = apply(state, rng.choice(list(moves(state))))


def _timed(definition: Definition, rules: Rules, runner: Runner) -> dict[str, list[float]]:
    """The seconds of one game in several runs, by the work. Compiled games are left out if any falls back."""
    rng = Random(0)
    plain = clocked(lambda games: definition.call(bare_games, definition, rules, rng, games), process_time)

    def play(games: int) -> None:
        runner.run(random_games, rules, rng.getrandbits(32), games, definition.most_moves)

    try:
        # Python works out the text of each move once, which is a small part of a long run.
        warm = process_time() + _WARMING_SECONDS
        while process_time() < warm:
            play(50)
        compiled_runs, plain_runs = sampled([clocked(play, process_time), plain], _RUN_SECONDS)
    except Fallback:
        return {PLAIN: sampled([plain], _RUN_SECONDS)[0]}
    return {_COMPILED: compiled_runs, PLAIN: plain_runs}


def measure(definition: Definition, rules: Rules, compiles: bool, tell: Callable[[str], None]) -> Race:
    laws.play_begins(definition, rules, may_deal_decide=True)
    # This reports a violation, if it is a common one.
    random_end(FileTree(definition, rules, Watch()), 0, definition.most_moves)
    moves = fmean(
        random_end(FileTree(definition, rules), seed, definition.most_moves).depth
        for seed in range(_COUNTED_GAMES)
    )
    native = NativeRunner(definition, rules, [random_games]) if compiles else None
    runner, name = native or Runner(), definition.source.name
    runs = _timed(definition, rules, runner)
    # The code is no part of the digest, since its change is what a comparison is for.
    setup = f"{definition.write_rules(rules)} {names(definition.deck(rules))}"
    digest = sha256(setup.encode()).hexdigest()[:16]
    measured = [Measured(name, work, OURS, 0, digest, moves, each) for work, each in runs.items()]
    ours, plain = 1 / measured[0].median, 1 / measured[-1].median
    if native and native.program and _COMPILED in runs:
        seconds, remark = native.program.seconds, None
        sentence = (
            f"{name} compiles in {seconds:.1f} s, and plays {ours:,.0f} random games a second on one thread: "
            f"{ours / plain:.0f} times the {plain:,.0f} in a bare loop of plain Python."
        )
    else:
        seconds, remark = None, runner.remark
        sentence = (
            f"{name} was not timed compiled. It plays {plain:,.0f} random games a second in plain Python."
        )
    fields: dict[str, object] = {
        "compiled": _COMPILED in runs,
        "compile_s": seconds,
        "games_per_s": ours,
        "plain_games_per_s": plain,
        "handed_back": remark,
    }
    advice = (
        f"{remark}; if the rules fail there, `check` shows how"
        if native and native.may_have_met_a_bug
        else remark
    )
    return Race(measured, sentences=[sentence], fields=fields, remark=advice)
