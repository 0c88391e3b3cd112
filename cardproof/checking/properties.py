"""The Hypothesis properties that `cardproof verify` and the tests both run."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Any

import hypothesis
from hypothesis import strategies as st

from cardproof.checking.faults import Fault
from cardproof.checking.trial import Subject, Tally, Trial
from cardproof.games import Entry
from cardproof.games.parts import Aim, LoadEngine

_LONGEST_ENDLESS_WALK = 60  # moves, in a game that need not end
_MOST_PLAYOUTS = 30  # in one game; with random Grand Tichus, Tichu Chaos goes on for ever


@dataclass(frozen=True)
class Property:
    aim: Aim
    subject: Subject
    body: Callable[[Subject, Any, Random, Tally], None]

    @property
    def name(self) -> str:
        return f"{self.subject.game.name}.{self.aim.name}"

    @property
    def claim(self) -> str:
        return f"spec and engine {self.aim.claim}" if self.subject.engine else self.aim.claim

    def run(self, examples: int, seed: int, tally: Tally) -> None:
        """Raises the first Fault. Hypothesis only generates: `shrinking.py` cuts deeper than it could."""

        # Hypothesis's first case is always the simplest, so even the smallest run gets a second.
        @hypothesis.seed(f"{seed} {self.name}")
        @hypothesis.settings(
            max_examples=1 + ceil(examples * self.aim.share / 100),
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
            report_multiple_bugs=False,
            database=None,
            deadline=None,
        )
        @hypothesis.given(self.aim.cases, st.integers())
        def holds(case: Any, luck: int) -> None:
            self.body(self.subject, case, Random(f"{seed} {luck}"), tally)

        holds()


def properties_of(game: Entry, engine: LoadEngine | None) -> list[Property]:
    aims = game.aims
    claim = "cards and points are conserved, play goes on and ends, views leak nothing"
    lawful = Aim("laws", claim, aims.STARTS, aims.LAWS_SHARE)
    found = []
    if engine:
        both = Subject(game, engine, position_laws=False)
        found += [Property(aim, both, judge_offers) for aim in aims.OFFERS]
        found += [Property(aim, both, examine_position) for aim in aims.POSITIONS]
        found += [Property(aim, both, walk) for aim in aims.WALKS]
        compiled = Aim("playouts", "agree on random play made in compiled code", aims.STARTS, 40)
        whole = Aim("games", "stay in step through whole games", aims.NEW_GAMES, 3)
        found += [Property(compiled, both, one_playout), Property(whole, both, whole_game)]
    return [*found, Property(lawful, Subject(game, None), walk)]


def judge_offers(subject: Subject, case: tuple[Any, list[Any]], rng: Random, tally: Tally) -> None:
    trial = Trial(subject, case[0], tally)
    for move in case[1]:
        trial.offer(move)


def examine_position(subject: Subject, state: Any, rng: Random, tally: Tally) -> None:
    trial = Trial(subject, state, tally)
    legal = trial.inspect()
    for move in rng.sample(legal, min(6, len(legal))):
        trial.offer(rng.choice(trial.spec.variations(state, move)))
    for _ in range(3):
        for move in subject.game.aims.near_misses(state, legal, rng):
            trial.offer(move)


def walk(subject: Subject, start: Any, rng: Random, tally: Tally) -> None:
    """Examine every position on the way to the end of the game, or into the next round."""
    spec, aims = subject.game.spec, subject.game.aims
    trial = Trial(subject, start, tally)
    has_rounds = spec.LONGEST_ROUND is not None
    while has_rounds or len(trial.moves) < _LONGEST_ENDLESS_WALK:
        state, legal = trial.state, trial.inspect()
        misses = aims.near_misses(state, legal, rng)
        for move in rng.sample(misses, min(3, len(misses))):
            trial.offer(move)
        if legal:
            [move] = rng.choices(legal, [aims.appeal(state, move) for move in legal])
            trial.make_legal(rng.choice(spec.variations(state, move)), "the move list")
        elif not _shuffle(trial, rng) or has_rounds:
            return


def one_playout(subject: Subject, start: Any, rng: Random, tally: Tally) -> None:
    _follow_engine(Trial(subject, start, tally), rng)


def whole_game(subject: Subject, start: Any, rng: Random, tally: Tally) -> None:
    trial = Trial(subject, start, tally)
    for _ in range(_MOST_PLAYOUTS):
        _follow_engine(trial, rng)
        trial.inspect()
        if not _shuffle(trial, rng):
            return


def _shuffle(trial: Trial, rng: Random) -> bool:
    if cards := trial.spec.to_shuffle(trial.state):
        trial.make_legal(trial.spec.shuffled(rng.sample(cards, len(cards))), "chance")
    return bool(cards)


def _follow_engine(trial: Trial, rng: Random) -> None:
    assert trial.engine
    played = trial.engine.copy()
    with trial.on_record():
        moves = played.play_out(rng.getrandbits(63))
    for move in moves:
        trial.make_legal(move, "the engine's random play")
    with trial.on_record():
        if played.state() != trial.state or trial.spec.to_act(trial.state) is not None:
            raise Fault("playout", None, "the engine's random play did not end where it should")
