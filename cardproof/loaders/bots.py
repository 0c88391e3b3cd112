"""A user's bot as a `Player`."""

import random
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import TypeVar

from cardproof.base.values import ATOMS, is_frozen
from cardproof.core.node import Move
from cardproof.core.seat_view import SeatView
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import brief
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.lookup import file_and_name, name_in, takes
from cardproof.loaders.file.source import Source, file_source, with_helpers
from cardproof.loaders.file.summary import with_docstring
from cardproof.loaders.file.values import spell
from cardproof.search.space import SomeSpace
from cardproof_spec import cards
from cardproof_spec.errors import BadInput
from cardproof_spec.text import words
from cardproof_spec.zones import View

T = TypeVar("T")

_PARAMETERS = "view, moves, rng"
_WANTED = f"function {{0}}({_PARAMETERS}), nor class {{0}} with a method choose(self, {_PARAMETERS})"
_FROZEN: frozenset[type] = ATOMS | {Card, cards.Card}
_MOVES_SHOWN = 8
_MOST_SECONDS = 120  # in one call, which may have to compile the engine or load a model


def _is_a_bot(value: object) -> bool:
    if isinstance(value, type):
        return takes(getattr(value, "choose", None), f"self, {_PARAMETERS}")
    return takes(value, _PARAMETERS)


@dataclass(frozen=True)
class Bot:
    """It pickles with its code, so a worker does not need the file."""

    source: Source
    name: str

    @classmethod
    def named(cls, text: str) -> "Bot":
        """`FILE.py:NAME`, or `FILE.py` if it has only one."""
        file, name = file_and_name(text)
        source = with_helpers(file_source(file or text))
        return cls(source, name_in(source, name, _is_a_bot, _WANTED))

    def __str__(self) -> str:
        return f"{self.source.file}:{self.name}"

    @property
    def meaning(self) -> str:
        kind = f"The bot `{self.name}` in the file `{self.source.file}`. It sees only its own seat's view."
        return with_docstring(kind, getattr(self.source.load()[0], self.name))

    def __call__(self, space: SomeSpace, rules: object, compiles: bool) -> "_BotFactory":
        return _BotFactory(self, space.game.spec.write_move)


class _BotFactory:
    remarks = ()

    def __init__(self, bot: Bot, write_move: Callable[[object], str]) -> None:
        self.name, self._bot, self._write_move = str(bot), bot, write_move

    def __call__(self, seat: int, seed: int) -> "_BotPlayer":
        return _BotPlayer(self._bot, self._write_move, seat, seed)


class _BotPlayer:
    def __init__(self, bot: Bot, write_move: Callable[[object], str], seat: int, seed: int) -> None:
        module, caller = bot.source.load()
        self._caller = copy(caller)  # the file may be a game's too
        self._caller.most_seconds = _MOST_SECONDS
        self._name, self._write_move, self._seat, self._rng = bot.name, write_move, seat, random.Random(seed)
        self._seeds = random.Random(f"module {seed}")
        self._choose, self._see = getattr(module, bot.name), None
        if isinstance(kind := self._choose, type):
            made = self._call(kind)
            self._choose, self._see = made.choose, getattr(made, "see", None)

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        """The `random` module is seeded too, or a bot that uses it would give other results on each run."""
        outer = random.getstate()
        random.seed(self._seeds.getrandbits(64))
        try:
            return self._caller(function, *arguments)
        finally:
            random.setstate(outer)

    def see(self, view: View, turn: int | None) -> None:
        self._view, self._turn = view, turn
        if self._see:
            self._call(self._see, self._own_view(spell))

    def made(self, moves: Sequence[object], index: int) -> None:
        """A bot learns of it from the next view."""

    def _own_view(self, text: Callable[[object], str]) -> SeatView:
        facts = {name: _detached(value) for name, value in self._view.facts.items()}
        places = {name: _detached(glimpse) for name, glimpse in self._view.places.items()}
        return SeatView(self._seat, self._turn, facts, places, text)

    def choose(self, moves: Sequence[object], may_wait: bool) -> int | None:
        # A user's game wraps its own values, which are what a bot knows.
        values = [_detached(move.value if isinstance(move, Move) else move) for move in moves]

        def text_at(index: int) -> str:
            return self._write_move(moves[index]).removeprefix(f"{self._seat} ")

        def text_of(move: object) -> str:
            if (index := _index_of(move, values)) is None:
                raise BadInput(f"{brief(move)} is not one of the moves on offer")
            return text_at(index)

        chosen = self._call(self._choose, self._own_view(text_of), list(values), self._rng)
        if chosen is None and may_wait:
            return None
        if (index := self._caller(_index_of, chosen, values, at=self._choose)) is not None:
            return index
        texts = list(map(text_at, range(len(moves))))
        meant = _meant(self._caller(spell, chosen, at=self._choose), texts, self._seat)
        if len(meant) == 1:
            return meant[0]
        shown = [texts[index] for index in meant] or texts
        listed = ", ".join([*shown[:_MOVES_SHOWN], "..."][: len(shown)])
        problem = "which could be any of" if meant else f"but seat {self._seat} must make one of these moves"
        place = self._caller.place_of(self._choose)
        raise GameFault("interface", place, f"{self._name} returned {brief(chosen)}, {problem}: {listed}")


def _index_of(chosen: object, values: Sequence[object]) -> int | None:
    """Identity first: `1 == True`, and a game's own `==` may overlook more."""
    found = next((index for index, value in enumerate(values) if value is chosen), None)
    return values.index(chosen) if found is None and chosen in values else found


def _meant(text: str, texts: Sequence[str], seat: int) -> list[int]:
    """The moves with just these words, or failing that with them in another order. A seat may come first."""
    typed, listed = words(text), list(map(words, texts))
    forms = [typed, typed[1:]] if typed[:1] == [str(seat)] else [typed]
    for arranged in (list[str], sorted):
        for form in forms:
            if found := [index for index, each in enumerate(listed) if arranged(each) == arranged(form)]:
                return found
    return []


def _detached(value: T) -> T:
    """A value through which nothing of the game can be changed."""
    return value if is_frozen(value, _FROZEN) else deepcopy(value)
