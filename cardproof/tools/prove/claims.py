"""What is asked about a game, and what can come of it. This module does not import Z3."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from cardproof.core.node import Node, Shuffle, Step
from cardproof.core.violations import Violation
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.variants import Rules
from cardproof_spec.cards import names

PROGRESS, CRASH, CONSERVATION, ENDING, SAME, REACH = (
    "progress",
    "crash",
    "conservation",
    "ending",
    "same",
    "reach",
)
_STATEMENTS = {
    PROGRESS: "the seat on turn always has a move",
    CRASH: "nothing crashes",
    CONSERVATION: "no card is lost or doubled",
    ENDING: "every game ends",
}

# Finds violations by playing many compiled games. It must be a function of a module, so that it pickles.
Fuzzing = Callable[[FileSpace, Rules], Iterable[Violation[Node, Step]]]


@dataclass(frozen=True)
class Inquiry:
    """The usual claims and the file's laws, unless it asks about an `old` version or a `goal`."""

    space: FileSpace
    rules_text: str
    old: FileSpace | None = None
    old_rules_text: str = ""
    goal: str | None = None  # the name of a function of the state, or "win"
    fuzz: Fuzzing | None = None
    wants_queries: bool = False

    @property
    def definition(self) -> Definition:
        return self.space.definition

    @property
    def rules(self) -> Rules:
        return self.space.read_rules(self.rules_text)

    @property
    def goal_function(self) -> str | None:
        """None stands for a win."""
        return self.space.goal(self.goal or "win", "state")

    @property
    def statements(self) -> Mapping[str, str]:
        if self.old:
            return {SAME: f"it allows the same moves as {self.old.definition.file}, with the same results"}
        if self.goal:
            return {REACH: f"no play reaches `{self.goal}`"}
        own = {
            **dict.fromkeys(self.definition.laws, "state"),
            **dict.fromkeys(self.definition.step_laws, "move"),
        }
        return _STATEMENTS | {law: f"the law holds for every {what}" for law, what in own.items()}

    @property
    def claimed(self) -> list[str]:
        """A file that lets states repeat does not claim that every game ends."""
        return [name for name in self.statements if name != ENDING or not self.definition.may_repeat]


class Trail(NamedTuple):
    """A game as text, to pass between processes."""

    deal: str
    steps: Sequence[tuple[bool, str]]  # whether each is a shuffle, and its cards or its key

    @classmethod
    def to(cls, end: Position) -> Self:
        steps = [(True, names(s.cards)) if isinstance(s, Shuffle) else (False, s.key) for s in end.history]
        return cls(names(end.deal), steps)

    def followed(self, definition: Definition, rules: Rules) -> Position:
        by_name = {card.name: card for card in definition.deck(rules)}
        at = Position(definition, rules, tuple(by_name[name] for name in self.deal.split()))
        for is_shuffle, text in self.steps:
            at = at.after(
                Shuffle(tuple(by_name[name] for name in text.split()))
                if is_shuffle
                else (at.moves or at.rolls)[text]
            )
        return at


@dataclass(frozen=True)
class Conclusion:
    name: str
    result: Literal["proved", "refuted", "unknown"]
    reason: str = ""  # why it is unknown, or what a witness shows
    place: str | None = None
    trail: Trail | None = None
    queries: Sequence[str] = field(default=(), repr=False)  # unsatisfiable, and not sent before
