"""Deals of a built-in game or a house rule, played with the same random choices on both sides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from threading import get_ident
from typing import cast

from cardproof.base.values import fields_of
from cardproof.core.policy import Lineup
from cardproof.core.scores import winning
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.loaders.policies import SEARCH, find_policy
from cardproof.tools.study.keyed_random import seed_key
from cardproof.tools.study.match import MatchOptions, MatchTerms, PlayedDeal, PlayedDeals
from cardproof.tools.study.seats import SideSeats, identity_of_players, paced
from cardproof.tools.study.sides import Side, described
from cardproof.tools.study.spec_dealer import SpecDealer
from cardproof.tools.study.spec_play import Choosers, SpecDeal, SpecSetup
from cardproof.tools.study.traces import SeatTraces
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

_PIECES = 100  # in a default run
_MOST_POINTS = 10**9


def _space(side: Side) -> SomeSpecSpace:
    return cast(SomeSpecSpace, side.space)


def _start(side: Side) -> object:
    game = side.space.game
    return game.spec.start(game.deal(side.rules, 0), side.rules)


def _players(sides: Sequence[Side]) -> int:
    return max(len(side.space.seats(side.rules)) for side in sides)


def _lineup(sides: Sequence[Side], texts: Sequence[str]) -> Lineup[object, object]:
    policies, what = _space(sides[0]).preset.policies, f"{sides[0].space.game.spec.NAME} policy"
    named = {each.name: each for each in policies}
    find = partial(find_policy, find_own=lambda name: named[choose(name, [*named, SEARCH], what)])
    # A house rule has only the general player, and a change of player must not pass for the rule's effect.
    has_hooks = any(_space(side).hooks for side in sides)
    return Lineup.read(texts, _players(sides), partial(find, is_general=has_hooks), policies[0])


def _teams(side: Side) -> tuple[Sequence[Sequence[int]], bool]:
    """The seats of each, and whether they score points."""
    game, start = side.space.game, _start(side)
    score = game.rulings.score(start, start)
    return (score.sides, True) if score else ([[seat] for seat in game.spec.seats(start)], False)


def _differences(sides: Sequence[Side]) -> set[str]:
    """The switches and hooks in which the sides differ."""
    first, *others = (
        {*fields_of(side.rules).items(), *dict.fromkeys(_space(side).hooks).items()} for side in sides
    )
    return {name for other in others for name, _ in first ^ other}


def _house_rules(sides: Sequence[Side]) -> dict[str, str]:
    """The name of each game that has one, and its meaning."""
    return {
        space.game.name: f"The game with a house rule, whose file replaces `{'`, `'.join(space.hooks)}`."
        for space in map(_space, sides)
        if space.hooks
    }


class SpecMatch:
    """A long study compiles the spec, which gives the very same games."""

    def __init__(self, sides: Sequence[Side], options: MatchOptions) -> None:
        preset, spec = _space(sides[0]).preset, sides[0].space.game.spec
        has_rounds = spec.LONGEST_ROUND is not None
        if len(sides) == 2 and sides[0] == sides[1]:
            raise BadInput("--against changes nothing: both sides have the same rules")
        self._sides, self._teams = sides, list(map(_teams, sides))
        self._lineup = lineup = _lineup(sides, options.policies)
        self._is_whole = (
            options.whole_games or not has_rounds or not _differences(sides).isdisjoint(preset.between_rounds)
        )
        rounds = preset.rounds_in_a_game if self._is_whole else 1
        usual = (preset.house_deals if any(_space(side).hooks for side in sides) else preset.deals) // rounds
        deals, piece_size = options.deals or usual, max(1, usual // _PIECES)
        if lineup.has_players:
            deals, piece_size = paced(lineup, options.deals, preset.house_deals // rounds, rounds)
        self._compiles = 2 * rounds * deals >= preset.house_deals and not lineup.has_players
        self._traces, shown = options.traces, described(sides)
        self._compiles &= not options.traces
        unit, most_moves = (
            "game" if self._is_whole else preset.round_name,
            options.most_moves or preset.most_moves,
        )
        outcomes = [[winning(team).lower() for team in [*teams, ()]] for teams, _ in self._teams]
        self._points = [
            f"points of {name.rpartition(' ')[0]}" for name in outcomes[0][:-1] if self._teams[0][1]
        ]
        identity = {
            "method": 1,
            "a": shown["a"],
            "b": shown["b"],
            "code": [side.space.digest for side in sides],
            **identity_of_players([lineup]),
        }
        self.terms = MatchTerms(
            game=spec.NAME,
            identity=identity | {"unit": unit, "policy": str(lineup), "most_moves": most_moves},
            task="pairs",
            deals=deals,
            piece_size=piece_size,
            lineup=lineup,
            names_policy=True,
            unit=unit,
            most_moves=most_moves,
            outcomes=outcomes,
            teams=self._teams[0][0],
            declares_teams=True,
            scores=self._points,
            totals=dict.fromkeys(self._points, (-_MOST_POINTS, _MOST_POINTS))
            | dict.fromkeys(["moves", *(name for name, _ in preset.tallies)], (0, most_moves)),
            counts_cut_off=True,
            compares_moves=len(sides) == 2,
            meanings={**preset.meanings, **_house_rules(sides)},
        )

    def play(self, compiles: bool, seed: int, start: int, stop: int) -> Iterator[Sequence[PlayedDeals]]:
        from cardproof.tools.study.columns import in_columns

        policies = map(self._lineup.of, range(_players(self._sides)))
        choosers = tuple((each.choose, each.interrupt) for each in policies)
        terms = tuple(self._sides), choosers, self._is_whole, self.terms.most_moves
        dealer, key = _dealer(*terms, compiles and self._compiles, get_ident()), seed_key(seed)
        found = []
        for index, side in enumerate(self._sides):
            seats = SideSeats(side, self._lineup, compiles, seed)
            games, traces = [], []
            for number in range(start, stop):
                traced = SeatTraces(side.space, _players([side])) if self._traces else None
                games.append(self._played(index, dealer.play(index, key, number, seats, traced)))
                traces += [traced.by_seat] if traced else []
            found.append(replace(in_columns(games), remark=dealer.remark, notes=seats.notes(), traces=traces))
        yield found

    def _played(self, side: int, deal: SpecDeal) -> PlayedDeal:
        space = _space(self._sides[side])
        spec, score = space.game.spec, space.game.rulings.score(deal.start, deal.end)
        totals = (
            dict(zip(self._points, score.gains if score else (), strict=True))
            | dict(zip((name for name, _ in space.preset.tallies), deal.tallies, strict=True))
            | {"moves": deal.moves}
        )
        if not (outcome := spec.outcome(deal.end)) and (self._is_whole or spec.to_act(deal.end) is not None):
            return PlayedDeal(None, totals, deal.digest)
        winners = outcome.winners if outcome else score.ahead if score else ()
        wins = [int(team[0] in winners) for team in self._teams[side][0]]
        return PlayedDeal(
            dict(zip(self.terms.outcomes[side], [*wins, int(not any(wins))], strict=True)),
            totals,
            deal.digest,
        )


@lru_cache(maxsize=4)
def _dealer(
    sides: tuple[Side, ...],
    choosers: tuple[Choosers, ...],
    is_whole: bool,
    most_moves: int,
    compiles: bool,
    thread: int,
) -> SpecDealer:
    """A thread compiles once for all its pieces of a study."""
    space = max(map(_space, sides), key=lambda each: len(each.hooks))
    rules = [side.space.game.spec.rules_of(_start(side)) for side in sides]
    return SpecDealer(space, SpecSetup(space, is_whole, most_moves), rules, choosers, compiles)
