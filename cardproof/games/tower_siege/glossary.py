"""Tower Siege's words, for the readers of a study."""

from cardproof.games.tower_siege.findings import SERIOUS, SMALL_GAP

_GAP = f"{SMALL_GAP * 100:g} percentage points"
_VALUES = "The Ace counts 1, the Jack 11, the Queen 12 and the King 13."

VARIANTS = {
    "original": "Only a card of its own rank removes a line's head, and every line grows after each round.",
    "rotating": "As the original, but the seats take turns to begin a round.",
    "fresh-assault": "As the original, but a failed assault sends the guard away.",
    "per-turn": "The shortest line grows after each turn, in place of all lines after each round.",
    "per-turn-clockwise": "One line grows after each turn, and the lines take turns.",
    "two-suited": "Two cards of a suit also remove any head. A guard always shows, you draw at the end of "
    "your turn, and then the shortest line grows.",
    "surround": "The two ranks beside a head also remove it, and an Ace lies both below the Two and above "
    "the King. If you cannot attack, you may discard. Lines grow only after a round with an attack, and a "
    "card of the head's rank is drawn again.",
    "surround-easy": "As surround, but a card of the head's rank is not replaced, so lines grow less.",
    "add-up": "Two cards of a suit also remove the head that they add up to, and you may discard two cards. "
    f"{_VALUES} The shortest line grows before each turn, and a guard stays for a full round.",
    "add-up-7": f"As add-up, with hands of seven. {_VALUES}",
    "add-up-7-any": f"As add-up, with hands of seven, and the two cards may be of any suits. {_VALUES}",
}
POLICIES = {
    "random": "Makes any legal move.",
    "greedy": "Assaults unless it is sure to fail, and else attacks the shortest line that it can.",
    "keeper": "As greedy, but saves cards with which to beat the guard.",
}
SWITCHES = {
    "players": "The number of seats.",
    "hand_size": "The number of cards in a full hand.",
    "lines": "The rows of cards before the tower. Only the last card of a line, its head, can be removed.",
    "line_length": "The number of cards in a line at the start, and after a failed assault.",
    "ranks": "The cards' ranks run from the Two to the Ace. As a setting, it says how many are in the deck.",
    "assault_ends_turn": "Whether a failed assault ends the turn.",
    "rotate_start": "Whether the seats take turns to begin a round.",
    "refill": "Whether you draw at the start or at the end of your turn.",
    "strengthen": "When lines get new cards, and which lines do.",
    "guard": "The card that an assault must match in rank. As a setting, it says when the guard is replaced.",
    "two_card_attack": "Which two cards together may remove a head: those of a suit (`same-suit`), the ranks "
    f"beside it (`surround`), or those that add up to it (`sum`, `sum-same-suit`). {_VALUES}",
    "discard": "To throw cards away. As a setting, it says when you may.",
    "duplicates": "What happens to a card that is drawn for a line whose head has the same rank.",
}
TALLIES = {
    "attacks": "To attack is to remove a line's head with cards from the hand.",
    "assaults": "To assault is to go through an empty line. It wins if the hand has the guard's rank.",
}
STUDY = {
    "score": "The unluckiest seat's chance to win, with any number of players, as a part of an equal share. "
    "At 100%, every game has a winner and all seats have the same chance.",
    "dead": "Nobody can win the deal, however all play and the shuffles fall.",
    "undecided": "The number of deals on which the search reached its limit.",
    "locked from the start": "Each line is dealt a card that nothing can remove, so no line ever opens.",
    "won": "The share of games that some seat won.",
    "stalled": "The game ended without a winner, since no card could ever move again.",
    "cut off": "The game reached the limit on turns, and was stopped.",
    "turns to win": "The mean number of turns in the games that were won.",
    "share of the wins": "Of the games that were won, the share that a seat won, from seat 0 on.",
    "fair": "The share that each seat would have if all had the same chance.",
    "serious": f"Seat 0's whole interval lies below {SERIOUS:.0%} of a fair share of the wins.",
    "not serious": f"Seat 0's whole interval lies above {SERIOUS:.0%} of a fair share of the wins.",
    "harder for two": f"Four players' share of won games is shown to be more than {_GAP} above that of two.",
    "about even": f"Four players' share of won games is shown to be less than {_GAP} above that of two.",
    "unsettled": "The intervals are too wide to say whether it is harder for two, or whether seat 0's "
    f"disadvantage is serious, which means less than {SERIOUS:.0%} of a fair share. More deals may tell.",
    "spec": "The rules as plain Python, which check the fast solver's verdicts.",
}
