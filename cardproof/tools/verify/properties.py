"""The list of a game's Hypothesis properties. `cardproof verify` and the tests both run them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.lockstep import Subject
from cardproof.core.parts import ClimbingCases, Generators, M, R, S, Scenario
from cardproof.tools.verify.agreement import legal_playouts, same_moves, whole_games
from cardproof.tools.verify.ordering import ordering_properties
from cardproof.tools.verify.trial import HypothesisTest, Trial
from cardproof.tools.verify.trick_flow import trick_flow
from cardproof_spec.errors import BadInput

_LAWS = "cards and points are conserved, play never gets stuck and ends, views leak nothing"
_LAWS_OF_ORDER = {
    "irreflexive": "no play covers its equal",
    "asymmetric": "no two plays cover each other",
    "transitive": "a play that covers another also covers whatever that one does",
    "total": "of two plays that differ only in rank, one covers the other",
}
_SHARE_OF_AN_ORDER_LAW = 20
_ENDLESS_STEPS = 60  # in a game that need not end


@dataclass(frozen=True)
class Property(Generic[R, S, M]):
    name: str
    claim: str
    share: float  # how many examples to run per hundred requested
    trial: Callable[[], Trial[R, S, M]]  # with no hits yet
    test: Callable[[Trial[R, S, M]], HypothesisTest]


def properties_of(game: Game[R, S, M]) -> list[Property[R, S, M]]:
    if not (generators := game.generators):
        raise BadInput(f"{game.name} has no engine to verify; `cardproof check` checks its rules")
    steps = (game.spec.LONGEST_ROUND or _ENDLESS_STEPS) + 2  # enough to see a round outlast its bound
    laws = Scenario("laws", _LAWS, generators.any_start, generators.LAWS_SHARE, steps)
    alone = partial(Trial, Subject(game, None), generators)
    return [
        *(_of_engine(game, generators) if game.engine else ()),
        Property(f"{game.name}.laws", _LAWS, laws.share, alone, partial(trick_flow, scenario=laws)),
    ]


def _of_engine(game: Game[R, S, M], generators: Generators[S, M]) -> Iterator[Property[R, S, M]]:
    def both() -> Trial[R, S, M]:
        return Trial(Subject(game, game.load_engine(), position_laws=False), generators)

    if climbing := generators.CLIMBING:
        claims = {
            "card-sets": (f"spec and engine {climbing.card_sets.claim}", climbing.card_sets.share),
            "covering": (f"spec and engine {climbing.answers.claim}", climbing.answers.share),
            **{name: (claim, _SHARE_OF_AN_ORDER_LAW) for name, claim in _LAWS_OF_ORDER.items()},
        }
        for name, (claim, share) in claims.items():
            yield Property(f"{game.name}.{name}", claim, share, both, partial(_of_order, climbing, name))
    playouts = Scenario("playouts", "agree on random play made in compiled code", generators.any_start, 40)
    games = Scenario("games", "stay in step through whole games", generators.new_game, 3)
    for test, scenarios in (
        (same_moves, generators.POSITIONS),
        (trick_flow, generators.PLAYOUTS),
        (legal_playouts, [playouts]),
        (whole_games, [games]),
    ):
        for each in scenarios:
            name, claim = f"{game.name}.{each.name}", f"spec and engine {each.claim}"
            yield Property(name, claim, each.share, both, partial(test, scenario=each))


def _of_order(climbing: ClimbingCases[S, M], name: str, trial: Trial[R, S, M]) -> HypothesisTest:
    return ordering_properties(trial, climbing)[name]
