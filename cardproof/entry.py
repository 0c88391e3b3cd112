"""A game's entry in the registry: the game, and what each tool needs beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic

from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.core.rule_hooks import Housing
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.conform import plain
from cardproof.tools.conform.conformance import MakeConformance
from cardproof.tools.env.encoding import Encoding
from cardproof.tools.replay.logs import LogReader
from cardproof.tools.study.policies import Playing
from cardproof_proofs.questions import NamedQuestion

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Entry(Generic[R, S, M]):
    game: Game[R, S, M]
    checks: Callable[[], Sequence[Check]] = tuple  # a call, since it may compile
    conformance: MakeConformance[R, S, M] = plain.conformance
    encoding: Encoding[R, S, M] | None = None
    logs: LogReader[S, M] | None = None
    questions: Callable[[], Sequence[NamedQuestion]] = tuple  # a call, since it may load Z3
    vocabulary: "Callable[[], Vocabulary[R, S, M]] | None" = None  # of users' questions; a call likewise
    speed: Callable[[], Speed[R, S]] | None = None  # a call, since it may compile
    perft: Path | None = None  # its named positions
    showcase: Path | None = None  # the examples of its rules, for the explorer
    playing: Playing[S, M] | None = None  # for `study --against`
    housing: Housing[R, S, M] | None = None
    module: str = ""  # that makes this entry, as `ENTRY`; a house rule runs a copy of it


SomeEntry = Entry[object, object, object]
