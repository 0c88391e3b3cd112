"""A position as rows of cards, and a game as a sequence of such scenes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from cardproof.core.game import Game
from cardproof.core.judge import Standing
from cardproof.core.parts import M, R, S
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Spec

_SUIT_LETTERS = "jsptcdh"


class Face(NamedTuple):
    name: str
    marked: bool = False

    @property
    def suit(self) -> str:
        """The letter of a card such as `Th`, or nothing."""
        is_suited = len(self.name) == 2 and self.name[0] in "23456789TJQKA" and self.name[1] in _SUIT_LETTERS
        return self.name[1] if is_suited else ""


class Row(NamedTuple):
    """A place with its cards, or a fact such as whose turn it is, which has only text."""

    name: str
    cards: tuple[Face, ...] | None = None
    text: str = ""

    @property
    def kind(self) -> str:
        """`hand` for `hand 2`."""
        return self.name.partition(" ")[0]

    @property
    def is_blank(self) -> bool:
        return not self.cards and not self.text

    def marking(self, names: Iterable[str]) -> "Row":
        """Among equal cards, only as many are marked as are named."""
        left, faces = Counter(names), []
        for face in self.cards or ():
            faces.append(Face(face.name, left[face.name] > 0))
            left[face.name] -= 1
        return self if self.cards is None else self._replace(cards=tuple(faces))


Scene = Mapping[str, Row]


def row_of(name: str, cards: Iterable[object]) -> Row:
    return Row(name, tuple(Face(str(card)) for card in cards))


def scene_of(spec: Spec[R, S, M], state: S) -> Scene:
    """All cards are face up. The facts are the fields of the position's text that are not places."""
    places: dict[str, list[str]] = {}
    for zone in spec.zones(state):
        places.setdefault(zone.place, []).extend(card.name for card in zone.cards)
    scene = {name: row_of(name, cards) for name, cards in places.items()}
    for line in spec.write_state(state).splitlines():
        name, _, text = line.partition(": ")
        if name not in places:
            scene[name] = Row(name, text=text)
        elif sorted(text.split()) == sorted(places[name]):
            scene[name] = row_of(name, text.split())  # zones split a hand by who knows it; this is its order
        else:
            scene[name] = scene[name]._replace(text=text)
    return scene


def in_use(scene: Scene) -> Scene:
    """The rows worth showing. That includes an empty hand or line among full ones."""
    kinds = {row.kind for row in scene.values() if row.cards}
    return {name: row for name, row in scene.items() if not row.is_blank or row.kind in kinds}


def changes(before: Scene, after: Scene) -> Scene:
    """The rows that differ, with the cards that have arrived marked."""
    changed = {}
    for name in {**before, **after}:
        old, new = (scene.get(name, Row(name)) for scene in (before, after))
        if old != new:
            arrived = Counter(new.cards or ()) - Counter(old.cards or ())
            changed[name] = new.marking(face.name for face in arrived.elements())
    return changed


class Stretch(NamedTuple):
    """A row that stays the same from one step to another, both included."""

    first: int
    last: int
    row: Row


@dataclass(frozen=True)
class Story:
    """Scenes to step through. A row is stored once while it is unchanged, which keeps the page small."""

    title: str
    captions: Sequence[str]
    stretches: Sequence[Stretch]
    opens_at: int = 0
    key: str = ""
    endings: Mapping[int, Standing] = field(default_factory=dict)  # by the step that ends a deal or the game

    @classmethod
    def of(cls, title: str, frames: Sequence[tuple[str, Scene]], opens_at: int = 0) -> "Story":
        scenes = [scene for _, scene in frames]
        used = list(map(in_use, scenes))
        names = dict.fromkeys(name for scene in used for name in scene)
        kinds = [name.partition(" ")[0] for name in (*scenes[0], *names)]  # hands go together, and so on
        order = sorted(names, key=lambda name: (kinds.index(name.partition(" ")[0]), name))
        stretches = [stretch for name in order for stretch in _stretches(name, scenes, used)]
        return cls(title, [caption for caption, _ in frames], stretches, opens_at)


def _stretches(name: str, scenes: Sequence[Scene], used: Sequence[Scene]) -> Iterator[Stretch]:
    """A place that is mostly unused is shown only while it is in use."""
    is_seldom_used = 2 * sum(name in scene for scene in used) < len(scenes)
    rows = [scene.get(name) for scene in (used if is_seldom_used else scenes)]
    for row, run in groupby(range(len(rows)), rows.__getitem__):
        steps = list(run)
        if row:
            yield Stretch(steps[0], steps[-1], row)


def still(title: str, rows: Iterable[Row]) -> Story:
    return Story.of(title, [("", {row.name: row for row in rows})])


def story_of(
    game: Game[R, S, M],
    title: str,
    start: S,
    moves: Sequence[M | str] = (),
    *,
    marked: Iterable[object] = (),
    remarks: Mapping[int, str] = {},
    at_end: bool = False,
    under: str = "under these rules",
) -> Story:
    """Plays the moves, which may be text, on the spec. Only the last may be illegal.

    `remarks` are keyed by move number, from 1. `under` names the rules in a refusal.
    """
    spec, endings = game.spec, {}
    state, scene, wanted = start, scene_of(spec, start), [str(card) for card in marked]
    frames: list[tuple[str, Scene]] = [
        ("The start", {name: row.marking(wanted) for name, row in scene.items()})
    ]
    for number, typed in enumerate(moves, start=1):
        move = spec.read_move(typed, state) if isinstance(typed, str) else typed
        try:
            states = state, (state := spec.apply(state, move))
        except IllegalMove as refusal:
            if number < len(moves):
                raise
            remarks = {number: f"is illegal {under}: {refusal}"}
        else:
            if spec.to_act(state) is None and (ending := _ending(game, states)):
                endings[number] = ending
        before, scene = scene, scene_of(spec, state)
        moved = {name: row for name, row in changes(before, scene).items() if name in scene}
        frames.append((f"{spec.write_move(move)} {remarks.get(number, '')}".strip(), {**scene, **moved}))
    story = Story.of(title, frames, len(moves) if at_end else 0)
    return replace(story, key=game.rulings.KEY, endings=endings)


def _ending(game: Game[R, S, M], states: Sequence[S]) -> Standing | None:
    standing = Standing.after(game, states)
    return standing if standing.winners is not None or (standing.score and standing.score.settled) else None
