"""The result of a question to `cardproof search`."""

from dataclasses import dataclass

from cardproof.core.node import Node


@dataclass(frozen=True)
class SearchAnswer:
    answer: str
    evidence: str
    sentence: str
    witness: Node | None = None
    forced: list[list[str]] | None = None  # by seat
    forcing_moves: dict[str, str] | None = None  # by prize, a first move for the seat on turn
