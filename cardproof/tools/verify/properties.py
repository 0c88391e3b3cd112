"""The Hypothesis properties that `cardproof verify` and the tests both run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Generic, TypeVar

import hypothesis
from hypothesis import strategies as st

from cardproof.core.game import Game
from cardproof.core.lockstep import Hits, Lockstep, Subject
from cardproof.core.parts import Generators, M, R, S, Scenario
from cardproof.core.violations import Fault
from cardproof_spec.errors import BadInput

T = TypeVar("T")

_LONGEST_ENDLESS_PLAYOUT = 60  # moves, in a game that need not end
_MOST_PLAYOUTS = 30  # in one game; with random Grand Tichus, Tichu Chaos goes on for ever


@dataclass(frozen=True)
class Property(Generic[R, S, M]):
    name: str
    claim: str
    share: float
    subject: Subject[R, S, M]
    body: Callable[[Random, Hits], None]

    def run(self, examples: int, seed: int, hits: Hits) -> None:
        """Raises the first Fault. Hypothesis does not shrink it, since `shrinker.py` does a better job."""
        count = 1 + ceil(examples * self.share / 100)
        # Hypothesis mixes constants from imported modules into the numbers that it draws, so a seed would not
        # repeat a run in another process. Coin flips are not affected, but each one is slow.
        flips = st.tuples(*[st.booleans()] * (count.bit_length() + 2))

        @hypothesis.seed(f"{seed} {self.name}")
        @hypothesis.settings(
            max_examples=count,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
            report_multiple_bugs=False,
            database=None,
            deadline=None,
        )
        @hypothesis.given(flips)
        def holds(bits: tuple[bool, ...]) -> None:
            self.body(Random(f"{seed} {self.name} {bits}"), hits)

        holds()


def properties_of(game: Game[R, S, M]) -> list[Property[R, S, M]]:
    if not (generators := game.generators):
        raise BadInput(f"{game.name} has no engine to verify; `cardproof check` checks its rules")
    found = []
    if game.engine:
        both = _Examiner(Subject(game, game.engine(), position_laws=False), generators)
        compiled = Scenario(
            "playouts", "agree on random play made in compiled code", generators.any_start, 40
        )
        whole = Scenario("games", "stay in step through whole games", generators.new_game, 3)
        found += [both.property(scenario, both.judge_offers) for scenario in generators.OFFERS]
        found += [both.property(scenario, both.examine_position) for scenario in generators.POSITIONS]
        found += [both.property(scenario, both.checked_playout) for scenario in generators.PLAYOUTS]
        found += [both.property(compiled, both.one_playout), both.property(whole, both.whole_game)]
    claim = "cards and points are conserved, play never gets stuck and ends, views leak nothing"
    alone = _Examiner(Subject(game, None), generators)
    lawful = Scenario("laws", claim, generators.any_start, generators.LAWS_SHARE)
    return [*found, alone.property(lawful, alone.checked_playout)]


@dataclass(frozen=True)
class _Examiner(Generic[R, S, M]):
    subject: Subject[R, S, M]
    generators: Generators[S, M]

    def property(self, scenario: Scenario[T], body: Callable[[T, Random, Hits], None]) -> Property[R, S, M]:
        return Property(
            f"{self.subject.game.name}.{scenario.name}",
            f"spec and engine {scenario.claim}" if self.subject.engine else scenario.claim,
            scenario.share,
            self.subject,
            lambda rng, hits: body(scenario.draw(rng), rng, hits),
        )

    def judge_offers(self, case: tuple[S, Sequence[M]], rng: Random, hits: Hits) -> None:
        lockstep = Lockstep(self.subject, case[0], hits)
        for move in case[1]:
            lockstep.offer(move)

    def examine_position(self, state: S, rng: Random, hits: Hits) -> None:
        lockstep = Lockstep(self.subject, state, hits)
        legal = lockstep.inspect()
        for move in rng.sample(legal, min(6, len(legal))):
            lockstep.offer(rng.choice(lockstep.spec.variations(state, move)))
        for _ in range(3):
            for move in self.generators.near_misses(state, legal, rng):
                lockstep.offer(move)

    def checked_playout(self, start: S, rng: Random, hits: Hits) -> None:
        """Examine every position on the way to the end of the game, or into the next round."""
        lockstep, spec = Lockstep(self.subject, start, hits), self.subject.game.spec
        has_rounds = spec.LONGEST_ROUND is not None
        while has_rounds or len(lockstep.moves) < _LONGEST_ENDLESS_PLAYOUT:
            state, legal = lockstep.state, lockstep.inspect()
            misses = self.generators.near_misses(state, legal, rng)
            for move in rng.sample(misses, min(3, len(misses))):
                lockstep.offer(move)
            if legal:
                [move] = rng.choices(legal, [self.generators.weight(state, move) for move in legal])
                lockstep.make_legal(rng.choice(spec.variations(state, move)), "the move list")
            elif not _shuffle(lockstep, rng) or has_rounds:
                return

    def one_playout(self, start: S, rng: Random, hits: Hits) -> None:
        _follow_engine(Lockstep(self.subject, start, hits), rng)

    def whole_game(self, start: S, rng: Random, hits: Hits) -> None:
        lockstep = Lockstep(self.subject, start, hits)
        for _ in range(_MOST_PLAYOUTS):
            _follow_engine(lockstep, rng)
            lockstep.inspect()
            if not _shuffle(lockstep, rng):
                return


def _shuffle(lockstep: Lockstep[R, S, M], rng: Random) -> bool:
    if cards := lockstep.spec.to_shuffle(lockstep.state):
        lockstep.make_legal(lockstep.spec.shuffled(rng.sample(cards, len(cards))), "chance")
    return bool(cards)


def _follow_engine(lockstep: Lockstep[R, S, M], rng: Random) -> None:
    assert lockstep.engine
    played = lockstep.engine.copy()
    with lockstep.on_record():
        moves = played.play_out(rng.getrandbits(63))
    for move in moves:
        lockstep.make_legal(move, "the engine's random play")
    with lockstep.on_record():
        if played.state() != lockstep.state or lockstep.spec.to_act(lockstep.state) is not None:
            raise Fault("playout", None, "the engine's random play did not end where it should")
