"""What a run checks, and the handshake that decides which rules apply."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, cast

from cardproof.base.values import fields_of
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.conform import corpus
from cardproof.tools.conform.conformance import Conformance, MakeConformance, fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.known import Known, case_id
from cardproof.tools.conform.protocol import Level, Switches
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within, words

MOST_EXAMPLES = 10_000
_MOST_JOBS, _MOST_SECONDS = 512, 10**7


@dataclass(frozen=True)
class Plan(Generic[R, S, M]):
    game: Game[R, S, M]
    conformance: MakeConformance[R, S, M]
    variant: str | None = None
    settings: Sequence[str] = ()
    levels: Collection[Level] = ()  # none means all
    seed: int = 0
    examples: int = corpus.DEFAULT_EXAMPLES
    only: Mapping[str, str] = field(default_factory=dict)  # ids of cases, each with any packed example
    known: Known = field(default_factory=Known)
    game_argument: str = ""  # where that is not its name
    jobs: int = 1
    seconds: float | None = None
    goes_on: bool = False  # continue past `examples` while there is time

    @classmethod
    def read(
        cls,
        game: Game[R, S, M],
        conformance: MakeConformance[R, S, M],
        typed: str,
        variant: str | None,
        settings: Iterable[str],
        levels: Iterable[str],
        seed: int,
        examples: int,
        only: Iterable[str],
        known: Path | None,
    ) -> "Plan[R, S, M]":
        """Builds a plan from the user's options, validating them all before any engine runs."""
        settings = _listed(settings)
        rules = game.rules(variant, settings)
        if not 1 <= examples <= MOST_EXAMPLES:
            raise BadInput(f"examples is from 1 to {MOST_EXAMPLES:,}, not {examples}")
        has = fullest(conformance, game, rules).levels
        chosen = {choose(word, has, f"{game.name} level") for word in words(" ".join(_listed(levels)))}
        listed = Known.read(known, game.spec) if known else Known()
        wanted = [level for level in has if level in chosen]
        return cls(
            game,
            conformance,
            variant,
            settings,
            wanted,
            seed,
            examples,
            {
                case_id(name): word.strip()
                for name, _, word in (each.partition(":") for each in _listed(only))
            },
            listed,
            typed,
        )

    def paced(self, jobs: int, seconds: float | None, goes_on: bool) -> "Plan[R, S, M]":
        if not 1 <= jobs <= _MOST_JOBS:
            raise BadInput(f"jobs is from 1 to {_MOST_JOBS}, not {jobs}")
        if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
            raise BadInput(f"time is above 0 and at most {_MOST_SECONDS:,} seconds, not {seconds:g}")
        if seconds is not None and self.only:
            raise BadInput("give cases or a time, not both")
        return replace(self, jobs=jobs, seconds=seconds, goes_on=goes_on)

    def arguments(self) -> list[str]:
        """The command-line arguments that determine the cases."""
        flags = [("--variant", self.variant), *(("--set", setting) for setting in self.settings)]
        flags += [("--seed", str(self.seed) if self.seed else None)]
        flags += [("--examples", str(self.examples) if self.examples > corpus.DEFAULT_EXAMPLES else None)]
        return [
            self.game_argument or self.game.name,
            *(word for pair in flags if pair[1] for word in pair if word),
        ]


def _listed(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def switches_of(game: Game[R, S, M], rules: R) -> Switches:
    """The switches that differ from the standard game."""
    standard = fields_of(game.rules())
    return cast(
        Switches, {name: value for name, value in fields_of(rules).items() if value != standard.get(name)}
    )


def greet(plan: Plan[R, S, M], connection: Connection) -> Conformance[R, S, M]:
    """The command line's switches amend those that the engine declares."""
    game = plan.game
    connection.greeting = {
        "game": game.spec.NAME,
        "switches": switches_of(game, game.rules(plan.variant, plan.settings)),
    }
    hello = connection.hello()
    with within("the switches that the engine declares"):
        rules = game.rules(plan.variant, [f"{name}={value}" for name, value in hello.switches.items()])
    return plan.conformance(game, game.amend(rules, plan.settings), hello)
