"""What the climbing games' rulings share."""

from cardproof.core.parts import ListedPlay
from cardproof_spec.climbing import Pass, Ranked


def listed(play: Ranked, text: str, **details: object) -> ListedPlay:
    return ListedPlay(play.cards, play.kind, play.rank, text, details)


def is_pass(move: object) -> bool:
    return isinstance(move, Pass)
