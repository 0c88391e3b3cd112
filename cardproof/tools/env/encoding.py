"""How a game looks to a learner. Each game's `encoding.py` is an `Encoding`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from cardproof.core.parts import Engine, M, S
from cardproof_spec.cards import Card
from cardproof_spec.zones import View

if TYPE_CHECKING:  # they load Numba
    import numpy as np
    from numpy.typing import NDArray

    from cardproof_engine.episodes import Numbers
    from cardproof_engine.jit import Words
    from cardproof_engine.matches import MoveBuffer

    Floats = NDArray[np.float64]

COMMIT, WAIT = "commit", "wait"


_R = TypeVar("_R", contravariant=True)


class Kernels(Protocol):
    """An engine's `episode.py`: what an Encoding says, done on the words of a Match."""

    @property
    def buffers(self) -> "MoveBuffer": ...

    def to_ask(self, words: "Words", out_of_turn: bool, /) -> int:
        """The seats to ask, the one to act last: each plus one, as octal digits from the lowest up."""

    def choose(self, words: "Words", seat: int, chosen: bytearray, mask: "Numbers", out: "Words", /) -> bool:
        """Make the move that the actions settle, if they do; else mark in the mask those that may follow."""

    def observe(self, words: "Words", seat: int, chosen: bytearray, seen: "Numbers", /) -> None:
        """Write the features, and the places of the chosen actions, over zeros."""


class Encoding(Protocol[_R, S, M]):
    """It speaks in the spec's terms. An environment runs its `kernels`, and `verify` compares the two."""

    def kernels(self) -> Kernels:
        """A call, since it may have to compile."""

    def dealt(self, deal: Sequence[Card], rules: _R) -> Engine[S, M]:
        """The engine at the start of an episode."""

    def actions(self, rules: _R) -> list[str]: ...

    def spell(self, move: M) -> tuple[str, ...]:
        """The actions that make a move. None begins another's. After COMMIT, only real choices are asked."""

    def features(self, view: View, seat: int) -> list[int]:
        """Numbers from 0 to 127. They come from a view alone, so they cannot show a hidden card."""

    def may_interrupt(self, view: View, smallest_bomb: int = ...) -> list[int]:
        """The seats to ask before the one to act. It must be the same from every seat's view."""

    def rewards(self, start: Callable[[], S], state: S) -> Sequence[float] | None:
        """Each seat's, once the episode is over. Its start is a call, since few games need it."""


class StateEncoding(Protocol):
    """For an environment that plays on the spec. It is made for one set of rules, and it pickles."""

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def size(self) -> int:
        """The number of features."""

    @property
    def bounds(self) -> tuple[float, float, str]:
        """The least and the most that a feature can be, and its NumPy type."""

    @property
    def feature_names(self) -> Sequence[str] | None: ...

    def spelled(self, moves: Sequence[object]) -> dict[tuple[int, ...], object]:
        """These moves, by the actions that make each. None begins another's."""

    def observe(self, state: object, seat: int, seen: "Floats") -> None:
        """Writes the features over zeros."""

    def may_interrupt(self, state: object, actor: int) -> Sequence[int]: ...

    def rewards(self, start: object, state: object) -> Sequence[float] | None: ...


class EnvOptions(NamedTuple):
    out_of_turn: bool
    max_moves: int
    render_mode: str | None


def one_hot(value: object, options: Iterable[object]) -> list[int]:
    return [value == option for option in options]


def counts(cards: Iterable[Card], kinds: Iterable[Card]) -> list[int]:
    held = Counter(cards)
    return [held.get(card, 0) for card in kinds]


def places(items: Iterable[object], kinds: Iterable[object]) -> list[int]:
    """Where each kind last stands among the items, from 1; 0 if nowhere."""
    found = {item: place for place, item in enumerate(items, start=1)}
    return [found.get(kind, 0) for kind in kinds]


def clockwise(seat: int, players: int) -> list[int]:
    return [(seat + steps) % players for steps in range(players)]


def hands(view: View, seats: Iterable[int], kinds: Sequence[Card]) -> list[int]:
    """For each seat: the cards known to be in its hand, then how many more it holds."""
    seen = [view.places[f"hand {seat}"] for seat in seats]
    return [number for hand in seen for number in (*counts(hand.known, kinds), hand.hidden)]
