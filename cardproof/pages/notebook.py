"""What cards, positions and answers give as `_repr_html_`. A notebook may run no script, so nothing steps."""

from collections.abc import Iterable
from typing import Any

from cardproof.pages.rendering import render
from cardproof.pages.scenes import row_of, scene_of
from cardproof_spec.interface import AnyGame


def draw_cards(cards: Iterable[object], label: str = "") -> str:
    return render("notebook", rows=[row_of(label, cards)], sentence="")


def draw_position(spec: AnyGame, state: Any, sentence: str = "") -> str:
    rows = [] if state is None else [row for row in scene_of(spec, state).values() if not row.is_blank]
    return render("notebook", rows=rows, sentence=sentence)
