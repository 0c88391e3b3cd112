"""A game's entry in the registry: the game, what each tool needs beside it, and so what it supports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol

from cardproof.core.game import Game
from cardproof.core.node import Node
from cardproof.core.parts import Check, M, R, S
from cardproof.core.rule_hooks import RuleHooks
from cardproof.search.node_tree import N
from cardproof.search.space import StateSpace
from cardproof.tools.bench.race import Benchmark
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.check.jobs import Fuzz
from cardproof.tools.conform import plain
from cardproof.tools.conform.conformance import MakeConformance
from cardproof.tools.env.encoding import Encoding, StateEncoding
from cardproof.tools.prove.claims import Inquiry
from cardproof.tools.replay.logs import LogReader
from cardproof.tools.study.match import MakeMatch
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary


class BoardClass(Protocol):
    def __call__(
        self, deal: str | Iterable[str] | None, *, seed: int | None, variant: str | None
    ) -> object: ...

    def from_position(self, text: str) -> object: ...


@dataclass(frozen=True, eq=False)
class Entry(Generic[R, S, M, N]):
    """A part that would compile an engine or load Z3 is given as a function, which makes it."""

    space: StateSpace[R, S, M, N]
    _: KW_ONLY
    match: MakeMatch  # how `study` plays a deal
    kind: str = "a built-in game"  # for messages only
    file: str | None = None  # the user's, as it was named
    original: "SomeEntry | None" = None  # the game that a house rule changes
    benchmark: Benchmark[R] | None = None
    checks: Callable[[], Sequence[Check]] = tuple
    unverified: Callable[[], str | None] = lambda: None  # what `verify` could not compare, and why
    conformance: MakeConformance[R, S, M] = plain.conformance
    board: Callable[[], BoardClass] | None = None  # on its engine
    encoding: Encoding[R, S, M] | None = None  # for an environment on its engine
    state_encoding: Callable[[R], StateEncoding] | None = None  # for one on its spec
    fuzzer: Callable[..., Fuzz] | None = None  # takes the parameters of `FileFuzz`
    inquiry: Callable[[R], Inquiry] | None = None  # for a model that is derived from its file
    logs: LogReader[S, M] | None = None
    questions: Callable[[], Sequence[NamedQuestion]] = tuple
    vocabulary: "Callable[[], Vocabulary[R, S, M]] | None" = None  # of users' questions
    speed: Callable[[], Speed[R, S]] | None = None
    perft: Path | None = None  # its named positions
    showcase: Path | None = None  # the examples of its rules, for the explorer
    rule_hooks: RuleHooks | None = None

    @property
    def game(self) -> Game[R, S, M]:
        return self.space.game

    @property
    def features(self) -> Mapping[str, bool]:
        """Whether it supports each command, flag or function. The manual's table is made from this."""
        for_all = ("deal", "moves", "judge", "play", "perft", "check", "search", "solve", "study", "conform")
        found = dict.fromkeys(
            [*for_all, "match", "replay", "report", "cardproof.board", "cardproof.envs.env"], True
        )
        return found | {
            "verify": bool(self.game.engine),
            "--using engine": bool(self.game.engine),
            "bench": bool(self.benchmark),
            "bench -- COMMAND": bool(self.speed),
            "ask": bool(self.vocabulary),
            "prove": bool(self.vocabulary or self.inquiry),
            "prove --same-as": bool(self.inquiry),
            "study --whole-games": self.space.unit != "game",
            "study --moves": bool(self.rule_hooks or self.original),
            "study --solve": self.file is not None and self.space.unit == "game",
            "check --hunt": bool(self.fuzzer),
            "--using spec": bool(self.fuzzer),
        }

    def require(self, feature: str) -> None:
        if not self.features[feature]:
            raise BadInput(
                f"`{feature}` is not available for {self.game.name}, which is {self.kind}; "
                "the manual's list of commands shows what each kind of game supports"
            )


# The entry of a game that was found by name, whose types are not known.
SomeEntry = Entry[object, object, object, Node]
