"""The results of a run, as JSON and as text."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from cardproof.base.escape import printable
from cardproof.base.text import count, unbroken, wrapped
from cardproof.tools.conform.errors import EngineError
from cardproof.tools.conform.protocol import Message, Switches

_WIDTH = 100
_VERDICTS = {"left_out": "left out by its conventions", "not_run": "not run, after too many restarts"}


@dataclass
class Tally:
    """The number of cases at one level, by outcome."""

    declared: bool
    passed: int = 0
    failed: int = 0
    unanswered: int = 0  # the engine crashed, hung or broke the protocol
    unsupported: int = 0  # it declined
    left_out: int = 0  # by its conventions
    not_run: int = 0  # it had been restarted too often

    def add(self, verdict: str) -> None:
        setattr(self, verdict, getattr(self, verdict) + 1)


@dataclass(frozen=True)
class Example:
    """A shrunk failing case that represents one cause."""

    id: str  # of the case that it was shrunk from
    level: str
    check: str
    message: str
    position: list[str] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)
    request: Message | None = None  # the last
    reply: Message | None = None
    shrunk: bool = False  # fully shrunk
    needs_order: bool = False  # it passes if the cards are sent lowest first
    switch: str | None = None  # an undeclared switch that would make this case pass
    convention: str | None = None  # likewise
    reproduce: str | None = None
    cases: list[str] = field(default_factory=list)  # the cases attributed to this cause
    in_common: list[str] = field(default_factory=list)  # traits that set its cases apart
    also_breaks: list[str] = field(default_factory=list)  # rules
    repeats: bool = True  # false if the engine answered differently when asked again

    @property
    def is_untraced(self) -> bool:
        """The budget ran out before it was shrunk."""
        return self.repeats and not self.shrunk and self.check != "trouble"


@dataclass(frozen=True)
class BestFit:
    hello: Message
    changes: list[str]  # from what the engine declares
    asked: int  # cases run under both settings
    failed_before: int
    failed_after: int


@dataclass(frozen=True)
class Gaps:
    """What a run never compared."""

    rules: list[str]
    fields: list[str]  # of states that the engine reported without them
    result: bool  # that of any round or game


@dataclass(frozen=True)
class Failure:
    rule: str
    rule_text: str
    cases: list[str]
    examples: list[Example]

    @property
    def switch(self) -> str | None:
        return next((example.switch for example in self.examples if example.switch), None)

    def to_json(self) -> Message:
        first = self.examples[0]
        lead = {"message": first.message, "switch": self.switch, "reproduce": first.reproduce}
        examples = [asdict(each) | {"untraced": each.is_untraced} for each in self.examples]
        return {**asdict(self), "examples": examples, "count": len(self.cases), **lead}


@dataclass
class Report:
    """The public API is `ok`, `checked`, `to_json()` and `str(report)`, which match the command's output."""

    game: str
    engine: str = ""
    switches: Switches = field(default_factory=dict)
    conventions: Message = field(default_factory=dict)
    levels: dict[str, Tally] = field(default_factory=dict)
    whole: bool = True  # no level or case was left out on purpose
    verdicts: dict[str, str] = field(default_factory=dict)  # by the id of the case
    failures: list[Failure] = field(default_factory=list)
    known: list[str] = field(default_factory=list)  # cases that failed, as the known-failures file says
    now_passing: list[str] = field(default_factory=list)  # lines of that file that are out of date
    notes: list[str] = field(default_factory=list)
    known_rules: dict[str, int] = field(default_factory=dict)  # rules in that file, with case counts
    seconds: dict[str, float] = field(default_factory=dict, compare=False, repr=False)  # by level, and `all`
    cut_short: str | None = None  # why
    best_fit: BestFit | None = None  # if it is not what the engine declares
    never_compared: Gaps | None = None  # None if no case or only chosen cases were checked

    @property
    def checked(self) -> int:
        return sum(tally.passed + tally.failed for tally in self.levels.values())

    @property
    def causes(self) -> int:
        return sum(len(failure.examples) for failure in self.failures)

    @property
    def untraced(self) -> int:
        """Of the `causes`, those that are only groups of similar failures."""
        return sum(example.is_untraced for failure in self.failures for example in failure.examples)

    @property
    def ok(self) -> bool:
        stopped = any(tally.not_run for tally in self.levels.values())
        return self.checked > 0 and not (self.failures or self.now_passing or stopped)

    def note_handshake(self, trouble: EngineError) -> None:
        example = Example("hello", "hello", "trouble", f"in the handshake {trouble}")
        self.failures.append(Failure(str(trouble.kind), trouble.kind.text, ["hello"], [example]))

    def to_json(self) -> Message:
        return {
            "ok": self.ok,
            **{
                name: getattr(self, name) for name in ("game", "engine", "switches", "conventions", "checked")
            },
            "levels": {level: asdict(tally) for level, tally in self.levels.items()},
            "failures": [failure.to_json() for failure in self.failures],
            **{name: getattr(self, name) for name in ("known", "now_passing", "notes")},
            "known_rules": dict(self.known_rules),
            "causes": self.causes,
            "cut_short": self.cut_short,
            "best_fit": self.best_fit and asdict(self.best_fit),
            "never_compared": self.never_compared and asdict(self.never_compared),
        }

    def __str__(self) -> str:
        return "\n".join(lines_of(self))


