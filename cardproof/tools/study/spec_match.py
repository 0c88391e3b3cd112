"""Deals of a built-in game or a house rule, played with the same random choices on both sides."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

from cardproof.base.values import fields_of
from cardproof.core.engine import Engine
from cardproof.core.play import Transition
from cardproof.core.policy import KeyedRandom, Lineup, StudyPreset
from cardproof.core.scores import winning
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.tools.study.match import MatchOptions, MatchTerms, PlayedDeal, PlayedDeals
from cardproof.tools.study.sides import Side, described
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

_PIECES = 100  # in a default run
_MOST_POINTS = 10**9


def _space(side: Side) -> SomeSpecSpace:
    return cast(SomeSpecSpace, side.space)


def _teams(side: Side) -> tuple[Sequence[Sequence[int]], bool]:
    """The seats of each, and whether they score points."""
    game, rules = side.space.game, side.rules
    start = game.spec.start(game.deal(rules, 0), rules)
    score = game.rulings.score(start, start)
    return (score.sides, True) if score else ([[seat] for seat in game.spec.seats(start)], False)


def _differences(sides: Sequence[Side]) -> set[str]:
    """The switches and hooks in which the sides differ."""
    first, last = (
        {*fields_of(side.rules).items(), *dict.fromkeys(_space(side).hooks).items()}
        for side in (sides[0], sides[-1])
    )
    return {name for name, _ in first ^ last}


class SpecMatch:
    """It plays on the engine if both sides have one, which gives the very same games as the spec."""

    def __init__(self, sides: Sequence[Side], options: MatchOptions) -> None:
        preset, spec = _space(sides[0]).preset, sides[0].space.game.spec
        has_rounds = spec.LONGEST_ROUND is not None
        if len(sides) == 2 and sides[0] == sides[1]:
            raise BadInput("--against changes nothing: both sides have the same rules")
        self._sides, self._teams = sides, list(map(_teams, sides))
        self._policies, self._players = options.policies, max(len(s.space.seats(s.rules)) for s in sides)
        self._on_engine = all(side.space.game.engine for side in sides)
        self._is_whole = (
            options.whole_games or not has_rounds or not _differences(sides).isdisjoint(preset.between_rounds)
        )
        usual = preset.deals if self._on_engine else preset.deals_on_the_spec
        usual = usual // preset.rounds_in_a_game if self._is_whole else usual
        lineup, shown = self._lineup(preset), described(sides)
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
        }
        self.terms = MatchTerms(
            game=spec.NAME,
            identity=identity | {"unit": unit, "policy": str(lineup), "most_moves": most_moves},
            task="pairs",
            deals=options.deals or usual,
            piece_size=max(1, usual // _PIECES),
            policy=str(lineup),
            caveat=" ".join({policy.caveat for policy in lineup.policies}).strip(),
            unit=unit,
            most_moves=most_moves,
            outcomes=outcomes,
            totals=dict.fromkeys(self._points, (-_MOST_POINTS, _MOST_POINTS))
            | dict.fromkeys(["moves", *(name for name, _ in preset.tallies)], (0, most_moves)),
            counts_cut_off=True,
            compares_moves=True,
        )

    def _lineup(self, preset: StudyPreset[object, object]) -> Lineup[object, object]:
        named, what = (
            {each.name: each for each in preset.policies},
            f"{self._sides[0].space.game.spec.NAME} policy",
        )
        return Lineup.read(
            self._policies, self._players, lambda name: named[choose(name, named, what)], preset.policies[0]
        )

    def play(self, compiles: bool, seed: int, start: int, stop: int) -> Iterator[Sequence[PlayedDeals]]:
        from cardproof.tools.study.columns import in_columns

        games = list(map(partial(self.dealer(compiles), seed), range(start, stop)))
        yield list(map(in_columns, zip(*games, strict=True)))

    def dealer(self, compiles: bool) -> Callable[[int, int], Sequence[PlayedDeal]]:
        plays = [
            partial(
                self._play,
                number,
                side.rules,
                self._lineup(_space(side).preset),
                compiles and self._on_engine,
            )
            for number, side in enumerate(self._sides)
        ]
        return lambda seed, number: [play(KeyedRandom(f"{seed} {number}")) for play in plays]

    def _play(
        self, side: int, rules: object, lineup: Lineup[object, object], on_engine: bool, rng: KeyedRandom
    ) -> PlayedDeal:
        space = _space(self._sides[side])
        game, spec = space.game, space.game.spec
        start = end = spec.start(game.as_dealt(rng.shuffled(spec.deck(rules))), rules)
        engine = game.load_engine()(start) if on_engine else None
        tallies, moves = dict.fromkeys((name for name, _ in space.preset.tallies), 0), []
        for before, move, end in self._steps(space, lineup, start, engine, rng):
            if spec.seat_of(move) is not None:
                moves.append(spec.write_move(move))
                for name, is_one in space.preset.tallies:
                    tallies[name] += is_one(before, move, end)
            if len(moves) == self.terms.most_moves:
                break
        score, outcome = game.rulings.score(start, end), spec.outcome(end)
        totals = (
            dict(zip(self._points, score.gains if score else (), strict=True))
            | tallies
            | {"moves": len(moves)}
        )
        if not outcome and (self._is_whole or spec.to_act(end) is not None):
            return PlayedDeal(None, totals, moves=moves)
        winners = outcome.winners if outcome else score.ahead if score else ()
        wins = [int(team[0] in winners) for team in self._teams[side][0]]
        return PlayedDeal(
            dict(zip(self.terms.outcomes[side], [*wins, int(not any(wins))], strict=True)),
            totals,
            moves=moves,
        )

    def _steps(
        self,
        space: SomeSpecSpace,
        lineup: Lineup[object, object],
        state: object,
        engine: Engine[object, object] | None,
        rng: KeyedRandom,
    ) -> Iterator[Transition[object, object]]:
        """Each shuffle brings the two sides' random choices into step again."""
        spec, shuffles, steps = space.game.spec, 0, 0
        while True:
            if (seat := spec.to_act(state)) is not None:
                moves = engine.legal_moves if engine else partial(spec.legal_moves, state)
                now, choose = (
                    KeyedRandom(f"{rng.seed} {shuffles} {(steps := steps + 1)}"),
                    lineup.of(seat).choose,
                )
                move = choose(state, seat, moves, now) if choose else now.pick(moves(seat), spec.write_move)
            elif self._is_whole and (cards := spec.to_shuffle(state)):
                shuffles, steps = shuffles + 1, 0
                move = spec.shuffled(KeyedRandom(f"{rng.seed} {shuffles}").shuffled(cards))
            else:
                return
            if engine:
                engine.push(move)
            before, state = state, engine.state() if engine else spec.apply(state, move)
            yield Transition(before, move, state)
