"""Every rule in plain words, and the points on which tables differ."""

from dataclasses import dataclass

from cardproof_spec.errors import BadInput, Rulebook
from cardproof_spec.hooks import HasHooks


@dataclass(frozen=True)
class Rules(HasHooks):
    points_to_win: int = 3
    multiple_sequences: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.points_to_win <= 99:
            raise BadInput(f"points_to_win must be from 1 to 99, not {self.points_to_win}")


VARIANTS = {
    "standard": Rules(),
    "long": Rules(points_to_win=5),
    "first-draft": Rules(multiple_sequences=True),
}


class Rule(Rulebook):
    WRONG_PHASE = (
        "move.wrong-phase",
        "You move only on your own turn, and cards are dealt only between hands. "
        "Neither happens once the game is over.",
    )
    NOT_HELD = "play.not-held", "You play only cards from your own hand."
    NO_COMBINATION = "play.no-combination", "The cards that you play must make a set or a sequence."
    DECK = (
        "deck",
        "The deck has three cards of each rank from 5 to Ace, four Twos and two Jokers. "
        "Twos rank above Aces, Jokers above Twos, and suits mean nothing.",
    )
    DEAL = (
        "deal",
        "You are given two Twos and a Joker, and dealt 12 of the 30 plain cards. Nobody sees the last six.",
    )
    SET = (
        "set",
        "A set is up to six cards of one rank, which is that of its lowest card. "
        "A Joker can stand in for any card, and a Two for any but a Joker.",
    )
    SEQUENCE = (
        "sequence",
        "A sequence is one card each of at least three ranks in a row, and has the rank of the highest. "
        "Twos and Jokers are not wild in it, but may follow the Ace.",
    )
    MULTIPLE_SEQUENCE = (
        "sequence.multiple",
        "In the first draft a sequence may be made of pairs, or of triples. "
        "Wild cards may stand in, so long as each rank has one card of its own.",
    )
    TWO_READINGS = "two-readings", "A 2 X can be three Aces or a sequence, and you say which it is."
    BEAT_SAME_SHAPE = (
        "beat.same-shape",
        "To cover a play you need the same kind, as many cards and a higher rank.",
    )
    LEAD_FIRST = (
        "lead.first",
        "The dealer's opponent has the first lead, and seat 1 deals the first hand. "
        "You may pass at any turn but a lead.",
    )
    TRICK_END = "trick.end", "When you pass, the trick is over and your opponent leads."
    HAND_END = "hand.end", "Playing your last card wins the hand there and then, and scores a point."
    NEXT_DEALER = (
        "next-dealer",
        "Whoever has more points deals next. On equal points, the winner of the last hand does.",
    )
    GAME_END = "game.end", "The first player with three points wins the game."
