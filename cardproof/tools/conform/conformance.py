"""How one game is put to one engine: five parts, each a few functions.

`plain.py` makes parts that serve any game. A game replaces the functions for which it knows better.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import LEVELS, VERSION, Hello, Level, Listed, Message
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Spec

# Puts a case to the engine. None if nothing was asked, or it declined.
Attempt = Callable[[Case[S, M]], list[Finding[S, M]] | None]


@dataclass(frozen=True, kw_only=True)
class Cases(Generic[R, S, M]):
    """Making cases, cutting them down and blaming a rule."""

    families: Callable[[Level], Sequence[Family[S, M]]]
    # Whether a position with cards struck out is still one.
    cuts_cards: bool
    # Changes that shrinking should try, beside striking out cards and moves.
    simpler: Callable[[Case[S, M]], Iterable[Case[S, M]]]
    # A case that was cut from a whole one, with what the cuts broke put right.
    repair: Callable[[Case[S, M], Case[S, M]], Case[S, M] | None]
    # The same case under other rules.
    under: Callable[[R, Case[S, M]], Case[S, M]]
    # The lines of the position that matter.
    show: Callable[[Case[S, M]], list[str]]
    # The rules that may be to blame, likeliest first. That is sure only once the case is shrunk.
    suspects: Callable[[Finding[S, M]], list[str]]
    # What is true of a move, given its outcome and the legal move before it. Causes are told apart by these.
    traits: Callable[[S, M, S | IllegalMove, M | None], Iterable[str]]
    # Moves that a seat's list might have by mistake. They may be legal.
    decoys: Callable[[S, int], Iterable[M]] = lambda state, seat: ()
    # Plainer cases which, if they fail, would explain this difference as their consequence.
    roots: Callable[[Finding[S, M]], Iterable[Case[S, M]]] = lambda finding: ()
    # Under a house rule, whether the usual rules have another answer to a case.
    is_telling: Callable[[Case[S, M]], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class Wire(Generic[S, M]):
    """States and moves as JSON, and back. An int is which shuffle the cards are sent in, or a seat."""

    position: Callable[[S, int], Message]
    move: Callable[[S, M, int], Message]
    read: Callable[[Listed, S, int], M]
    # What an engine may report of a state. Ellipsis stands for a value that is its own affair.
    facts: Callable[[S], dict[str, object]]
    # Whether a fact, by its name, is what the engine reported.
    agrees: Callable[[str, object, object], bool]
    # From the states before and after the last move, the one that a `score` request shows.
    unscored: Callable[[S, S], S]
    # The facts in a reply to `score`, which needs the first.
    results: Sequence[str]
    # The facts whose cards may come in any order.
    unordered: Collection[str]


@dataclass(frozen=True, kw_only=True)
class Conventions(Generic[S, M]):
    """What an engine's declared conventions let it be asked."""

    # Those that matter in this game, with each value that might explain a difference.
    options: Sequence[tuple[str, object]]
    # The case as this engine can take it, if it can.
    adapt: Callable[[Case[S, M]], Case[S, M] | None]
    may_ask: Callable[[Level, S, M], bool]
    # The requests that a move makes in a round, from the next state or the refusal, and the shuffle.
    steps: Callable[[S, M, S | IllegalMove, int], Iterable[Step[S]]]
    # A seat's legal moves that a list must have.
    must_list: Callable[[S, int], Sequence[M]]
    # Where the engine has a choice: the other states that it may show, after this much of a round.
    alternatives: Callable[[Case[S, M], S], Sequence[S]] = lambda so_far, state: ()
    # Values of switches and conventions that are worth trying only after such differences. It may ask.
    guesses: Callable[[Sequence[Finding[S, M]], Attempt[S, M]], Iterable[tuple[str, object]]] = (
        lambda findings, attempt: ()
    )


@dataclass(frozen=True, kw_only=True)
class Matching(Generic[S, M]):
    """Which legal moves an entry of an engine's list is."""

    # Equal for an entry and each legal move that it may mean.
    key: Callable[[M], Hashable] = lambda move: move
    means: Callable[[M, M], bool] = lambda entry, move: True
    # Whether the engine had to say which of these it means.
    is_vague: Callable[[Sequence[M]], bool] = lambda meant: False
    # A list needs one move for each of these values, and none for None.
    stands_for: Callable[[S, M], Hashable] = lambda state, move: move
    # One wrong move of each group is reported from a list.
    group: Callable[[M], Hashable] = lambda move: type(move).__name__


@dataclass(frozen=True, kw_only=True)
class Naming(Generic[S, M]):
    """For the level `name`, in a game that has combinations."""

    # A move as each combination that its cards make.
    readings: Callable[[S, M], Sequence[M]]
    # The kinds of combination that an engine's word may mean.
    kinds: Callable[[str], Sequence[str]]
    # The same as a table, by each word's letters, for test vectors.
    words: Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Conformance(Generic[R, S, M]):
    game: Game[R, S, M]
    rules: R
    hello: Hello
    cases: Cases[R, S, M]
    wire: Wire[S, M]
    conventions: Conventions[S, M]
    matching: Matching[S, M]
    naming: Naming[S, M] | None = None

    @property
    def spec(self) -> Spec[R, S, M]:
        return self.game.spec

    @property
    def levels(self) -> list[Level]:
        return [level for level in LEVELS if self.naming or level != "name"]

    @property
    def declared(self) -> Mapping[str, object]:
        """The engine's value of each convention that matters."""
        return {name: getattr(self.hello, name) for name, _ in self.conventions.options}


MakeConformance = Callable[[Game[R, S, M], R, Hello], Conformance[R, S, M]]


def fullest(make: MakeConformance[R, S, M], game: Game[R, S, M], rules: R) -> Conformance[R, S, M]:
    """With the conventions that leave no case out."""
    return make(game, rules, Hello(VERSION, LEVELS, loads=True, phoenix="stated", out_of_turn=True))
