"""A user's game in plain Python, with the features that the fuzzer has in compiled code."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

from cardproof.base.values import parts
from cardproof.core.node import Order
from cardproof.core.tree import Choice
from cardproof.loaders.file import measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, SEALED, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.probes import BranchCounters, SourceLine
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.native.runtime.features import CAP
from cardproof.search.node_tree import UnknownStep, choices_in
from cardproof.search.playouts import random_end
from cardproof.search.runner import Fallback
from cardproof.tools.check.mutation import Batch, Script, vary

# A probe's features are its number times 3, plus one of these. Those of the state's fields are negative.
_MOST, _TOTAL, _FEWEST = range(3)
_SAMPLED_GAMES, _SAMPLED_MOVES = 3, 200
_SIZED = (tuple, list, set, frozenset, dict)


class _TracedFeatures:
    """The counterpart of `native/runtime/features.py`."""

    def __init__(self, visits: dict[int, int], labels: Mapping[str, str]) -> None:
        self._visits, self._labels, self._game = visits, labels, dict[int, int]()
        self.records, self.equalled, self.reached = dict[int, int](), Counter[int](), set[int]()

    def show(self, state: Position) -> None:
        """Asks for the views and the measures, which may crash."""
        definition, players = state.definition, state.rules.players
        for seat in range(players) if "view" in definition.functions else ():
            state.ask("view", seat)
        if state.winners is not None:
            measures.read_values(definition, self._labels, list(map(state.ask, self._labels)), players)

    def begin(self) -> None:
        self.reached.update(self._visits)
        self._visits.clear()
        self._game = {}

    def _reach(self, feature: int, number: int) -> None:
        if number > self._game.get(feature, 0):
            self._game[feature] = min(number, CAP)

    def count(self, state: Position, moves: int) -> int:
        for probe, visits in self._visits.items():
            self._reach(3 * probe + _MOST, visits)
            self._reach(3 * probe + _TOTAL, self._game.get(3 * probe + _TOTAL, 0) + 1)
            self._reach(3 * probe + _FEWEST, CAP - moves if moves else 0)
        for index, value in enumerate(parts(state.state).values(), start=1):
            number = value if type(value) is int else len(value) if isinstance(value, _SIZED) else 0
            inside = value if isinstance(value, tuple | list) and value and type(value[0]) is int else ()
            self._reach(-2 * index, number)
            self._reach(1 - 2 * index, max([-number, *(abs(each) for each in inside if type(each) is int)]))
        total = sum(self._visits.values())
        self.reached.update(self._visits)
        self._visits.clear()
        return total

    def saved(self) -> Sequence[object]:
        return [dict(self._game)]

    def restore(self, saved: Sequence[object]) -> None:
        self._game = dict(cast(dict[int, int], saved[0]))

    def equals_record(self, feature: int) -> bool:
        return self._game.get(feature) == self.records.get(feature)

    def beats_a_record(self) -> bool:
        self.equalled.update(feature for feature, _ in self._game.items() & self.records.items())
        return bool(self.beaten())

    def beaten(self) -> dict[int, int]:
        return {
            each: number for each, number in sorted(self._game.items()) if number > self.records.get(each, 0)
        }


class _TracedTree(FileTree):
    features: _TracedFeatures


class PythonTarget:
    """It runs a fresh copy of the file, so that no cached result hides a branch."""

    def __init__(self, definition: Definition, rules: Rules) -> None:
        self._counters, self._deck = BranchCounters(), definition.deck(rules)
        self._copy = copy = Definition(definition.source, definition.source.run(how=self._counters.execute))
        if SCORES in (labels := measures.labels_of(definition, rules)):
            copy.adopt(SCORES, "state")
        self._tree = _TracedTree(copy, copy.rules_from(definition.write_rules(rules)))
        self._tree.is_watched, self._own_deck = False, self._tree.deck()
        self._features = self._tree.features = _TracedFeatures(self._counters.visits, labels)
        self._features.begin()
        self._at_load, self._features.reached = self._features.reached, set()

    def vary(self, seed: str, batch: int, parent: Script | None, feature: int, games: int) -> Batch:
        terms = self._copy.most_moves, self._copy.may_repeat, ()
        try:
            return vary(self._tree, seed, batch, parent, feature, games, terms)
        except GameFault:
            raise Fallback from None

    def noted(self) -> list[Choice]:
        return _with_cards(self._deck, choices_in(self._tree.line))

    def equalled(self) -> Counter[int]:
        return self._features.equalled

    def take_records(self) -> tuple[list[int], bool]:
        features, beaten = self._features, self._features.beaten()
        is_new_branch = any(
            each > 0 and each % 3 == _MOST and each not in features.records for each in beaten
        )
        for feature, number in beaten.items():
            features.records[feature], features.equalled[feature] = number, 0
        return list(beaten), is_new_branch

    def branches_in_a_game(self) -> int:
        """The mean of a few random games."""
        for number in range(_SAMPLED_GAMES):
            random_end(self._tree, number, _SAMPLED_MOVES)
        return sum(self._counters.visits.values()) // _SAMPLED_GAMES

    def cover(self, line: Sequence[Choice]) -> None:
        """Plays a game of compiled code again, to see which lines it reaches."""
        with suppress(GameFault, UnknownStep):
            for at in self._tree.follow(_with_cards(self._own_deck, line)).line():
                if at.state is not None:  # a long game has shed its first states
                    self._features.show(at)
                    self._tree.examine(at)

    def unreached(self) -> tuple[list[SourceLine], list[SourceLine]]:
        """The lines that no game reached, and those that were reached only in part."""
        self._features.begin()
        laws = {*self._copy.laws.values(), *self._copy.step_laws.values()}
        called = [each for name, each in self._copy.functions.items() if name not in ("deck", SEALED, *laws)]
        return self._counters.unreached(self._features.reached, self._at_load, called)


def _with_cards(deck: Order, line: Sequence[Choice]) -> list[Choice]:
    """Each copy of the file has its own cards."""
    own = {card.name: card for card in deck}
    return [c if isinstance(c, int) else tuple(own.get(card.name, card) for card in c) for c in line]
