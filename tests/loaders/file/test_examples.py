"""The example games keep the laws, use only public names, and play by the rules that they state."""

import ast
import runpy
from dataclasses import replace

import pytest

import cardproof
from tests.sampling import some_in_each_run
from tests.tables import ROOT

BUM, HOLLYWOOD = ROOT / "examples/bum_game.py", ROOT / "examples/hollywood.py"


@pytest.mark.parametrize(("file", "games"), [(BUM, 2), (HOLLYWOOD, 10)], ids=["bum", "hollywood"])
@pytest.mark.parametrize("seats", some_in_each_run([0, 1, 2], 3))
def test_no_violation(cli, tmp_path, file, games, seats):
    players = seats + (3 if file == BUM else 2)
    ran = cli("check", file, "--players", players, "--games", games, "--seed", 1, "--failures", tmp_path)
    assert ran.code == 0, ran.out


@pytest.mark.parametrize("file", [BUM, HOLLYWOOD], ids=lambda file: file.name)
def test_only_public_names(file):
    imports = [node for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.ImportFrom)]
    [ours] = [node for node in imports if node.module.startswith("cardproof")]
    assert ours.module == "cardproof"
    assert {alias.name for alias in ours.names} <= set(cardproof.__all__)


def test_bum_game_plays():
    bum = runpy.run_path(BUM)
    cards = {card.name: card for card in bum["CARDS"]}

    def plays(hand, kind):
        return sorted(str(play).partition(" ")[2] for play in bum["plays"]([cards[n] for n in hand], [kind]))

    assert plays(["5", "2", "RJ"], "set") == ["2", "2 RJ", "5", "5 2", "5 2 RJ", "5 RJ", "RJ"]
    assert plays("34572", "sequence") == ["3 4 5"]
    assert plays("334552", "double-sequence") == ["3 3 4 5 5 2"]
    assert plays("333444555", "triple-sequence") == ["3 3 3 4 4 4 5 5 5"]


@pytest.mark.slow
def test_the_bum_game_can_be_studied(cli):
    flags = ("--policy", "thrifty", "--against", "tribute=0", "--deals", 4, "--jobs", 1, "--json")
    rows = {row["measure"]: row for row in cli("study", BUM, *flags).json["rows"]}
    assert sum(rows[f"seat {seat} wins"]["against"]["value"] for seat in range(4)) >= 1
    assert rows["unfinished"]["estimate"]["value"] == 0


def test_the_bum_pays_tribute():
    bum = runpy.run_path(BUM)
    deck = bum["deck"](rules := bum["Rules"](players=3))
    state = bum["shuffled"](replace(bum["start"](deck, rules), out=(1, 0)), deck)
    assert (state.turn, state.hands[1][-1].name, list(map(len, state.hands))) == (1, "RJ", [18, 19, 17])
    state = bum["apply"](state, bum["moves"](state)[0])
    assert (state.turn, list(map(len, state.hands))) == (1, [18, 18, 18])


def test_a_hollywood_round():
    game = runpy.run_path(HOLLYWOOD)
    rules = game["Rules"](players=2, columns=(4, 3), tokens=6, rounds=1)
    cards = {card.name: card for card in game["deck"](rules)}
    deal = ("action", "drama", "action", "star3", "comedy", "comedy", "star1")
    state = game["start"](tuple(cards[name] for name in deal), rules)
    for letter in "BAAABA":
        state = game["apply"](state, ("place", letter))
    assert str(state.held) == "((action, comedy, comedy), (action, drama, star3))"
    assert [kind for _, _, kind in game["moves"](state)] == ["action", "drama"]
    state = game["apply"](state, ("cast", cards["star3"], "action"))
    assert (state.scores, game["winners"](state)) == ((0, 3), [1])