def lines_of(report: Report) -> Iterator[str]:
    if report.levels:
        yield printable(f"{report.game}: {report.engine:.80}" if report.engine else report.game)
        declared = {name: value for name, value in report.conventions.items() if value}
        for label, values in (("switches", report.switches), ("conventions", declared)):
            if values:
                pairs = (name if value is True else f"{name}={value}" for name, value in values.items())
                yield _wrapped(" ".join(pairs), f"  {label}: ")
        yield from (f"  {level:6} {summary(tally)}" for level, tally in report.levels.items())
    for failure in report.failures:
        yield ""
        yield from failure_lines(failure)
    yield ""
    if fit := report.best_fit:
        yield _wrapped(fit_summary(fit))
        yield printable(f"  {json.dumps(fit.hello)}")
    if report.now_passing:
        yield _wrapped(" ".join(report.now_passing), "Listed as known, but now passing: ")
    yield from map(_wrapped, [*gap_sentences(report.never_compared), *report.notes])
    yield _wrapped(verdict(report))


def gap_sentences(gaps: Gaps | None) -> Iterator[str]:
    if gaps and gaps.result:
        yield "Never compared: the result, as the engine reported none for any finished round or game."
    if gaps and gaps.rules:
        yield f"Never compared, as no answer depended on them: the rules {', '.join(gaps.rules)}."
    if gaps and gaps.fields:
        yield f"Never compared, as its replies omit them: the fields {', '.join(gaps.fields)}."


def fit_summary(fit: BestFit) -> str:
    return (
        f"The best fit has {', '.join(fit.changes)}. Of {count(fit.asked, 'case')} asked both ways, "
        f"{fit.failed_after:,} failed with that and {fit.failed_before:,} without. If that is intended, "
        "reply to hello with:"
    )


def summary(tally: Tally) -> str:
    counts = {name: number for name, number in asdict(tally).items() if number and name != "declared"}
    parts = [f"{number:,} {_VERDICTS.get(name, name)}" for name, number in counts.items()]
    return ", ".join(parts) if tally.declared else "not supported"


def verdict(report: Report) -> str:
    return _outcome(report) + (f" The run was cut short: {report.cut_short}." if report.cut_short else "")


def _outcome(report: Report) -> str:
    known = f", apart from {count(len(report.known), 'known failure')}" if report.known else ""
    if not report.checked:
        return "Nothing was checked."
    if report.ok:
        return f"No difference found in {count(report.checked, 'case')}{known}."
    if not report.failures:
        why = "the known-failures file is out of date" if report.now_passing else "some cases were not run"
        return f"Failed: {why}."
    passed = sum(tally.passed for tally in report.levels.values())
    asked = report.checked + sum(tally.unanswered for tally in report.levels.values())
    sorts = {"cause": report.causes - report.untraced, "untraced group": report.untraced}
    causes = " and ".join(count(number, sort) for sort, number in sorts.items() if number)
    broken = f"{causes}, under {count(len(report.failures), 'rule')}"
    return f"Failed: {broken}{known}. {passed:,} of {count(asked, 'case')} passed."


def failure_lines(failure: Failure) -> Iterator[str]:
    yield f"FAIL {failure.rule} ({count(len(failure.cases), 'case')})"
    yield _wrapped(failure.rule_text, "  rule: ")
    for number, example in enumerate(failure.examples, start=1):
        if len(failure.examples) > 1 and example.cases:
            sort = "group" if example.is_untraced else "cause"
            yield f"  {sort} {number} of {len(failure.examples)} ({count(len(example.cases), 'case')})"
        yield from _example_lines(example)


def _example_lines(example: Example) -> Iterator[str]:
    message, *more = example.message.split("\n")
    yield _wrapped(message, f"  {example.level}: ")
    yield from (printable(f"      | {line}") for line in more)
    yield from (_wrapped(line, "      ") for line in example.position)
    if example.moves:
        yield _wrapped(", ".join(map(unbroken, example.moves)), "      moves: ")
    if example.check == "trouble" and example.request:
        yield printable(f"      request: {json.dumps(example.request, ensure_ascii=False)}")
    if example.in_common:
        yield _wrapped("; ".join(example.in_common), "      in common: ")
    if example.also_breaks:
        yield _wrapped(", ".join(example.also_breaks), "      also breaks: ")
    if example.is_untraced:
        yield "      not shrunk: these cases look alike, but were not traced to a cause"
    if not example.repeats:
        yield "      asked again, it answered differently: it remembers earlier requests, or uses randomness"
    if example.needs_order and example.request:
        order = example.request.get("hand") or example.request.get("cards")
        yield _wrapped(
            "it passes if the cards are sent lowest first"
            + (f", and not as {' '.join(order)}" if order else ""),
            "      ",
        )
    if undeclared := " and ".join(filter(None, [example.switch, example.convention])):
        yield _wrapped(f"it would pass if it declared {undeclared}", "      ")
    if example.reproduce:
        yield printable(f"      again: {example.reproduce}")


def _wrapped(text: str, label: str = "") -> str:
    return wrapped(text, _WIDTH, label, " " * min(len(label), 13))
