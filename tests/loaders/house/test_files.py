"""Loading a house rule, and what is refused."""

import pickle
import subprocess
import sys

import pytest

from cardproof.games import ENTRIES, GAMES, find_entry, find_game
from cardproof.loaders.file.game import FileGame
from cardproof.loaders.house.game import HouseGame
from tests.loaders.house.samples import JACK, PHOENIX, written
from tests.tables import ROOT

PAIR = ("--hand", "5 5 9", "--table", "3 3")


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("", 1, "replaces no rule of teech; define one of stands_for(card, other, usual)"),
        ("def cover(play, table): return True", 2, "did you mean covers(play, table, usual)?"),
        ("def covers(play, table): return True\nreading = lambda cards: []", 3, "has no rule reading()"),
        ("def covers(play): return True", 2, "write covers(play, table, usual)"),
        ("def covers(play, usual): return True", 2, "write covers(play, table, usual)"),
        ("def covers(table, play): return True", 2, "write covers(play, table, usual)"),
        ("covers = True", 2, "covers must be a function"),
        ("BASED_ON = 'teach'", 2, "did you mean teech?"),
        ("BASED_ON = 3", 2, "is the name of a game"),
        ("def covers(play, table)", 2, "expected ':'"),
        ("def covers(play, table):\n    return play.size", 3, "AttributeError in covers()"),
        ("def covers(play, table): pass", 2, "covers(set: 7, set: 5) must return True or False, not None"),
        ("def readings(cards): return [('pair', 5)]", 2, "readings of the kinds set, sequence"),
        ("def readings(cards): return [('set', 'high')]", 2, "whose rank is a number"),
        ("def readings(cards): return [('set', 5), ('set', 6)]", 2, "one rank for each kind"),
        ("def readings(cards): return ('set', 5)", 2, "each reading is a play or (kind, rank)"),
        ("n = []\ndef covers(a, b): return len(n.append(1) or n) % 2 == 0", 3, "gave two answers"),
    ],
)
def test_a_mistake_is_reported_at_its_line(cli, tmp_path, code, line, words):
    path = written(tmp_path, "rule", "teech", code)
    ran = cli("moves", path, "--hand", "7 7", "--table", "5")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith(f"cardproof: {path}, line {line}: ")
    assert words in ran.err


def test_a_fault_in_a_rule_that_another_asks_is_that_rules(cli, tmp_path):
    code = "def covers(play, table, usual): return usual(play, table)\ndef is_bomb(play): return 'no'"
    path = written(tmp_path, "nested", "tichu", code)
    assert cli("moves", path, *PAIR).err.startswith(f"cardproof: {path}, line 3: is_bomb(single: 5j) must")


def test_is_bomb_follows_the_rule_wherever_the_user_meets_a_play(cli, tmp_path):
    code = """
        def is_bomb(play, usual): return play.kind == 'triple' or play.rank == 8.5 or usual(play)
        def phoenix_may_join(play): return play.is_bomb
        def readings(cards, usual): return [play for play in usual(cards) if play.is_bomb]
    """
    path = written(tmp_path, "rule", "tichu", code)
    listed = cli("moves", path, "--hand", "4j 4s PHX", "--table", "DRG", "--json").json["moves"]
    assert [move["text"] for move in listed] == ["triple: 4j 4s PHX=4"]
    game = find_game(str(path))
    assert game.rulings.position_of(game.rules(), "4j", "PHX=8.5", None, None).table.is_bomb


def test_every_part_keeps_its_rule_in_another_process(tmp_path):
    entry = find_entry(str(path := written(tmp_path, "triple_bombs")))
    game, rules = entry.game, entry.game.rules("chaos")
    state = game.rulings.position_of(rules, "2j", "4j 4s 4p", None, None)
    assert rules != GAMES["tichu"].rules("chaos")
    parts = (state, rules, game.spec.Rule.FOUR_BOMB, game.spec, game.laws, entry.space, entry.conformance)
    path.unlink()
    probe = """if True:
        import pickle, sys
        state, rules, rule, spec, laws, space, _ = pickle.load(sys.stdin.buffer)
        assert state.table.is_bomb and state.rules == rules == spec.VARIANTS["chaos"]
        assert "house rule" in rule.text and spec is laws.spec is space.game.spec
    """
    subprocess.run([sys.executable, "-c", probe], input=pickle.dumps(parts), check=True)


def test_a_misspelt_mark(cli, tmp_path):
    (path := tmp_path / "rule.py").write_text(JACK.read_text().replace("BASED_ON", "based_on"))
    assert "line 1: write BASED_ON, not based_on" in cli("deal", path).err


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_game_of_ones_own_may_have_the_mark(tmp_path, is_imported):
    text = (ROOT / "examples/hollywood.py").read_text()
    (tmp_path / "borrowed_game.py").write_text(text)
    text = "from borrowed_game import *" if is_imported else text
    (path := tmp_path / "mine.py").write_text(f'{text}\nBASED_ON = "tichu"\n')
    assert isinstance(find_game(str(path)), FileGame)


def test_the_original_is_untouched_and_a_pickle_keeps_the_rule(cli):
    words = ("--hand", "8 8 8 PHX", "--table", "K", "--play", "8 8 8 PHX")
    assert [cli("judge", game, *words).code for game in ("tichu", PHOENIX, "tichu")] == [1, 0, 1]
    game = pickle.loads(pickle.dumps(find_game(str(PHOENIX))))
    assert isinstance(game, HouseGame)
    assert "house rule" in game.spec.Rule.FOUR_BOMB.text
    assert "house rule" not in GAMES["tichu"].spec.Rule.FOUR_BOMB.text


@pytest.mark.parametrize(
    "words",
    [
        ("moves", PHOENIX, *PAIR, "--using", "engine"),
        ("verify", PHOENIX),
        ("bench", PHOENIX),
        ("ask", PHOENIX),
        ("perft", PHOENIX),
    ],
    ids=lambda words: words[0],
)
def test_nothing_answers_by_the_usual_rules(cli, words):
    assert cli(*words).code == 2


def test_the_manual_has_every_replaceable_rule_and_the_examples():
    page = (ROOT / "docs/house-rules.md").read_text()
    rules = [rule for entry in ENTRIES.values() if entry.rule_hooks for rule in entry.rule_hooks.hooks]
    assert [rule for rule in rules if f"`{rule.name}({rule.parameters}, usual)`" not in page] == []
    assert [path for path in (PHOENIX, JACK) if path.read_text() not in page] == []
