"""A house rule's game as a state space, and what `check` reports of the rule."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import cast

from cardproof.base.text import count
from cardproof.core.node import Node
from cardproof.core.violations import Fault
from cardproof.loaders.builtin.node import SpecNode
from cardproof.loaders.builtin.space import SpecSpace
from cardproof.loaders.file.source import Source
from cardproof.loaders.file.summary import functions_table, paragraphs
from cardproof.loaders.house.differences import GamePair
from cardproof.loaders.house.game import HouseGame
from cardproof.loaders.house.spec import SomeSpec
from cardproof.search.space import NoLongerLegal, Observer, Summary

_Node = SpecNode[object, object, object]


@dataclass(frozen=True, eq=False)
class HouseSpace(SpecSpace[object, object, object]):
    game: HouseGame

    @property
    def source(self) -> Source:
        return self.game.source

    @property
    def digest(self) -> str:
        return self.source.digest()

    @property
    def hooks(self) -> Collection[str]:
        return self.game.functions

    @property
    def usual_spec(self) -> SomeSpec:
        return self.game.pair.usual.game.spec

    @property
    def texts(self) -> Mapping[str, str]:
        return next(iter(self.game.functions.values())).texts

    @property
    def place(self) -> str:
        """A violated law cannot be traced to one line, so this names the file's first hook."""
        return next(iter(self.game.functions.values())).place

    def _late_start(self, rules: object, rng: Random) -> _Node:
        while True:
            node = SpecNode(self.game, text=self.game.pair.late_text(rules, rng))
            with suppress(Fault):  # `examine` raises it again and reports it
                if self.game.pair.read(node.text) is None:
                    continue
            return node

    def read_recorded(self, text: str) -> _Node:
        with suppress(Fault):  # `examine` raises it again and reports it
            if self.game.pair.read(text) is None:
                self.game.pair.usual.game.spec.read_state(text)
                raise NoLongerLegal("the house rule does not allow its position now")
        return SpecNode(self.game, text=text)

    def _suspects(self, node: _Node) -> Sequence[object]:
        return _disputed(self.game.pair, node)

    def summary(self, rules: object) -> Summary:
        module, call = self.source.load()
        about = [
            *paragraphs(module),
            f"This is {self.game.spec.NAME} with a house rule. {self.write_rules(rules)}",
        ]
        table = functions_table({name: getattr(module, name) for name in self.hooks}, call)
        return Summary(about, {"The rules that it replaces": [table]}, call.texts())

    def observer(self) -> Observer:
        return _Differences(self.game)

    def __reduce__(self) -> tuple[object, ...]:
        return house_space, (self.game,)


def house_space(game: HouseGame) -> HouseSpace:
    usual = game.pair.usual
    return HouseSpace(game, usual.read_cards, usual.late, usual.plays_of, usual.preset, usual.compiled)


@lru_cache(maxsize=4)  # it is called by both the laws and the observer
def _disputed(pair: GamePair, node: _Node) -> list[object]:
    """The moves that are legal either with the house rule or without it, but not both."""
    twin = pair.twin(node.state)
    return (
        []
        if twin is None
        else [move for seat in node.legal for move in pair.disputed(node.state, twin, seat)]
    )


class _Differences(Observer):
    """Counts the positions in which the house rule made a difference."""

    def __init__(self, game: HouseGame) -> None:
        self._game, self._count = game, 0
        self._first: dict[str, str] | None = None

    def see(self, node: Node) -> None:
        node, pair = cast(_Node, node), self._game.pair
        if node.before and node.move and not _disputed(pair, node.before):
            twin = pair.twin(node.before.state)
            if twin is not None and pair.differ_on(node.before.state, twin, node.move_for(node.move)):
                self._note(node.before, node.write(node.move))
        if disputed := _disputed(pair, node):
            self._note(node, node.spec.write_move(disputed[0]))

    def _note(self, node: _Node, move: str) -> None:
        self._count += 1
        self._first = self._first or {"position": node.text, "move": move}

    def report(self, has_violations: bool) -> tuple[dict[str, object], list[str]]:
        sentences, waived = [], self._game.waived
        if self._first:
            where = count(self._count, "position")
            sentences.append(
                f"The house rule made a difference in {where}, first on '{self._first['move']}'."
            )
        elif not has_violations:
            sentences.append("The house rule made no difference in any of them, so it was not tested.")
        if waived:
            sentences.append(
                f"Not checked, since the house rule replaces it: the law of {' and '.join(waived)}."
            )
        return {
            "differing_positions": self._count,
            "first_difference": self._first,
            "waived": waived,
        }, sentences
