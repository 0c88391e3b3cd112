"""What `verify` prints: what it covered, and each fault once."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cardproof.base.files import reason
from cardproof.base.text import count
from cardproof.cli.output import Exit, say, say_moves, say_wrapped
from cardproof.core.game import SomeGame
from cardproof.core.records import RecordedFault, save
from cardproof.entry import SomeEntry
from cardproof.tools.verify.effort import DEFAULT_EXAMPLES, Effort
from cardproof.tools.verify.results import PartResult, Verification


def say_result(result: PartResult) -> None:
    method = result.method
    amount = count(result.checked.amount, result.unit) if method in ("sampled", "exhausted") else ""
    claim = result.lacks or "the time ran out" if method == "not run" else result.claim
    kind = "property" if result.is_property else "check"
    say(f"{'FAIL' if method == 'failed' else method:9} {kind:8} {result.name:26} {amount:>22}  {claim}")


def _say_summary(game: SomeGame, found: Verification) -> None:
    """What was checked, how much, and the result."""
    results = [result for result in found.results if result.game == game.name]
    passed = [result for result in results if result.method in ("sampled", "exhausted")]
    failed = [_short_name(result) for result in results if result.method == "failed"]
    hits = [hits for _, hits in found.hits_of(game)]
    verdict = f"FAIL in {', '.join(failed)}" if failed else "no fault found" if passed else "nothing checked"
    say_wrapped(verdict, label=f"{game.name}: ")
    if properties := [result for result in passed if result.is_property]:
        positions = count(sum(result.checked.amount for result in properties), "position")
        rules = f"; {sum(map(bool, hits))} of {count(len(hits), 'rule')} hit" if hits else ""
        say_wrapped(f"{len(properties)}, on {positions}{rules}", "  ", "Hypothesis properties: ")
    if checks := [result for result in passed if not result.is_property]:
        cases = count(sum(result.checked.amount for result in checks), "case")
        names = [_short_name(each) + " (exhausted)" * (each.method == "exhausted") for each in checks]
        say_wrapped(f"{len(checks)}, on {cases}: {', '.join(names)}", "  ", "Bulk checks: ")
    skipped = defaultdict(list)
    for result in results:
        if result.method == "not run":
            skipped[result.lacks or "the time ran out"].append(_short_name(result))
    if skipped:
        say_wrapped(
            "; ".join(f"{', '.join(each)} ({why})" for why, each in skipped.items()), "  ", "Not run: "
        )


def _short_name(result: PartResult) -> str:
    return result.name.removeprefix(f"{result.game}.")


@dataclass(frozen=True)
class _ShownFault:
    """The output includes the record, so nothing is lost if it cannot be saved."""

    fault: RecordedFault
    results: Sequence[PartResult]
    rule_text: str | None
    again: str
    saved: dict[str, str]  # `file`, or why it is `unsaved`

    def to_json(self) -> dict[str, object]:
        first, *others = self.results
        return {
            "property": first.name,
            "also_in": [other.name for other in others],
            **msgspec.to_builtins(self.fault),
            "rule_text": self.rule_text,
            "record": msgspec.to_builtins(first.checked.record),
            "again": self.again,
            **self.saved,
        }

    def say(self) -> None:
        message, *lines = self.fault.message.split("\n")
        record = self.results[0].checked.record
        say()
        say_wrapped(message, label=f"{self.fault.rule or self.fault.check}   ")
        if self.rule_text:
            say_wrapped(self.rule_text, "  ", "rule: ")
        for line in [*lines, *(record.position if record else ())]:
            say(f"  {line}")
        if record and record.moves:
            say_moves(record.moves, "  ")
        say_wrapped(", ".join(result.name for result in self.results), "  ", "found by: ")
        if "unsaved" in self.saved:
            say(f"  not saved: {self.saved['unsaved']}")
        say(f"  again: {self.again}")


class Ending:
    def __init__(
        self, entries: Sequence[SomeEntry], effort: Effort, found: Verification, folder: Path, seconds: float
    ) -> None:
        self._effort, self._found, self._seconds = effort, found, seconds
        self._entries = {entry.game.name: entry for entry in entries}
        self._faults = [self._shown(results, folder) for results in found.faults]
        self._theorems = [each for entry in entries for each in entry.questions() if ".kernel" in each.name]
        # A shorter run than the default cannot be expected to reach every rule.
        is_full = effort.examples >= DEFAULT_EXAMPLES and effort.seconds is None
        self._is_wrong = bool(self._faults or (is_full and found.never_hit))
        self._unfinished = found.unfinished if effort.is_exhaustive else []

    @property
    def code(self) -> Exit:
        if self._is_wrong:
            return Exit.FOUND_WRONG
        is_empty = not any(result.checked.jobs for result in self._found.results)
        return Exit.UNKNOWN if self._unfinished or is_empty else Exit.FINE

    def _shown(self, results: Sequence[PartResult], folder: Path) -> _ShownFault:
        first, effort, saved = results[0], self._effort, {}
        fault, record = first.checked.fault, first.checked.record
        assert fault
        flags = ["--exhaustive"] * effort.is_exhaustive + ["--seed", str(effort.seed)]
        flags += ["--time", f"{2 * (effort.seconds or 0):g}"] if effort.is_endless else []
        flags += ["--examples", str(effort.examples)] if effort.examples != DEFAULT_EXAMPLES else []
        entry = self._entries[first.game]
        game, again = entry.game, ["verify", entry.file or first.game, *flags]
        if record:
            try:
                saved["file"] = str(save(record, folder))
                replay = ["replay", saved["file"], *(["--game", entry.file] if entry.file else [])]
                again = replay if first.checked.replays else again
            except OSError as error:
                saved["unsaved"] = f"cannot write to {folder}: {reason(error)}"
        rule_text = fault.rule and game.spec.Rule(fault.rule).text
        return _ShownFault(fault, results, rule_text, shlex.join(["cardproof", *again]), saved)

    def to_json(self) -> dict[str, object]:
        found = self._found
        covered = [
            {
                "name": result.name,
                "kind": "property" if result.is_property else "check",
                "method": result.method,
                "amount": result.checked.amount,
                "unit": result.unit,
                "claim": result.claim,
                "reason": result.lacks,
            }
            for result in found.results
        ]
        covered += [
            {
                "name": each.name,
                "kind": "theorem",
                "method": "proved",
                "claim": each.text,
                "reason": "by cardproof prove, not this run",
            }
            for each in self._theorems
        ]
        properties = [
            {
                "name": result.name,
                "ok": not result.checked.fault,
                "positions": result.checked.hits.positions,
                "seconds": round(result.checked.seconds, 2),
            }
            for result in found.results
            if result.checked.jobs
        ]
        return {
            "ok": self.code is Exit.FINE,
            "seed": self._effort.seed,
            "examples": self._effort.examples,
            "positions": found.positions,
            "rule_hits": found.rule_hits,
            "never_hit": found.never_hit,
            "properties": properties,
            "covered": covered,
            "failures": [fault.to_json() for fault in self._faults],
        }

    def _say_details(self) -> None:
        found = self._found
        if self._theorems:
            say()
            names = ", ".join(theorem.name for theorem in self._theorems)
            say_wrapped(f"Proved for all inputs by `cardproof prove`, which this run did not repeat: {names}")
        for game in found.games:
            say(f"\nHits on each rule of {game.name}:")
            cells = [f"  {rule:20}{hits:>8,}  " for rule, hits in found.hits_of(game)]
            for start in range(0, len(cells), 3):
                say("".join(cells[start : start + 3]).rstrip())

    def say(self, verbose: bool) -> None:
        found = self._found
        if verbose:
            self._say_details()
        else:
            for game in found.games:
                _say_summary(game, found)
        for fault in self._faults:
            fault.say()
        say()
        if found.never_hit:
            say_wrapped(", ".join(found.never_hit), label="Never hit: ")
        if self._unfinished:
            say_wrapped(
                ", ".join(self._unfinished) + "; the same command resumes.", label="Not yet exhausted: "
            )
        methods = [result.method for result in found.results]
        tallies = [
            f"{methods.count(name)} {name}" for name in ("sampled", "exhausted", "not run") if name in methods
        ]
        verdict = count(len(self._faults), "fault") if self._faults else "No fault found"
        verdict = "Failed: rules never hit" if self._is_wrong and not self._faults else verdict
        parts = ", ".join(tallies) or "all failed"
        say(f"{verdict} in {found.positions:,} positions. Parts: {parts} ({self._seconds:.0f} s).")
