"""The match of a user's game: its policies, outcomes and measures."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from cardproof.core.policy import Lineup, Policy
from cardproof.loaders.file import measures as own_measures
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.space import FileSpace
from cardproof.search.player import PLAYOUTS
from cardproof.tools.study.file_play import POLICY_PARAMETERS
from cardproof.tools.study.match import MatchOptions, MatchTerms, PlayedDeals
from cardproof.tools.study.sides import Side, identity_of
from cardproof_spec.text import read_number, tidy

_DEALS = 1000  # by default
_SMALLEST_PIECE, _LARGEST_PIECE, _PIECES = 50, 200_000, 200


def _policy(definition: Definition, text: str) -> Policy[object, object]:
    word, has_number, number = tidy(text).partition(":")
    if word not in ("random", "search") or (not has_number and definition.takes(word, POLICY_PARAMETERS)):
        name = definition.adopt(text, POLICY_PARAMETERS)
        return Policy(name, function=name)
    if word == "random":
        return Policy(word)
    playouts = read_number(number, 1, 10**6, "the number of playouts") if has_number else PLAYOUTS
    return Policy(f"search:{playouts}", playouts=playouts)


class FileMatch:
    def __init__(self, sides: Sequence[Side], options: MatchOptions) -> None:
        self._space, self._texts = cast(FileSpace, sides[0].space), [side.text for side in sides]
        definition, rules = self._space.definition, list(map(self._space.read_rules, self._texts))
        players = max(each.players for each in rules)
        self._lineup = Lineup.read(options.policies, players, partial(_policy, definition), Policy("random"))
        self._labels = own_measures.labels_of(definition, rules[0])
        policy = None if all(each.is_uniform for each in self._lineup.policies) else str(self._lineup)
        deals = options.deals or _DEALS
        self.terms = MatchTerms(
            game=self._space.game.name,
            identity={"method": 1, **identity_of(sides), "policy": policy},
            task="games",
            deals=deals,
            piece_size=min(max(_SMALLEST_PIECE, deals // _PIECES), _LARGEST_PIECE),
            policy=policy,
            most_moves=definition.most_moves,
            outcomes=[
                [*(f"seat {seat} wins" for seat in range(each.players)), "shared", "nobody"] for each in rules
            ],
            totals={"moves": (0, definition.most_moves)},
            measures={label: definition.ranges.get(label) for label in self._labels.values()},
        )

    def play(self, compiles: bool, seed: int, start: int, stop: int) -> Iterator[Sequence[PlayedDeals]]:
        from cardproof.tools.study.dealer import Dealer

        sides = list(map(self._space.read_rules, self._texts))
        dealer = Dealer(self._space.definition, sides, self._lineup, self._labels, compiles)
        return dealer.play(self.terms.outcomes, seed, start, stop)
