"""What the climbing games' rulings share."""

from typing import Any

from cardproof_spec.climbing import Pass, Ranked


def play_fields(play: Ranked, text: str, **extra: object) -> dict[str, Any]:
    cards = [card.name for card in play.cards]
    return {"cards": cards, "kind": play.kind, "rank": play.rank, **extra, "text": text}


def is_pass(move: object) -> bool:
    return isinstance(move, Pass)
