"""A game driven by text, on the spec or on the engine."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cardproof import IllegalMove
from cardproof.entry import Entry
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.replay.run import Replayer

ROOT = Path(__file__).parent.parent


class SpecTable:
    def __init__(self, start, game="tichu"):
        self.game = GAMES[game]
        self.spec = self.game.spec
        self.load(self.spec.read_state(start) if isinstance(start, str) else start)

    @classmethod
    def holding(cls, hand, table=None, wish=None, rules=""):
        game = GAMES["tichu"]
        return cls(game.rulings.position_of(game.rules(None, rules.split()), hand, table, wish, None))

    def load(self, state):
        self.state = state

    def push(self, move):
        self.state = self.spec.apply(self.state, move)

    def legal(self, seat):
        return self.spec.legal_moves(self.state, seat)

    def play(self, *moves):
        for move in moves:
            self.push(self.spec.read_move(move, self.state))
        return self.state

    def refusal(self, move):
        """The rule that a move breaks, or None. The table stays as it is."""
        before = self.state
        try:
            self.play(move)
        except IllegalMove as refusal:
            return refusal.rule
        self.load(before)
        return None

    def moves(self, seat=0):
        texts = (self.spec.write_move(move).removeprefix(f"{seat} ") for move in self.legal(seat))
        return sorted(text for text in texts if text != "tichu")


class EngineTable(SpecTable):
    def load(self, state):
        self.engine = self.game.engine()(state)

    @property
    def state(self):
        return self.engine.state()

    def push(self, move):
        self.engine.push(move)

    def legal(self, seat):
        return self.engine.legal_moves(seat)


def with_engine(game, engine):
    return replace(game, engine=partial(_loaded, engine))


def bare_entry(game):
    """An entry for a changed built-in game, with no checks beyond its properties."""
    usual = ENTRIES[game.name]
    return Entry(replace(usual.space, game=game), match=usual.match)


def _loaded(engine):
    return engine


def replayer(engine=None, **options):
    """With another engine for Tichu, if one is given."""
    games = GAMES | ({"tichu": with_engine(GAMES["tichu"], engine)} if engine else {})
    return Replayer(games, {"tichu": ENTRIES["tichu"].logs}, **options)
