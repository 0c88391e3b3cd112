"""The parts of `verify` that only a compiled game has."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from random import Random

from cardproof.core.parts import Check
from cardproof.core.violations import Fault
from cardproof.loaders.file.game import FileGame
from cardproof.loaders.file.identity import are_alike, key_of
from cardproof.loaders.file.tree import FileTree
from cardproof.native.engine import runner_for
from cardproof.search.playouts import random_end
from cardproof.search.runner import Fallback
from cardproof_spec.errors import BadInput

_GAMES = 10  # in a job


def _same_games(game: FileGame, number: int, rng: Random) -> int:
    """Counts only the games that ran compiled to their end."""
    definition, agreed = game.definition, 0
    for _ in range(_GAMES):
        rules, seed = rng.choice(list(definition.variants.values())), rng.getrandbits(60)
        with suppress(Fallback):
            compiled = runner_for(definition).run(random_end, rules, seed, definition.most_moves)
            plain = random_end(FileTree(definition, rules), seed, definition.most_moves)
            if not are_alike(key_of(compiled), key_of(plain.state)):
                raise Fault(
                    "seed", None, f"with the seed {seed}, random play ends otherwise when it is compiled"
                )
            agreed += 1
    return agreed


def _compiled_percent(game: FileGame) -> int:
    """Of random games, those that run compiled to their end."""
    definition, ran = game.definition, 0
    for number in range(100):
        with suppress(Fallback):
            runner_for(definition).run(random_end, definition.default_rules, number, definition.most_moves)
            ran += 1
    return ran


def left_unchecked(game: FileGame) -> str | None:
    if not (remark := runner_for(game.definition).remark):
        return None
    whole = f"{_compiled_percent(game)} games of 100 ran compiled to their end"
    return f"{remark}. From there on a game is not compared; {whole}"


def checks_of(game: FileGame) -> Sequence[Check]:
    """Refuses a game that Python would only be compared with itself on."""
    definition, runner = game.definition, runner_for(game.definition)
    if not _compiled_percent(game):
        random_end(FileTree(definition, definition.default_rules), 0, definition.most_moves)  # may raise
        raise BadInput(
            f"{runner.remark}, and there is no engine to verify; `cardproof check` checks the rules"
        )
    claim = "a seed gives the same game, compiled and in Python"
    return [Check("seeds", claim, "game", partial(_same_games, game), jobs=4)]
