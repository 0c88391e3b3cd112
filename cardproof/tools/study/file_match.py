"""The match of a user's game: its policies, outcomes and measures."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import cast

from cardproof.base.values import fields_of
from cardproof.core.policy import Lineup, Policy
from cardproof.loaders.file import measures as own_measures
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.summary import with_docstring
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.policies import find_policy
from cardproof.tools.study.file_play import POLICY_PARAMETERS
from cardproof.tools.study.match import MatchOptions, MatchTerms, PlayedDeals
from cardproof.tools.study.seats import SideSeats, identity_of_players, paced
from cardproof.tools.study.sides import Side, identity_of
from cardproof_spec.text import tidy

_DEALS = 1000  # by default
_TRACED_PIECE = 250
_SMALLEST_PIECE, _LARGEST_PIECE, _PIECES = 50, 200_000, 200


def _own_policy(definition: Definition, text: str) -> Policy[object, object]:
    if tidy(text) == "random" and not definition.takes("random", POLICY_PARAMETERS):
        return Policy("random")
    name = definition.adopt(text, POLICY_PARAMETERS)
    kind = f"The function `{name}` in the game's file. It is given the whole state, hidden cards included."
    return Policy(name, function=name, meaning=with_docstring(kind, definition.functions[name]))


def _policy(definition: Definition, text: str) -> Policy[object, object]:
    """A function of the file comes before a general policy of the same name."""
    find_own = partial(_own_policy, definition)
    return find_own(text) if definition.takes(tidy(text), POLICY_PARAMETERS) else find_policy(text, find_own)


def _meanings(definition: Definition, rules: Rules, labels: Mapping[str, str]) -> dict[str, str]:
    found = dict.fromkeys(fields_of(rules), "A setting: a field of `Rules` in the game's file.")
    for name, each in definition.variants.items():
        found[name] = f"A variant in the game's file: `{definition.write_rules(each)}`."
    found["players"] = "The number of seats."
    for name, label in labels.items():
        source = "`scores()`" if name == SCORES else "this entry of `MEASURES`"
        kind = f"The mean of what {source} in the game's file gives at the end."
        found[label] = with_docstring(kind, definition.functions[name])
    return found


class FileMatch:
    def __init__(self, sides: Sequence[Side], options: MatchOptions) -> None:
        self._space, self._sides = cast(FileSpace, sides[0].space), sides
        definition, rules = self._space.definition, self._rules()
        players = max(each.players for each in rules)
        self._lineup = Lineup.read(options.policies, players, partial(_policy, definition), Policy("random"))
        self._labels = own_measures.labels_of(definition, rules[0])
        policy = None if all(each.is_uniform for each in self._lineup.policies) else str(self._lineup)
        deals = options.deals or _DEALS
        piece_size = min(max(_SMALLEST_PIECE, deals // _PIECES), _LARGEST_PIECE)
        if self._lineup.has_players:
            deals, piece_size = paced(self._lineup, options.deals, _DEALS)
        elif options.traces:
            piece_size = _TRACED_PIECE
        self._traces, label = options.traces, self._labels.get(SCORES)
        self.terms = MatchTerms(
            game=self._space.game.name,
            identity={
                "method": 1,
                **identity_of(sides),
                "policy": policy,
                **identity_of_players([self._lineup]),
            },
            task="games",
            deals=deals,
            piece_size=piece_size,
            lineup=self._lineup,
            names_policy=policy is not None,
            most_moves=definition.most_moves,
            outcomes=[
                [*(f"seat {seat} wins" for seat in range(each.players)), "shared", "nobody"] for each in rules
            ],
            teams=[[seat] for seat in range(rules[0].players)],
            declares_teams=False,
            scores=own_measures.rows_of(label, rules[0].players)[1:] if label else (),
            totals={"moves": (0, definition.most_moves)},
            measures={label: definition.ranges.get(label) for label in self._labels.values()},
            meanings=_meanings(definition, rules[0], self._labels),
        )

    def _rules(self) -> list[Rules]:
        return [self._space.read_rules(side.text) for side in self._sides]

    def play(self, compiles: bool, seed: int, start: int, stop: int) -> Iterator[Sequence[PlayedDeals]]:
        from cardproof.tools.study.dealer import Dealer

        traced = self._space if self._traces else None
        dealer = Dealer(self._space.definition, self._rules(), self._lineup, self._labels, compiles, traced)
        seats = [SideSeats(side, self._lineup, compiles, seed) for side in self._sides]
        return dealer.play(self.terms.outcomes, seats, seed, start, stop)
