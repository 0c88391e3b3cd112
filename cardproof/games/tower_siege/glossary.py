"""The variants and policies in plain words, for the readers of a study."""

VARIANTS = {
    "original": "Only a card of its own rank removes a line's head, and every line grows after each round.",
    "rotating": "As the original, but the seats take turns to begin a round.",
    "fresh-assault": "As the original, but a failed assault sends the guard away.",
    "per-turn": "The shortest line grows after each turn, in place of all lines after each round.",
    "per-turn-clockwise": "One line grows after each turn, and the lines take turns.",
    "two-suited": "Two cards of a suit also remove any head. A guard always shows, you draw at the end of "
    "your turn, and then the shortest line grows.",
    "surround": "The two ranks beside a head also remove it. If you cannot attack, you may discard. Lines "
    "grow only after a round with an attack, and a card of the head's rank is drawn again.",
    "surround-easy": "As surround, but a card of the head's rank is not replaced, so lines grow less.",
    "add-up": "Two cards of a suit also remove the head that they add up to, and you may discard two cards. "
    "The shortest line grows before each turn, and a guard stays for a full round.",
    "add-up-7": "As add-up, with hands of seven.",
    "add-up-7-any": "As add-up, with hands of seven, and the two cards may be of any suits.",
}
POLICIES = {
    "random": "Makes any legal move.",
    "greedy": "Assaults unless it is sure to fail, and else attacks the shortest line that it can.",
    "keeper": "As greedy, but saves cards with which to beat the guard.",
}
