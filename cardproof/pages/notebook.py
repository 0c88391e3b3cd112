"""`_repr_html_` for cards, positions and answers. It is static, since a notebook may not run scripts."""

from collections.abc import Iterable

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.pages.render import TEMPLATES, render
from cardproof.pages.scenes import Story, in_use, row_of, scene_of


def draw_cards(cards: Iterable[object], label: str = "") -> str:
    return render(TEMPLATES / "notebook.html", rows=[row_of(label, cards)], sentence="")


def draw_story(story: Story) -> str:
    """Its last scene."""
    rows = [each.row for each in story.stretches if each.last == len(story.captions) - 1]
    return render(TEMPLATES / "notebook.html", rows=rows, sentence="")


def draw_position(game: Game[R, S, M], state: S | None, sentence: str = "") -> str:
    rows = [] if state is None else list(in_use(scene_of(game, state)).values())
    return render(TEMPLATES / "notebook.html", rows=rows, sentence=sentence)
