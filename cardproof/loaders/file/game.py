"""A user's file as a Game."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NoReturn, cast

from cardproof.base.values import parts
from cardproof.core.game import Game
from cardproof.core.node import Move, Step
from cardproof.core.rulings import ListedPlay
from cardproof.core.scores import Score, ScoreItem
from cardproof.core.tableau import Item
from cardproof.loaders.file import examination, laws, measures
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.source import Source
from cardproof.loaders.file.spec import FileSpec
from cardproof.loaders.file.tableau import tableau
from cardproof.loaders.file.values import cards_within
from cardproof.loaders.file.variants import Rules
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput, IllegalMove


class _Laws:
    """A position includes its history, so its laws cover the last step too."""

    def position(self, state: Position, legal: Mapping[int, Sequence[Step]]) -> None:
        examination.examine(state)

    def step(self, before: Position, move: Step, after: Position) -> None:
        laws.cards_are_conserved(after)


class _NoCoverage:
    """A user's game has no rulebook whose rules could be counted."""

    def rules_at_work(self, before: Position, move: Step, after: Position) -> Mapping[str, Collection[str]]:
        return {}

    def rules_shown(self, state: Position) -> Collection[str]:
        return ()


class _Rulings:
    KEY = "Seats and piles count from 0. The first card of a pile in the state is on the left."

    def position_of(self, *_: object) -> NoReturn:
        raise BadInput("a game of your own takes --position, not --hand; `deal --as-position` prints one")

    def reworded(self, state: Position, move: Step, refusal: IllegalMove) -> IllegalMove:
        return refusal

    def describe_play(self, state: Position, move: Step) -> ListedPlay | None:
        if not isinstance(move, Move) or self.is_pass(move):
            return None
        return ListedPlay(cast(list[Card], cards_within(move.value)), "move", 0, move.text)

    def is_pass(self, move: Step) -> bool:
        return isinstance(move, Move) and move.key == "pass"

    def is_public(self, move: Step) -> bool:
        """Only the file's views say what is seen."""
        return False

    def score(self, before: Position, after: Position) -> Score | None:
        """The file gives no reasons for its scores, so each item is the change made by one move."""
        old, new = _scores(before), _scores(after)
        if not old or not new:
            return None
        gains = [(seat, new[seat] - old[seat]) for seat in range(len(new)) if new[seat] != old[seat]]
        items = [ScoreItem(seat, gain, f"to seat {seat}, on move {after.depth}") for seat, gain in gains]
        return Score([[seat] for seat in range(len(new))], old, items, new, settled=bool(items))

    def draw(self, state: Position, marked: Collection[Card]) -> str:
        return "\n".join(f"{name}: {value}" for name, value in state.describe().items())


def _scores(position: Position) -> Sequence[int]:
    """The state's field `scores`, if that has a number for each seat."""
    scores = position.definition.call(parts, position.state).get("scores")
    if not isinstance(scores, tuple | list) or len(scores) != position.rules.players:
        return ()
    return scores if all(type(each) in (int, float) for each in scores) else ()


@dataclass(frozen=True, eq=False, kw_only=True)
class FileGame(Game[Rules, Position, Step]):
    spec: FileSpec

    @property
    def definition(self) -> Definition:
        return self.spec.definition

    def rolls(self, state: Position) -> Mapping[Step, int]:
        return {roll: roll.weight for roll in state.rolls.values()}

    def final_scores(self, state: Position) -> Sequence[float | None]:
        return measures.final_scores(state)

    def tableau(self, state: Position) -> Sequence[Item]:
        return tableau(state)

    def __reduce__(self) -> tuple[object, ...]:
        """Other processes run the same source text as this one, and do not need the file."""
        return load_game, (self.definition.source,)


@cache
def load_game(source: Source) -> FileGame:
    spec = FileSpec(Definition(source))
    return FileGame(
        spec=spec,
        laws=_Laws(),
        coverage=_NoCoverage(),
        rulings=_Rulings(),
        amend=spec.definition.amend,
    )
