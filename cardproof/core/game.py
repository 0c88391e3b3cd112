"""`Game`, the interface that every tool works on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from cardproof.base.values import HoldsModules
from cardproof.core.engine import LoadEngine
from cardproof.core.node import random_roll
from cardproof.core.parts import Coverage, Generators, Laws, M, R, S
from cardproof.core.rulings import Rulings
from cardproof.core.tableau import Item, tableau_of
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.switches import with_switches
from cardproof_spec.text import choose


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(HoldsModules, Generic[R, S, M]):
    """A game pickles with all its parts, so a worker checks exactly the game that it is sent."""

    spec: Spec[R, S, M]
    laws: Laws[S, M]
    coverage: Coverage[S, M]
    rulings: Rulings[R, S, M]
    amend: Callable[[R, Iterable[str]], R] = with_switches
    as_dealt: Callable[[Sequence[Card]], list[Card]] = list  # the plainest of the orders that make one deal
    generators: Generators[S, M] | None = None
    engine: Callable[[], LoadEngine[S, M]] | None = None  # lazy, since it loads Numba

    @property
    def name(self) -> str:
        return self.spec.NAME

    def rules(self, variant: str | None = None, settings: Iterable[str] = ()) -> R:
        variants = self.spec.VARIANTS
        name = next(iter(variants)) if variant is None else choose(variant, variants, f"{self.name} variant")
        return self.amend(variants[name], settings)

    def deal(self, rules: R, seed: int | None) -> list[Card]:
        cards = list(self.spec.deck(rules))
        Random(seed).shuffle(cards)
        return self.as_dealt(cards)

    def rolls(self, state: S) -> Mapping[M, int]:
        """The outcomes of the roll that is due, with their weights. Only a user's game has any."""
        return {}

    def final_scores(self, state: S) -> Sequence[float | None]:
        """By seat, if the game is over and a user's file has `scores`."""
        return ()

    def tableau(self, state: S) -> Sequence[Item]:
        """What a page draws."""
        return tableau_of(self.spec, state)

    def is_chance_due(self, state: S) -> bool:
        return bool(self.spec.to_shuffle(state) or self.rolls(state))

    def chance_move(self, state: S, rng: Random) -> M:
        """The shuffle or the roll that is due, drawn with its true probabilities."""
        if rolls := self.rolls(state):
            return random_roll(rolls, rng)
        cards = self.spec.to_shuffle(state)
        return self.spec.shuffled(rng.sample(cards, len(cards)))

    def load_engine(self) -> LoadEngine[S, M]:
        if not self.engine:
            raise BadInput(f"{self.name} has a spec but no engine")
        return self.engine()


# A game looked up by name. Its states and moves are opaque: they can only be passed back to it.
SomeGame = Game[object, object, object]
