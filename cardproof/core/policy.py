"""How the seats choose their moves in a study, a match or `play`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from cardproof.core.parts import M, S
from cardproof.core.players import PlayerFactory
from cardproof.core.rule_hooks import Replacement
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, read_number, tidy

T = TypeVar("T")


class KeyedRandom(Protocol):
    """Gives each option a random number that depends only on the seed and the option, and picks the lowest.

    So a rule that adds an option changes a choice only when that option wins, which an index into the list
    would not ensure. Nor does the order of a list matter.
    """

    def pick(self, options: Iterable[T], purpose: str = "") -> T:
        """Picks for different purposes are independent."""

    def coin(self, name: str) -> bool: ...

    def shuffled(self, cards: Iterable[Card]) -> list[Card]: ...


Moves = Callable[[int], Sequence[M]]  # a seat's legal ones


@dataclass(frozen=True)
class Policy(Generic[S, M]):
    """With only a name, it picks among the legal moves uniformly."""

    name: str  # as `--policy` takes it
    choose: Callable[[S, int, Moves[M], KeyedRandom], M] | None = None  # from the state and the seat to act
    interrupt: Callable[[S, int, Moves[M], KeyedRandom], M | None] | None = None  # for a seat out of turn
    function: str | None = None  # the name of a user's function that chooses
    # For a policy that sees only its seat's views. It takes a `StateSpace`, rules and whether it may compile.
    players: Callable[..., PlayerFactory[M]] | None = None
    code: str = ""  # stands for the players' code in a checkpoint
    is_slow: bool = False  # a move may take a tenth of a second
    caveat: str = ""  # for the reader of a result
    meaning: str = "Picks one of the legal moves, each with the same chance."  # for a page's list of terms

    @property
    def is_uniform(self) -> bool:
        return not (self.choose or self.function or self.players)


@dataclass(frozen=True)
class Lineup(Generic[S, M]):
    """A policy for each seat."""

    by_seat: Mapping[int | None, Policy[S, M]]  # under None, for all other seats
    default: Policy[S, M]
    seats: int

    @classmethod
    def read(
        cls, texts: Sequence[str], players: int, find: Callable[[str], Policy[S, M]], default: Policy[S, M]
    ) -> "Lineup[S, M]":
        """Each text is `NAME` or `SEAT=NAME`, or several with commas between them."""
        found: dict[int | None, Policy[S, M]] = {}
        for text in (part for each in texts for part in each.split(",")):
            typed, _, name = text.partition("=") if "=" in text else ("", "", text)
            number = tidy(typed).removeprefix("seat").strip()
            seat, policy = read_number(number, 0, players - 1, "a seat") if typed else None, find(name)
            if found.setdefault(seat, policy) != policy:
                whom = "every seat" if seat is None else f"seat {seat}"
                raise BadInput(
                    f"{whom} has a --policy already, so leave out {quote(text)}, or write SEAT=NAME"
                )
        return cls(found, default, players)

    def of(self, seat: int) -> Policy[S, M]:
        return self.by_seat.get(seat) or self.by_seat.get(None) or self.default

    @property
    def of_others(self) -> Policy[S, M] | None:
        """The policy of the seats that are not named, if there are any."""
        return next((self.of(seat) for seat in range(self.seats) if seat not in self.by_seat), None)

    @property
    def policies(self) -> list[Policy[S, M]]:
        """Those that were named, and the default if a seat plays by it."""
        return [*self.by_seat.values(), *[self.default] * (None not in self.by_seat and bool(self.of_others))]

    @property
    def has_players(self) -> bool:
        return any(policy.players for policy in self.policies)

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(policy.caveat for policy in self.policies if policy.caveat))

    def written(self, names: Mapping[str, str]) -> str:
        """As `--policy` takes it. `names` replace those of some policies."""
        named = {seat: names.get(each.name, each.name) for seat, each in self.by_seat.items()}
        own = [f"{seat}={named[seat]}" for seat in sorted(seat for seat in named if seat is not None)]
        return ",".join([*own, *([named[None]] if None in named else [])]) or self.default.name

    def __str__(self) -> str:
        return self.written({})


@dataclass(frozen=True, kw_only=True)
class StudyPreset(Generic[S, M]):
    """What a built-in game supplies for a comparison of two sets of rules."""

    deals: int  # by default, where the sides differ in a switch
    house_deals: int  # and with a house rule. Half as many take about as long in Python as compiling does.
    policies: Sequence[Policy[S, M]]  # the first is the default
    # What to count beside the moves, by name: whether a move from one state to the next is one.
    tallies: Sequence[tuple[str, Callable[[S, M, S], bool]]] = ()
    # For compiled code: a hook, and a quicker function with the same results under the usual rules.
    shortcuts: Sequence[Replacement] = ()
    round_name: str = "round"
    # The switches and replaceable rules whose effect no single round shows.
    between_rounds: Collection[str] = ()
    rounds_in_a_game: int = 1  # roughly
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the variants, switches and tallies
    most_moves: int  # after which a whole game is cut off
