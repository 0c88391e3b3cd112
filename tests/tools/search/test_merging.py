"""A search merges two states only if the game cannot tell them apart."""

import runpy
from itertools import permutations
from random import Random

import pytest

from cardproof.games import find_entry
from cardproof.loaders.file.identity import key_of
from cardproof.search.searcher import Limits
from cardproof.tools.search.questions import Search
from tests.sampling import some_in_each_run

GAME = """
import datetime, functools, random, threading
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from copy import deepcopy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum
from types import MappingProxyType as Proxy
import numpy
from cardproof import Card

@dataclass(frozen=True)
class Quiet:
    note: int = field(compare=False)

class Plain:
    def __init__(self, **parts):
        vars(self).update(parts)

class Agreeable:
    __slots__ = ("__secret",)
    def __init__(self, secret):
        self.__secret = secret
    __eq__, __hash__, __getstate__ = lambda *_: True, lambda _: 0, lambda _: None

class Dotted(dict):
    __getattr__ = dict.__getitem__

class Row(list):
    pass

def marked(value, mark):
    object.__setattr__(value, "mark", mark)
    return value

def grown(members):
    members |= set(range(100, 200))
    for number in range(100, 200):
        members.remove(number)
    return members

def a_last(items):
    items.move_to_end("a")
    return items

def viewed(copy):
    whole = numpy.zeros(2)
    return whole, copy(whole)

Suit, Point = IntEnum("Suit", "CLUBS"), namedtuple("Point", "x")
RED, BLUE = Plain(size=2), Plain(size=2)

@dataclass(frozen=True)
class State:
    stock: tuple
    held: object = None
    turn: int = 0

ZONES = {"stock": "nobody"}
deck = lambda rules: [Card("a"), Card("b")]
start = lambda deal, rules: State(deal)
"""
# Two values, and a test that only the second passes.
PAIRS = {
    "debt": ("Counter(a=-1)", "Counter(a=-2)", "x['a'] == -2"),
    "dotted": ("Dotted(a=1)", "Dotted(a=2)", "x.a == 2"),
    "zero count": ("Counter()", "Counter(a=0)", "'a' in x"),
    "dict order": ("dict(a=1, b=1)", "dict(b=1, a=1)", "list(x)[0] == 'b'"),
    "moved to end": ("OrderedDict(a=1, b=1)", "a_last(OrderedDict(a=1, b=1))", "list(x)[0] == 'b'"),
    "set order": ("frozenset([0, 8])", "frozenset([8, 0])", "list(x)[0] == 8"),
    "set table": ("{1}", "grown({1})", "x.__sizeof__() > 1000"),
    "bool": ("1", "True", "x is True"),
    "float": ("1", "1.0", "str(x) == '1.0'"),
    "minus zero": ("0.0", "-0.0", "str(x) == '-0.0'"),
    "decimal": ("Decimal('1')", "Decimal('1.0')", "str(x) == '1.0'"),
    "enum": ("1", "Suit.CLUBS", "x is Suit.CLUBS"),
    "list": ("(1,)", "[1]", "x == [1]"),
    "subclass": ("[1]", "Row([1])", "isinstance(x, Row)"),
    "named tuple": ("('Point', 1)", "Point(1)", "x == (1,)"),
    "dict or pairs": ("frozenset({(1, 2)})", "{1: 2}", "1 in x"),
    "uncompared field": ("Quiet(1)", "Quiet(2)", "x.note == 2"),
    "attribute beside fields": ("marked(Quiet(1), 1)", "marked(Quiet(1), 2)", "x.mark == 2"),
    "items beside attributes": ("marked(Row([1]), 0)", "marked(Row([2]), 0)", "x == [2]"),
    "names of attributes": ("Plain(a=1)", "Plain(b=1)", "hasattr(x, 'b')"),
    "own equality": ("Agreeable(1)", "Agreeable(2)", "x._Agreeable__secret == 2"),
    "constant": ("RED", "BLUE", "x == BLUE"),
    "aliasing": ("[[], []]", "[[]] * 2", "(y := deepcopy(x))[0].append(1) or y[1]"),
    "maxlen": ("deque([1])", "deque([1], 1)", "len(x + x) == 1"),
    "factory": ("defaultdict(int)", "defaultdict(list)", "x.copy()[0] == []"),
    "wild card": ("Card('x', rank=1)", "Card('x', rank=2)", "x.rank == 2"),
    "range": ("range(0)", "range(2, 2)", "x.start == 2"),
    "closure": ("(lambda n: lambda: n)(1)", "(lambda n: lambda: n)(2)", "x() == 2"),
    "partial": ("functools.partial(abs, 1)", "functools.partial(abs, 2)", "x() == 2"),
    "proxy": ("Proxy(dict(a=1, b=1))", "Proxy(dict(b=1, a=1))", "list(x)[0] == 'b'"),
    "generator of chance": ("random.Random(1)", "random.Random(2)", "deepcopy(x).random() > 0.9"),
    "fold": ("datetime.time(1)", "datetime.time(1, fold=1)", "x.fold"),
    "array": ("numpy.array([1, 2])", "numpy.array([2, 1])", "x[0] == 2"),
    "array's type": ("numpy.zeros(1, 'i1')", "numpy.zeros(1, 'u1')", "(x - 1)[0] > 0"),
    "array's view": ("viewed(numpy.copy)", "viewed(numpy.ndarray.view)", "numpy.shares_memory(*x)"),
}  # fmt: skip


