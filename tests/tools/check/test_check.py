"""`cardproof check` finds each planted hole, at its line, in a short game that replays."""

import json
from pathlib import Path

import pytest

from cardproof.loaders.file import calls
from tests.loaders.file.tutorial import line_with
from tests.sampling import some_in_each_run
from tests.tables import ROOT

DRAW, PLAY = '    if move == "draw":\n', "    return replace(state, hands=put(state.hands, seat, without"
DRAWN_FIELD = ("    turn: int = 0", "    turn: int = 0\n    drawn: object = None")
KEEPS_DRAWN = (*DRAWN_FIELD, "stock=state.stock[1:])", "stock=state.stock[1:], drawn=state.stock[0])")
NEVER_OVER = ("out if out or is_blocked(state) else None", "None")
RESHUFFLE = """
def to_shuffle(state):
    return state.pile[:-1] if len(state.pile) > 3 else ()

def shuffled(state, order):
    return replace(state, stock=state.stock + order, pile=state.pile[-1:])
"""

# The check, the line to blame, words of the message, the most moves in the shrunk game, edits, more code.
FAULTS = {
    "stuck": ("progress", "def moves", "no legal move", 1, ('["draw" if state.stock else "pass"]', "[]"), ""),
    "circle": ("ending", "def winners", "2 moves lead back", 2, ("or [", '+ ["pass"] + ['), ""),
    "trap": ("ending", "def winners", "ever ends", 30, NEVER_OVER, "MAY_REPEAT = True"),
    "lost": ("conservation", "def apply", "loses", 1, ("(*state.pile, move)", "(move,)"), ""),
    "doubled": ("conservation", "def apply", "doubles", 1, ("state.stock[1:]", "state.stock"), ""),
    "lost in dealing": ("conservation", "def start", "loses", 0, ("dealt + 1 :", "dealt + 2 :"), ""),
    "lost in shuffling": (
        *("conservation", "def shuffled", "loses", 4, ()),
        RESHUFFLE.replace("+ order", "+ order[1:]"),
    ),
    "refused": (
        *("listing", "no Fives", "apply() refuses it: no Fives", 1),
        ("Card, put", "Card, put, require", PLAY, f'    require(move.rank < 5, "no Fives")\n{PLAY}'),
        "",
    ),
    "list changed": (
        *("in-place", "def apply", "changes `pile`", 1),
        ("(deal[dealt],)", "[deal[dealt]]", "(*state.pile, move)", "state.pile.append(move) or state.pile"),
        "",
    ),
    "changed by moves": (
        *("in-place", "def moves", "changes `stock`", 0),
        ("deal[dealt + 1 :]", "list(deal[dealt + 1 :])", "or [", "or state.stock.sort() or ["),
        "",
    ),
    "field set": ("in-place", "turn = 1", "never changes", 1, (DRAW, f"    state.turn = 1\n{DRAW}"), ""),
    "leak in view": (
        *("secrecy", "def view", "`next` in seat 0's view", 0, ()),
        'def view(state, seat):\n    return {"next": state.stock[0].suit if state.stock else None}',
    ),
    "leak in moves": (
        *("secrecy", "def moves", "may 'draw", 0),
        ('["draw" if state.stock else "pass"]', '["pass"] + ["draw" for c in state.stock[:1] if c.rank > 3]'),
        "MAY_REPEAT = True",
    ),
    "leak in a field": ("secrecy", "def apply", "`drawn` shows", 1, KEEPS_DRAWN, ""),
    "own chance": (
        *("determinism", "def apply", "repeated", 1),
        (*DRAWN_FIELD, "(*state.pile, move)", "(*state.pile, move), drawn=next(TICKS)"),
        "import itertools\nTICKS = itertools.count()",
    ),
    "crash": ("crash", "stock[9]", "IndexError in apply()", 1, ("state.stock[0]", "state.stock[9]"), ""),
    "no such seat": ("interface", "def apply", "made it 2", 2, (" % len(state.hands)", ""), ""),
}  # fmt: skip


