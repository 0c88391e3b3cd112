"""Random games of two files, in which the win hangs on how a pile was built."""

# ruff: noqa: E501

from random import Random

HELPER = """
import copy, functools
from dataclasses import dataclass, field, replace
from typing import NamedTuple
{pile}

def fold(pile, card, note):
{fold}
"""
FROZEN = "@dataclass(frozen=True)\nclass Pile:\n cards: tuple = ()\n"
GROWN = "replace(pile, cards=(*pile.cards, card))"
ENDS = ["pile.cards[0].rank", "pile.cards[-1].rank", "pile.cards[1].rank", "len(pile.cards)"]

# Its class, the pile with a card added, and numbers that can be read from it. `Pile()` is an empty one.
PILES = {
    "dataclass": (FROZEN, GROWN, ENDS),
    "named tuple": ("class Pile(NamedTuple):\n cards: tuple = ()", "pile._replace(cards=(card,) + pile.cards)", [*ENDS, "pile[0][2].rank"]),
    "constructed": (FROZEN + " under: int = 0", "Pile(pile.cards + (card,), pile.cards[-1].rank if pile.cards else 0)", ["pile.under", *ENDS[:2]]),
    "length": (FROZEN + " def __len__(self): return sum(c.rank for c in self.cards[:2])", GROWN, ["len(pile)"]),
    "truth": (FROZEN + " def __bool__(self): return self.cards[1].rank == 3", GROWN, ["(3 if pile else 1)"]),
    "items": (FROZEN + " def __getitem__(self, i): return self.cards[i + 1]", GROWN, ["pile[0].rank"]),
    "sum": (FROZEN + " def __add__(self, more): return Pile(self.cards[::-1] + more)", "pile + (card,)", ENDS[:2]),
    "derived field": (FROZEN + " top: int = field(init=False)\n def __post_init__(self): object.__setattr__(self, 'top', sum(c.rank for c in self.cards[-3:-2]))", GROWN, ["pile.top"]),
    "attribute": (FROZEN + " rank = 0\n def __post_init__(self): object.__setattr__(self, 'rank', sum(c.rank for c in self.cards[:1]))", GROWN, ["pile.rank"]),
    "property": (FROZEN + " @property\n def rank(self): return self.cards[1].rank", GROWN, ["pile.rank"]),
    "cached property": (FROZEN + " @functools.cached_property\n def suit(self): return self.cards[2].rank", GROWN, ["pile.suit"]),
    "method": (FROZEN + " def name(self): return self.cards[2].rank", GROWN, ["pile.name()"]),
    "own replace": (FROZEN + " def _replace(self, cards): return Pile(cards[::-1])", "pile._replace(cards=(*pile.cards, card))", ENDS[:2]),
    "subclass": (FROZEN + " rank: int = 1\nclass Late(Pile):\n rank = property(lambda self: self.cards[1].rank, lambda *_: None)", "helper.Late((*pile.cards, card))", ["pile.rank"]),
    "made by a function": ("def make():\n @dataclass(frozen=True)\n class Pile:\n  cards: tuple = ()\n  rank = property(lambda self: self.cards[0].rank)\n return Pile\nPile = make()", GROWN, ["pile.rank"]),
    "plain class": ("class Pile:\n def __init__(self, cards=()): self.cards = cards", "Pile((*pile.cards, card))", ENDS),
    "own equality": (FROZEN + " def __eq__(self, other): return self.cards[1:2] == other.cards[1:2]", GROWN, ["(3 if pile == Pile(state.played[::-1]) else 1)"]),
    "caught": (FROZEN + "def second(pile):\n try: return pile.cards[pile.cards[0].rank].rank\n except IndexError: return 0", GROWN, ["helper.second(pile)"]),
    "shared list": (
        "@dataclass\nclass Pile:\n cards: list = field(default_factory=list)\n seen: list = field(default_factory=list)\n"
        "def grown(pile, card):\n new = copy.deepcopy(pile)\n new.cards.append(card)\n if card.rank == 2: new.seen = new.cards\n"
        " if card.rank == 4: new.seen = list(new.seen)\n return new",
        "helper.grown(pile, card)",
        ["len(pile.seen)", *ENDS[:3]],
    ),
}  # fmt: skip
# The next note, a number from 0 to 5.
FOLDS = [
    " return note",
    " return card.rank",
    " return pile.cards[-1].rank if pile.cards else note",
    " row = [note]; box = (row,); box[0].append(card.rank); return row[-1] if len(pile.cards) == 1 else row[0]",
    " rows = [[note]] * 2; rows[0].append(card.rank); return sum(rows[1]) % 3",
    " def add(n):\n  nonlocal note\n  note = (note * 2 + n) % 5\n add(card.rank)\n return note",
    " left = [c.rank for c in pile.cards] + [1, 2]; taken = {n: left.pop() for n in {card.rank, 0}}; return taken[0]",
    " it = iter([*pile.cards, card]); next(it); return next(it, card).rank",
    " return functools.reduce(lambda a, c: (a * 2 + c.rank) % 6, pile.cards[:2], 0)",
    " return twist(note, card.rank)\n@functools.cache\ndef twist(note, n): return note if n == 0 else twist((note * 3 + 1) % 5, n - 1)",
]
GAME = """
from dataclasses import dataclass, replace
from cardproof import Card, without
import helper
from helper import Pile, fold

@dataclass(frozen=True)
class Rules:
    players: int = 1

@dataclass(frozen=True)
class State:
    hand: tuple
    played: tuple
    pile: Pile
    target: int
    note: int = 0

ZONES = {{"hand": "everyone", "played": "everyone"}}
def deck(rules): return [Card(f"c{{rank}}", rank) for rank in range(1, 6)]
def start(deal, rules): return State(tuple(sorted(deal)), (), Pile(), deal[0].rank + 5 * (deal[1].rank - 1))
def moves(state): return [card for card in state.hand if {allowed}] or state.hand[:1]
def apply(state, card):
    pile = state.pile
    note = fold(pile, card, state.note)
    return replace(state, hand=without(state.hand, card), played=(*state.played, card), pile={grown}, note=note)
def value(state):
    pile = state.pile
    return ({read} + 5 * {second}) % 25 + 1
def winners(state): return None if state.hand else [0] * (value(state) == state.target)
def is_won(state): return bool(winners(state))
"""
ALLOWED = ["True", "card.rank != state.note", "not state.played or card.rank != state.played[-1].rank + 1"]


def generated(seed, folder):
    """Writes a game, and gives its file. The seeds take the piles in turn."""
    rng, (pile, grown, reads) = Random(seed), list(PILES.values())[seed % len(PILES)]
    (folder / "helper.py").write_text(HELPER.format(pile=pile, fold=rng.choice(FOLDS)))
    second = rng.choice(["state.note", "state.note", "state.played[-1].rank"])
    (file := folder / "game.py").write_text(
        GAME.format(allowed=rng.choice(ALLOWED), grown=grown, read=rng.choice(reads), second=second)
    )
    return file
