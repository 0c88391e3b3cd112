"""Random play that keeps in step under two sets of rules, for as long as they let it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Generic, TypeVar

from cardproof.core.parts import M, S
from cardproof_spec.cards import Card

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


@dataclass(frozen=True, kw_only=True)
class Playing(Generic[S, M]):
    """What a game supplies for a comparison of two sets of rules."""

    deals: int  # by default, on the engine: about a minute's work for one core
    deals_on_the_spec: int
    # The move in a state, for the seat to act. Without it, each of that seat's moves is as likely.
    choose: Callable[[S, int, Moves[M], Luck], M] | None = None
    # What to count beside the moves, by name: whether a move from one state to the next is one.
    tallies: Sequence[tuple[str, Callable[[S, M, S], bool]]] = ()
    round_name: str = "round"
    # The switches and replaceable rules whose effect no single round shows.
    between_rounds: Collection[str] = ()
    rounds_in_a_game: int = 1  # roughly
    most_moves: int  # after which a whole game is cut off
