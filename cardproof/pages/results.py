"""The page of one command's result."""

from collections.abc import Iterable

from cardproof.base.figures import Figure
from cardproof.pages.render import TEMPLATES, render
from cardproof.pages.scenes import Story


def result_page(title: str, figures: Iterable[Figure], stories: Iterable[Story] = ()) -> str:
    """The figures start with a sentence."""
    return render(TEMPLATES / "result.html", title=title, figures=list(figures), stories=list(stories))
