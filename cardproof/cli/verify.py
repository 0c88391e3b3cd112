"""`cardproof verify`."""

import secrets
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from cardproof.base.files import reason
from cardproof.base.wording import count
from cardproof.cli.compiling import load_engine
from cardproof.cli.options import Cluster, Jobs, Json
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.core.game import SomeGame
from cardproof.core.records import Record, save
from cardproof.games import GAMES, find_game
from cardproof.tools.verify.results import PropertyResult, Verification
from cardproof.workers import Workers

DEFAULT_EXAMPLES = 200


@dataclass(frozen=True)
class _SavedFailure:
    """The output holds the record too, so a folder that cannot be written loses nothing."""

    result: PropertyResult
    record: Record
    rule_text: str | None
    file: Path | None
    unsaved: str | None

    def to_json(self) -> dict[str, object]:
        facts = {
            "property": self.result.name,
            **msgspec.to_builtins(self.record.failure),
            "rule_text": self.rule_text,
        }
        saved = {"file": str(self.file)} if self.file else {"unsaved": self.unsaved}
        return {**facts, "record": msgspec.to_builtins(self.record), **saved}


def verify(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="By default, all of them.")] = None,
    examples: Annotated[
        int,
        typer.Option(min=1, max=10**7, metavar="N", help="How hard to look; the work grows in proportion."),
    ] = DEFAULT_EXAMPLES,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Repeats a run. By default, a new one.")
    ] = None,
    failures: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to save failures as records.")
    ] = Path("cardproof-failures"),
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> Exit:
    """Check the engine against the spec, and the spec against laws.

    Example: cardproof verify tichu --examples 1000 --seed 1
    """
    names = list(GAMES) if game is None else [game]
    games, workers = [find_game(name) for name in names], Workers.chosen(jobs, cluster)
    seed = secrets.randbelow(10**9) if seed is None else seed
    if not as_json:
        say(f"Checking {', '.join(entry.name for entry in games)} with seed {seed}.\n")
    report, found = _run(games, examples, seed, workers, failures, quiet=as_json)

    # A shorter run than the default cannot be expected to reach every rule.
    unproven = report.never_hit if examples >= DEFAULT_EXAMPLES and not found else []
    ok = not found and not unproven
    if as_json:
        write_json(
            {
                "ok": ok,
                "seed": seed,
                "examples": examples,
                "positions": report.positions,
                "rule_hits": report.rule_hits,
                "never_hit": report.never_hit,
                "properties": [_summary(result) for result in report.results],
                "failures": [failure.to_json() for failure in found],
            }
        )
    else:
        _say_ending(report, found, ok)
    return Exit.FINE if ok else Exit.FOUND_WRONG


def _run(
    games: list[SomeGame], examples: int, seed: int, workers: Workers, folder: Path, quiet: bool
) -> tuple[Verification, list[_SavedFailure]]:
    from cardproof.tools.verify.jobs import verify_games

    report, found = Verification(games), list[_SavedFailure]()
    for game in games:
        if game.engine:
            load_engine(game)  # before the spinner, since it may say that it is compiling
    results = verify_games(games, examples, seed, workers)
    while True:
        with progress("checking"):
            result = next(results, None)
        if not result:
            return report, found
        report.results.append(result)
        if result.failure:
            found.append(_keep(result, result.failure, folder))
        if not quiet:
            mark = "FAIL" if result.failure else "ok"
            say(f"{mark:4} {result.name:22} {result.hits.positions:>6,} positions  {result.claim}")


def _keep(result: PropertyResult, record: Record, folder: Path) -> _SavedFailure:
    rule = record.failure.rule if record.failure else None
    rule_text = rule and find_game(result.game).spec.Rule(rule).text
    try:
        return _SavedFailure(result, record, rule_text, save(record, folder), None)
    except OSError as error:
        return _SavedFailure(result, record, rule_text, None, f"cannot write to {folder}: {reason(error)}")


def _summary(result: PropertyResult) -> dict[str, object]:
    return {
        "name": result.name,
        "ok": not result.failure,
        "positions": result.hits.positions,
        "seconds": round(result.seconds, 2),
    }


def _say_ending(report: Verification, found: list[_SavedFailure], ok: bool) -> None:
    for game in report.games:
        say(f"\nHits on each rule of {game.name}:")
        cells = [f"  {rule:20}{hits:>8,}  " for rule, hits in report.hits_of(game)]
        for start in range(0, len(cells), 3):
            say("".join(cells[start : start + 3]).rstrip())
    for failure in found:
        _say_failure(failure)
    say()
    if report.never_hit:
        say_wrapped(", ".join(report.never_hit), label="Never hit: ")
    seconds = sum(result.seconds for result in report.results)
    verdict = "No fault found" if ok else count(len(found), "failure") if found else "Failed: rules never hit"
    say(f"{verdict} in {report.positions:,} positions ({seconds:.0f} s).")


def _say_failure(failure: _SavedFailure) -> None:
    record, fault = failure.record, failure.record.failure
    assert fault
    say()
    say_wrapped(fault.message, label=f"{fault.rule or fault.check}   ")
    if failure.rule_text:
        say_wrapped(failure.rule_text, "  ", "rule: ")
    for line in record.position:
        say(f"  {line}")
    if record.moves:
        say_moves(record.moves, "  ")
    if failure.file:
        say(f"  again: cardproof replay {shlex.quote(str(failure.file))}")
    else:
        say(f"  not saved: {failure.unsaved}")
