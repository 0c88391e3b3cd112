"""What cards, positions and answers give as `_repr_html_`. A notebook may run no script, so nothing steps."""

from collections.abc import Iterable

from cardproof.core.parts import M, R, S
from cardproof.pages.render import TEMPLATES, render
from cardproof.pages.scenes import Story, in_use, row_of, scene_of
from cardproof_spec.interface import Spec


def draw_cards(cards: Iterable[object], label: str = "") -> str:
    return render(TEMPLATES / "notebook.html", rows=[row_of(label, cards)], sentence="")


def draw_story(story: Story) -> str:
    """Its last scene."""
    rows = [each.row for each in story.stretches if each.last == len(story.captions) - 1]
    return render(TEMPLATES / "notebook.html", rows=rows, sentence="")


def draw_position(spec: Spec[R, S, M], state: S | None, sentence: str = "") -> str:
    rows = [] if state is None else list(in_use(scene_of(spec, state)).values())
    return render(TEMPLATES / "notebook.html", rows=rows, sentence=sentence)
