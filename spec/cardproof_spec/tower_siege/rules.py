"""Every rule in plain words, the switches, and the variants that readers proposed."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cardproof_spec.cards import Card, suited_cards
from cardproof_spec.errors import BadInput, Rulebook
from cardproof_spec.hooks import HasHooks

DECK = suited_cards("cdhs")
MOST_LINES = 8


class Refill(StrEnum):
    START = "start"
    END = "end"


class Strengthen(StrEnum):
    ROUND = "round"
    ROUND_IF_ATTACKED = "round-if-attacked"
    TURN_END_SHORTEST = "turn-end-shortest"
    TURN_START_SHORTEST = "turn-start-shortest"
    TURN_END_CLOCKWISE = "turn-end-clockwise"


class Guard(StrEnum):
    ROUND = "round"
    FRESH = "fresh"
    STANDING = "standing"
    UNTIL_REVEALER = "until-revealer"


class TwoCardAttack(StrEnum):
    NONE = "none"
    SAME_SUIT = "same-suit"
    SURROUND = "surround"
    SUM_SAME_SUIT = "sum-same-suit"
    SUM = "sum"


class Discarding(StrEnum):
    NONE = "none"
    IF_NO_ATTACK = "if-no-attack"
    UP_TO_TWO = "up-to-two"


class Duplicates(StrEnum):
    KEEP = "keep"
    REDRAW = "redraw"
    GAP = "gap"


@dataclass(frozen=True)
class Rules(HasHooks):
    players: int = 2
    hand_size: int = 5
    lines: int = 4
    line_length: int = 3
    ranks: int = 13  # a smaller deck keeps the lowest
    assault_ends_turn: bool = False
    rotate_start: bool = False
    refill: Refill = Refill.START
    strengthen: Strengthen = Strengthen.ROUND
    guard: Guard = Guard.ROUND
    two_card_attack: TwoCardAttack = TwoCardAttack.NONE
    discard: Discarding = Discarding.NONE
    duplicates: Duplicates = Duplicates.KEEP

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


_SURROUND = Rules(
    two_card_attack=TwoCardAttack.SURROUND,
    discard=Discarding.IF_NO_ATTACK,
    strengthen=Strengthen.ROUND_IF_ATTACKED,
    duplicates=Duplicates.REDRAW,
)
_ADD_UP = Rules(
    two_card_attack=TwoCardAttack.SUM_SAME_SUIT,
    discard=Discarding.UP_TO_TWO,
    strengthen=Strengthen.TURN_START_SHORTEST,
    guard=Guard.UNTIL_REVEALER,
)
VARIANTS = {
    "original": Rules(),
    "rotating": Rules(rotate_start=True),
    "fresh-assault": Rules(guard=Guard.FRESH),
    "per-turn": Rules(strengthen=Strengthen.TURN_END_SHORTEST),
    "per-turn-clockwise": Rules(strengthen=Strengthen.TURN_END_CLOCKWISE),
    "two-suited": Rules(
        guard=Guard.STANDING,
        refill=Refill.END,
        strengthen=Strengthen.TURN_END_SHORTEST,
        two_card_attack=TwoCardAttack.SAME_SUIT,
    ),
    "surround": _SURROUND,
    "surround-easy": replace(_SURROUND, duplicates=Duplicates.GAP),
    "add-up": _ADD_UP,
    "add-up-7": replace(_ADD_UP, hand_size=7),
    "add-up-7-any": replace(_ADD_UP, hand_size=7, two_card_attack=TwoCardAttack.SUM),
}


def deck(rules: Rules) -> tuple[Card, ...]:
    """Four suits of each rank in use."""
    return DECK[: 4 * rules.ranks]


class Rule(Rulebook):
    WRONG_PHASE = (
        "move.wrong-phase",
        "You move only on your own turn, and not while a shuffle or the choice of a line is due, "
        "nor once the game is over.",
    )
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

    # These three come into play only through a switch.
    ATTACK_TWO_CARDS = (
        "attack.two-cards",
        "Under `two_card_attack`, two cards that fit its condition remove a head. They never beat the guard. "
        "In a sum the Ace counts 1, the Jack 11, the Queen 12 and the King 13.",
    )
    DISCARD = (
        "discard",
        "Under `discard`, you may end your turn by throwing away one or two cards, if its condition is met.",
    )
    DUPLICATES = (
        "duplicates",
        "Under `duplicates`, a card drawn for a line is discarded if the line's head has the same rank.",
    )
