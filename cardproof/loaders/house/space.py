"""A house rule's game as a state space, and what `check` reports of the rule."""

from collections.abc import Collection, Sequence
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
from cardproof.loaders.house.differences import Twins
from cardproof.loaders.house.game import HouseGame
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
    def place(self) -> str:
        """No one line breaks a law, so the first rule is named."""
        return next(iter(self.game.functions.values())).place

    def _late_start(self, rules: object, rng: Random) -> _Node:
        while True:
            node = SpecNode(self.game, text=self.game.twins.late_text(rules, rng))
            with suppress(Fault):  # `examine` meets it again, and reports it
                if self.game.twins.read(node.text) is None:
                    continue
            return node

    def read_recorded(self, text: str) -> _Node:
        with suppress(Fault):  # `examine` meets it again, and reports it
            if self.game.twins.read(text) is None:
                self.game.twins.usual.spec.read_state(text)
                raise NoLongerLegal("the house rule does not allow its position now")
        return SpecNode(self.game, text=text)

    def _suspects(self, node: _Node) -> Sequence[object]:
        return [self.game.spec.read_move(text, node.state) for text in _disputed(self.game.twins, node)]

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
    return HouseSpace(game, game.housing.read_cards, game.housing.late, game.housing.plays_of, game.preset)


@lru_cache(maxsize=4)  # both the laws and the observer ask
def _disputed(twins: Twins, node: _Node) -> list[str]:
    """The moves that only one of the house rule and the usual rule lists."""
    twin = twins.twin(node.state)
    return (
        []
        if twin is None
        else [move for seat in node.legal for move in twins.disputed(node.state, twin, seat)]
    )


class _Differences(Observer):
    """Counts the positions in which the house rule made a difference."""

    def __init__(self, game: HouseGame) -> None:
        self._game, self._count = game, 0
        self._first: dict[str, str] | None = None

    def see(self, node: Node) -> None:
        node, twins = cast(_Node, node), self._game.twins
        if node.before and node.move and not _disputed(twins, node.before):
            twin = twins.twin(node.before.state)
            if twin is not None and twins.differ_on(node.before.state, twin, node.move_for(node.move)):
                self._note(node.before, node.write(node.move))
        if disputed := _disputed(twins, node):
            self._note(node, disputed[0])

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
