"""Test cases for an engine, and their results."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from random import Random
from typing import Generic, cast

from cardproof.base.values import changed, fields_of
from cardproof.core.parts import M, R, S
from cardproof.core.play import Transition
from cardproof.tools.conform.protocol import Level, Message
from cardproof_spec.cards import Card, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Spec

Ruled = tuple[S, M, S | IllegalMove]  # a move, with the state before it and the state after it or its refusal


@dataclass(frozen=True)
class Case(Generic[S, M]):
    """A position, and moves to offer in order. The spec decides which are legal, so switches affect that.

    `name`, `judge` and `score` have one move. `list` has none, except for the disputed move during shrinking.
    """

    level: Level
    start: S
    moves: tuple[M, ...] = ()
    seat: int = 0  # whose moves are listed
    order: int = 0  # which shuffle the hands are sent in; 0 is lowest first
    deal: tuple[Card, ...] | None = None  # where the start is that of a deal
    family: str = field(default="", compare=False)
    edition: int = field(default=1, compare=False)  # of its family
    is_shrunk: bool = field(default=False, compare=False)  # by the run that packed it
    moves_in_id: tuple[M, ...] = field(default=(), compare=False)  # if they were once written otherwise

    def id(self, spec: Spec[R, S, M]) -> str:
        """A hash of the content, so an id always means the same case."""
        lines = [
            spec.NAME,
            spec.write_state(self.start),
            *map(spec.write_move, self.moves_in_id or self.moves),
        ]
        text = "\n".join([*lines, f"{self.seat} {self.order}"])
        return f"{self.level}-{sha256(text.encode()).hexdigest()[:10]}"


@dataclass(frozen=True)
class Step(Generic[S]):
    """One request in a round, and the spec's answer."""

    move: Message
    refusal: IllegalMove | None
    after: S | None = None  # the state that the reply must show (optional after a refusal)
    rule: str | None = None  # the one to blame, where the spec has no such step


@dataclass(frozen=True)
class Finding(Generic[S, M]):
    """One difference from the spec. Its case ends with the disputed move, offered in the state `before`."""

    case: Case[S, M]
    check: str  # accepts, refuses, lists, omits, misnames, miscites, differs, changes or trouble
    message: str
    before: S
    rule: str | None = None  # if the difference settles it; else `suspects` looks for one
    fields: tuple[str, ...] = ()  # of the state, that differ
    exchange: tuple[Message, Message | None] = field(default=({}, None), compare=False)

    @property
    def move(self) -> M | None:
        return self.case.moves[-1] if self.case.moves else None


@dataclass
class Results(Generic[S, M]):
    """Results, each with the id of its case. A case can have several findings."""

    passed: list[tuple[str, Case[S, M]]] = field(default_factory=list)
    failed: list[tuple[str, Case[S, M], Finding[S, M]]] = field(default_factory=list)

    def right_so_far(self) -> list[Case[S, M]]:
        """The passing cases, and the failing rounds cut back to their last correct move, shuffled."""
        cases = [case for _, case in self.passed]
        rounds = (
            each.case for _, _, each in self.failed if each.case.level == "round" and each.check != "changes"
        )
        cases += [replace(case, moves=case.moves[:-1]) for case in rounds if len(case.moves) > 1]
        return Random(0).sample(cases, len(cases))


def verdict(spec: Spec[R, S, M], state: S, move: M) -> S | IllegalMove:
    try:
        return spec.apply(state, move)
    except IllegalMove as refusal:
        return refusal


def course(spec: Spec[R, S, M], case: Case[S, M]) -> Iterator[Ruled[S, M]]:
    state = case.start
    for move in case.moves:
        yield state, move, (after := verdict(spec, state, move))
        state = state if isinstance(after, IllegalMove) else after


def legal_steps(spec: Spec[R, S, M], case: Case[S, M]) -> list[Transition[S, M]]:
    steps = course(spec, case)
    return [
        Transition(before, move, after) for before, move, after in steps if not isinstance(after, IllegalMove)
    ]


def without_refusals(spec: Spec[R, S, M], case: Case[S, M], keep_from: int | None = None) -> Case[S, M]:
    """Of the moves before `keep_from`, only the legal ones stay."""
    head = replace(case, moves=case.moves[:keep_from])
    legal = (step.move for step in legal_steps(spec, head))
    return replace(case, moves=(*legal, *case.moves[len(head.moves) :]))


def hands_of(state: object) -> tuple[Collection[Card], ...]:
    """Only for games whose cards can be removed during shrinking."""
    return cast(tuple[Collection[Card], ...], fields_of(state)["hands"])


def with_hand(state: S, seat: int, cards: Iterable[Card]) -> S:
    hands = hands_of(state)
    return changed(
        state,
        hands=put(hands, seat, frozenset(cards) if isinstance(hands[seat], frozenset) else tuple(cards)),
    )
