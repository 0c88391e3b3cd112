"""A position as rows of cards, and a game as a sequence of such scenes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import NamedTuple

from cardproof.base.figures import Table
from cardproof.core.game import Game
from cardproof.core.judge import Standing
from cardproof.core.parts import M, R, S
from cardproof.core.scores import with_scores
from cardproof.core.violations import Fault
from cardproof_proofs.answers import Sample
from cardproof_spec.errors import IllegalMove

_SEAT = re.compile(r"^(\d+) ")
_SUIT_LETTERS = "jsptcdh"


class Face(NamedTuple):
    name: str
    marked: bool = False  # it has just moved, or is about to
    pinned: bool = False  # it is what the game is shown for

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

    def marking(self, names: Iterable[str], first: int = 0) -> "Row":
        return self._with([face._replace(marked=is_named) for face, is_named in self._among(names, first)])

    def pinning(self, names: Iterable[str]) -> "Row":
        return self._with([face._replace(pinned=is_named) for face, is_named in self._among(names)])

    def _among(self, names: Iterable[str], first: int = 0) -> Iterator[tuple[Face, bool]]:
        """Among equal cards, only as many count as are named, from the index `first` on."""
        left = Counter(names)
        for index, face in enumerate(self.cards or ()):
            yield face, (is_named := index >= first and left[face.name] > 0)
            left[face.name] -= is_named

    def _with(self, faces: Iterable[Face]) -> "Row":
        return self if self.cards is None else self._replace(cards=tuple(faces))


Scene = Mapping[str, Row]


def row_of(name: str, cards: Iterable[object]) -> Row:
    return Row(name, tuple(Face(str(card)) for card in cards))


def scene_of(game: Game[R, S, M], state: S) -> Scene:
    return {
        name: Row(name, None if cards is None else tuple(map(Face, cards)), text)
        for name, cards, text in game.tableau(state)
    }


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
            # Of equal cards, one that was there before and has kept its place is not the one that arrived.
            pairs = zip(old.cards or (), new.cards or (), strict=False)
            kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            changed[name] = new.marking((face.name for face in arrived.elements()), kept)
    return changed


class Stretch(NamedTuple):
    """A row that stays the same from one step to another, both included."""

    first: int
    last: int
    row: Row


class Announcement(NamedTuple):
    """What is said at a step that ends a deal, the game or the story."""

    step: int
    sentence: str
    score: Table | None = None
    is_fault: bool = False


class Closing(NamedTuple):
    """Why a story goes no further. A `move` that was not made gets a last step of its own."""

    sentence: str
    move: str = ""  # as it is written, with any remark
    cards: Sequence[str] = ()  # of that move
    is_fault: bool = True


@dataclass(frozen=True)
class Story:
    """Scenes to step through. A row is stored once while it is unchanged, which keeps the page small."""

    title: str
    captions: Sequence[str]
    stretches: Sequence[Stretch]
    opens_at: int = 0
    key: str = ""
    endings: Sequence[Announcement] = ()

    @classmethod
    def of(cls, title: str, frames: Sequence[tuple[str, Scene]]) -> "Story":
        scenes = [scene for _, scene in frames]
        used = list(map(in_use, scenes))
        names = dict.fromkeys(name for scene in used for name in scene)
        kinds = [name.partition(" ")[0] for name in (*scenes[0], *names)]  # hands go together, and so on
        order = sorted(names, key=lambda name: (kinds.index(name.partition(" ")[0]), _by_number(name)))
        stretches = [stretch for name in order for stretch in _stretches(name, scenes, used)]
        return cls(title, [caption for caption, _ in frames], stretches)

    @property
    def zones(self) -> list[tuple[int, list[Stretch]]]:
        """The piles of each kind, with the most cards that one of them ever has."""
        piles = (each for each in self.stretches if each.row.cards is not None)
        kinds = [list(alike) for _, alike in groupby(piles, lambda each: each.row.kind)]
        return [(max(len(each.row.cards or ()) for each in alike), alike) for alike in kinds]


def _by_number(name: str) -> list[tuple[int, str]]:
    return [(len(word) * word.isdecimal(), word) for word in name.split()]


def _stretches(name: str, scenes: Sequence[Scene], used: Sequence[Scene]) -> Iterator[Stretch]:
    """A place that is mostly unused is shown only while it is in use."""
    is_seldom_used = 2 * sum(name in scene for scene in used) < len(scenes)
    rows = [scene.get(name) for scene in (used if is_seldom_used else scenes)]
    for row, run in groupby(range(len(rows)), rows.__getitem__):
        steps = list(run)
        if row:
            yield Stretch(steps[0], steps[-1], row)


def readable(move: str) -> str:
    """`seat 0: 6` for a move that is written `0 6`."""
    return _SEAT.sub(r"seat \1: ", move)


def still(title: str, rows: Iterable[Row]) -> Story:
    return Story.of(title, [("", {row.name: row for row in rows})])


def story_through(
    game: Game[R, S, M],
    title: str,
    steps: Sequence[tuple[str, S]],
    stop: Closing | None = None,
    pinned: Iterable[object] = (),
) -> Story:
    """Each state comes with the text of the move that made it. A story with a fault opens there."""
    names, states = [str(card) for card in pinned], [state for _, state in steps]
    scenes = [scene_of(game, state) for state in states]
    frames: list[tuple[str, Scene]] = []
    for (move, _), before, scene in zip(steps, [scenes[0], *scenes], scenes, strict=False):
        moved = changes(before, scene)
        frames.append((readable(move), {n: moved.get(n, row).pinning(names) for n, row in scene.items()}))
    endings = list(_endings(game, states, says_who_is_next=not stop))
    if stop and stop.move:
        hand = f"hand {stop.move.partition(' ')[0]}"
        tried = {name: row.pinning(stop.cards if name == hand else names) for name, row in scenes[-1].items()}
        frames.append((readable(stop.move), tried))
    last = len(frames) - 1
    endings += [Announcement(last, stop.sentence, is_fault=stop.is_fault)] if stop else []
    opens_at = last if stop and stop.is_fault else 0
    return replace(Story.of(title, frames), opens_at=opens_at, key=game.rulings.KEY, endings=endings)


def _endings(game: Game[R, S, M], states: Sequence[S], says_who_is_next: bool) -> Iterator[Announcement]:
    for step, state in enumerate(states):
        is_due = says_who_is_next and 0 < step == len(states) - 1
        with suppress(Fault):  # a user's rules may fail on the state
            if is_due or game.spec.to_act(state) is None:
                standing = Standing.after(game, states[max(step - 1, 0) : step + 1])
                if standing.is_an_end and game.spec.to_act(state) is None:
                    score = standing.score.table if standing.score and standing.score.settled else None
                    yield Announcement(step, with_scores(standing.sentence, game.final_scores(state)), score)
                elif is_due:
                    yield Announcement(step, f"The game is not over. {standing.sentence}")


def story_of(
    game: Game[R, S, M],
    title: str,
    start: S,
    moves: Sequence[M | str] = (),
    *,
    pinned: Iterable[object] = (),
    remarks: Mapping[int, str] = {},
    stop: Closing | None = None,
    at_end: bool = False,
    under: str = "under these rules",
) -> Story:
    """Plays the moves, which may be text, on the spec. Only the last may be illegal.

    `remarks` are keyed by move number, from 1. `under` names the rules in a refusal.
    """
    spec, state, steps = game.spec, start, [("The start", start)]
    opens_at_end = at_end or bool(stop and stop.is_fault)
    for number, typed in enumerate(moves, start=1):
        move = spec.read_move(typed, state) if isinstance(typed, str) else typed
        text = spec.write_move(move)
        try:
            state = spec.apply(state, move)
        except IllegalMove as refusal:
            if number < len(moves):
                raise
            cards = [str(card) for card in spec.cards_of(move)]
            stop = Closing(f"This move is illegal {under}: {refusal}", f"{text} is illegal", cards)
        else:
            steps.append((f"{text} {remarks.get(number, '')}".strip(), state))
    story = story_through(game, title, steps, stop, pinned)
    return replace(story, opens_at=len(story.captions) - 1 if opens_at_end else 0)


def sample_story(game: Game[R, S, M], title: str, start: S, sample: Sample) -> Story:
    title, stop = f"{title}, and one way in which play can go", Closing(sample.ending, is_fault=False)
    return story_of(game, title, start, sample.moves, pinned=sample.marked, remarks=sample.remarks, stop=stop)