@pytest.mark.parametrize(("check", "line", "words", "longest", "edits", "more"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault(cli, game, check, line, words, longest, edits, more):
    file = game(*edits, more=more)
    ran = cli("check", file, "--seed", 1, "--games", 20, "--json")
    found = next(failure for failure in ran.json["failures"] if failure["check"] == check)
    assert (ran.code, found["place"]) == (1, line_with(line, file))
    assert words in found["message"]
    assert len(found["moves"]) <= longest
    again = cli("check", file, "--replay", found["record"], "--json")
    [repeated] = again.json["failures"]
    if check == "determinism":
        del repeated["state"], found["state"]
    assert (again.code, repeated) == (1, found)
    assert cli("check", game(), "--replay", found["record"]).code == 0


@pytest.mark.parametrize(
    ("edits", "more"),
    some_in_each_run(
        [
            ((), RESHUFFLE),
            (("or [", '+ ["pass"] * bool(state.stock) + ['), "MAY_REPEAT = True"),
            (KEEPS_DRAWN, "def view(state, seat):\n    return state.drawn if seat != state.turn else None"),
            ((*DRAWN_FIELD, "(*state.pile, move)", "(*state.pile, move), drawn=move"), ""),
            (('"hands": "owner"', '"hands": lambda state, seat: [0, seat]'), "print('hello')"),
        ],
        3,
    ),
    ids=["reshuffle", "circle with a way out", "own card in view", "played card in a field", "open hand"],
)
def test_sound_rules_pass(cli, game, edits, more):
    if "def view" in more:  # a card drawn earlier would be the other seat's
        edits += (
            DRAW,
            f"    state = replace(state, drawn=None)\n{DRAW}",
            '    if move == "pass":\n        return state',
            '    if move == "pass":\n        return replace(state, drawn=None)',
        )
    ran = cli("check", game(*edits, more=more), "--seed", 1, "--games", 12, "--json")
    assert (ran.code, ran.json["failures"], ran.json["games"]) == (0, [], 12)


@pytest.mark.slow
def test_a_game_of_mutable_objects(cli, game):
    file, sound = game(), (ROOT / "tests/data/mutable_game.py").read_text()
    file.write_text(sound)
    assert cli("check", file, "--seed", 1, "--games", 20).code == 0
    for old, new, check in [
        ("deepcopy(old)", "old", "in-place"),
        ("len(state.stock)", "state.stock[:1]", "secrecy"),
        (".remove(move.card)", "", "conservation"),
    ]:
        file.write_text(sound.replace(old, new))
        ran = cli("check", file, "--seed", 1, "--games", 3, "--json")
        assert [failure["check"] for failure in ran.json["failures"]] == [check]


def test_a_game_past_its_limit_is_undecided(cli, game):
    counted = (*DRAWN_FIELD, "replace(state, turn=", "replace(state, drawn=(state.drawn or 0) + 1, turn=")
    ran = cli("check", game(*counted, *NEVER_OVER, more="MOST_MOVES = 90"), "--seed", 1)
    assert ran.code == 4
    assert "not over after 90 moves" in ran.out


def test_an_endless_loop_is_stopped_at_its_line(cli, game, monkeypatch):
    monkeypatch.setattr(calls, "MOST_SECONDS", 0.3)
    file = game(DRAW, f"    while move: str(move)\n{DRAW}")
    ran = cli("check", file, "--seed", 1)
    assert ran.code == 4
    assert f"{line_with('while move', file)}: time-limit" in ran.out


@pytest.mark.parametrize(
    ("edits", "line", "words"),
    [
        (("def moves(state):", "def moves(state)"), "def moves", "expected ':'"),
        (("def moves(state):", "def moves(state, seat):"), "def moves", "moves() must take (state)"),
        (("Card, put", "Crad, put"), "Crad", "ImportError"),
        (('"nobody"', '"noone"'), "ZONES", "not 'noone'"),
        (('"stock": ', '"deck": '), "ZONES", "ZONES names `deck`"),
        (('standard_deck(rules.ranks, suits="cdh")', '["2c"]'), "def deck", "not '2c'"),
        (('ranks: str = "2345"', 'ranks: str = "1"'), "return standard_deck", "'1' is not a rank"),
        (("    return State(", "    State("), "def start", "does it lack a return?"),
        (("    hand: int = 3", "    hand: object = None"), "class Rules", "the setting hand must be"),
        (("out if out or is_blocked(state) else None", "out"), "def winners", "before its first move"),
        (("deal[dealt],", "deal[99],"), "deal[99]", "IndexError in start()"),
        (("deal[dealt + 1 :]", "iter(deal[dealt + 1 :])"), "def start", "put tuple() around it"),
        (("out if out or is_blocked(state) else None", "bool(out)"), "def winners", "not False"),
    ],
)
def test_a_mistake_is_told_at_its_line(cli, game, edits, line, words):
    file = game(*edits)
    ran = cli("check", file, "--games", 1)
    told = " ".join((ran.out + ran.err).split())
    assert ran.code == (1 if "again:" in ran.out else 2)
    assert not (ran.out and ran.err)
    assert f"{line_with(line, file)}:" in told
    assert words in told


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_file_saved_on_windows(cli, game, encoding):
    file = game(more="# café")
    command = ("check", file, "--seed", 1, "--games", 1, "--hunt", 0)
    clean = cli(*command)
    coding = f"# coding: {encoding.removesuffix('-sig')}\n"
    file.write_text(coding + file.read_text().replace("\n\n", "\n", 1), encoding=encoding, newline="\r\n")
    assert (cli(*command).out.splitlines()[0], clean.code) == (clean.out.splitlines()[0], 0)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_python_cannot_decode(cli, game, encoding):
    file = game(more="# café")
    file.write_text(file.read_text(), encoding=encoding)
    ran = cli("check", file)
    assert (ran.code, "save it as UTF-8" in ran.err) == (2, True)


@pytest.mark.parametrize("name", ["follow.py", "./follow.py", "follow"])
def test_a_record_runs_no_file(cli, game, name):
    game(more="open('ran', 'w').close()")
    record = {"format": "cardproof-record", "version": 1, "game": name, "position": []}
    Path("record.json").write_text(json.dumps(record))
    ran = cli("replay", "record.json")
    assert (ran.code, Path("ran").exists()) == (2, False)
    assert "--game FILE.py" in ran.err


def test_a_package_adds_a_game(cli, game, tmp_path, monkeypatch):
    file = game("(*state.pile, move)", "(move,)").rename(tmp_path / "packaged_follow.py")
    (info := tmp_path / "follow-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: follow\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[cardproof.games]\nfollow-suit = packaged_follow\n")
    monkeypatch.syspath_prepend(tmp_path)
    [found] = cli("check", "Follow_Suit", "--games", 5, "--seed", 1, "--json").json["failures"]
    assert (found["check"], found["place"]) == ("conservation", line_with("def apply", file))
    assert cli("check", "follow-suit", "--replay", found["record"]).code == 1
    assert cli("replay", found["record"]).code == 2
    assert f"{found['place']}: " in cli("study", "follow-suit", "--deals", 5, "--jobs", 1).err
    assert "did you mean follow-suit?" in cli("check", "folow-suit").err
