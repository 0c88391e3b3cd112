"""Users' games, compiled: beside plain Python as `cardproof bench` has it, and beside OpenSpiel."""

from random import Random

import pytest

from benchmarks.racing import cost_of
from cardproof.games import find_game
from cardproof.native.runner import NativeRunner
from cardproof.tools.bench.random_games import bare_games, random_games
from tests.loaders.file import tutorial
from tests.tables import ROOT

GAMES = {
    "hearts": 20_000,
    "black_hole": 100_000,
    "follow": 200_000,
    "bum_game": 1500,
    "big_two": 450,
}  # in a turn


def loaded(name, folder):
    file = ROOT / "examples" / f"{name}.py"
    if name == "big_two":
        file = ROOT / "tests/data/games/big_two.py"
    if name == "follow":
        list(tutorial.follow(tutorial.PAGE.read_text(), file := folder / "follow.py"))
    return find_game(str(file))


def compiled(game, games, report):
    rng, rules = Random(0), game.rules()
    runner = NativeRunner(game.definition, rules, [random_games])
    report(f"{game.name} compiles in {runner.program.seconds:.2f} s")

    def play():
        runner.run(random_games, rules, rng.getrandbits(32), games, game.definition.most_moves)
        return games

    play()
    return cost_of(play)


@pytest.mark.parametrize(("name", "games"), GAMES.items())
def test_beside_plain_python(race, report, tmp_path, name, games):
    game, rng = loaded(name, tmp_path), Random(0)
    plain = cost_of(lambda: bare_games(game.definition, game.rules(), rng, games // 30) or games // 30)
    target = "30" if name == "bum_game" else "40"
    race(f"A random game of `{name}.py`", compiled(game, games, report), "Plain Python", plain, target)


def test_beside_openspiel(race, report, tmp_path):
    pyspiel = pytest.importorskip("pyspiel")
    hearts, games = pyspiel.load_game("hearts"), 5000
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def theirs():
        """Each game, the deal included, is one call into C++."""
        return len([pyspiel.evaluate_bots(hearts.new_initial_state(), bots, seed) for seed in range(games)])

    ours = compiled(loaded("hearts", tmp_path), GAMES["hearts"], report)
    race("A random game of `hearts.py`", ours, "OpenSpiel's Hearts", cost_of(theirs), "8")
