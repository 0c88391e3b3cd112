"""A whole run: every case of every level that the engine supports, and then the report."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Generic, cast

from cardproof.base.values import fields_of
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.conform import corpus
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Conformance, MakeConformance, fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.diagnosis import Diagnosis
from cardproof.tools.conform.errors import IN_STEP, TIME_OUTS, EngineError, NotSupported
from cardproof.tools.conform.examining import examine
from cardproof.tools.conform.known import Known, case_id
from cardproof.tools.conform.protocol import Level, Switches
from cardproof.tools.conform.report import Report, Tally
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within, words

RESTARTS_IN_A_LEVEL = 3
MOST_TIME_OUTS = 2
MOST_EXAMPLES = 10_000
_FLOOD = 1_000_000  # bytes of standard error


@dataclass(frozen=True)
class Plan(Generic[R, S, M]):
    game: Game[R, S, M]
    conformance: MakeConformance[R, S, M]
    variant: str | None = None
    settings: Sequence[str] = ()
    levels: Collection[Level] = ()  # none means all
    seed: int = 0
    examples: int = corpus.DEFAULT_EXAMPLES
    only: Collection[str] = ()  # ids of cases
    known: Known = field(default_factory=Known)
    game_argument: str = ""  # where that is not its name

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
        """From a user's words, all of which are checked before any engine runs."""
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
            set(map(case_id, _listed(only))),
            listed,
            typed,
        )

    def arguments(self) -> list[str]:
        """Those that decide which cases there are."""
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
    """Those that are not as in the standard game."""
    standard = fields_of(game.rules())
    return cast(
        Switches, {name: value for name, value in fields_of(rules).items() if value != standard[name]}
    )


def greet(plan: Plan[R, S, M], connection: Connection) -> Conformance[R, S, M]:
    """The command line's switches amend those that the engine declares."""
    game = plan.game
    connection.greeting = {
        "game": game.name,
        "switches": switches_of(game, game.rules(plan.variant, plan.settings)),
    }
    hello = connection.hello()
    with within("the switches that the engine declares"):
        rules = game.rules(plan.variant, [f"{name}={value}" for name, value in hello.switches.items()])
    return plan.conformance(game, game.amend(rules, plan.settings), hello)


@lru_cache(maxsize=32)
def cases_of(
    make: MakeConformance[R, S, M], game: Game[R, S, M], rules: R, level: Level, seed: int, examples: int
) -> dict[str, Case[S, M]]:
    """By id. They do not depend on an engine's conventions."""
    families = fullest(make, game, rules).cases.families(level)
    return {case.id(game.spec): case for case in corpus.draw(families, seed, examples)}


def run(
    plan: Plan[R, S, M], connection: Connection, tell: Callable[[str], None] = lambda text: None
) -> Report:
    whole = not (plan.levels or plan.only) and plan.examples >= corpus.DEFAULT_EXAMPLES
    report, started = Report(plan.game.name, whole=whole), perf_counter()
    try:
        try:
            conformance = greet(plan, connection)
        except EngineError as trouble:
            report.note_handshake(trouble)
            return report
        report.engine, report.switches = conformance.hello.name, switches_of(plan.game, conformance.rules)
        report.conventions = dict(conformance.declared)
        found = _Run(plan, connection, conformance, report, tell).all_levels()
        tell("Shrinking")
        Diagnosis(conformance, plan.conformance, connection, plan.arguments()).explain(
            found, report, plan.known
        )
    finally:
        connection.close()
        report.seconds["all"] = perf_counter() - started
    if not any(tally.declared for tally in report.levels.values()):
        hint = (
            " For a class in that file, write --python FILE:NAME."
            if "--python" in connection.arguments
            else ""
        )
        report.notes.append(f"The engine declares none of these levels.{hint}")
    elif not report.checked and not report.failures:
        report.notes.append("The engine declined every case. Fill in a handler of its adapter.")
    if connection.error_bytes > _FLOOD:
        size = f"{connection.error_bytes / 1e6:,.0f} MB"
        report.notes.append(f"It floods standard error, with {size}. That changes no verdict.")
    return report


@dataclass
class _Run(Generic[R, S, M]):
    plan: Plan[R, S, M]
    connection: Connection
    conformance: Conformance[R, S, M]
    report: Report
    tell: Callable[[str], None]
    time_outs: int = 0

    def all_levels(self) -> list[tuple[str, Finding[S, M]]]:
        plan, found = self.plan, []
        of_cases = {name.partition("-")[0] for name in plan.only}
        wanted: Collection[str] = plan.levels or of_cases or self.conformance.levels
        for level in (level for level in self.conformance.levels if level in wanted):
            tally = self.report.levels[level] = Tally(declared=level in self.conformance.hello.levels)
            if tally.declared:
                self.tell(f"Making the {level} cases")
                cases = cases_of(
                    plan.conformance,
                    plan.game,
                    self.conformance.rules,
                    level,
                    plan.seed,
                    plan.examples,
                )
                chosen = {name: case for name, case in cases.items() if not plan.only or name in plan.only}
                self.tell(f"Checking {len(chosen):,} {level} cases")
                started = perf_counter()
                found += self._level(chosen, tally)
                self.report.seconds[level] = perf_counter() - started
        if absent := set(plan.only) - self.report.verdicts.keys():
            raise BadInput(
                f"this run has no case {min(absent)}; it needs the same switches, --seed and level"
            )
        return found

    def _level(self, cases: dict[str, Case[S, M]], tally: Tally) -> list[tuple[str, Finding[S, M]]]:
        found, restarts = [], 0
        for name, case in cases.items():
            given_up = self.time_outs >= MOST_TIME_OUTS or restarts > RESTARTS_IN_A_LEVEL
            verdict, findings = ("not_run", []) if given_up else self._verdict(case)
            for finding in findings:
                if finding.check == "trouble":
                    restarts += finding.rule not in IN_STEP
                    self.time_outs += finding.rule in TIME_OUTS
                found.append((name, finding))
            self.report.verdicts[name] = verdict
            tally.add(verdict)
        return found

    def _verdict(self, case: Case[S, M]) -> tuple[str, list[Finding[S, M]]]:
        try:
            findings = examine(self.conformance, self.connection, case, go_on=True)
        except NotSupported:
            return "unsupported", []
        if findings is None:
            return "left_out", []
        if findings and all(finding.check == "trouble" for finding in findings):
            return "unanswered", findings
        return "failed" if findings else "passed", findings
