"""Every rule in plain words, and the sizes of the game."""

from dataclasses import dataclass

from cardproof_spec.cards import Card, suited_cards
from cardproof_spec.errors import BadInput, Rulebook

DECK = suited_cards("cdhs")
MOST_LINES = 8


@dataclass(frozen=True)
class Rules:
    players: int = 2
    hand_size: int = 5
    lines: int = 4
    line_length: int = 3
    ranks: int = 13  # a smaller deck keeps the lowest

    def __post_init__(self) -> None:
        limits = {
            "players": (2, 4),
            "hand_size": (1, 13),
            "lines": (1, MOST_LINES),
            "line_length": (1, 13),
            "ranks": (1, 13),
        }
        for name, (low, high) in limits.items():
            if not low <= getattr(self, name) <= high:
                raise BadInput(f"{name} must be from {low} to {high}, not {getattr(self, name)}")
        dealt = self.players * self.hand_size + self.lines * self.line_length
        if dealt > 4 * self.ranks:
            raise BadInput(f"the hands and lines need {dealt} cards, and the deck has {4 * self.ranks}")


VARIANTS = {"original": Rules()}


def deck(rules: Rules) -> tuple[Card, ...]:
    return DECK[: 4 * rules.ranks]


class Rule(Rulebook):
    WRONG_PHASE = "move.wrong-phase", "You move only on your own turn, and not while a shuffle is due."
    NOT_HELD = "play.not-held", "You use only cards from your own hand."
    SETUP = (
        "setup",
        "Everyone gets five cards. Four lines of three are laid face up, and the last card laid in a line "
        "is its head. The other cards form the draw pile, and seat 0 begins.",
    )
    REFILL = "turn.refill", "You begin your turn by drawing until you hold five cards."
    ATTACK_PAIR = (
        "attack.pair",
        "Any number of times in your turn, you may discard a head along with a card of its rank from your "
        "hand. That uncovers the next head.",
    )
    ASSAULT_OPEN = "assault.open", "You may assault through any empty line, no matter who cleared it."
    ASSAULT_GUARD = (
        "assault.guard",
        "An assault needs a guard. If none is showing, one is turned up from the pile; "
        "if none can be, you cannot assault.",
    )
    ASSAULT_WIN = "assault.win", "If you assault with a card of the guard's rank in hand, you win."
    ASSAULT_FAIL = (
        "assault.fail",
        "If you assault without the guard's rank, three cards are laid in that line and the guard remains. "
        "Your turn continues, unless not one card could be laid.",
    )
    STRENGTHEN = (
        "strengthen",
        "After the last seat's turn each line in order gets a card, even an empty line, "
        "and then the guard is discarded.",
    )
    RESHUFFLE = (
        "reshuffle",
        "A draw from an empty pile first shuffles the discards into a new one. "
        "With no discards either, the draw is left out.",
    )
    STALL = "stall", "If no card can ever move again, the game is over and nobody wins."
