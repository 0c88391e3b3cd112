"""What a run found."""

from dataclasses import asdict, dataclass, field

from cardproof.tools.conform.errors import EngineError
from cardproof.tools.conform.protocol import Message, Switches
from cardproof.tools.conform.text import lines_of


@dataclass
class Tally:
    """The cases of one level, by what came of them."""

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
    id: str  # of the case that it was shrunk from
    level: str
    check: str
    message: str
    position: list[str] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)
    request: Message | None = None  # the last
    reply: Message | None = None
    shrunk: bool = False  # as far as shrinking goes
    needs_order: bool = False  # it passes if the cards are sent lowest first
    switch: str | None = None  # undeclared, and would make the engine right here
    convention: str | None = None  # likewise
    reproduce: str | None = None
    # An example stands for one cause. Older pickles lack these, so each has a default on the class.
    cases: tuple[str, ...] = ()  # that are put down to it
    in_common: tuple[str, ...] = ()  # what sets those that fail as it does apart from the cases that passed
    also_breaks: tuple[str, ...] = ()  # rules
    repeats: bool = True  # false if the engine answered otherwise when it was asked again


@dataclass(frozen=True)
class BestFit:
    hello: Message
    changes: list[str]  # from what the engine declares
    asked: int  # cases, under both
    failed_before: int
    failed_after: int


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
        examples = [
            {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(each).items()}
            for each in self.examples
        ]
        return {**asdict(self), "examples": examples, "count": len(self.cases), **lead}


@dataclass
class Report:
    """Public are `ok`, `checked`, `to_json()` and `str(report)`, which are as the command has them."""

    game: str
    engine: str = ""
    switches: Switches = field(default_factory=dict)
    conventions: Message = field(default_factory=dict)
    levels: dict[str, Tally] = field(default_factory=dict)
    whole: bool = True  # no level or case was left out on purpose
    verdicts: dict[str, str] = field(default_factory=dict)  # by the id of the case
    failures: list[Failure] = field(default_factory=list)
    known: list[str] = field(default_factory=list)  # cases that failed, as the known-failures file says
    now_passing: list[str] = field(default_factory=list)  # lines of that file that no longer hold
    notes: list[str] = field(default_factory=list)
    known_rules: tuple[tuple[str, int], ...] = ()  # listed whole in that file, and how many cases each covers
    seconds: dict[str, float] = field(default_factory=dict, compare=False, repr=False)  # by level, and `all`
    cut_short: str | None = None  # why
    best_fit: BestFit | None = None  # if it is not what the engine declares

    @property
    def checked(self) -> int:
        return sum(tally.passed + tally.failed for tally in self.levels.values())

    @property
    def causes(self) -> int:
        return sum(len(failure.examples) for failure in self.failures)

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
        }

    def __str__(self) -> str:
        return "\n".join(lines_of(self))
