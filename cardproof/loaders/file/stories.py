"""A game under a user's rules, as scenes to step through. Its states may be invalid."""

from contextlib import suppress

from cardproof.core.node import Step
from cardproof.loaders.file import zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.pages.scenes import Row, Scene, Story, changes, row_of

_MOST_SCENES = 500  # only the last ones are kept


def _scene(position: Position) -> Scene:
    rows = {name: Row(name, text=text) for name, text in position.describe().items()}
    with suppress(GameFault):
        places = zones.places(position) if rows else []
        facts = {name: row for name, row in rows.items() if name not in position.definition.zones}
        return {place.name: row_of(place.name, place.cards) for place in places} | facts
    return rows


def story_to(title: str, end: Position, failing: Step | None = None) -> Story:
    """`failing` is a move that could not be made at the end."""
    frames: list[tuple[str, Scene]] = []
    before: Scene | None = None
    for position in list(end.line())[:_MOST_SCENES][::-1]:
        scene = _scene(position)
        moved = {name: row for name, row in changes(before or scene, scene).items() if name in scene}
        frames.append((str(position.move or "The start"), {**scene, **moved}))
        before = scene
    if failing:
        frames.append((f"{failing} fails", before or {}))
    return Story.of(title, frames)