def inquiry(folder, text):
    (file := folder / "game.py").write_text(text)
    entry = find_entry(str(file))
    return Search(entry.space, entry.game.rules(), None, Limits(states=10_000))


def choice_between(one, other, test):
    return f"""{GAME}
moves = lambda state: ["one", "other"]
apply = lambda state, move: replace(state, turn=1, held={one} if move == "one" else {other})
winners = lambda state: [0] if state.turn else None
is_other = lambda state: state.turn and (lambda x: {test})(state.held)
"""


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_values_that_a_game_tells_apart(tmp_path, pair):
    found = inquiry(tmp_path, choice_between(*pair)).reach("is_other")
    assert (found.answer, found.witness and str(found.witness.move)) == ("yes", "0 other")


def test_a_value_made_again_is_merged(tmp_path):
    (file := tmp_path / "game.py").write_text(GAME)
    names = runpy.run_path(file)
    for texts in PAIRS.values():
        for text in texts[:2]:
            code = compile(text, "value", "eval")
            assert key_of(eval(code, names)) == key_of(eval(code, names)), text


@pytest.mark.parametrize(
    ("value", "more", "named"),
    some_in_each_run(
        [
            ("threading.Lock()", "", "holds a lock"),
            ("SEEN.add(move)", "SEEN = set()", "changes `SEEN`"),
            ("Plain.log.add(move)", "Plain.log = set()", "changes `Plain.log`"),
            ("log(1).add(move)", "log = functools.cache(lambda n: set())", "a result of `log`"),
            (
                "log((1,), m=2).add(move)",
                "log = functools.lru_cache(typed=True)(lambda n, m: set())",
                "a result of `log`",
            ),
            (
                "log(1, 2).update({move: 1})",
                "log = functools.lru_cache(9, True)(lambda n, m: {})",
                "a result of `log`",
            ),
            ("late().SEEN.add(move)", "def late():\n    import late\n    return late", "changes `late.SEEN`"),
            ("note(move)", "def note(move, log=set()):\n    log.add(move)", "changes `note`"),
        ],
        4,
    ),
)
def test_what_cannot_be_seen_proves_nothing(tmp_path, value, more, named):
    (tmp_path / "late.py").write_text("SEEN = set()")
    asking = inquiry(tmp_path, choice_between(value, value, "False") + more)
    for found in (asking.reach("is_other"), asking.dead_deal(), asking.force("win")):
        assert (found.answer, named in found.sentence) == ("unknown", True)


def test_a_filled_cache_is_no_change(cli, tmp_path):
    more = (
        "class State(State):\n    size = functools.cached_property(lambda self: [len(self.stock)])\n"
        "twice = functools.cache(lambda n: [2 * n])\n"
        "moves = lambda state: ['one'] * twice(state.size[0])[0]"
    )
    (file := tmp_path / "game.py").write_text(choice_between("1", "2", "False") + more)
    assert cli("search", file, "--reach", "is_other", "--json").json["evidence"] == "proof"


def generated(rng):
    """Three moves each put one of a pair in one of two cells. The end depends on which they hold."""
    pairs = rng.sample(sorted(PAIRS.values()), 2)
    return f"""{GAME}
MAKE = [{", ".join(f"(lambda: {one}, lambda: {other})" for one, other, _ in pairs)}]
TESTS = [{", ".join(f"lambda x: bool({test})" for *_, test in pairs)}]
PUTS = {[[rng.randrange(4) for _ in range(2)] for _ in range(3 * 4)]}
ENDS = {[rng.choice([[], [], [0], [1]]) for _ in range(8)]}
start = lambda deal, rules: State(deal, (0, MAKE[0][0](), MAKE[1][0]()))
bits = lambda state: TESTS[0](state.held[1]) + 2 * TESTS[1](state.held[2])
moves = lambda state: PUTS[4 * state.held[0] + bits(state)]
def apply(state, move):
    held = [state.held[0] + 1, *state.held[1:]]
    held[1 + move // 2] = MAKE[move // 2][move % 2]()
    return replace(state, held=tuple(held), turn=1 - state.turn)
winners = lambda state: ENDS[bits(state) + 4 * (state.stock[0].name == "a")] if state.held[0] == 3 else None
is_goal = lambda state: state.held[0] == 3 and bits(state) == {rng.randrange(4)}
"""


@pytest.mark.parametrize("seed", some_in_each_run(range(25), 25))
def test_against_a_search_that_merges_nothing(tmp_path, seed):
    asking = inquiry(tmp_path, generated(Random(seed)))
    game = runpy.run_path(tmp_path / "game.py")

    def holds(state, test, seat=None):
        if game["winners"](state) is not None:
            return test(state)
        options = [holds(game["apply"](state, move), test, seat) for move in game["moves"](state)]
        return any(options) if seat in (None, state.turn) else all(options)

    def forces(seat):
        return all(holds(start, lambda end: seat in game["winners"](end), seat) for start in starts)

    starts = [game["start"](deal, None) for deal in permutations(game["deck"](None))]
    is_reached = any(holds(start, game["is_goal"]) for start in starts)
    is_alive = all(holds(start, game["winners"]) for start in starts)
    assert asking.reach("is_goal").answer == ("yes" if is_reached else "no")
    assert asking.dead_deal().answer == ("no" if is_alive else "yes")
    assert asking.force("win").forced == [["win"] * forces(seat) for seat in (0, 1)]
