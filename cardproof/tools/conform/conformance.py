"""How to test one game on one engine: five parts, each with a few functions.

`plain.py` builds default parts for any game. A game overrides the functions that it can do better.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import LEVELS, VERSION, Hello, Level, Listed, Message
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Spec

# Runs a case on the engine. Returns None if no request was sent, or the engine declined.
Attempt = Callable[[Case[S, M]], list[Finding[S, M]] | None]


@dataclass(frozen=True, kw_only=True)
class Cases(Generic[R, S, M]):
    """Generating cases, shrinking them, and finding the rule to blame."""

    families: Callable[[Level], Sequence[Family[S, M]]]
    # The rules that cases can test, under these switches.
    rules: Sequence[str]
    # A random legal move, in a position where some seat is to act.
    any_move: Callable[[S, Random], M]
    # Whether a position stays valid when cards are removed.
    cuts_cards: bool
    # Changes that shrinking should try, apart from removing cards and moves.
    simpler: Callable[[Case[S, M]], Iterable[Case[S, M]]]
    # Repairs whatever shrinking broke in a case.
    repair: Callable[[Case[S, M], Case[S, M]], Case[S, M] | None]
    # The same case under other rules.
    under: Callable[[R, Case[S, M]], Case[S, M]]
    # The lines of the position that matter.
    show: Callable[[Case[S, M]], list[str]]
    # The rules that may be to blame, likeliest first. Reliable only once the case is shrunk.
    suspects: Callable[[Finding[S, M]], list[str]]
    # The traits of a move, given its outcome and the previous legal move. They distinguish causes.
    traits: Callable[[S, M, S | IllegalMove, M | None], Iterable[str]]
    # What a failure is about, given its direction and suspect. Shrunk failures with one gist have one cause.
    gist: Callable[[Finding[S, M], str, str], Hashable] = lambda finding, direction, rule: (direction, rule)
    # Moves that a seat's list might have by mistake. They may be legal.
    decoys: Callable[[S, int], Iterable[M]] = lambda state, seat: ()
    # Simpler cases whose failure would explain this difference as a consequence.
    roots: Callable[[Finding[S, M]], Iterable[Case[S, M]]] = lambda finding: ()
    # Under a house rule, whether the original rules give a different answer to a case.
    is_telling: Callable[[Case[S, M]], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class Wire(Generic[S, M]):
    """Converts states and moves to and from JSON. An int argument is a shuffle number or a seat."""

    position: Callable[[S, int], Message]
    move: Callable[[S, M, int], Message]
    read: Callable[[Listed, S, int], M]
    # What an engine may report about a state. Ellipsis marks a value that is not compared.
    facts: Callable[[S], dict[str, object]]
    # Whether the named fact matches what the engine reported.
    agrees: Callable[[str, object, object], bool]
    # Builds the state for a `score` request from the states before and after the last move.
    unscored: Callable[[S, S], S]
    # The facts in a reply to `score`. The first is required.
    results: Sequence[str]
    # The facts whose cards may come in any order.
    unordered: Collection[str]


@dataclass(frozen=True, kw_only=True)
class Conventions(Generic[S, M]):
    """Which requests an engine's declared conventions allow."""

    # The conventions that matter in this game, with each value that might explain a difference.
    options: Sequence[tuple[str, object]]
    # The case adapted to this engine, if possible.
    adapt: Callable[[Case[S, M]], Case[S, M] | None]
    may_ask: Callable[[Level, S, M], bool]
    # The requests for one move of a round, given the next state or the refusal, and the shuffle.
    steps: Callable[[S, M, S | IllegalMove, int], Iterable[Step[S]]]
    # A seat's legal moves that a list must have.
    must_list: Callable[[S, int], Sequence[M]]
    # Where the engine has a choice: the other states that it may report at this point of a round.
    alternatives: Callable[[Case[S, M], S], Sequence[S]] = lambda so_far, state: ()
    # Values of switches and conventions worth trying only after such differences. It may query the engine.
    guesses: Callable[[Sequence[Finding[S, M]], Attempt[S, M]], Iterable[tuple[str, object]]] = (
        lambda findings, attempt: ()
    )


@dataclass(frozen=True, kw_only=True)
class Matching(Generic[S, M]):
    """Matches the entries of an engine's move list to legal moves."""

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
    # The kinds of combination that an engine's name for a kind may mean.
    kinds: Callable[[str], Sequence[str]]
    # The same as a table, keyed by the letters of each name, for test vectors.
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
    """The conformance under the conventions that exclude no case."""
    return make(game, rules, Hello(VERSION, LEVELS, loads=True, phoenix="stated", out_of_turn=True))
