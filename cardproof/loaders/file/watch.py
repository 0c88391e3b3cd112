"""Checks the laws during a search or study, so that a violation is reported instead of a wrong answer."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from cardproof.core.node import Roll, Shuffle
from cardproof.loaders.file import hash_order, laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof_spec.cards import names

T = TypeVar("T", bound=Hashable)

_EARLY_TRIES = 32  # of the first position, half as many of the second, and so on
_SELDOM = 16  # a game with no source of randomness repeats only one position in this many
_MOST_MOVES_SHOWN = 60
_MOST_REMEMBERED = 5000  # positions that need not be examined again


@contextmanager
def located(position: Position) -> Iterator[None]:
    """Adds the moves that lead to a fault, since the random games of `check` may never reach it."""
    try:
        yield
    except GameFault as fault:
        moves = list(map(str, position.history))
        if len(moves) > _MOST_MOVES_SHOWN:
            moves[:-_MOST_MOVES_SHOWN] = [f"{len(moves) - _MOST_MOVES_SHOWN:,} earlier"]
        way = f"deal: {names(position.deal)}; moves: {', '.join(moves) or 'none'}"
        raise GameFault(fault.check, fault.place, f"{fault.problem} ({way})", fault.rule) from None


class Watch:
    """Cycles and information leaks are left to `check`, since neither makes an answer wrong."""

    def __init__(self, early_tries: int = _EARLY_TRIES) -> None:
        self._early_tries = early_tries
        self.opaque: type | None = None  # the class of a value that could not be inspected
        self._sound: set[Hashable] = set()
        self._examined = self._asked = 0

    def examine(self, position: Position) -> None:
        self._examined += 1
        with located(position):
            is_new, tries = position.key not in self._sound, self._tries(position, self._examined)
            for _ in range(tries):
                laws.step_is_repeatable(position)
            if is_new:
                laws.cards_are_conserved(position)
                for _ in range(tries):
                    laws.answers_are_repeatable(position)
                laws.someone_can_move(position)
            laws.own_laws_hold(position)
            hash_order.play_is_steady(position)
        if len(self._sound) == _MOST_REMEMBERED:
            self._sound.clear()
        self._sound.add(position.key)
        self.opaque = self.opaque or position.opaque

    def asked(self, position: Position, name: str, answer: Callable[[Position], T]) -> T:
        """What `answer` gets from the game's function `name`."""
        self._asked += 1
        with located(position):
            first = answer(position)
            for _ in range(self._tries(position, self._asked)):
                laws.question_is_repeatable(position.definition, name, lambda: answer(position) == first)
            hash_order.answer_is_steady(position, name, answer)
        return first

    def _tries(self, position: Position, number: int) -> int:
        """A tiny game has too few positions to reveal randomness with one try each."""
        return self._early_tries // number + (position.definition.outside.may_vary or number % _SELDOM == 0)


def examine_game(end: Position, is_first: bool) -> Position:
    """Replays a game, checking the laws."""
    watch, at = Watch(_EARLY_TRIES if is_first else 0), Position(end.definition, end.rules, end.deal)
    watch.examine(at)
    for step in end.history:
        # The original moves may share objects with states that have since been mutated.
        if (again := step if isinstance(step, Shuffle) else at.own_option(step)) is None:
            raise laws.unsteady(end.definition, "to_roll" if at.rolls or isinstance(step, Roll) else "moves")
        with located(at):
            at = at.after(again)
        watch.examine(at)
    return at
