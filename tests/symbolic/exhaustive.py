"""The truth about a small game, from every deal, move and shuffle. It shares no code with the prover."""

import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from types import ModuleType, SimpleNamespace

from cardproof import Card

_MOST_STATES = 20_000
_MOST_CARDS = 7  # play is not followed further once cards have multiplied beyond this


class TooManyStates(Exception):
    pass


def loaded(code):
    """Its states must be hashable."""
    module = sys.modules["small_game"] = ModuleType("small_game")
    exec(code, vars(module))
    return module


def _cards_in(value):
    if isinstance(value, Card):
        return [value]
    return [c for each in value for c in _cards_in(each)] if isinstance(value, tuple | frozenset) else []


def _holds(law, *arguments):
    try:
        return bool(law(*arguments))
    except Exception:
        return False


class Truth:
    """`false` has the claims that some game breaks. "reach" is the claim that `goal` is never true."""

    def __init__(self, code):
        self.game = game = loaded(code)
        self.rules = game.Rules() if hasattr(game, "Rules") else SimpleNamespace(players=2)
        self.deck = Counter(game.deck(self.rules))
        self.false, self.starts, self.steps, self.winners = set(), {}, {}, {}
        for deal in dict.fromkeys(permutations(self.deck.elements())):
            self.starts[deal] = self._made(game.start, deal, self.rules)
        waiting = [*self.starts.values()]
        while waiting:
            if (state := waiting.pop()) is not None and state not in self.steps:
                self.steps[state] = self._explored(state)
                waiting += self.steps[state].values()
                if len(self.steps) > _MOST_STATES:
                    raise TooManyStates
        try:
            TopologicalSorter({state: steps.values() for state, steps in self.steps.items()}).prepare()
        except CycleError:
            self.false.add("ending")

    def _made(self, function, *arguments):
        try:
            return function(*arguments)
        except Exception:
            self.false.add("crash")
            return None

    def _explored(self, state):
        game = self.game
        held = _cards_in(tuple(getattr(state, zone) for zone in game.ZONES))
        if Counter(held) != self.deck:
            self.false.add("conservation")
        if len(held) > _MOST_CARDS:
            return {}
        self.false |= {name for name, law in getattr(game, "LAWS", {}).items() if not _holds(law, state)}
        if hasattr(game, "goal") and _holds(game.goal, state):
            self.false.add("reach")
        try:
            if (winners := game.winners(state)) is not None:
                self.winners[state] = frozenset(map(self._seat, winners))
                return {}
            if cards := hasattr(game, "to_shuffle") and game.to_shuffle(state):
                orders = dict.fromkeys(permutations(sorted(cards)))
                return {order: self._made(game.shuffled, state, order) for order in orders}
            self._seat(getattr(state, "turn", 0))
            steps = {move: self._made(game.apply, state, move) for move in list(game.moves(state))}
        except Exception:
            self.false.add("crash")
            return {"a crash": None}
        if not steps:
            self.false.add("progress")
        for name, law in getattr(game, "STEP_LAWS", {}).items():
            if not all(after is None or _holds(law, state, move, after) for move, after in steps.items()):
                self.false.add(name)
        return steps

    def _seat(self, seat):
        return range(self.rules.players).index(seat)

    def can_be_won(self, deal):
        seen = [self.starts[tuple(deal)]]
        for state in seen:
            seen += {*self.steps.get(state, {}).values()}.difference(seen)
        return any(map(self.winners.get, seen))

    def plays_like(self, other):
        """The same moves, winners and turns, and the same cards in each zone."""
        if self.deck != other.deck:
            return False
        waiting, seen = [(start, other.starts[deal]) for deal, start in self.starts.items()], set()
        while waiting:
            ours, theirs = pair = waiting.pop()
            if pair not in seen:
                seen.add(pair)
                if self._seen(ours) != other._seen(theirs):
                    return False
                waiting += [(s, other.steps[theirs][step]) for step, s in self.steps.get(ours, {}).items()]
        return True

    def _seen(self, state):
        if state is None:
            return None
        zones = [sorted(_cards_in(getattr(state, zone))) for zone in self.game.ZONES]
        return self.winners.get(state), set(self.steps[state]), getattr(state, "turn", 0), zones
