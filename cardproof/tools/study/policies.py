"""Play that keeps in step under two sets of rules, for as long as they let it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Generic, TypeVar

from cardproof.core.parts import Engine, M, R, S
from cardproof.core.play import Transition
from cardproof_spec.cards import Card
from cardproof_spec.interface import Spec

T = TypeVar("T")


@dataclass(frozen=True)
class Luck:
    """Each option draws a lot by its name, and the lowest wins.

    So a rule that adds one option changes a choice only when that option wins, which an index into the list
    would not ensure. Nor does the order of a list matter, in which spec and engine differ.
    """

    seed: str

    def lot(self, name: str) -> bytes:
        return blake2b(f"{self.seed} {name}".encode(), digest_size=8).digest()

    def pick(self, options: Iterable[T], name: Callable[[T], str]) -> T:
        return min(options, key=lambda option: self.lot(name(option)))

    def coin(self, name: str) -> bool:
        return self.lot(name)[0] < 128

    def shuffled(self, cards: Iterable[Card]) -> list[Card]:
        ordered = sorted(cards)
        lots = [self.lot(f"{card} {place - ordered.index(card)}") for place, card in enumerate(ordered)]
        return [card for _, card in sorted(zip(lots, ordered, strict=True))]


Moves = Callable[[int], Sequence[M]]  # a seat's legal ones


@dataclass(frozen=True)
class Tactic(Generic[S, M]):
    # The move in a state, given the seat to act. Without it, each of that seat's moves is as likely.
    choose: Callable[[S, int, Moves[M], Luck], M] | None = None
    caveat: str = ""  # for the reader of a result


@dataclass(frozen=True, kw_only=True)
class Playing(Generic[S, M]):
    """What a game supplies for a comparison of two sets of rules."""

    deals: int  # by default, on the engine: about a minute's work for one core
    deals_on_the_spec: int
    policies: Mapping[str, Tactic[S, M]]  # the first is the default
    # What to count beside the moves, by name: whether a move from one state to the next is one.
    tallies: Sequence[tuple[str, Callable[[S, M, S], bool]]] = ()
    round_name: str = "round"
    # The switches and replaceable rules whose effect no single round shows.
    between_rounds: Collection[str] = ()
    rounds_in_a_game: int = 1  # roughly
    most_moves: int  # after which a whole game is cut off


def played(
    spec: Spec[R, S, M],
    tactic: Tactic[S, M],
    state: S,
    engine: Engine[S, M] | None,
    luck: Luck,
    goes_on: bool,
) -> Iterator[Transition[S, M]]:
    """To the first shuffle, unless it `goes_on`. Each shuffle brings the two sides' luck into step again."""
    shuffles = steps = 0
    while True:
        if (seat := spec.to_act(state)) is not None:
            moves = engine.legal_moves if engine else partial(spec.legal_moves, state)
            now = Luck(f"{luck.seed} {shuffles} {(steps := steps + 1)}")
            choose = tactic.choose
            move = choose(state, seat, moves, now) if choose else now.pick(moves(seat), spec.write_move)
        elif goes_on and (cards := spec.to_shuffle(state)):
            shuffles, steps = shuffles + 1, 0
            move = spec.shuffled(Luck(f"{luck.seed} {shuffles}").shuffled(cards))
        else:
            return
        if engine:
            engine.push(move)
        before, state = state, engine.state() if engine else spec.apply(state, move)
        yield Transition(before, move, state)
