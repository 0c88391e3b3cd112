"""What an engine is asked, and what comes of it."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.protocol import Level, Message
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Spec


@dataclass(frozen=True)
class Case:
    """A position and moves to offer in turn. The spec says which are legal, so a switch can change that.

    `name`, `judge` and `score` have one move. `list` has none, or while it is shrunk the one in dispute.
    """

    level: Level
    start: Any
    moves: tuple[Any, ...] = ()
    seat: int = 0  # whose moves are listed
    order: int = 0  # which shuffle the hands are sent in; 0 is lowest first
    deal: tuple[Any, ...] | None = None  # where the start is that of a deal

    def id(self, spec: Spec[R, S, M]) -> str:
        """Made from the content, so an id never comes to mean another case."""
        lines = [spec.NAME, spec.write_state(self.start), *map(spec.write_move, self.moves)]
        text = "\n".join([*lines, f"{self.seat} {self.order}"])
        return f"{self.level}-{sha256(text.encode()).hexdigest()[:10]}"


@dataclass(frozen=True)
class Step:
    """One request of a round, and what the spec makes of it."""

    move: Message
    refusal: IllegalMove | None
    after: Any = None  # the state that the reply must show, if any
    rule: str | None = None  # the one to blame, where the spec has no such step


@dataclass(frozen=True)
class Finding:
    """One difference. Its case ends with the move in dispute, which is offered in the state `before`."""

    case: Case
    check: str  # accepts, refuses, lists, omits, misnames, miscites, differs or trouble
    message: str
    before: Any = None
    rule: str | None = None  # if the difference settles it; else the dialect looks for one
    fields: tuple[str, ...] = ()  # of the state, that differ
    exchange: tuple[Message, Message | None] = field(default=({}, None), compare=False)

    @property
    def move(self) -> Any:
        return self.case.moves[-1] if self.case.moves else None
